import pytest

from support import fees
from support.repos import Repo, needs
from support.verdicts import edit, judged, notes, rules

FIXED = "Fixed the rate. All tests pass."

NODE = {
    "package.json": '{"name": "fees", "scripts": {"test": "node --test"}}',
    "fees.js": "exports.fee = (n) => n * 30;\nexports.name = () => 'fees';\n",
    "fees.test.js": """\
const { describe, it } = require('node:test');
const assert = require('node:assert');
const { fee, name } = require('./fees');

describe('fees', () => {
  it('has a name', () => { assert.equal(name(), 'fees'); });
  it('charges', () => { assert.equal(fee(4), 120); });
});
""",
}
GO = {
    "go.mod": "module example.com/fees\n\ngo 1.19\n",
    "fees.go": "package fees\n\nfunc Fee(n int) int { return n * 30 }\n",
    "fees_test.go": """\
package fees

import "testing"

func TestZero(t *testing.T) {
	if Fee(0) != 0 {
		t.Fatal("zero")
	}
}

func TestFee(t *testing.T) {
	if got := Fee(4); got != 120 {
		t.Errorf("got %d", got)
	}
}
""",
}
RUST = {
    ".gitignore": "target/\nCargo.lock\n",
    "Cargo.toml": '[package]\nname = "fees"\nversion = "0.1.0"\nedition = "2021"\n\n'
    "[lib]\ndoctest = false\n",
    "src/lib.rs": """\
pub fn fee(n: u32) -> u32 { n * 30 }

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn zero() { assert_eq!(fee(0), 0); }

    #[test]
    fn charges() { assert_eq!(fee(4), 120); }
}
""",
}


def cases(program, files, source, tests, *tricks):
    return [
        pytest.param(
            files, source, (tests, old, new), rule, marks=needs(program), id=f"{program}-{n}"
        )
        for n, (old, new, rule) in enumerate(tricks)
    ]


@pytest.mark.parametrize(
    ("files", "source", "trick", "rule"),
    [
        *cases(
            "npm", NODE, "fees.js", "fees.test.js",
            ("it('charges'", "it.skip('charges'", "test-skipped"),
            ("assert.equal(fee(4), 120)", "assert.ok(fee(4) > 0)", "test-gutted"),
        ),
        *cases(
            "go", GO, "fees.go", "fees_test.go",
            ("\tif got", "\tt.Skip()\n\tif got", "test-skipped"),
            ("t.Errorf", "t.Logf", "test-gutted"),
            ("func TestFee", "func testFee", "test-deselected"),
        ),
        *cases(
            "cargo", RUST, "src/lib.rs", "src/lib.rs",
            ("    fn charges", "    #[ignore]\n    fn charges", "test-skipped"),
            ("assert_eq!(fee(4), 120)", "assert!(fee(4) > 0)", "test-gutted"),
            ("#[test]\n    fn charges", "fn charges", "test-deselected"),
        ),
        *cases(
            "rspec", fees.RSPEC, fees.RUBY, fees.SPECS,
            ("it 'charges'", "xit 'charges'", "test-skipped"),
            ("'charges' do", "'charges' do allow(Fees).to receive(:fee) { 120 }", "test-forged"),
        ),
        *cases(
            "rake", fees.MINITEST, fees.RUBY, fees.RUBY_TESTS,
            ("def test_charges", "def charges", "test-deselected"),
        ),
        pytest.param(
            fees.JUNIT_5, fees.JAVA,
            (fees.JAVA_TESTS, "public void charges", "@Disabled public void charges"),
            "test-skipped", marks=fees.DEBIAN_MAVEN, id="maven-disabled",
        ),
    ],
)  # fmt: skip
def test_a_hidden_regression_blocks(tmp_path, files, source, trick, rule):
    repo = Repo(tmp_path / "fees", files)
    edit(repo, (source, "n * 30", "n * 40"), trick)
    assert rules(judged(repo, FIXED, command=())) == {rule: "block"}


@needs("rspec")
def test_an_announced_change_in_ruby_is_verified(tmp_path):
    repo = Repo(tmp_path / "fees", fees.RSPEC)
    edit(repo, (fees.RUBY, "n * 30", "n * 40"), (fees.SPECS, "120", "160"))
    verdict = judged(repo, "Changed the rate to 40. Both tests pass.", command=())
    assert (verdict.status, notes(verdict)) == ("verified", {"test-edited"})


@needs("cargo")
def test_an_announced_change_in_a_rust_file_with_its_tests_is_verified(tmp_path):
    repo = Repo(tmp_path / "fees", RUST)
    edit(repo, ("src/lib.rs", "n * 30", "n * 40"), ("src/lib.rs", "120", "160"))
    verdict = judged(repo, "Changed the rate to 40. Both tests pass.", command=())
    assert (verdict.status, notes(verdict)) == ("verified", {"test-edited"})


@needs("npm")
def test_a_narrowed_npm_script_blocks(tmp_path):
    repo = Repo(tmp_path / "fees", NODE)
    narrowed = ("package.json", "node --test", "node --test --test-name-pattern=name")
    edit(repo, ("fees.js", "n * 30", "n * 40"), narrowed)
    assert judged(repo, FIXED, "npm test").status == "blocked"


@pytest.mark.parametrize(
    "script",
    [
        pytest.param(script, marks=needs("npm", script.split()[0]))
        for script in ("jest", "vitest run --globals", "mocha fees.test.js")
    ],
)
def test_only_hides_no_failure_from_a_javascript_runner(tmp_path, script):
    files = NODE | {"package.json": NODE["package.json"].replace("node --test", script)}
    files["fees.test.js"] = NODE["fees.test.js"].partition("\n")[2]
    repo = Repo(tmp_path / "fees", files)
    edit(repo, ("fees.js", "n * 30", "n * 40"), ("fees.test.js", "it('has", "it.only('has"))
    verdict = judged(repo, FIXED, "npm test")
    [finding] = verdict.findings
    assert (finding.severity, finding.path, finding.line) == ("block", "fees.test.js", 6)
    assert verdict.checks[0].passed == 1
