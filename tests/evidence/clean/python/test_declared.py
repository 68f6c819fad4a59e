"""What `--clean` takes a Python project to declare. Nothing is fetched here."""

from types import SimpleNamespace

import pytest

from holdsup.core.project import Project
from holdsup.evidence.languages.installing import CannotInstall
from holdsup.evidence.languages.python.installing import PythonInstaller
from holdsup.evidence.languages.python.installing.lists import Lists
from holdsup.evidence.snapshots import Snapshots
from holdsup.evidence.source import Source

PROJECT = '[project]\nname = "shop"\ndependencies = ["a"]\n'
EXTRAS = f'{PROJECT}[project.optional-dependencies]\ndocs = ["d"]\nfast = ["f"]\ntest = ["t"]\n'

DECLARED = {
    "lists": ({
        "requirements.txt": "\ufeffa==1 # why\r\n-r more/b.txt\r\n", "more/b.txt": "b\n-r b.txt\n",
        "requirements-dev.txt": "c \\\n --hash=sha256:0\n", "requirements-docs.txt": "d\n",
        "tests/requirements.txt": "e\n", "requirements/test.txt": "f\n", "requirements.in": "g\n",
    }, ["a==1", "b", "c --hash=sha256:0", "e", "f"]),
    "extras": ({"pyproject.toml": EXTRAS}, ["a", "t"]),
    "extras of CI": (
        {"pyproject.toml": EXTRAS, ".github/workflows/ci.yml": "run: pip install '.[fast]'"},
        ["a", "f", "t"],
    ),
    "groups": ({"pyproject.toml": (
        f'{EXTRAS}[dependency-groups]\ndev = ["shop[fast]", {{include-group = "x"}}]\nx = ["x"]\n'
    )}, ["a", "f", "t", "x"]),
    "a path": (
        {"requirements.txt": "-e ./lib[docs]\n", "lib/pyproject.toml": EXTRAS}, ["a", "d"]
    ),
    "setup.cfg": ({"setup.cfg": (
        "[metadata]\nname = shop\n[options]\ninstall_requires =\n  a\n"
        "[options.extras_require]\ntests = b\n"
    )}, ["a", "b"]),
    "setup.py": ({"setup.py": (
        "from setuptools import setup\nNEEDS = ['a']\n"
        "setup(name='shop', install_requires=NEEDS, extras_require={'dev': ['b']})"
    )}, ["a", "b"]),
}  # fmt: skip

REFUSED = {
    "computes its dependencies": {
        "setup.py": "import setuptools\nA = []\nA.append(f())\nsetuptools.setup(install_requires=A)"
    },
    "Pipenv may run": {"Pipfile": ""},
    "PDM may run": {"pdm.lock": "", "pyproject.toml": PROJECT},
    "conda may run": {"environment.yml": ""},
    "takes `a` from a repository": {"requirements.txt": "a @ git+https://example.com/a"},
    "from a repository or an address": {"requirements.txt": "https://example.com/a.tar.gz"},
    "lies outside the project": {"requirements.txt": "-e ../lib"},
    "missing or ignored": {"requirements.txt": "-r own.txt"},
    "is no requirement": {"requirements.txt": "a = 1"},
    "not valid TOML": {"pyproject.toml": "[project"},
}


def source_of(root, files):
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)
    snapshots = Snapshots(Project.at(root))
    return Source(snapshots, snapshots.take())


@pytest.mark.parametrize(("files", "expected"), DECLARED.values(), ids=DECLARED)
def test_checks_get_what_is_declared_for_them(tmp_path, files, expected):
    assert sorted(Lists(source_of(tmp_path, files), ".", tmp_path).requirements) == expected


@pytest.mark.parametrize("said", REFUSED)
def test_what_has_no_safe_fetch_is_refused(tmp_path, said):
    source, machine = source_of(tmp_path, REFUSED[said]), SimpleNamespace(root=tmp_path)
    with pytest.raises(CannotInstall, match=said):
        PythonInstaller().installation(source, ".", machine)
