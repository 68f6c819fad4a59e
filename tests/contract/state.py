"""A state folder that the release wrote, and the project that it belongs to."""

import hashlib
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path
from unittest import mock

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat

from support.repos import Repo

from .outputs import CLAIM, PROJECT, patch_of
from .pinned import RELEASE, pinned, run

STORED = RELEASE / "state"
_ROOT = b"@ROOT@"
_DATE = "2026-03-01T10:00:00Z"
RISKY = {"risky.py": "def compute(text):\n    return eval(text)\n"}
OPEN = {"shell.py": "import os\n\n\ndef remove(name):\n    os.system(f'rm {name}')\n"}


def _project(folder):
    """The same commit and reflog wherever and whenever it is made."""
    with mock.patch.dict(os.environ, GIT_AUTHOR_DATE=_DATE, GIT_COMMITTER_DATE=_DATE):
        return Repo(folder, PROJECT)


def _project_state(folder):
    digest = hashlib.sha256(os.fsencode(folder)).hexdigest()[:12]
    return Path(os.environ["HOLDSUP_HOME"], "projects", f"{folder.name}-{digest}")


def _add_signing_key():
    """Made from a constant, so that no private key is kept in the repository."""
    key = Ed25519PrivateKey.from_private_bytes(bytes(range(32)))
    path = Path(os.environ["HOLDSUP_HOME"], "signing-key.pem")
    path.parent.mkdir(exist_ok=True)
    path.touch(0o600)
    path.write_bytes(key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption()))


def hook(repo, event, **fields):
    """By the command that `install` writes where it finds no `holdsup` script."""
    call = {"hook_event_name": event, "session_id": "one", "cwd": str(repo.root), **fields}
    done = subprocess.run(
        [sys.executable, "-P", "-m", "holdsup.cli", "hook", "claude-code"],
        input=json.dumps(call),
        cwd=repo.root,
        capture_output=True,
        text=True,
    )
    assert (done.returncode, done.stderr) == (0, "")
    return json.loads(done.stdout)


def record(folder):
    """Use holdsup for a while, and keep its state folder. Returns what the tests need of it."""
    repo = _project(folder)
    _add_signing_key()
    patch = patch_of(repo, "n / 2", "n * 0.5")
    applied = run(folder, "gate", "-", "--apply", "-j", stdin=patch).json()

    repo.write(RISKY)
    [finding] = run(folder, "verify", "-j", "-C", CLAIM).json()["findings"]
    with mock.patch.dict(os.environ, LOGNAME="maria"):
        run(folder, "accept", finding["id"], "--reason", "The text is ours.")
    signed = run(folder, "verify", "-j", "-C", CLAIM).json()
    attestation = run(folder, "attest").out
    run(folder, "pin", "start")

    hook(repo, "UserPromptSubmit", prompt="Add a way to remove files")
    repo.write(OPEN)
    hook(repo, "Stop", last_assistant_message=CLAIM)
    first_turn = run(folder, "show", "-j").json()
    hook(repo, "UserPromptSubmit", prompt="Go on")

    facts = {
        "applied": applied["id"],
        "accepted": finding["id"],
        "signed": signed["id"],
        "first_turn": first_turn["id"],
        "public_key": run(folder, "attest", "--public-key").out,
        "attestation": attestation,
        "verdicts": run(folder, "log", "-j").json_lines(),
        "records": run(folder, "log", "--check", "-j").json()["records"],
    }
    return facts | {"empty_folders": _keep(folder)}


def _keep(folder):
    """Copy the state folder into the fixtures. Returns its empty folders, which git drops."""
    home = Path(os.environ["HOLDSUP_HOME"])
    shutil.rmtree(STORED, ignore_errors=True)
    # The copies that checks run in are repositories, which git cannot hold.
    shutil.copytree(home, STORED, ignore=shutil.ignore_patterns("copies", "signing-key.pem"))
    (STORED / "projects" / _project_state(folder).name).rename(STORED / "projects" / "project")
    for path in STORED.rglob("*"):
        if path.is_file() and bytes(folder) in path.read_bytes():
            path.write_bytes(path.read_bytes().replace(bytes(folder), _ROOT))
    empty = [path for path in STORED.rglob("*") if path.is_dir() and not any(path.iterdir())]
    return sorted(path.relative_to(STORED).as_posix() for path in empty)


def restore(folder):
    """The project and its state as `record` left them, at today's paths."""
    repo = _project(folder)
    repo.replace("calc.py", "n / 2", "n * 0.5")
    repo.write(RISKY | OPEN)
    home = Path(os.environ["HOLDSUP_HOME"])
    for name in pinned("state")["empty_folders"]:
        (home / name).mkdir(parents=True)
    for path in STORED.rglob("*"):
        if path.is_file():
            copy = home / path.relative_to(STORED)
            copy.parent.mkdir(parents=True, exist_ok=True)
            copy.write_bytes(path.read_bytes().replace(_ROOT, bytes(folder)))
    (home / "projects" / "project").rename(_project_state(folder))
    _add_signing_key()
    return repo
