"""The forms that new tests take under JUnit and TestNG."""

from ...added_tests.forms import TestForms
from ...syntax import trees
from ...syntax.cases import Definition
from ...syntax.patterns import either

_INERT_PACKAGE = r"(?:org\.(?:junit|testng|assertj|hamcrest)|java\.(?:util|math|text|time))"


class JavaTestForms(TestForms):
    repeats = either(TestForms.repeats, r"\b(?:forEach|Parameterized\w*|\w+Source|DataProvider)\b")
    holds_no_case = either(
        TestForms.holds_no_case, r"//|/?\*|package |import |(?:public |final )*class \w+ \{$"
    )

    # A display name takes the place of the method's name in a report.
    conditional = either(r"@(?:Tag|Category|RunWith|DisplayName\w*)\b", r"\b(?:abstract|extends)\b")
    plain_mark = either(r"@Test$")

    reporting = either(r"print(?:ln|f)?")
    idle_words = frozenset({"return"})

    importing = either(r"(?:import|package) ")
    inert_import = either(rf"package .*|import (?:static )?{_INERT_PACKAGE}\..*")
    reaches_out = either(r"\b(?:extends|implements|forName|ProcessBuilder|Runtime)\b")

    def could_be_a_test(self, function: Definition) -> bool:
        return not self.parameters(function) and trees.field(function.node, "type") == "void"


TEST_FORMS = JavaTestForms()
