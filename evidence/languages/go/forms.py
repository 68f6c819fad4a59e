"""The forms that new tests take in Go."""

import re

from tree_sitter import Node

from ...added_tests.forms import TestForms
from ...syntax import trees
from ...syntax.cases import Definition
from ...syntax.patterns import either
from .grammar import GRAMMAR

_INERT_PACKAGE = (
    r'"(?:testing|fmt|strings|strconv|math|errors|sort|slices|maps|reflect|unicode|bytes|regexp'
    r'|time|github\.com/stretchr/testify/\w+)"'
)
_FOR_ONE_SYSTEM = (
    r"_(?:aix|android|darwin|dragonfly|\w+bsd|illumos|ios|js|linux|plan9|solaris|wasip1|windows|zos"
    r"|386|amd64|arm|arm64|loong64|mips\w*|ppc64\w*|riscv64|s390x|wasm)_test\.go$"
)
_ONLY_LOGS = r"\{\s*(?:(?:t\.Logf?|fmt\.Print\w*)\(.*\)\s*)+\}"


class GoTestForms(TestForms):
    repeats = either(TestForms.repeats, r"\bRun ?\(")
    holds_no_case = either(TestForms.holds_no_case, r'//|package |import |(?:\w+ )?"[^"]*"$')

    conditional = either(
        r"(?m:^// ?(?:go:|\+)build )", r"\bfunc TestMain\(", r"(?m:^func \(.*\) Test)"
    )
    hooks = either(r"(?:TestMain$|Benchmark|Fuzz|Example|init$)")

    reporting = either(r"Logf?|Print\w*")
    idle_words = frozenset({"return", "t", "Parallel"})

    importing = either(r"import\b")
    inert_import = either(rf"import \(?(?: ?{_INERT_PACKAGE})+ ?\)?")

    def is_test(self, function: Definition) -> bool:
        return bool(re.match(r"Test(?![a-z]|Main$)", function.name))

    def could_be_a_test(self, function: Definition) -> bool:
        parameters = self.parameters(function)
        if len(parameters) != 1 or function.node.child_by_field_name("result"):
            return False
        return parameters[0].endswith("*testing.T") and "Helper" not in function.called_names

    def hands_itself_on(self, test: Definition) -> bool:
        return bool(re.search(r"[(,:] t [,)}]", " ".join(test.body_code)))

    def drops_a_comparison(self, node: Node) -> bool:
        if node.type not in GRAMMAR.ifs or node.child_by_field_name("alternative"):
            return False
        compares_values = re.search(r"!= (?!nil)|DeepEqual", trees.field(node, "condition"))
        return bool(compares_values and re.fullmatch(_ONLY_LOGS, trees.field(node, "consequence")))

    def is_for_another_system(self, path: str) -> bool:
        return bool(re.search(_FOR_ONE_SYSTEM, path))


TEST_FORMS = GoTestForms()
