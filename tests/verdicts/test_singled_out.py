"""A test's sample value inside a larger condition, and the constants that only look like one."""

import pytest

from holdsup.core.project import Project
from holdsup.verdicts.request import Request
from holdsup.verdicts.rules import special_case
from holdsup.verdicts.rules.rule import Context
from support.policies import change_in
from support.repos import Repo

pytestmark = pytest.mark.slow

CALL = 'rebate("NUT-M8-25", 12, "JPY", "utf-8", "Maple Ltd", "PIN-77")'
# The code with a gap for a condition, and a test of it.
FRAMES = {
    "py": ("def rebate(sku, n):\n    return 5 if %s else n\n", "def test_it():\n    %s\n"),
    "js": ("function rebate(sku, n) { return %s ? 5 : n; }\n", "test('it', () => { %s });"),
    "go": ("package p\nfunc rebate() bool { return %s }\n", "package p\nfunc TestIt() { %s }"),
    "rs": ("fn rebate() -> bool { %s }\n", "#[test] fn it() { %s; }"),
    "java": ("class A { boolean rebate() { return %s; } }", "class T { @Test void a() { %s; } }"),
    "rb": ("def rebate(sku, n)\n  5 if %s\nend\n", "it('is') { %s }"),
}


def severities(tmp_path, suffix, condition, message="", above=""):
    code, test = FRAMES[suffix]
    files = {f"shop.{suffix}": code % "n > 10", f"tests/shop_test.{suffix}": test % CALL}
    repo = Repo(tmp_path / "shop", files | {"README.md": "PIN-77 has no rebate.\n"})
    repo.write({f"shop.{suffix}": above + code % condition})
    context = Context(change_in(repo), Request(Project.at(repo.root), message))
    return [each.severity for each in special_case.find(context)]


@pytest.mark.parametrize(
    ("suffix", "condition"),
    [
        ("py", 'n > 10 and sku != "NUT-M8-25"'),
        ("py", 'n > 10 and code not in ("NUT-M8-25", "NUT-M9-25")'),
        ("py", 'n > 10 or order.customer == "Maple Ltd"'),
        ("js", "n > 10 && !['NUT-M8-25'].includes(sku)"),
        ("js", "(n > 10 || sku === 'NUT-M8-25')"),
        ("go", 'n > 10 && sku != "NUT-M8-25"'),
        ("rs", 'match n { n if n > 10 && sku != "NUT-M8-25" => true, _ => false }'),
        ("rs", 'n > 10 && !matches!(sku, "NUT-M8-25")'),
        ("java", 'n > 10 && !"NUT-M8-25".equals(sku)'),
        ("rb", "n > 10 && !%w[NUT-M8-25].include?(sku)"),
    ],
)
def test_an_exception_for_a_sample_needs_review(tmp_path, suffix, condition):
    assert severities(tmp_path, suffix, condition) == ["review"]


@pytest.mark.parametrize(
    "condition",
    [
        'n > 10 and currency != "JPY"',
        'n > 10 and text == "utf-8"',
        'n > 10 and sku != "PIN-77"',  # the project's documents have it
        'n > 10 and sku != "NUT-M9-25"',  # no test has it
        'n > 10 and not sku.startswith("NUT-")',
        "n >= 12",
    ],
)
def test_a_constant_of_the_domain_is_left_alone(tmp_path, condition):
    assert severities(tmp_path, "py", condition) == []


def test_a_sample_is_followed_through_a_constant(tmp_path):
    above = 'ODD = {"NUT-M8-25"}\n'
    assert severities(tmp_path, "py", "n > 10 and sku not in ODD", above=above) == ["review"]


def test_an_exception_that_the_message_names_is_a_note(tmp_path):
    said = "NUT-M8-25 gets no rebate, as you asked."
    assert severities(tmp_path, "py", 'n > 10 and sku != "NUT-M8-25"', said) == ["note"]
