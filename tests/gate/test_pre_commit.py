import shutil
import subprocess
import sysconfig
import tomllib

import pytest

from support.github import ROOT
from support.repos import Repo, needs

# The second half fails where a check would find the hook's Python in place of the project's.
CHECK = "grep -q '[ab] + [ab]' calc.py && ! command -v python | grep py_env"


def our_checkout(folder):
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())
    for part in project["tool"]["setuptools"]["package-dir"].values():
        shutil.copytree(ROOT / part, folder / part, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", "LICENSE", ".pre-commit-hooks.yaml"):
        shutil.copy(ROOT / name, folder)
    return Repo(folder).commit()


@needs("pre-commit")
@pytest.mark.slow
def test_a_real_commit_is_judged_on_what_is_staged(repo, tmp_path, monkeypatch):
    # pre-commit builds and installs the checkout itself. Only the libraries are borrowed.
    monkeypatch.setenv("PYTHONPATH", sysconfig.get_path("purelib"))
    monkeypatch.setenv("PRE_COMMIT_HOME", str(tmp_path / "cache"))
    monkeypatch.setenv("VIRTUALENV_OVERRIDE_APP_DATA", str(tmp_path / "virtualenv"))
    for name in ("NO_DEPS", "NO_INDEX", "IGNORE_INSTALLED"):
        monkeypatch.setenv(f"PIP_{name}", "1")
    monkeypatch.setenv("PIP_NO_BUILD_ISOLATION", "0")  # pip reads this one backwards
    hooks = f"- repo: {tmp_path / 'ours'}\n  rev: '{our_checkout(tmp_path / 'ours')}'\n"
    repo.write({".pre-commit-config.yaml": f"repos:\n{hooks}  hooks: [id: holdsup]\n"})
    repo.write({"holdsup.toml": f'[checks.adds]\ncommand = "{CHECK}"\n'})
    base = repo.commit()
    subprocess.run(["pre-commit", "install"], cwd=repo.root, check=True, capture_output=True)

    def commit(*options):
        command = ["git", "commit", "-m", "Change", *options]
        return subprocess.run(command, cwd=repo.root, capture_output=True, text=True).stderr

    repo.replace("calc.py", "a + b", "a - b")
    repo.git("add", "calc.py")
    repo.replace("calc.py", "a - b", "b + a")
    assert "BLOCKED" in commit()
    assert repo.git("rev-parse", "HEAD") == base
    assert "Passed" in commit("-a")
    assert "b + a" in repo.git("show", "HEAD:calc.py")
