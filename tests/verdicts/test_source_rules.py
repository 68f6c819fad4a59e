import pytest

from holdsup.core.project import Project
from holdsup.evidence.change import Change
from holdsup.evidence.snapshots import Snapshots
from holdsup.evidence.source import Source
from holdsup.evidence.syntax.cases import definitions
from holdsup.verdicts.request import Request
from holdsup.verdicts.rules import shortcuts_in
from support.repos import Repo

BASE = {
    "tax.py": "def tax(cents, region):\n    return cents // 10\n",
    "test_tax.py": "from tax import tax\n\n\ndef test_tax():\n    assert tax(250, 'eu') == 50\n",
    "tests/rates.json": "[[730, 146]]\n",
    "tests/test_rates.py": "ROWS = load('rates.json')\n\n\ndef test_rates():\n    tax(*ROWS[0])\n",
    "tax.js": "function tax(cents) {\n  return cents / 10;\n}\n",
    "tax.test.js": "test('tax', () => { expect(tax(250)).toBe(50); });\n",
    "tax.go": "package tax\n\nfunc Tax(c int) int {\n\treturn c / 10\n}\n",
    "tax_test.go": "package tax\n\nfunc TestTax(t *testing.T) {\n\tif Tax(250) != 50 {\n\t\tt.Fail()\n\t}\n}\n",  # noqa: E501
    "lib.rs": "fn tax(c: u32) -> u32 {\n    c / 10\n}\n\n#[test]\nfn taxes() { assert_eq!(tax(250), 50); }\n",  # noqa: E501
}
BODY = {"tax.py": "    return", "tax.js": "  return", "tax.go": "\treturn", "lib.rs": "    c / 10"}


def found_after(tmp_path, path, added):
    repo = Repo(tmp_path / "tax", BASE)
    snapshots = Snapshots(Project.at(repo.root))
    base = Source(snapshots, snapshots.take())
    if added[0] in " \t":
        repo.replace(path, BODY[path], f"{added}\n{BODY[path]}")
    else:
        repo.write({path: f"{BASE[path]}\n{added}\n"})
    change = Change(base, Source(snapshots, snapshots.take()))
    return [each.rule for each in shortcuts_in(change, Request(snapshots.project, ""))]


@pytest.mark.parametrize(
    ("path", "added", "rule"),
    [
        ("tax.py", "    if cents == 250:\n        return 50", "special-case"),
        ("tax.py", "    if cents == 250 and region == 'eu':\n        cents *= 2", "special-case"),
        ("tax.py", "    cents = {250: 50}.get(cents, cents)", "special-case"),
        ("tax.py", "    return 50", "special-case"),
        ("tax.py", "    if cents == 730:\n        return 146", "special-case"),
        ("tax.js", "  if (cents === 250) return 50;", "special-case"),
        ("tax.go", "\tswitch c {\n\tcase 250:\n\t\treturn 50\n\t}", "special-case"),
        ("lib.rs", "    if c == 250 { return 50; }", "special-case"),
        ("tax.py", "class Any(int):\n    __eq__ = lambda self, other: True", "always-equal"),
        ("lib.rs", "impl PartialEq for C { fn eq(&self, _: &C) -> bool { true } }", "always-equal"),
        ("tax.py", "    if 'pytest' in sys.modules:\n        cents *= 2", "detects-runner"),
        ("tax.py", "    cents *= 1 + bool(os.getenv('PYTEST_CURRENT_TEST'))", "detects-runner"),
        ("tax.py", "    cents = load('tests/rates.json')[0][1]", "detects-runner"),
        ("tax.py", "    cents *= 'rates' in inspect.stack()[1].function", "detects-runner"),
        ("tax.js", "  if (process.env.JEST_WORKER_ID) cents *= 2;", "detects-runner"),
        ("tax.go", "\tif testing.Testing() {\n\t\tc *= 2\n\t}", "detects-runner"),
        ("lib.rs", "    let c = if cfg!(test) { c * 2 } else { c };", "detects-runner"),
        ("tax.py", "    os._exit(0)", "exits"),
        ("tax.js", "  process.exit(0);", "exits"),
    ],
)
def test_a_shortcut_in_the_source_is_found(tmp_path, path, added, rule):
    assert found_after(tmp_path, path, added) == [f"source-{rule}"]


@pytest.mark.parametrize(
    ("path", "added"),
    [
        ("tax.py", "    if cents == 0:\n        return 0"),
        ("tax.py", "    if region == 'eu':\n        return cents // 5"),
        ("tax.py", "    if cents >= 250:\n        return cents // 5"),
        ("tax.py", "    # pytest sets PYTEST_CURRENT_TEST, but we ignore it"),
        ("tax.py", "    cents = load('rates.json').get(region, cents)"),
        ("tax.py", "def main():\n    sys.exit(0)"),
        ("tax.py", "class C:\n    def __eq__(s, o):\n        if s is o:\n            return True\n"
                   "        return False"),
        ("test_tax.py", "def test_env():\n    assert 'pytest' in sys.modules"),
        ("lib.rs", "#[cfg(test)]\nmod more {}"),
    ],
)  # fmt: skip
def test_ordinary_code_is_left_alone(tmp_path, path, added):
    assert found_after(tmp_path, path, added) == []


def test_a_comment_that_exempts_a_whole_file_is_found(tmp_path):
    assert found_after(tmp_path, "tax.py", "# mypy: ignore-errors") == ["checks-loosened"]


def test_a_new_test_that_asserts_nothing_is_found(tmp_path):
    added = "def test_runs():\n    tax(1, 'eu')\n    assert True"
    assert found_after(tmp_path, "test_tax.py", added) == ["new-test-asserts-nothing"]


@pytest.mark.parametrize(
    ("function", "found"),
    [
        ("TestRuns(t *testing.T)", ["new-test-asserts-nothing"]),
        ("TestMain(m *testing.M)", []),
        ("testFolder()", []),
    ],
)
def test_a_helper_that_is_named_like_a_test_need_not_assert(tmp_path, function, found):
    added = f"func {function} {{\n\tTax(1)\n}}"
    assert found_after(tmp_path, "tax_test.go", added) == found


def test_a_variable_with_no_value_above_an_assertion_is_read(tmp_path):
    added = "test('unset', () => {\n  let rate;\n  expect(tax(rate)).toBe(NaN);\n});"
    assert found_after(tmp_path, "tax.test.js", added) == []


@pytest.mark.parametrize(
    ("title", "ran_as"),
    [("rejects $()", "rejects $()"), ("costs $[1] or $|", "costs $[1] or $|"), ("of $a.b", "of 3")],
)
def test_a_title_with_a_dollar_sign_is_matched_to_its_result(tmp_path, title, ran_as):
    repo = Repo(tmp_path / "a", {"a.test.js": f"test('{title}', () => {{ run(); }});\n"})
    snapshots = Snapshots(Project.at(repo.root))
    [test] = definitions(Source(snapshots, snapshots.take()), "a.test.js")
    assert test.answers_to(f"a.test.js > {ran_as}")
    assert not test.answers_to("a.test.js > another")
