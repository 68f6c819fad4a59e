"""The product as it is packaged, away from this checkout."""

import os
import shutil
import site
import subprocess
import sys
import venv
from pathlib import Path

import pytest

from support.repos import Repo

ROOT = Path(__file__).parents[2]
PARTS = [path.parent.name for path in ROOT.glob("*/py.typed")]


@pytest.mark.slow
def test_the_demo_runs_from_a_git_url_and_no_file_is_left_out(tmp_path):
    source = Repo(tmp_path / "source")
    for part in PARTS:
        shutil.copytree(ROOT / part, source.root / part, ignore=shutil.ignore_patterns("__py*"))
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, source.root)
    source.commit()
    wheel = [
        sys.executable,
        "-m",
        "pip",
        "wheel",
        "--no-deps",
        "--no-build-isolation",
        "--no-index",
    ]
    subprocess.run([*wheel, f"git+{source.root.as_uri()}"], cwd=tmp_path, check=True)
    venv.create(home := tmp_path / "installed", symlinks=True)
    install = ["--python", home / "bin/python", "install", "--no-deps", *tmp_path.glob("*.whl")]
    subprocess.run([sys.executable, "-m", "pip", *install], check=True)
    (packages,) = home.glob("lib/*/site-packages")
    # Our dependencies, without the editable install that would lead back here.
    (packages / "borrowed.pth").write_text(site.getsitepackages([sys.prefix])[0])

    own = [path for path in source.git("ls-files").split("\n") if "/" in path]
    assert [path for path in own if not (packages / "holdsup" / path).exists()] == []
    env = os.environ | {"PATH": os.defpath + os.pathsep + str(Path(shutil.which("git")).parent)}
    done = subprocess.run([home / "bin/holdsup", "demo"], cwd=home, env=env, capture_output=True)
    assert done.returncode == 0 and b"verified" in done.stdout.lower(), done.stderr
