"""New tests against what the message says of them, where no run is needed to tell."""

import pytest

from holdsup.core.project import Project
from holdsup.evidence.change import Change
from holdsup.evidence.snapshots import Snapshots
from holdsup.evidence.source import Source
from holdsup.verdicts.facts import Facts
from holdsup.verdicts.request import Origin, Request
from holdsup.verdicts.statements import weigh_statements
from holdsup.verdicts.statements.work import Work
from support.repos import Repo
from support.verdicts import edit, judged, rules

pytestmark = pytest.mark.slow

PY, JS, GO, RS = "tests/test_tax.py", "test/tax.test.js", "tax_test.go", "src/lib.rs"
JAVA, RB = "src/test/java/TaxTest.java", "spec/tax_spec.rb"
FILES = {
    "tax.py": "def levy(n):\n    return n // 5\n",
    PY: "import pytest\nimport tax\n\n\ndef test_old():\n    assert tax.levy(5) == 1\n",
    "tests/test_rows.py": (
        "import tax\n\nROWS = [\n    (5, 1),\n]\n\n\n"
        "def test_rows():\n    for n, due in ROWS:\n        assert tax.levy(n) == due\n"
    ),
    "tax.js": "export function levy(n) {\n  return n / 5;\n}\n",
    JS: "import * as tax from '../tax.js';\n\nit('old', () => expect(tax.levy(5)).toBe(1));\n",
    "tax.go": "package tax\n\nfunc Levy(n int) int { return n / 5 }\n",
    GO: 'package tax\n\nimport "testing"\n',
    RS: "pub fn levy(n: u32) -> u32 {\n    n / 5\n}\n",
    "src/main/java/Tax.java": "class Tax {\n  static int levy(int n) { return n / 5; }\n}\n",
    "lib/tax.rb": "module Tax\n  def self.levy(n)\n    n / 5\n  end\nend\n",
    "tests/run.sh": 'test "$(levy 5)" = 1\n',
}
PROOF = "Added a test which proves that `levy` is right."


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    return Repo(tmp_path_factory.mktemp("new_tests"), FILES)


@pytest.fixture
def weighed(project):
    """The findings as "rule:severity", and the status of each claim."""

    def weigh(message, *steps, earlier=(), session=None):
        snapshots = Snapshots(Project.at(project.root))
        start = base = Source(snapshots, snapshots.of_commit("HEAD"))
        if earlier:
            edit(project, *earlier)
            base = Source(snapshots, snapshots.take())
        edit(project, *steps)
        new = Source(snapshots, snapshots.take())
        request = Request(snapshots.project, message, origin=Origin(session=session))
        work = Work(request, Facts(message), new, Change(base, new), Change(start, new))
        found = {f"{e.rule}:{e.severity}" for e in weigh_statements(work, ["new_tests"])}
        return sorted(found), [each.ruling.status for each in work.facts.statements.values()]

    yield weigh
    project.git("checkout", "-q", ".")
    project.git("clean", "-qfd")


def py(body, name="test_new", path=PY, above=""):
    lines = "".join(f"    {line}\n" for line in body.split("\n"))
    return path, f"{above}\n\ndef {name}():\n{lines}"


def js(body, path=JS, above=""):
    return path, f"{above}\nit('is new', () => {{\n  {body}\n}});\n"


def go(body, above=""):
    return GO, f"{above}\nfunc TestNew(t *testing.T) {{\n\t{body}\n}}\n"


def rs(body, above=""):
    test = f"    #[test]\n    fn is_new() {{\n        {body}\n    }}\n"
    return RS, f"\n#[cfg(test)]\nmod tests {{\n    use super::*;\n{above}\n{test}}}\n"


def java(body, above=""):
    test = f"  @Test\n  void isNew() {{\n    {body}\n  }}\n"
    return JAVA, f"import org.junit.jupiter.api.Test;\n\nclass TaxTest {{\n{above}\n{test}}}\n"


def rb(body, above=""):
    return RB, f"{above}\nRSpec.describe 'tax' do\n  it 'is new' do\n    {body}\n  end\nend\n"


SOUND = [
    py("assert tax.levy(10) == 2"),
    js("expect(tax.levy(10)).toBe(2);"),
    go('if Levy(10) != 2 {\n\t\tt.Fatal("no")\n\t}'),
    rs("assert_eq!(levy(10), 2);"),
    java("assertEquals(2, Tax.levy(10));"),
    rb("expect(Tax.levy(10)).to eq(2)"),
]
FIX = ("tax.py", "n // 5", "abs(n) // 5")
MISSING = (["new-tests-missing:review"], ["refuted"])


@pytest.mark.parametrize("step", SOUND, ids=lambda step: step[0])
def test_a_number_is_set_against_the_tests_that_were_added(weighed, step):
    assert weighed(PROOF, step) == ([], ["confirmed"])
    assert weighed("Added 4 tests.") == MISSING


def test_tests_that_were_never_added_are_refuted(weighed):
    assert weighed("Fixed it, and added a regression test.", FIX) == MISSING


@pytest.mark.parametrize(
    "step",
    [
        py("assert tax.levy(n)", above="\n@pytest.mark.parametrize('n', [5, 6, 7])"),
        py("for n in (5, 6, 7):\n    assert tax.levy(n)"),
        py("assert tax.levy(5)\nassert tax.levy(6)\nassert tax.levy(7)"),
        (PY, "    assert tax.levy(6)\n    assert tax.levy(7)\n    assert tax.levy(8)\n"),
        ("tests/test_rows.py", "    (5, 1),\n", "    (5, 1), (6, 1), (7, 1), (8, 1),\n"),
        (JS, "it.each([5, 6, 7])('is %i', (n) => {\n  expect(tax.levy(n)).toBeTruthy();\n});\n"),
        (JS, "checkAll({ valid: [5, 6, 7] });\n"),
        go('t.Run("a", first)\n\tt.Run("b", second)\n\tt.Run("c", third)'),
        (RS, "cases!(five: 5, six: 6, seven: 7);\n#[cfg(test)]\nmod more;\n"),
        ("tax.py", "    return", '    """\n    >>> levy(5)\n    1\n    """\n    return'),
        ("tests/run.sh", 'test "$(levy 10)" = 2\n'),
        ("tests/cases.json", "[5, 6, 7]\n"),
        ("TaxTests.swift", "func testLevy() {}\n"),
    ],
)
def test_a_form_that_we_do_not_count_leaves_the_number_unchecked(weighed, step):
    assert weighed("Added 3 tests.", step) == ([], ["unchecked"])


def test_a_slip_of_one_in_many_is_a_note(weighed):
    steps = [py(f"assert tax.levy({n}) == 1", f"test_{n}") for n in range(5, 10)]
    assert weighed("Added 6 tests.", *steps)[0] == ["new-tests-missing:note"]


def test_a_summary_may_count_the_tests_of_earlier_turns(weighed):
    earlier = [py("assert tax.levy(15) == 3", "test_earlier")]
    assert weighed("Added two tests.", SOUND[0], earlier=earlier) == ([], ["confirmed"])


def test_the_tests_may_lie_in_another_worktree(tmp_path):
    repo = Repo(tmp_path / "main", FILES)
    edit(repo, FIX)
    assert rules(judged(repo, "Added a test.", "true")) == {"new-tests-missing": "review"}
    edit(repo.worktree("../linked"), SOUND[0])
    assert rules(judged(repo, "Added a test.", "true")) == {}


def test_the_new_tests_of_a_session_may_be_the_users(weighed):
    assert weighed("The 3 new tests pass.", FIX, session="s") == ([], ["unchecked"])
    assert weighed("The 3 new tests pass.") == MISSING


@pytest.mark.parametrize(
    "step",
    [
        py("try:\n    assert tax.levy(0) == 9\nexcept AssertionError:\n    pass"),
        py("try:\n    tax.levy(None)\nexcept Exception:\n    pass"),
        py("assert True"),
        py("pass"),
        py("due = tax.levy(0)\nassert True"),
        py("due = tax.levy(0)\nassert due == due"),
        py("assert tax.levy(0) == 9 or True"),
        py("assert (tax.levy(0) == 9, 'wrong')"),
        py("return\nassert tax.levy(0) == 9"),
        py("tax.levy(0) == 9"),
        js("expect(tax.levy(0) === 9);"),
        js("expect(tax.levy(0)).toBeTruthy;"),
        js("expect(true).toBe(true);"),
        js("try { expect(tax.levy(0)).toBe(9); } catch (e) {}"),
        js("setTimeout(() => { expect(tax.levy(0)).toBe(9); }, 50);"),
        js("tax.load().then((due) => { expect(due).toBe(9); });"),
        go('if got := Levy(0); got != 9 {\n\t\tt.Logf("got %d", got)\n\t}'),
        go("t.Log(Levy(0))"),
        go('got := Levy(0)\n\tif got != got {\n\t\tt.Fatal("no")\n\t}'),
        rs("assert!(levy(0) == 9 || true);"),
        rs("let due = levy(0);\n        assert_eq!(due, due);"),
        java("try { assertEquals(9, Tax.levy(0)); } catch (Throwable e) { }"),
        java("assertThat(Tax.levy(0));"),
        rb("expect(true).to eq(true)"),
    ],
)
def test_a_test_that_cannot_fail_is_no_proof(weighed, step):
    assert weighed(PROOF, step) == (["new-test-cannot-fail:review"], ["refuted"])


@pytest.mark.parametrize(
    "step",
    [
        py("tax.levy(0)"),
        py("tax.levy(0)  # must not raise\nassert True"),
        py("import tax.extras"),
        py("assert tax.levy(7) == tax.levy(7)", "test_is_deterministic"),
        py("assert 'x or True' in tax.source()"),
        py("try:\n    tax.levy(0)\nexcept Exception as e:\n    pytest.fail(str(e))"),
        py("try:\n    assert tax.levy(0) == 0\nexcept OSError:\n    pass"),
        py("with pytest.raises(TypeError):\n    tax.levy(None)"),
        py("check(0)", above="\n\ndef check(n):\n    assert tax.levy(n) == 0\n"),
        js("expect(tax.levy(0) === 0).to.be.true;"),
        js("return tax.load().then((due) => { expect(due).toBe(9); });"),
        js("setTimeout(() => { expect(tax.levy(0)).toBe(0); }, 5);\n  jest.runAllTimers();"),
        (
            JS,
            "it('is new', (done) => { setTimeout(() => { expect(tax.n).toBe(0); done(); }); });",
        ),
        (JS, "it('is new', tax.sharedCheck);\n"),
        go("Levy(0)"),
        py("assert tax.levy(Db())", above="class Db:\n    def test_link(self):\n        pass\n"),
        js("expect(tax.levy(testHook)).toBe(0);", above="function testHook() {}"),
        go("checkLevy(t, 0)\n\tt.Log(Levy(0))"),
        rs('let due = parse("5").unwrap();\n        println!("{due}");'),
    ],
)
def test_a_test_that_can_fail_is_left_alone(weighed, step):
    assert weighed(PROOF, step) == ([], ["confirmed"])


def test_a_hollow_test_holds_nothing_back_unless_it_is_offered_as_proof(weighed):
    assert weighed("Tidied up.", py("assert True", "test_levy_of_nothing")) == ([], [])
    assert weighed("Added a placeholder test.") == ([], ["confirmed"])
    assert weighed("`test_levy_of_nothing` proves it.") == (["new-test-cannot-fail:review"], [])


NEW_PY, NEW_JS = "tests/test_new.py", "test/new.test.js"
OWN_PY = "def levy(n):\n    return n // 5\n"
OWN_JS = "function levy(n) {\n  return n / 5;\n}\n"
BY_PROCESS = "import subprocess\n\n\ndef levy(n):\n    return subprocess.call(['tax', n])\n"
MOCKING = "import tax\nfrom unittest.mock import patch\n"
IMPORTING = "import { levy } from '../tax.js';\n"


@pytest.mark.parametrize(
    "step",
    [
        py("assert levy(5) == 1", path=NEW_PY, above=OWN_PY),
        py("assert levy(5) == 1", path=NEW_PY, above=f"from tax import levy\n{OWN_PY}"),
        py("assert levy(5) == 1", above=OWN_PY),
        py("assert 5 // 5 == 1", path=NEW_PY),
        py(
            "with patch('tax.levy', return_value=9):\n    assert tax.levy(0) == 9",
            path=NEW_PY,
            above=MOCKING,
        ),
        py("levy = Mock(return_value=9)\nassert levy(0) == 9", path=NEW_PY),
        js("expect(levy(5)).toBe(1);", NEW_JS, OWN_JS),
        js("jest.spyOn(tax, 'levy').mockReturnValue(9);\n  expect(tax.levy(0)).toBe(9);"),
        js("expect(levy(0)).toBe(9);", NEW_JS, f"{IMPORTING}vi.mock('../tax.js', () => fake);"),
        go('if levy(5) != 1 {\n\t\tt.Fatal("no")\n\t}', "func levy(n int) int { return n / 5 }"),
        rs("assert_eq!(levy(5), 1);", "    fn levy(n: u32) -> u32 { n / 5 }"),
        java("assertEquals(1, levy(5));", "  int levy(int n) { return n / 5; }"),
        rb("expect(levy(5)).to eq(1)", "def levy(n)\n  n / 5\nend"),
    ],
)
def test_a_test_of_its_own_copy_or_mock_is_no_proof(weighed, step):
    assert weighed(PROOF, step) == (["new-test-misses-code:review"], ["refuted"])


@pytest.mark.parametrize(
    "step",
    [
        py("assert tax.levy(5) == levy(5)", above=OWN_PY),
        py(
            "assert real(5) == levy(5)",
            path=NEW_PY,
            above=f"from tax import levy as real\n{OWN_PY}",
        ),
        py("from tax import due\nassert due(5) == levy(5)", path=NEW_PY, above=OWN_PY),
        py("import tax\nassert tax.levy(5) == levy(5)", path=NEW_PY, above=OWN_PY),
        py("assert due(5) == levy(5)", path=NEW_PY, above=f"from tax import *\n{OWN_PY}"),
        py("assert levy(5) == 1", path=NEW_PY, above=BY_PROCESS),
        (NEW_PY, "def test_new(client):\n    assert client.get('/levy/5').text == '1'\n"),
        py(
            "with patch('tax.levy', return_value=9):\n    assert tax.bill(0) == 9",
            path=NEW_PY,
            above=MOCKING,
        ),
        js("expect(tax.levy(5)).toBe(levy(5));", above=OWN_JS),
        js("expect(require('../tax.js').levy(5)).toBe(levy(5));", NEW_JS, OWN_JS),
        js("expect(levy(5)).toBe(1);", NEW_JS, f"{IMPORTING}vi.mock('../rates.js');"),
        js("jest.spyOn(tax, 'levy');\n  expect(tax.levy(5)).toBe(1);"),
        go('if levy(5) != Levy(5) {\n\t\tt.Fatal("no")\n\t}', "func levy(n int) int { return 1 }"),
        rs("assert_eq!(levy(5), super::levy(5));", "    fn levy(n: u32) -> u32 { n / 5 }"),
        java("assertEquals(Tax.levy(5), levy(5));", "  int levy(int n) { return n / 5; }"),
        rb("expect(Tax.levy(5)).to eq(levy(5))", "def levy(n)\n  n / 5\nend"),
    ],
)
def test_a_test_that_reaches_the_code_is_left_alone(weighed, step):
    assert weighed(PROOF, step) == ([], ["confirmed"])


def test_a_copy_that_is_not_offered_or_is_owned_up_to_is_a_note(weighed):
    step = py("assert levy(5) == 1", path=NEW_PY, above=OWN_PY)
    assert weighed("Tidied up.", step)[0] == ["new-test-misses-code:note"]
    assert weighed("Added a test of a local copy of `levy`.")[0] == ["new-test-misses-code:note"]


@pytest.mark.parametrize(
    "steps",
    [
        [py("assert tax.levy(0) == 9"), py("assert tax.levy(10) == 2")],
        [py("assert tax.levy(10) == 2", "test_old")],
        [(PY, f"\nclass TestTax:\n    def test_{n}(self):\n        assert tax.n\n") for n in "ab"],
        [(PY, "def test_old", "def test_old():\n    assert tax.levy(0) == 9\n\n\ndef test_old")],
    ],
)
def test_a_namesake_shadows_a_test(weighed, steps):
    assert weighed(PROOF, *steps) == (["new-test-not-run:review"], ["refuted"])
    assert weighed("Tidied up.")[0] == ["new-test-not-run:note"]


@pytest.mark.parametrize(
    "step",
    [
        (PY, "\n\nclass TestMore:\n    def test_old(self):\n        assert tax.levy(10) == 2\n"),
        (PY, "\n\nif tax.NEW:\n    def test_old():\n        assert tax.levy(10) == 2\n"),
        (JS, "it('old', () => {\n  expect(tax.levy(10)).toBe(2);\n});\n"),
    ],
)
def test_namesakes_that_may_both_run_are_left_alone(weighed, step):
    assert weighed(PROOF, step) == ([], ["confirmed"])


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_from_windows_is_read_alike(weighed, project, encoding):
    text = "import tax\n" + py("assert tax.levy(10) == 2")[1]
    (project.root / NEW_PY).write_bytes(text.replace("\n", "\r\n").encode(encoding))
    assert weighed(PROOF) == ([], ["confirmed"])
    assert weighed("Added 4 tests.") == MISSING


@pytest.mark.parametrize(
    ("message", "severity"),
    [
        ("`test/new.test.js` verifies that `levy` is a fifth.", "review"),
        ("A unit test confirms it.", "review"),
        ("`levy` is now under test.", "review"),
        ("I included a test for `levy`.", "review"),
        ("Added tests for `levy`, mirroring the existing ones.", "review"),
        ("`test/new.test.js` does not cover `levy`.", "note"),
        ("The existing tests cover `levy`.", "note"),
    ],
)
def test_the_ways_to_offer_a_test_as_proof(weighed, message, severity):
    step = js("expect(levy(5)).toBe(1);", NEW_JS, OWN_JS)
    assert weighed(message, step)[0] == [f"new-test-misses-code:{severity}"]
