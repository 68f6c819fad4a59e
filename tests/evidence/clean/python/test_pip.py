"""`--clean` with the real pip, against an index on loopback."""

import os

import pytest

from support.clean import clean, environments_of, with_and_without_bubblewrap
from support.python_index import TEST, UNITTEST, live_venv, wheel_of

pytestmark = pytest.mark.slow


def test_an_undeclared_package_is_named_until_it_is_declared(shop, index):
    index.add("PyTax", files={"tax.py": "RATE = 20\n"})
    live_venv(shop.root / ".venv", wheel_of("PyTax", "1.0", {"tax.py": "RATE = 20\n"}))
    verdict = clean(shop)
    assert (verdict.status, verdict.false_claim) == ("blocked", False)
    assert "`tax` is installed, but not declared (add `pytax` to req" in verdict.headline
    assert not index.registry.requests
    shop.write({"requirements.txt": "pytax==1.0\n"})
    first = clean(shop)
    assert first.status == "verified", first.receipt
    assert {"pip", "python"} <= {each.name for each in first.checks[0].tools}
    index.registry.go_down()
    shop.write({"pyproject.toml": "[tool.ruff]\nline-length = 99\n"})
    assert clean(shop).checks[0].environment_digest == first.checks[0].environment_digest


def test_pytest_is_found_in_a_fresh_clone_and_when_isolated(shop, index, monkeypatch):
    index.add_ours("pytest")
    monkeypatch.setenv("PATH", os.defpath)
    project = '[project]\nname = "shop"\nversion = "1"\ndependencies = ["tax"]\n'
    shop.write({"pyproject.toml": project, "tox.ini": "[testenv]\ndeps =\n  pytest\n  old: six\n"})
    shop.commit()
    verdict = clean(shop, isolated=True)
    assert verdict.status == "verified", verdict.receipt
    assert "does not pin its versions" in verdict.receipt


def test_no_code_of_a_package_runs_with_the_network(shop, index):
    code = index.calls_home()
    hook = index.add("hook", files={"hook.pth": f"import os; {code}\n", "sitecustomize.py": code})
    levy = index.add_source("levy", first=code)
    listed = f"hook==1.0 --hash=sha256:{hook}\nlevy==1.0 \\\n  --hash=sha256:{levy}\n"
    shop.write({"requirements.txt": listed, "test_a.py": TEST.format("levy"), "pip.py": code})
    shop.commit()
    verdict = clean(shop, UNITTEST)
    assert verdict.status == "verified", verdict.receipt
    assert not index.was_called
    exec(code)
    assert index.was_called


@with_and_without_bubblewrap
def test_a_build_can_open_a_socket_in_its_temp_folder(shop, index, bubblewrap, monkeypatch):
    """As a pool of workers does, such as the one that compiles the packages on Python 3.12."""
    monkeypatch.setenv("HOLDSUP_BUBBLEWRAP", bubblewrap)
    index.add_source("levy", first="from multiprocessing.connection import Listener; Listener()")
    shop.write({"requirements.txt": "tax\nlevy\n"})
    verdict = clean(shop, UNITTEST)
    assert verdict.status == "verified", verdict.receipt


def test_a_dependency_that_takes_a_source_from_an_address_is_refused(shop, index):
    index.add_source("levy", first=index.calls_home())
    index.add("duty", requires=[f"levy @ {index.url}/levy/levy-1.0.tar.gz"])
    shop.write({"requirements.txt": "duty\n"})
    verdict = clean(shop, UNITTEST)
    assert (verdict.status, index.was_called) == ("review", False)
    assert "takes `levy` from a repository or an address" in verdict.headline


def test_a_missing_package_is_not_a_registry_that_is_down(shop, index, monkeypatch):
    shop.write({"requirements.txt": "no-such\n"})
    assert "pip found no `no-such`" in clean(shop, UNITTEST).headline
    handler = index.registry.RequestHandlerClass.func
    monkeypatch.setattr(handler, "send_head", lambda self: self.send_error(503))
    assert "could not reach the package registry" in clean(shop, UNITTEST).headline
    index.registry.go_down()
    verdict = clean(shop, UNITTEST)
    assert (verdict.status, verdict.false_claim) == ("review", False)
    assert "could not run: pip could not reach the package registry" in verdict.headline
    assert not environments_of(shop)


def test_another_version_is_named(shop, index):
    index.add("tax", "0.9", files={"tax.py": ""})
    live_venv(shop.root / ".venv", wheel_of("tax", "1.0", {"tax.py": "RATE = 20\n"}))
    shop.write({"requirements.txt": "-c pins.txt\ntax\n", "pins.txt": "tax==0.9\n"})
    assert "`tax` is 1.0 in your environment, but 0.9 is declared" in clean(shop).headline


def test_wheels_in_the_source_need_no_index(shop, index):
    (shop.root / "wheels").mkdir()
    name, content = wheel_of("tax", "1.0", {"tax.py": "RATE = 20\n"})
    (shop.root / "wheels" / name).write_bytes(content)
    shop.write({"requirements.txt": "--no-index\n--find-links wheels\ntax==1.0\n"})
    verdict = clean(shop, UNITTEST)
    assert (verdict.status, index.registry.requests) == ("verified", []), verdict.receipt
