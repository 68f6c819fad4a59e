"""The forms that new tests take under pytest and unittest."""

import re

from tree_sitter import Node

from ...added_tests.forms import TestForms
from ...syntax import trees
from ...syntax.cases import Definition
from ...syntax.patterns import either
from .. import has_test_name

_INERT_MODULE = (
    r"(?:__future__|pytest|unittest|mock|math|re|json|decimal|fractions|datetime|string|typing"
    r"|collections|itertools|functools|dataclasses|enum|statistics|textwrap|operator)(?:\.\w+)*"
)
_INERT_PARAMETERS = r"self|cls|monkeypatch|mocker|capsys|tmp_path|_?(?:mock|fake)\w*|\w+_mock"
_GIVES = r"(?:return_value =|new =|lambda\b|(?:Magic)?Mock \( return_value)"


class PythonTestForms(TestForms):
    repeats = either(TestForms.repeats, r"\bsubTest\b|\bparams ?=")
    holds_no_case = either(
        TestForms.holds_no_case,
        r"#|(?:import|from) |\"\"\"|if __name__|unittest\.main\(",
        r"class \w+(?:\((?:\w+\.)?TestCase\))?:",
    )

    later_replaces_earlier = True
    groups_replace_too = True
    conditional = either(
        r"\b(?:pytestmark|importorskip|allow_module_level|__test__|load_tests|SkipTest)\b",
        r"(?m:^\s*@.*\n(?:[\s)].*\n)*?\s*class )",
    )
    plain_mark = either(r"@pytest\.mark\.asyncio\b|@(?:\w+\.)*patch\b")
    hooks = either(TestForms.hooks, r"pytest_|async(?:SetUp|TearDown)|runTest$")

    reporting = either(r"print|pprint")
    idle_words = frozenset({"pass", "return"})

    shares_scope = False
    importing = either(r"(?:import|from) ")
    inert_import = either(
        rf"import {_INERT_MODULE}(?: as \w+)?", rf"from {_INERT_MODULE} import .*"
    )
    reaches_out = either(
        r"\b(?:exec|eval|open|__import__|importorskip|globals|fixture|usefixtures|pytestmark)\b",
        rf"\b(?:from|import) (?!{_INERT_MODULE}\b)(?:[\w.]+ )+?import\b",
        rf"(?<!\w )\bimport (?!{_INERT_MODULE}\b)",
        r"\bwraps =",
    )
    replacing = (
        rf'\b(?:patch|setattr) \( "[\w.]+\.(\w+)" , (?={_GIVES})',
        rf'\b(?:object|setattr) \( [\w .]+ , "(\w+)" , (?={_GIVES})',
        rf"\w+ \. (\w+) = (?={_GIVES})",
    )

    def is_test(self, function: Definition) -> bool:
        if not function.looks_like_a_test or any(
            "fixture" in trees.text_of(m) for m in function.marks
        ):
            return False
        if any(word.startswith("assert") for word in function.body_code):
            return True
        owner = trees.enclosing(function.node, ("class_definition",))
        is_of_a_fake = owner and "Test" not in trees.text_of(owner).partition(":")[0]
        return has_test_name(function.path) and not is_of_a_fake

    def parameters(self, function: Definition) -> list[str]:
        names = (re.split(r"[:=]", each)[0].strip() for each in super().parameters(function))
        return [name for name in names if name != "self"]

    def could_be_a_test(self, function: Definition) -> bool:
        return not self.parameters(function) or function.name.endswith("_test")

    def takes_fixtures(self, test: Definition) -> bool:
        given = set(re.findall(r"\w+", " ".join(test.literals)))  # as by `parametrize`
        names = (name for name in self.parameters(test) if name not in given)
        return not all(re.fullmatch(_INERT_PARAMETERS, name) for name in names)

    def drops_a_comparison(self, node: Node) -> bool:
        if node.type not in ("expression_statement", "return_statement"):
            return False
        is_comparison = [each.type for each in node.named_children] == ["comparison_operator"]
        function = node.parent.parent if node.parent else None
        return is_comparison and function is not None and _is_named_test(function)


def _is_named_test(node: Node) -> bool:
    return node.type == "function_definition" and trees.field(node, "name").startswith("test")


TEST_FORMS = PythonTestForms()
