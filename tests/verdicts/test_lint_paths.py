import json

import pytest

from support.repos import Repo

pytestmark = pytest.mark.slow

FILES = {
    "pyproject.toml": "[tool.ruff]\n",
    "src/tax.py": "RATE = 2\n",
    "examples/demo.py": "import os\n",
}
CI = "jobs:\n  lint:\n    steps:\n      - run: {}\n"
WORKFLOW = ".github/workflows/lint.yml"


def judged(tmp_path, written, edit="RATE = 3\n"):
    repo = Repo(tmp_path / "tax", FILES | written)
    repo.write({"src/tax.py": edit})
    return json.loads(repo.holdsup("verify", "--json", "-C", "ruff is clean.", "--", "true").stdout)


def test_errors_outside_the_paths_that_the_project_lints_accuse_nobody(tmp_path):
    verdict = judged(tmp_path, {WORKFLOW: CI.format("ruff check src/ --fix")})
    assert verdict["status"] == "verified"
    assert verdict["checks"][1]["command"].endswith("--no-fix src")


def test_an_error_inside_them_still_refutes_the_claim(tmp_path):
    assert judged(tmp_path, {WORKFLOW: CI.format("ruff check src")}, "import re\n")["false_claim"]


@pytest.mark.parametrize(
    "command",
    ["ruff check src && ruff check .", "ruff check src/tax.py", "ruff format --check src"],
)
def test_otherwise_the_whole_folder_is_checked(tmp_path, command):
    assert judged(tmp_path, {WORKFLOW: CI.format(command)})["false_claim"]
