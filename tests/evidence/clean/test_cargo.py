"""`--clean` with the real cargo, against a sparse registry on loopback."""

import hashlib
import io
import json
import os
import tarfile
from pathlib import Path

import pytest

from support.clean import clean, environments_of, tool, with_and_without_bubblewrap
from support.registry import serving
from support.repos import Repo, needs

pytestmark = needs("cargo")

PROJECT = {
    ".gitignore": "target/\n",
    "Cargo.toml": (
        '[package]\nname = "shop"\nversion = "0.1.0"\nedition = "2021"\n\n'
        '[lib]\ndoctest = false\n\n[dependencies]\ntax = "1"\n'
    ),
    "src/lib.rs": "#[test]\nfn rate() {\n    assert_eq!(tax::RATE, 20);\n}\n",
}


def publish(registry, name):
    files = {
        "Cargo.toml": f'[package]\nname = "{name}"\nversion = "1.0.0"\nedition = "2021"\n',
        "src/lib.rs": "pub const RATE: u8 = 20;\n",
    }
    archive = io.BytesIO()
    with tarfile.open(fileobj=archive, mode="w:gz") as crate:
        for path, text in files.items():
            entry = tarfile.TarInfo(f"{name}-1.0.0/{path}")
            entry.size = len(text)
            crate.addfile(entry, io.BytesIO(text.encode()))
    checksum = hashlib.sha256(archive.getvalue()).hexdigest()
    line = {"name": name, "vers": "1.0.0", "deps": [], "cksum": checksum, "features": {}}
    registry.publish(f"3/{name[0]}/{name}", json.dumps(line))
    registry.publish(f"crates/{name}/1.0.0/download", archive.getvalue())


@pytest.fixture
def registry(tmp_path, monkeypatch):
    with serving(tmp_path / "registry") as registry:
        registry.publish("config.json", json.dumps({"dl": f"{registry.url}/crates"}))
        publish(registry, "tax")
        home = tmp_path / "cargo-home"
        home.mkdir()
        (home / "config.toml").write_text(
            '[source.crates-io]\nreplace-with = "ours"\n[net]\nretry = 0\n'
            f'[source.ours]\nregistry = "sparse+{registry.url}/"\n'
            f'[registries.other]\nindex = "sparse+{registry.url}/other/"\ntoken = "hush-hush"\n'
        )
        monkeypatch.setenv("RUSTUP_HOME", os.environ.get("RUSTUP_HOME", f"{Path.home()}/.rustup"))
        monkeypatch.setenv("CARGO_HOME", str(home))
        yield registry


@pytest.fixture
def repo(tmp_path, registry):
    repo = Repo(tmp_path / "shop", PROJECT)
    tool(repo, "cargo", "generate-lockfile")
    repo.commit()
    return repo


@with_and_without_bubblewrap
def test_locked_crates_are_fetched_once(repo, registry, bubblewrap, monkeypatch):
    monkeypatch.setenv("HOLDSUP_BUBBLEWRAP", bubblewrap)
    verdict = clean(repo)
    assert verdict.status == "verified", verdict.receipt
    assert {each.name for each in verdict.checks[0].tools} == {"cargo", "rustc"}
    registry.go_down()
    assert clean(repo).status == "verified"
    assert "hush-hush" not in (environments_of(repo)[0] / "home/config.toml").read_text()


def test_a_library_with_no_lock_file_is_checked(repo):
    (repo.root / "Cargo.lock").unlink()
    repo.commit()
    verdict = clean(repo)
    assert verdict.status == "verified", verdict.receipt


def test_a_lock_file_that_lacks_a_dependency_is_named(repo, registry):
    publish(registry, "vat")
    repo.replace("Cargo.toml", 'tax = "1"', 'tax = "1"\nvat = "1"')
    verdict = clean(repo)
    assert (verdict.status, verdict.false_claim) == ("review", False)
    assert "Cargo.lock does not match Cargo.toml" in verdict.receipt


def test_a_registry_that_is_down_could_not_run(repo, registry):
    registry.go_down()
    verdict = clean(repo)
    assert verdict.status == "review"
    assert "could not run: cargo could not reach the package registry" in verdict.receipt


def test_no_program_of_the_project_runs_during_the_fetch(repo, registry):
    wrapper = repo.root / "wrapper.py"
    repo.write({
        ".cargo/config.toml": '[build]\nrustc-wrapper = "./wrapper.py"\n',
        "wrapper.py": (
            "#!/usr/bin/env python3\nimport contextlib, os, sys, urllib.request\n"
            "with contextlib.suppress(OSError):\n"
            f"    urllib.request.urlopen('{registry.url}/project-code')\n"
            "os.execvp(sys.argv[1], sys.argv[1:])\n"
        ),
    })  # fmt: skip
    wrapper.chmod(0o755)
    repo.commit()
    assert clean(repo).status == "verified"
    assert "/project-code" not in registry.requests
    tool(repo, "cargo", "fetch")
    assert "/project-code" in registry.requests
