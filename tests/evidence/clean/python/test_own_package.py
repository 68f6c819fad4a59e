"""The project's own package is installed in each copy, from that copy's files."""

import pytest

from support.clean import clean
from support.python_index import TEST, UNITTEST

pytestmark = pytest.mark.slow

SHOW = "python -c \"import importlib.metadata as m; print('is', m.version('shop'))\" ; sell; false"
CODE = "__version__ = '1.2'\nRATE = 20\n\ndef main():\n    print('rate', RATE)\n"
PACKAGE = {
    "src/shop/__init__.py": CODE,
    "test_a.py": TEST.format("shop"),
}
SCRIPTS = '[project.scripts]\nsell = "shop:main"\n'
HATCH = (
    '[build-system]\nrequires = ["hatchling"]\nbuild-backend = "hatchling.build"\n'
    f'[project]\nname = "shop"\ndynamic = ["version"]\n{SCRIPTS}'
    '[tool.hatch.version]\npath = "src/shop/__init__.py"\n'
)


def test_it_follows_each_edit_in_a_plain_copy(shop, index, monkeypatch):
    monkeypatch.setenv("HOLDSUP_BUBBLEWRAP", "0")
    index.add_ours("hatchling", "editables")
    shop.write({**PACKAGE, "pyproject.toml": HATCH})
    shop.commit()
    assert "is 1.2\nrate 20" in clean(shop, SHOW).checks[0].output
    index.registry.go_down()
    shop.replace("src/shop/__init__.py", "'1.2'\nRATE = 20", "'1.3'\nRATE = 25")
    assert "is 1.3\nrate 25" in clean(shop, SHOW).checks[0].output


def test_what_a_setup_script_generates_is_never_stale_and_it_has_no_network(shop, index):
    index.add_ours("setuptools")
    script = (
        f"from setuptools import setup\n{index.calls_home()}\n"
        "open('src/shop/made.py', 'w').write('RATE = ' + open('rate').read())\n"
        "setup(name='shop', version='1', package_dir={'': 'src'}, install_requires=['tax'])\n"
    )
    code = "import tax\nfrom .made import RATE\n"
    shop.write({**PACKAGE, "setup.py": script, "rate": "20", "src/shop/__init__.py": code})
    shop.commit()
    for command in (UNITTEST, f"{UNITTEST} -v"):
        verdict = clean(shop, command)
        assert verdict.status == "verified", verdict.receipt
    shop.write({"rate": "25"})
    assert "25 != 20" in clean(shop, UNITTEST).checks[0].output
    assert not index.was_called
    assert not (shop.root / "src/shop/made.py").exists()


def test_a_project_that_names_no_backend_needs_no_fetch(shop, index):
    shop.write({**PACKAGE, "pyproject.toml": f'[project]\nname = "shop"\nversion = "2"\n{SCRIPTS}'})
    assert "is 2\nrate 20" in clean(shop, SHOW).checks[0].output
    assert not index.registry.requests


def test_only_an_application_may_fail_to_build(shop):
    shop.write({"pyproject.toml": HATCH, "requirements.txt": "tax==1.0\n"})
    shop.commit()
    verdict = clean(shop, UNITTEST)
    assert verdict.status == "verified", verdict.receipt
    assert "ran without installing it" in verdict.receipt
    shop.write({"requirements.txt": "-e .\ntax==1.0\n"})
    assert "could not run: pip found no `hatchling`" in clean(shop, UNITTEST).headline
