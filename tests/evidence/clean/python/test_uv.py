"""`--clean` with the real uv, against an index on loopback."""

import os
import shutil

import pytest

from support.clean import clean, tool, with_and_without_bubblewrap
from support.python_index import TEST, UNITTEST, Index, live_venv
from support.registry import serving
from support.repos import needs

pytestmark = [pytest.mark.slow, needs("uv")]

PACKAGED = '[build-system]\nrequires = ["uv_build"]\nbuild-backend = "uv_build"\n'


def project(name, *dependencies, more=""):
    head = f'[project]\nname = "{name}"\nversion = "1"\nrequires-python = ">=3.9"\n'
    return f"{head}dependencies = {list(dependencies)}\n{more}"


def lock(shop, *dependencies, more=""):
    shop.write({"pyproject.toml": project("shop", *dependencies, more=more)})
    tool(shop, "uv", "lock", "--no-cache")
    shop.commit()


@with_and_without_bubblewrap
def test_the_locked_version_is_installed(shop, index, bubblewrap, monkeypatch):
    monkeypatch.setenv("HOLDSUP_BUBBLEWRAP", bubblewrap)
    lock(shop, "tax")
    index.add("tax", "2.0", files={"tax.py": "RATE = 25\n"})
    verdict = clean(shop, f"uv sync && uv run --locked {UNITTEST}")
    assert verdict.status == "verified", verdict.receipt
    assert "uv" in {each.name for each in verdict.checks[0].tools}
    assert not (shop.root / ".venv").exists()


def test_a_lock_file_that_does_not_match_is_named(shop, index):
    lock(shop, "tax")
    for dependencies, said in [
        (["tax", "levy"], "`levy` is in pyproject.toml, but not in uv.lock. Run `uv lock`"),
        (["tax>=2"], "pyproject.toml asks for `tax>=2`, but it is 1.0 in uv.lock"),
        ([], "`tax` is not in pyproject.toml, but still in uv.lock"),
    ]:
        shop.write({"pyproject.toml": project("shop", *dependencies)})
        verdict = clean(shop, UNITTEST)
        assert verdict.status == "review"
        assert said in verdict.headline


def test_a_registry_that_is_down_could_not_run_and_a_mirror_serves(
    shop, index, tmp_path, monkeypatch
):
    lock(shop, "tax")
    index.registry.go_down()
    assert "could not run: uv could not reach the package registry" in clean(shop).headline
    with serving(tmp_path / "mirror") as registry:
        mirror = Index(registry)
        mirror.add("tax")
        mirror.add("tax", "2.0", files={"tax.py": "RATE = 25\n"})
        monkeypatch.setenv("UV_DEFAULT_INDEX", mirror.url)
        verdict = clean(shop)
    assert verdict.status == "verified", verdict.receipt


def test_no_code_of_a_package_runs_with_the_network(shop, index, monkeypatch):
    code = index.calls_home()
    index.add("hook", files={"hook.pth": f"import os; {code}\n"})
    index.add_source("levy", first=code)
    shop.write({"test_a.py": TEST.format("levy")})
    lock(shop, "hook", "levy", more="[tool.uv]\ncompile-bytecode = true\n")
    shop.write({".python-version": "./python\n", "python": f"#!/usr/bin/python3\n{code}\n"})
    (shop.root / "python").chmod(0o755)
    index.registry.requests.clear()
    verdict = clean(shop, UNITTEST)
    assert verdict.status == "verified", verdict.receipt
    assert not index.was_called


def test_members_come_from_the_copy_with_a_uv_that_only_the_project_has(shop, monkeypatch):
    workspace = (
        '[tool.uv.workspace]\nmembers = ["libs/*"]\n[tool.uv.sources]\nvat.workspace = true\n'
    )
    shop.write({
        "libs/vat/pyproject.toml": project("vat", "tax", more=PACKAGED),
        "libs/vat/src/vat/__init__.py": "from tax import RATE\n",
        "test_a.py": TEST.format("vat"),
    })  # fmt: skip
    lock(shop, "vat", more=workspace)
    shutil.copy(shutil.which("uv"), live_venv(shop.root / ".venv") / "bin")
    monkeypatch.setenv("PATH", os.defpath)
    verdict = clean(shop, f"uv run {UNITTEST}")
    assert verdict.status == "verified", verdict.receipt
    shop.write({"libs/vat/src/vat/__init__.py": "RATE = 0\n"})
    assert "0 != 20" in clean(shop, UNITTEST).checks[0].output
