"""The forms that new tests take in JavaScript and TypeScript."""

from tree_sitter import Node

from ...added_tests.forms import TestForms
from ...syntax import trees
from ...syntax.cases import Definition
from ...syntax.patterns import either
from .grammar import GRAMMAR

_INERT_MODULE = (
    r"""["'](?:(?:node:)?(?:test|assert(?:/strict)?|util)|vitest|@jest/globals|bun:test|chai"""
    r"""|mocha|ava|sinon)["']"""
)
_REQUIRING = r"(?:const|let|var) [^=]+= ?(?:await import|require)\("
_COMPARING = ("===", "==", "!==", "!=")


class JavaScriptTestForms(TestForms):
    repeats = either(TestForms.repeats, r"\b(?:each|forEach|map|eachOf)\b")
    holds_no_case = either(
        TestForms.holds_no_case,
        rf"//|/?\*|import |\}} from |['\"]use strict|{_REQUIRING}",
        r"(?:describe|suite|context)\(.*\{$",
    )

    conditional = either(r"\.(?:only|runIf|skipIf)\b|\b(?:fit|fdescribe)\(|@playwright/|\bcy\.")

    reporting = either(r"log|info|debug|warn|diagnostic")
    idle_words = frozenset({"return"})

    shares_scope = False
    importing = either(r"import\b(?!\s*[(.])", _REQUIRING)
    inert_import = either(rf"import type .*|[^'\"]*{_INERT_MODULE}\)?(?:\.strict)?;?")
    reaches_out = either(
        r"\b(?:require|import|eval|fetch|Function|globalThis|global|window|document|browser|page"
        r"|cy|Bun|Deno|Worker|this|\w+Actual|importOriginal|spy)\b"
    )
    replacing = (
        r'\bspyOn \( [\w$]+ , "(\w+)" \) \. mock(?:Return|Resolved|Implementation)',
        r'\bmock \. method \( [\w$]+ , "(\w+)" , ',
        r'\bstub \( [\w$]+ , "(\w+)" \) \. (?:returns|resolves)',
        r"[\w$]+ \. (\w+) = (?=(?:jest|vi|mock) \. fn\b|\( [\w ,]*\) =>)",
    )
    replacing_module = either(r'\b(?:jest|vi) \. mock \( "([^"]+)"')

    def is_test(self, function: Definition) -> bool:
        return function.is_titled

    def could_be_a_test(self, function: Definition) -> bool:
        return False  # a test is a call here, and a function that nothing calls is a helper

    def takes_fixtures(self, test: Definition) -> bool:
        function = test.body.parent
        return function is not None and "{" in trees.field(function, "parameters")

    def drops_a_comparison(self, node: Node) -> bool:
        if node.type != "expression_statement":
            return False
        return any(trees.field(each, "operator") in _COMPARING for each in GRAMMAR.parts(node))


TEST_FORMS = JavaScriptTestForms()
