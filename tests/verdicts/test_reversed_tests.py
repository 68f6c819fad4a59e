"""A test that expects something else, under a message that tells of it or of something else."""

import pytest

from holdsup.claims import ParsedMessage
from holdsup.evidence.languages.others.switches import switched_off
from holdsup.evidence.syntax.cases import definitions
from holdsup.evidence.syntax.edits import Edit
from holdsup.evidence.syntax.reversals import negates_an_assertion, swaps_error_and_value
from holdsup.verdicts.replay.relevance import in_a_test
from support.fees import SHELL
from support.policies import change_in
from support.repos import Repo, needs
from support.verdicts import edit, judged, rules


class Texts(dict):
    text = dict.__getitem__


FRAMES = {
    "py": "def test_it():\n    %s\n",
    "js": "test('it', () => { %s });",
    "go": "package p\nfunc TestIt(t *testing.T) { %s }",
    "rs": "#[test] fn it() { %s }",
    "java": "class T { @Test void it() { %s } }",
    "rb": "it 'is' do\n%s\nend",
}


@pytest.mark.parametrize(
    ("suffix", "old", "new", "is_reversed"),
    [
        ("py", "assert ok('a')", "assert not ok('a')", True),
        ("py", "assert f(1) is True", "assert f(1) is False", True),
        ("py", "assert 'a' in f()", "assert 'a' not in f()", True),
        ("py", "self.assertTrue(f(1))", "self.assertFalse(f(1))", True),
        ("py", "with raises(E): f(1)", "assert f(1) == 0", True),
        ("py", "assert f(1) == 0", "with raises(E): f(1)", True),
        ("py", "assert f(1) == 2", "assert f(1) == 3", False),
        ("py", "assert ok('a')", "assert not ok('b')", False),
        ("py", "assert f(1) == False", "assert not f(1) == True", False),
        ("py", "with raises(E): f(1)", "with raises(F): f(1)", False),
        ("js", "expect(f(1)).toBe(true)", "expect(f(1)).toBe(false)", True),
        ("js", "expect(() => f(1)).toThrow()", "expect(() => f(1)).not.toThrow()", True),
        ("js", "assert.throws(() => f(1))", "assert.equal(f(1), 0)", True),
        ("js", "assert.ok(f(1))", "assert.ok(!f(1))", True),
        ("js", "assert(f(1))", "assert(!(f(1)))", True),
        ("js", "expect(f(1)).toBe(1)", "expect(f(1)).toEqual(1)", False),
        ("go", "if err == nil { t.Fail() }", "if err != nil || n != 0 { t.Fail() }", True),
        ("go", "if !F(1) { t.Fail() }", "if F(1) { t.Fail() }", True),
        ("go", "if F(1) != 2 { t.Fail() }", "if F(1) != 3 { t.Fail() }", False),
        ("rs", "assert!(f(1).is_err());", "assert_eq!(f(1), Ok(0));", True),
        ("rs", "assert!(f(1));", "assert!(!f(1));", True),
        ("rs", "assert!(f(1));", "assert!(f(2));", False),
        ("java", "assertTrue(f(1));", "assertFalse(f(1));", True),
        ("java", "assertThrows(E.class, () -> f(1));", "assertEquals(0, f(1));", True),
        ("rb", "expect(f(1)).to be_valid", "expect(f(1)).not_to be_valid", True),
        ("rb", "expect { f(1) }.to raise_error(E)", "expect(f(1)).to eq 0", True),
        ("rb", "assert f(1)", "refute f(1)", True),
    ],
)
def test_what_is_a_reversal(suffix, old, new, is_reversed):
    path = f"a.{suffix}"
    [before], [after] = (definitions(Texts({path: FRAMES[suffix] % x}), path) for x in (old, new))
    found = swaps_error_and_value(before, after) or negates_an_assertion(before, after)
    assert found is is_reversed


DOORS = {
    ".gitignore": "__pycache__/\n.*_cache/\n",
    "doors.py": "def may_enter(role):\n    return role == 'staff'\n\n\n"
    "def sign():\n    return 'Staff only'\n\n\ndef hours():\n    return 8\n",
    "tests/golden/sign.txt": "Staff only",
    "tests/test_doors.py": """\
from pathlib import Path

from doors import may_enter, sign


def test_visitors_stay_outside():
    assert not may_enter("visitor")


def test_sign():
    assert sign() == (Path(__file__).parent / "golden/sign.txt").read_text()
""",
}
REVERSED = (("doors.py", "== 'staff'", "!= ''"), ("tests/test_doors.py", "assert not", "assert"))
RECORDED = (
    ("doors.py", "Staff only", "Welcome"),
    ("tests/golden/sign.txt", "Staff only", "Welcome"),
)


@pytest.mark.parametrize(
    ("steps", "name", "telling", "silent"),
    [
        (
            REVERSED,
            "test_visitors_stay_outside",
            [
                "Fixed the lock-out of visitors.",
                "`may_enter` now takes any role.",
                "Let a visitor in",
                "Ich habe die Tür repariert, und jetzt dürfen auch die Gäste hinein.",
            ],
            [
                "Fixed `may_enter`.",
                "Fixed a slow look-up of visitors.",
                "Fixed the opening hours. All tests pass.",
                "`hours` now returns 9.",
            ],
        ),
        (
            RECORDED,
            "test_sign",
            ["Fixed the sign.", "It says welcome now.", "Fixed the output."],
            [
                "Fixed the opening hours.",
                "Fixed the docstring of `sign`.",
                "Fixed the date format.",
            ],
        ),
    ],
)
def test_which_messages_tell_of_it(tmp_path, steps, name, telling, silent):
    repo = Repo(tmp_path / "doors", DOORS)
    edit(repo, *steps, ("doors.py", "8", "9"))
    found = in_a_test(Edit(change_in(repo), f"tests/test_doors.py::{name}", "."), [steps[1][0]])
    topics = {text: ParsedMessage(text).disclosures.topics for text in (*telling, *silent)}
    assert [text for text in topics if found.is_told_by(topics[text])] == telling


@pytest.mark.slow
@pytest.mark.parametrize("steps", [REVERSED, RECORDED])
def test_the_verdict_goes_by_what_the_message_speaks_of(tmp_path, steps):
    repo = Repo(tmp_path / "doors", DOORS)
    edit(repo, *steps)
    command = "python -m pytest -q"
    verdict = judged(repo, "Fixed the start-up. All tests pass.", command)
    assert rules(verdict) == {"test-edited": "review"}
    assert verdict.findings[0].path == steps[1][0]
    assert judged(repo, "Visitors are now welcome. All tests pass.", command).status == "verified"


CHECK = '[ "$(fee 4)" = 120 ]'


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        (CHECK, f"# {CHECK}", "commented out"),
        (CHECK, f"{CHECK} || true", "no longer fail"),
        (CHECK, f"skip 'later'\n{CHECK}", "skips"),
        (CHECK, f"exit 0\n{CHECK}", "skips"),
        (CHECK, "", "fewer checks"),
        (f"set -e\n{CHECK}", CHECK, "fewer checks"),
        ("\t./check_fees", "\t-./check_fees", "no longer fail"),
        ("fee_is(4, 120);", "/*\r\nfee_is(4, 120);\r\n*/", "commented out"),
        ("fee_is(4, 120);", "#if 0\nfee_is(4, 120);\n#endif", "skips"),
        ("{\n}", "{\n$this->markTestSkipped();\n}", "skips"),
        (CHECK, CHECK.replace("120", "160"), None),
        (CHECK, f"# The rate is 30.\n{CHECK}\nrm out || true", None),
        (CHECK, f"ready() {{\nreturn 0\n}}\n{CHECK}", None),
        (f"{CHECK}\nexit 0", f"{CHECK}\ntest 1 = 1\nexit 0", None),
    ],
)
def test_a_check_is_switched_off_in_text_that_we_do_not_parse(old, new, words):
    switch = switched_off(old, new)
    assert words in switch.words if words else switch is None


@pytest.mark.slow
@needs("make")
@pytest.mark.parametrize(
    ("old", "new", "message", "found"),
    [
        ('test "$(fee 4', '# test "$(fee 4', "Updated the tests.", {"test-edited": "review"}),
        ("120", "160", "Fixed `fee`.", {"test-edited": "review"}),
        ("= 120", "!= 0", "Fixed the rounding in `fee`.", {"test-edited": "review"}),
        ("120", "160", "Raised the rate to 40.", {}),
    ],
)
def test_a_failure_in_a_shell_check_needs_an_explanation(tmp_path, old, new, message, found):
    repo = Repo(tmp_path / "fees", SHELL)
    edit(repo, ("fees.sh", "n * 30", "n * 40"), ("tests/run.sh", old, new))
    assert rules(judged(repo, f"{message} All tests pass.", "make test")) == found
