"""`--clean` with the real Poetry, against an index on loopback."""

import pytest

from support.clean import clean, tool
from support.python_index import TEST, UNITTEST
from support.repos import needs

pytestmark = [pytest.mark.slow, needs("poetry")]


def project(index, *dependencies, more=""):
    return (
        '[tool.poetry]\nname = "shop"\nversion = "1"\ndescription = ""\nauthors = []\n'
        f'{more}[[tool.poetry.source]]\nname = "own"\nurl = "{index.url}"\n'
        '[tool.poetry.dependencies]\npython = "^3.9"\n'
    ) + "".join(f'{name} = "*"\n' for name in dependencies)


def test_the_locked_packages_are_installed_and_none_runs_with_the_network(shop, index):
    code = index.calls_home()
    index.add("hook", files={"hook.pth": f"import os; {code}\n"})
    index.add("plug")
    index.add_source("levy", first=code)
    shop.write({
        "pyproject.toml": project(index, "tax", "hook", "levy"),
        "src/shop/__init__.py": "import levy\nfrom tax import RATE\n",
        "test_a.py": TEST.format("shop"),
    })  # fmt: skip
    tool(shop, "poetry", "--no-cache", "lock")
    plugins = 'requires-plugins = { plug = "*" }\n'
    shop.write({"pyproject.toml": project(index, "tax", "hook", "levy", more=plugins)})
    shop.commit()
    index.add("tax", "2.0", files={"tax.py": "RATE = 25\n"})
    index.registry.requests.clear()
    verdict = clean(shop, f"poetry run {UNITTEST}")
    assert verdict.status == "verified", verdict.receipt
    assert not index.was_called
    assert not any("plug" in each for each in index.registry.requests)

    shop.write({"pyproject.toml": project(index, "tax", "hook", "levy", "plug")})
    verdict = clean(shop, UNITTEST)
    assert verdict.status == "review"
    assert "`plug` is in pyproject.toml, but not in poetry.lock" in verdict.headline


def test_it_works_with_no_lock_file_unless_the_registry_is_down(shop, index, monkeypatch):
    monkeypatch.setenv("HOLDSUP_BUBBLEWRAP", "0")
    shop.write({"pyproject.toml": project(index, "tax", more="package-mode = false\n")})
    verdict = clean(shop, UNITTEST)
    assert verdict.status == "verified", verdict.receipt
    assert "does not pin its versions" in verdict.receipt
    index.registry.go_down()
    shop.write({"pyproject.toml": project(index, "tax", "levy", more="package-mode = false\n")})
    assert "poetry could not reach the package registry" in clean(shop, UNITTEST).headline
