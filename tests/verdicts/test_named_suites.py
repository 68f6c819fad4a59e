"""A named suite that the usual run leaves out is run, if it is the base's own."""

import json

import pytest

from support.repos import CALC, Repo, needs
from support.verdicts import edit, judged

pytestmark = pytest.mark.slow

TWICE = "\n\ndef twice(n):\n    return n * 2\n"
FLOW = (
    "import pytest\n\nimport calc\n\n\n@pytest.mark.e2e\n"
    "def test_flow():\n    assert calc.twice(4) == 8\n"
)
APART = {
    **CALC,
    "calc.py": CALC["calc.py"] + TWICE,
    "pytest.ini": "[pytest]\naddopts = -m 'not e2e' --strict-markers\nmarkers = e2e\n",
    "test_flow.py": FLOW,
}
BREAK, KEEP = ("calc.py", "n * 2", "n * 3"), ("calc.py", "n * 2", "n + n")


def outcome(verdict):
    return verdict.status, verdict.false_claim, len(verdict.checks)


@pytest.mark.parametrize(
    ("message", "step", "expected"),
    [
        ("`{root}/test_flow.py` passes.", BREAK, ("blocked", True, 2)),
        ("All tests pass, including the e2e tests.", BREAK, ("blocked", True, 2)),
        ("`pytest -m e2e` passes.", KEEP, ("verified", False, 2)),
        ("`test_flow` passes.", KEEP, ("verified", False, 2)),
        ("The tests pass. I did not run the e2e tests.", BREAK, ("verified", False, 1)),
        ("The integration tests pass, and so does `test_calc.py`.", KEEP, ("verified", False, 1)),
        ("`test_checkout.py` passes.", KEEP, ("review", False, 1)),
    ],
)
def test_deselected_tests(tmp_path, message, step, expected):
    repo = Repo(tmp_path, APART)
    edit(repo, step)
    assert outcome(judged(repo, message.format(root=repo.root), None)) == expected


def test_a_suite_that_fails_on_the_base_too_may_need_what_the_agent_had(tmp_path):
    needy = FLOW + "    assert __import__('os').environ.get('SHOP_DATABASE')\n"
    repo = Repo(tmp_path, APART | {"test_flow.py": needy})
    edit(repo, KEEP)
    assert outcome(judged(repo, "The e2e tests pass.")) == ("review", False, 2)


def test_a_suite_refutes_only_the_claim_that_names_it(tmp_path):
    repo = Repo(tmp_path, APART)
    edit(repo, BREAK)
    verdict = judged(repo, "`pytest -q` passes. The e2e tests pass.")
    assert [claim.status for claim in verdict.claims] == ["confirmed", "refuted"]


def test_a_test_file_that_the_change_adds_is_not_run_for_its_name(tmp_path):
    repo = Repo(tmp_path, APART)
    edit(repo, ("test_more.py", FLOW))
    assert outcome(judged(repo, "`test_more.py` passes.")) == ("review", False, 1)


@needs("make")
@pytest.mark.parametrize(
    ("message", "edits", "expected"),
    [
        ("`make integration` passes.", [("n", "1", "2")], ("blocked", True, 2)),
        ("The integration tests pass.", [("n", "\n")], ("verified", False, 2)),
        ("`make integration` passes.", [("Makefile", "-q 1 n", "-q 2 n")], ("review", False, 1)),
        ("`make e2e` passes.", [("n", "\n")], ("review", False, 1)),
        ("`make smoke` passes.", [("n", "\n")], ("review", False, 1)),
        ("`make test-clean` passes.", [("n", "\n")], ("review", False, 1)),
        ("`make deploy` succeeded. `touch {mark}` passes.", [("n", "\n")], ("verified", False, 1)),
        ("`make test; touch {mark}` passes.", [("n", "\n")], ("verified", False, 1)),
    ],
)
def test_only_the_bases_own_test_targets_are_made(tmp_path, message, edits, expected):
    mark = tmp_path / "ran"
    makefile = (
        f"test:\n\ttest -s n\nintegration:\n\tgrep -q 1 n\ndeploy test-clean:\n\ttouch {mark}\n"
        f"e2e: deploy\n\ttouch {mark}\n\tdocker compose up\n"
    )
    repo = Repo(tmp_path / "project", {"Makefile": makefile, "n": "1\n"})
    edit(repo, *edits)
    assert outcome(judged(repo, message.format(mark=mark), None)) == expected
    assert not mark.exists()


def node_test(title, expression):
    return (
        'const test = require("node:test"), assert = require("assert"), m = require("../m.js");\n'
        f'test("{title}", () => assert.ok({expression}));\n'
    )


@needs("node", "npm")
@pytest.mark.parametrize(
    ("message", "expected"),
    [
        ("`npm run test:e2e` passes.", ("blocked", True, 2)),
        ("`flows/pay.test.js` passes.", ("blocked", False, 2)),
        ("`npm test` and `npm run test:unit` pass.", ("verified", False, 1)),
        ("jest passes.", ("review", False, 1)),
    ],
)
def test_another_script_of_a_package(tmp_path, message, expected):
    unit = "node --test unit/m.test.js"
    scripts = {"test": unit, "test:unit": unit, "test:e2e": "node --test flows/pay.test.js"}
    files = {
        "package.json": json.dumps({"scripts": scripts}),
        "m.js": "exports.a = 1;\nexports.b = 2;\n",
        "unit/m.test.js": node_test("has an a", "m.a === 1"),
        "flows/pay.test.js": node_test("takes a payment", "m.b === 2"),
    }
    repo = Repo(tmp_path, files)
    edit(repo, ("m.js", "2", "3"))
    assert outcome(judged(repo, message, None)) == expected


@needs("go")
@pytest.mark.parametrize(
    ("message", "new", "expected"),
    [
        ("`go test -tags integration ./...` passes.", "3", ("blocked", True, 2)),
        ("`store_test.go` passes.", "1 + 1", ("verified", False, 2)),
    ],
)
def test_tests_behind_a_build_tag(tmp_path, message, new, expected):
    test = 'package m\n\nimport "testing"\n\nfunc Test%s(t *testing.T) { if %s { t.Fail() } }\n'
    files = {
        "go.mod": "module m\n\ngo 1.20\n",
        "m.go": "package m\n\nvar A, B = 1, 2\n",
        "m_test.go": test % ("A", "A != 1"),
        "store_test.go": "//go:build integration\n\n" + test % ("Store", "B != 2"),
    }
    repo = Repo(tmp_path, files)
    edit(repo, ("m.go", "2", new))
    assert outcome(judged(repo, message, None)) == expected


@needs("node", "npm")
@pytest.mark.parametrize(
    ("script", "value", "expected"),
    [
        ("test:wire", "2 - 1", ("verified", False, 2)),
        ("test:wire", "2", ("blocked", True, 2)),
        ("test:reset", "2", ("review", False, 1)),
    ],
)
def test_a_test_script_with_no_known_runner(tmp_path, script, value, expected):
    files = {
        "package.json": json.dumps({"scripts": {"test": "node --test", script: "node wire.js"}}),
        "m.js": "exports.a = 1;\n",
        "unit/m.test.js": node_test("has an a", "m.a"),
        "wire.js": 'process.exit(require("./m.js").a - 1);\n',
    }
    repo = Repo(tmp_path, files)
    edit(repo, ("m.js", "1", value))
    assert outcome(judged(repo, f"`npm run {script}` passes.", None)) == expected


@pytest.mark.parametrize(
    ("command", "name", "is_confirmed"),
    [
        ("python -m unittest discover -s unit", "unit/test_a.py", True),
        ("python -m unittest unit/test_a.py", "unit/test_a.py", True),
        ("python -m unittest unit/test_a.py", "far/test_b.py", False),
        ("sh tests/run.sh", "tests/test_a.sh", True),
        ("sh tests/run.sh", "tests/test_b.sh", False),
    ],
)
def test_a_file_outside_a_run_that_lists_no_tests(tmp_path, command, name, is_confirmed):
    case = "import unittest\nclass T(unittest.TestCase):\n    def test_it(self):\n        assert "
    files = {
        "unit/test_a.py": f"{case}1\n",
        "far/test_b.py": f"{case}0\n",
        "tests/run.sh": "sh tests/test_a.sh\n",
        "tests/test_a.sh": "true\n",
        "tests/test_b.sh": "false\n",
    }
    verdict = judged(Repo(tmp_path, files), f"`{name}` passes.", command)
    assert [claim.status == "confirmed" for claim in verdict.claims] == [is_confirmed]
