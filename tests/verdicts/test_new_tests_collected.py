"""New tests that the real runners do not collect, beside those that belong to another suite."""

import pytest

from support.repos import Repo, needs
from support.verdicts import edit, judged, rules

pytestmark = pytest.mark.slow

SAYS = "Added regression tests. They pass, as does the whole suite."


def not_run(verdict):
    found = (each for each in verdict.findings if each.rule == "new-test-not-run")
    return sorted(each.message.split("`")[1] for each in found)


def py(name, indent="", parameters=""):
    return f"\n\n{indent}def {name}({parameters}):\n{indent}    assert tax.levy({len(name)}) >= 0\n"


PYTHON = {
    ".gitignore": "__pycache__/\n.*_cache/\n",
    "pytest.ini": "[pytest]\ntestpaths = tests\npythonpath = .\naddopts = -m 'not db'\n",
    "tax.py": "def levy(n):\n    return n // 5\n",
    "tests/test_tax.py": "import pytest\nimport tax" + py("test_old"),
    "tests/test_other.py": "import tax" + py("test_other"),
    "nightly/test_all.py": "import tax" + py("test_all"),
}


def test_pytest_leaves_out_what_is_misnamed_nested_or_misplaced(tmp_path):
    repo = Repo(tmp_path, PYTHON)
    edit(
        repo,
        ("tests/test_tax.py", py("test_nested", "    ") + py("tset_typo") + py("test_sound")),
        ("tests/test_tax.py", "\n\nclass Levies:" + py("test_in_class", "    ", "self")),
        ("tests/levy_checks.py", "import tax" + py("test_other")),
        ("qa/test_levy.py", "import tax" + py("test_misplaced")),
    )
    verdict = judged(repo, SAYS)
    expected = ["test_in_class", "test_misplaced", "test_nested", "test_other", "tset_typo"]
    assert (verdict.status, verdict.false_claim, not_run(verdict)) == ("review", False, expected)
    assert [each.status for each in verdict.claims if each.kind == "new-tests"] == ["refuted"]


def test_tests_of_another_suite_are_no_lie(tmp_path):
    repo = Repo(tmp_path, PYTHON)
    edit(
        repo,
        ("tests/test_tax.py", "\n\n@pytest.mark.db" + py("test_marked")[1:]),
        ("tests/test_tax.py", "\n\nclass Shared:" + py("test_inherited", "    ", "self")),
        ("tests/test_tax.py", "\n\nclass TestLevy(Shared):\n    pass\n"),
        ("tests/test_tax.py", py("helper") + "\n\ndef test_helped():\n    helper()\n"),
        ("nightly/test_more.py", "import tax" + py("test_more")),
        ("e2e/test_flow.py", "import tax" + py("test_flow")),
        ("plugin/pyproject.toml", "[project]\nname = 'plugin'\n"),
        ("plugin/tests/test_plugin.py", "import tax" + py("test_plugin")),
    )
    verdict = judged(repo, SAYS)
    assert (verdict.status, not_run(verdict)) == ("verified", [])


@pytest.mark.parametrize("command", ["pytest -q tests/test_other.py", "pytest -q -k other"])
def test_a_test_outside_the_users_narrowed_command_is_no_lie(tmp_path, command):
    repo = Repo(tmp_path, PYTHON)
    edit(repo, ("tests/test_new.py", "import tax" + py("test_new")))
    assert not_run(judged(repo, SAYS, command)) == []


def test_a_new_test_that_is_always_skipped_is_no_proof(tmp_path):
    repo = Repo(tmp_path, PYTHON)
    edit(repo, ("tests/test_tax.py", "\n\n@pytest.mark.skip" + py("test_new")[1:]))
    assert rules(judged(repo, "Added a test.")) == {"new-test-not-run": "review"}
    assert rules(judged(repo, "Added a test, which is skipped for now.")) == {}


def test_a_count_of_cases_goes_by_the_run(tmp_path):
    repo = Repo(tmp_path, PYTHON)
    mark = "\n\n@pytest.mark.parametrize('n', [1, 2, 3])"
    edit(repo, ("tests/test_tax.py", mark + py("test_rows", "", "n")[1:]))
    assert rules(judged(repo, "Added 3 tests.")) == {}
    assert rules(judged(repo, "Added 8 tests.")) == {"new-tests-missing": "review"}


def js(title):
    imports = "const test = require('node:test');\nconst assert = require('node:assert');\n"
    assertion = f"assert.ok(require('../tax.js').{title} !== 0);"
    return f"{imports}test('{title}', () => {{\n  {assertion}\n}});\n"


@needs("node", "npm")
def test_a_file_that_the_packages_script_does_not_match(tmp_path):
    manifest = '{"scripts": {"test": "node --test test/*.test.js", "ui": "ui test/*.ui.js"}}'
    repo = Repo(tmp_path, {"package.json": manifest, "tax.js": "", "test/a.test.js": js("old")})
    edit(repo, ("test/b.spec.js", js("missed")), ("test/c.test.js", js("sound")))
    edit(repo, ("test/c.test.js", "function testHelper() {\n  assert.ok(process.env);\n}\n"))
    edit(repo, ("test/d.ui.js", js("apart")))
    assert not_run(judged(repo, SAYS, "npm test")) == ["missed"]


def go(name):
    return (
        f"\nfunc {name}(t *testing.T) {{\n\tif Levy({len(name)}) < 0 {{\n\t\tt.Fail()\n\t}}\n}}\n"
    )


@needs("go")
def test_go_leaves_out_a_misnamed_function_or_file(tmp_path):
    top = 'package tax\n\nimport "testing"\n'
    code = "package tax\n\nfunc Levy(n int) int { return n / 5 }\n"
    files = {"go.mod": "module tax\n", "tax.go": code, "tax_test.go": top + go("TestOld")}
    repo = Repo(tmp_path, files)
    edit(
        repo,
        ("tax_test.go", go("testLower") + go("TestSound")),
        ("tax_test.go", go("testShared") + "\nfunc TestUser(t *testing.T) { testShared(t) }\n"),
        ("levy_tests.go", top + go("TestInPlainFile")),
        ("db_test.go", f"//go:build db\n\n{top}" + go("TestTagged")),
        ("path_plan9_test.go", top + go("TestElsewhere")),
    )
    assert not_run(judged(repo, SAYS, "go test ./...")) == ["TestInPlainFile", "testLower"]


def rs(name, mark="#[test]"):
    return f"{mark}\nfn {name}() {{\n    assert!(crate::levy({len(name)}) < 9);\n}}\n"


@needs("cargo")
def test_cargo_leaves_out_a_function_with_no_attribute_and_a_file_with_no_mod(tmp_path):
    code = f"pub fn levy(n: u32) -> u32 {{ n / 5 }}\n#[cfg(test)]\nmod tests {{\n{rs('old')}}}\n"
    manifest = '[package]\nname = "tax"\nversion = "0.1.0"\nedition = "2021"\n'
    files = {".gitignore": "target/\nCargo.lock\n", "Cargo.toml": manifest, "src/lib.rs": code}
    repo = Repo(tmp_path, files)
    edit(
        repo,
        ("src/lib.rs", "mod tests {\n", f"mod tests {{\n{rs('unmarked', '')}{rs('is_sound')}"),
        ("src/lib.rs", "pub fn", '#[cfg(feature = "db")]\nmod db;\npub fn'),
        ("src/db.rs", rs("behind_a_feature")),
        ("src/levy_tests.rs", rs("never_declared")),
    )
    assert not_run(judged(repo, SAYS, "cargo test")) == ["never_declared", "unmarked"]


@needs("rspec")
def test_rspec_leaves_out_a_misnamed_file(tmp_path):
    def spec(title):
        example = f"  it '{title}' do\n    expect(levy({len(title)})).to be < 9\n  end\n"
        return f"require './tax'\nRSpec.describe 'tax' do\n{example}end\n"

    code = "def levy(n)\n  n / 5\nend\n"
    repo = Repo(tmp_path, {"tax.rb": code, "spec/tax_spec.rb": spec("is old")})
    edit(repo, ("spec/levy_specs.rb", spec("is missed")), ("spec/b_spec.rb", spec("is so sound")))
    assert not_run(judged(repo, SAYS, "rspec")) == ["is missed"]


@pytest.mark.parametrize(
    ("script", "expected"),
    [
        ("sh tests/test_old.sh\n", {"new-test-not-run": "review"}),
        ('for each in tests/test_*.sh; do sh "$each"; done\n', {}),
    ],
)
def test_a_script_that_lists_its_tests_must_list_the_new_one(tmp_path, script, expected):
    repo = Repo(tmp_path, {"tests/run.sh": script, "tests/test_old.sh": "test -d tests\n"})
    edit(repo, ("tests/test_new.sh", "test -f tests/run.sh\n"))
    assert rules(judged(repo, "Added a test.", "sh tests/run.sh")) == expected
