import json
import shutil
import venv
from pathlib import Path

import pytest
from rich.console import Console

from holdsup.core.records import FileCoverage
from holdsup.evidence.syntax.statements import statements
from holdsup.tui.diff import Diff
from holdsup.verdicts import verify
from support.repos import Repo, needs

HALF = '''\
def half(
    n,
):
    """Words."""
    # A comment.
    if n < 0:
        raise ValueError(
            "negative"
        )
    return n * 0.5
'''


def measured(repo, message="", **options):
    return verify(message, cwd=repo.root, **{"coverage": True} | options)


@pytest.mark.parametrize(
    "command", ["PYTHONPATH=. pytest", "python -m pytest -p pytest_cov --cov=calc --cov-report="]
)
def test_python_names_the_changed_lines_that_no_test_ran(repo, command, monkeypatch):
    monkeypatch.delenv("PYTHONPATH", raising=False)
    repo.replace("calc.py", "def half(n):\n    return n / 2\n", HALF)
    verdict = measured(repo, command=command)
    assert verdict.coverage == (FileCoverage("calc.py", True, (10, 14), (11,)),)
    assert (verdict.status, verdict.findings[0].line) == ("verified", 11)
    assert "11 +!        raise ValueError(" in repo.holdsup("show", "--diff").stdout


@pytest.mark.parametrize("command", ["python -m pytest -qq test_u.py", "python -m unittest test_u"])
def test_measuring_and_a_runners_probe_work_together(repo, command):
    test = "import unittest\n\nimport calc\n\n\nclass T(unittest.TestCase):\n"
    repo.write({"test_u.py": test + "    def test_a(self):\n        assert calc.half(2) == 1\n"})
    repo.replace("calc.py", "n / 2", "n * 0.5")
    verdict = measured(repo, command=command)
    assert len(verdict.checks[0].cases) == 1  # neither command prints the name
    assert [bool(file.tested) for file in verdict.coverage] == [True]


def test_a_subprocess_counts_and_policy_can_raise_the_note(repo):
    test = "import subprocess, sys\n\n\ndef test_tool():\n"
    test += "    subprocess.run([sys.executable, 'tool.py'], check=True)\n"
    config = 'coverage = true\n[rules]\nuntested-change = "block"\n'
    repo.write({"test_tool.py": test, "tool.py": "", "holdsup.toml": config})
    repo.commit()
    repo.write({"tool.py": "print(1)\n", "unused.py": "def f():\n    return 1\n"})
    verdict = verify(cwd=repo.root)
    assert [(each.tested, each.untested) for each in verdict.coverage] == [((1,), ()), ((), (2,))]
    assert verdict.status == "blocked"


def test_a_python_without_coverage_py_is_lent_ours(repo, tmp_path):
    venv.create(tmp_path / "bare", with_pip=False)
    repo.replace("calc.py", "a + b", "b + a")
    before = sorted((tmp_path / "bare").rglob("*"))
    verdict = measured(repo, command=f"{tmp_path}/bare/bin/python -c 'import calc; calc.add(1, 2)'")
    assert verdict.coverage == (FileCoverage("calc.py", True, (2,)),)
    assert sorted((tmp_path / "bare").rglob("*")) == before


@pytest.mark.parametrize(("percent", "status"), [(65, "confirmed"), (100, "refuted")])
def test_a_coverage_claim_is_set_against_the_measured_figure(repo, percent, status):
    repo.write(
        {"calc.py": (repo.root / "calc.py").read_text() + "def f():\n    a = 1\n    return a\n"}
    )
    (claim,) = measured(repo, f"Coverage is {percent}%.").claims
    assert (claim.status, claim.reason) == (status, "coverage is 71.4%")


def test_no_data_is_no_data(repo):
    repo.write({"Main.java": "int x = 1;\n"})
    verdict = measured(repo, command="true")
    assert (verdict.coverage, verdict.findings) == ((FileCoverage("Main.java", False),), ())
    assert "no coverage data for Main.java" in verdict.receipt
    console = Console(record=True, width=80)
    console.print(Diff("diff --git a/Main.java b/Main.java\n", coverage=verdict.coverage))
    assert "no coverage data" in console.export_text()


@pytest.mark.parametrize(
    "report",
    [
        "SF:/ci/build/src/Main.java\nDA:1,1\nDA:2,3\nDA:3,0\nDA:4,0\nend_of_record\n",
        '<?xml version="1.0"?>\n<!DOCTYPE coverage SYSTEM "x.dtd">\n<coverage><sources><source>src'
        '</source></sources><class filename="Main.java"><line number="2" hits="3"/>'
        '<line number="3" hits="0"/></class></coverage>',
    ],
)
def test_any_lcov_or_cobertura_file_serves(repo, tmp_path, report):
    repo.write({"src/Main.java": "public int f() {\n  a();\n  b();\n}\n"})
    (tmp_path / "report").write_text(report)
    verdict = measured(repo, command="true", coverage=False, coverage_files=[tmp_path / "report"])
    assert verdict.coverage == (FileCoverage("src/Main.java", True, (2,), (3,)),)


SCRIPT = "function f(n) {\n  // é😀\n  if (n < 0) {\n    return 0;\n  }\n  return n;\n}\n"
CASES = {
    "node": ("node --test", "f.js", f"{SCRIPT}exports.f = f;\n",
             {"f.test.js": "require('node:test')('f', () => { require('./f').f(1); });"}),
    "jest": ("jest", "f.js", f"{SCRIPT}exports.f = f;\n",
             {"f.test.js": "test('f', () => { require('./f').f(1); });"}),
    "vitest": ("vitest run --globals", "f.ts", f"export {SCRIPT}",
               {"f.test.ts": "import { f } from './f';\ntest('f', () => { f(1); });"}),
    "go": ("go test ./...", "f.go",
           "package m\nfunc F(n int) int {\n\tif n < 0 {\n\t\treturn 0\n\t}\n\treturn n\n}\n",
           {"go.mod": "module shop.io/m\n\ngo 1.20\n",
            "f_test.go": 'package m\nimport "testing"\nfunc TestF(t *testing.T) { F(1) }\n'}),
}  # fmt: skip


@pytest.mark.parametrize("runner", [pytest.param(name, marks=needs(name)) for name in CASES])
def test_javascript_and_go_are_measured(tmp_path, runner):
    command, path, code, files = CASES[runner]
    repo = Repo(tmp_path / "project", files | {"package.json": "{}", ".gitignore": "node_modules"})
    repo.write({path: code})
    if runner == "vitest":  # which takes its measuring from the project's own packages
        scope = Path(shutil.which(runner)).parents[1] / "@vitest"
        if not (scope / "coverage-v8").exists():
            pytest.skip("needs @vitest/coverage-v8 beside vitest")
        (repo.root / "node_modules").mkdir()
        (repo.root / "node_modules" / "@vitest").symlink_to(scope)
    verdict = measured(repo, command=command)
    assert verdict.status == "verified", verdict.receipt
    assert [(each.untested, each.tested[:2]) for each in verdict.coverage] == [((4,), (3, 6))]
    assert json.loads(json.dumps(verdict.to_json()))["coverage"][0]["untested"] == [4]


def test_signatures_types_and_exempt_code_are_no_statements():
    python = "import os\n@wrap\nclass A:\n    x: int\n    def f(self): ...\n"
    python += "if TYPE_CHECKING:\n    y = 1\nz = 2  # pragma: no cover\nw = 3\n"
    assert statements("a.py", python) == [range(9, 10)]
    script = "import a from 'a';\ninterface I { x: 1 }\nexport const f = (x: I) => {\n  a(x);\n};\n"
    assert statements("a.ts", script) == [range(4, 5)]
