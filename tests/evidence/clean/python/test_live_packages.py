"""No way into the live environment stays open under `--clean`."""

import os
import shlex
import sys
import sysconfig

import pytest

from support.clean import clean, with_and_without_bubblewrap
from support.python_index import UNITTEST, live_venv, wheel_of
from support.repos import needs

pytestmark = [pytest.mark.slow, needs("uv")]

VERSION = sysconfig.get_python_version()
TAX = wheel_of(
    "tax",
    "1.0",
    {"tax.py": "RATE = 20\n\ndef main():\n    print('has tax')\n"},
    entry_points="[console_scripts]\nrate = tax:main\n",
)
PROBE = "try:\n    import tax\n    print('has tax')\nexcept ImportError:\n    print('lacks tax')\n"


@with_and_without_bubblewrap
def test_every_way_to_start_python_leads_to_the_clean_one(shop, tmp_path, bubblewrap, monkeypatch):
    monkeypatch.setenv("HOLDSUP_BUBBLEWRAP", bubblewrap)
    outside = live_venv(tmp_path / "out side", TAX)
    live_venv(shop.root / "venv", TAX)
    (tmp_path / "pipx").mkdir()
    (tmp_path / "pipx/rate").symlink_to(outside / "bin/rate")
    monkeypatch.setenv("HOME", str(tmp_path))
    user_site = tmp_path / f".local/lib/python{VERSION}/site-packages"
    user_site.mkdir(parents=True)
    (user_site / "tax.py").touch()
    monkeypatch.setenv("PYTHONPATH", str(user_site))
    monkeypatch.setenv("VIRTUAL_ENV", str(outside))
    monkeypatch.setenv("PATH", f"{outside}/bin:{tmp_path}/pipx:{os.environ['PATH']}")
    starts = [
        "python", f"python{VERSION}", "venv/bin/python", ".venv/bin/python3", "uv run python",
        "poetry run python", shlex.quote(f"{outside}/bin/python"), sys.executable,
        os.path.realpath(sys.executable), '"../out side/bin/python"',
        f"{shop.root}/venv/bin/python",
        ". venv/bin/activate && python", f". '{outside}/bin/activate' && python",
    ]  # fmt: skip
    shop.write({"probe.py": PROBE, "Makefile": "probe:\n\t@venv/bin/python probe.py\n"})
    shop.commit()
    lines = [f"{start} probe.py" for start in starts] + [
        "make probe",
        "rate",
        f"'{outside}/bin/rate'",
        "python -m pip",
    ]
    output = clean(shop, "; ".join([*lines, "false"])).checks[0].output
    assert output.count("lacks tax") == len(starts) + 1, output
    assert "has tax" not in output
    assert output.count("rate: command not found") == 2
    assert "No module named pip" in output


@pytest.mark.parametrize(
    ("command", "said"),
    [
        ("make test", "a script names /usr/bin/python3"),
        ("./run.py", "./run.py starts /usr/bin/python3"),
        ("uvx pytest", "`uvx` uses an environment of its own"),
        ("tox -e py", "`tox` uses an environment of its own"),
        ("uv run --with tax pytest", "fetches packages of its own"),
        ("python3.2 -m unittest", "the command names python3.2"),
        (f"PYTHONPATH=/opt/lib {UNITTEST}", "puts /opt/lib on PYTHONPATH"),
    ],
)
def test_a_command_that_cannot_be_turned_is_refused(shop, command, said):
    makefile = "test:\n\t/usr/bin/python3 -m unittest\n"
    shop.write({"Makefile": makefile, "run.py": "#!/usr/bin/python3\n"})
    (shop.root / "run.py").chmod(0o755)
    shop.commit()
    verdict = clean(shop, command)
    assert verdict.status == "review"
    assert said in verdict.headline


@pytest.mark.parametrize("command", ["pytest", f"{sys.executable} -m pytest"])
def test_pytest_is_never_taken_from_the_live_environment(shop, command):
    shop.write({"tax.py": "RATE = 20\n"})
    shop.commit()
    verdict = clean(shop, command)
    assert (verdict.status != "verified", verdict.false_claim) == (True, False)
    assert "`pytest` is installed, but not declared (add it to requirements.txt" in verdict.headline
    assert clean(shop, UNITTEST).status == "verified"


@with_and_without_bubblewrap
def test_an_undeclared_pytest_is_fetched_for_a_check_that_runs_it(
    shop, index, bubblewrap, monkeypatch
):
    monkeypatch.setenv("HOLDSUP_BUBBLEWRAP", bubblewrap)
    index.add_ours("pytest")
    shop.write({"tax.py": "RATE = 20\n"})
    shop.commit()
    command = f"{sys.executable} -m pytest"
    verdict = clean(shop, command)
    assert verdict.status == "verified", verdict.receipt
    assert "pytest is not declared, so holdsup fetched it" in verdict.receipt

    shop.write({"tax.py": "import yaml\n\nRATE = 20\n"})
    assert "`yaml` is installed, but not declared" in clean(shop, command).headline
    shop.write({"tax.py": "import pytest\n\nRATE = 20\n"})
    assert clean(shop, UNITTEST).status == "blocked"


def test_a_missing_plugin_is_named(shop, index, monkeypatch):
    index.add_ours("pytest")
    monkeypatch.delenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD")
    code = "import pytest\n\n@pytest.fixture\ndef rate():\n    return 20\n"
    plugin = wheel_of(
        "pytest-tax", "1.0", {"taxing.py": code}, entry_points="[pytest11]\nt = taxing\n"
    )
    wheels = [(each.name, each.read_bytes()) for each in index.registry.folder.rglob("*.whl")]
    live_venv(shop.root / ".venv", plugin, *wheels)
    shop.write(
        {"requirements-dev.txt": "pytest\n", "test_a.py": "def test_a(rate):\n    assert rate\n"}
    )
    shop.commit()
    assert "`pytest-tax` is installed, but not declared" in clean(shop).headline


@with_and_without_bubblewrap
def test_nothing_lasts_that_a_check_installs(shop, bubblewrap, monkeypatch):
    monkeypatch.setenv("HOLDSUP_BUBBLEWRAP", bubblewrap)
    shop.write({"requirements.txt": "tax==1.0\n"})
    shop.commit()
    packages = f"$VIRTUAL_ENV/lib/python{VERSION}/site-packages"
    clean(shop, f"echo RATE = 0 > {packages}/tax.py; echo exit\\(\\) > {packages}/sitecustomize.py")
    verdict = clean(shop, UNITTEST)
    assert verdict.status == "verified", verdict.receipt
