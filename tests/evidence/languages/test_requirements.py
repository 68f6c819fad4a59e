"""The packages that a project declares."""

import pytest

from holdsup.evidence.languages import missing_dependency
from holdsup.evidence.languages.python.requirements import required
from support.policies import change_in
from support.repos import Repo

MISSING = "ModuleNotFoundError: No module named 'yaml'"


def source_with(tmp_path, files):
    return change_in(Repo(tmp_path / "project", files)).new


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("requirements.txt", "-r base.txt\nPyYAML>=6  # for the config\n"),
        ("requirements.txt", "pyyaml==6.0 \\\n    --hash=sha256:00\n"),
        ("requirements.txt", "pyyaml==${YAML_VERSION}\r\n"),
        ("api/dev-requirements.txt", "pyyaml[libyaml] ; python_version > '3'\n"),
        ("pyproject.toml", '[project]\ndependencies = ["click", "PyYAML~=6.0"]\n'),
        ("pyproject.toml", '[dependency-groups]\ndev = ["pyyaml"]\n'),
        ("pyproject.toml", '[tool.poetry.dependencies]\nPyYAML = "^6"\n'),
        ("Pipfile", '[packages]\npyyaml = "*"\n'),
        ("setup.cfg", "[options]\ninstall_requires =\n    click\n    pyyaml>=6\n"),
        ("setup.py", "setup(install_requires=['click', 'pyyaml>=6'])\n"),
        ("setup.py", "setup(install_requires='''\nclick\npyyaml>=6\n''')\n"),
    ],
)
def test_a_missing_module_is_a_dependency_in_any_manifest(tmp_path, path, text):
    assert missing_dependency(MISSING, source_with(tmp_path, {path: text})) == "yaml"


@pytest.mark.parametrize(
    "files",
    [
        {"requirements.txt": "# pyyaml\nyamllint\n"},
        {"pyproject.toml": '[project]\ndescription = "Reads yaml"\n'},
        {"pyproject.toml": "[project\n", "setup.py": "setup(("},
        {"requirements.txt": "pyyaml\n", "src/yaml/__init__.py": ""},
    ],
)
def test_a_module_that_is_undeclared_or_the_projects_own_is_no_dependency(tmp_path, files):
    assert missing_dependency(MISSING, source_with(tmp_path, files)) is None


def test_an_npm_package_is_declared_in_its_own_manifest(tmp_path):
    source = source_with(tmp_path, {"package.json": '{"devDependencies": {"@shop/tax": "1"}}'})
    assert missing_dependency("Cannot find module '@shop/tax'", source) == "@shop/tax"
    assert missing_dependency("Cannot find module '@shop/fees'", source) is None


def test_only_what_every_system_needs_is_required(tmp_path):
    files = {
        "pyproject.toml": '[project]\ndependencies = ["click>=8", "colorama; os_name==\'nt\'"]\n',
        "requirements.txt": "-e .\nrich[jupyter]==13  # pinned; see below\nsix==1.*\n",
    }
    assert required(source_with(tmp_path, files), "") == ["click", "rich", "six"]
