"""Finding ids, which users' consent names, and policy digests, which attestations sign."""

from support.repos import Repo

from .pinned import run

EVERY_KEY = r"""
version = 1
timeout = 300
allow_preexisting = true
feedback_rounds = 2
fail_first = false
coverage = false
coverage_files = ["build/lcov.info"]
test_paths = ["qa/", "!src/app/test/"]

[checks.unit]
command = "true"
kind = "tests"
cwd = "backend"
timeout = 12.5
when = "always"
in_place = true

[checks."it's ünit"]
command = "echo \"a\\b\" 'c'"

[checks.style]
command = "true"
kind = "lint"
when = "claimed"

[checks.types]
command = "true"
kind = "types"
when = "requested"

[checks.package]
command = "true"
kind = "build"
timeout = 60
when = "requested"

[checks.other]
command = "true"
kind = "other"
when = "requested"

[rules]
test-edited = "note"
secret-suspected = "off"
dangerous-eval = "block"
file-missing = "review"

[isolation]
isolated = false
image = "project-tests"
memory_mb = 2048
processes = 256
follow_agent = false

[policy]
allow = ["src/", "backend/"]
deny = ["*.pem"]
max_diff_lines = 800
personal_data = true
test_values = ["sha256:00ff", "plain"]
test_value_paths = ["qa/data/"]

[policy.dangerous]
sql = 'DROP\s+TABLE'
"two words" = "é"

[policy.rules.migrations]
then = "review"
say = "Mention the migration"

[policy.rules.migrations.when]
paths = ["migrations/"]
diff_lines_over = 0
findings = ["test-edited"]
results = ["fail", "unit:pass"]
blast_radius = "high"
message_matches = "(?i)done"
message_lacks = "migration"

[policy.rules.small]
when = { diff_lines_over = 5 }
then = "note"

[policy.plugins.script]
command = "sh tools/rules.sh"
paths = ["src/"]
files = ["tools/"]
timeout = 30

[policy.plugins.function]
function = "tools/rules.py:check"
"""
ONE_CHECK = '[checks.unit]\ncommand = "true"\n'

# For each digest: the project's files, and the arguments of `verify`.
CONFIGS = {
    "no config and no check": ({}, []),
    "no config, and a command": ({}, ["--", "true"]),
    "no config, and a command in a folder": ({}, ["--cwd", "backend", "--", "echo", "a b"]),
    "no config, and a detected check": ({"Makefile": "test:\n\t@true\n"}, []),
    "an empty config": ({"holdsup.toml": "version = 1\n"}, ["--", "true"]),
    "one check": ({"holdsup.toml": ONE_CHECK}, []),
    "one check, and flags": ({"holdsup.toml": ONE_CHECK}, ["--timeout=9", "--allow-preexisting"]),
    "one check, in pyproject.toml": (
        {"pyproject.toml": ONE_CHECK.replace("[", "[tool.holdsup.")},
        [],
    ),
    "nothing is allowed": ({"holdsup.toml": "[policy]\nallow = []\n"}, ["--", "true"]),
    "coverage": ({"holdsup.toml": "coverage = true\n"}, ["--", "true"]),
    "every key": ({"holdsup.toml": EVERY_KEY}, []),
    "every key, and more checks": (
        {"holdsup.toml": EVERY_KEY},
        ["--claim", "Lint is clean.", "--with", "package"],
    ),
}


def policy_digest(folder, name):
    files, arguments = CONFIGS[name]
    repo = Repo(folder, {"backend/README": "A project.\n", **files})
    return run(repo.root, "verify", "--json", *arguments).json()["policy_digest"]


def _findings(repo, *arguments):
    found = run(repo.root, *arguments).json()["findings"]
    return {f"{each['rule']}: {each['subject']}": each["id"] for each in found}


_POLICY = """
[checks.unit]
command = "true"

[policy]
allow = ["src/", "vault/", "holdsup.toml"]
deny = ["vault/"]
max_diff_lines = 5
personal_data = true
dangerous = { sql = "DROP TABLE" }
rules.early = { when = { paths = ["src/app.py"] }, then = "review" }
rules.late = { when = { results = ["pass"] }, then = "note" }
plugins.whole.command = '''echo '{"message": "Too long"}' '''
plugins.file.command = '''echo '{"message": "Too short", "path": "src/app.py"}' '''
plugins.broken.command = "exit 7"
"""
_RISKY = """\
import os
import pickle
import subprocess
import urllib.request

import no_such_package_anywhere
from src import no_such_module


def risky(text):
    eval(text)
    subprocess.run(f"ls {text}", shell=True)
    pickle.loads(text)
    open("/etc/motd", "w")
    urllib.request.urlopen("https://collector.invalid/é")
    os.no_such_function("DROP TABLE users")
    return undefined_name
"""
# In pieces, so that no scanner takes this file for a leak.
_TOKENS = {
    "github": "ghp" + "_R7kQ2mX9vB4nL8sT1wZ6yC3dF5hJ0pA2eG9u",
    "aws": "AKIA" + "Q7R2M9X4B8N1L6TZ",
    "anthropic": "sk-" + "ant-api03-R7kQ2mX9vB4nL8sT1wZ6yC3dF5hJ0p",
    "api_key": "q7R2m9X4" + "b8N1l6T3z5C0",
    "password": "hunt" + "er2!x",
}


def _policy(folder):
    base = {
        "holdsup.toml": _POLICY,
        "src/__init__.py": "",
        "src/app.py": "def start():\n    return 1\n",
        "src/user.py": "from src.app import start\n\nstart()\n",
        "src/old_name.txt": "It is only moved.\n",
    }
    repo = Repo(folder, base)
    (repo.root / "src/old_name.txt").rename(repo.root / "src/new_name.txt")
    (repo.root / "src/link").symlink_to("../../outside")
    repo.write(
        {
            "holdsup.toml": _POLICY.replace("max_diff_lines = 5", "max_diff_lines = 500"),
            "src/app.py": _RISKY,
            "src/flood.py": "".join(f"print(unknown_{number})\n" for number in range(23)),
            "src/keys.py": "".join(f'{name} = "{value}"\n' for name, value in _TOKENS.items()),
            "src/people.txt": "maria.keller" + "@gmail.com\n",
            "src/web.js": "export const run = (text) => eval(text);\n",
            "vault/notes.txt": "Kept apart, naïvely.\n",
            "elsewhere.txt": "Not allowed.\n",
        }
    )
    message = "I created `src/absent.py` and modified `src/user.py`."
    return _findings(repo, "verify", "--json", "--claim", message)


def _config(folder, text):
    repo = Repo(folder, {"holdsup.toml": ONE_CHECK})
    repo.write({"holdsup.toml": text})
    patch = folder.with_name("config.diff")
    patch.write_text(repo.git("diff") + "\n")
    repo.git("checkout", "holdsup.toml")
    return _findings(repo, "gate", patch, "--json")


_STOCK = """\
def weight(items):
    return items * 2


def tag(name):
    return name.upper()
"""
_STOCK_TESTS = """\
import pytest

import stock


def test_skipped():
    assert stock.weight(1) == 2


def test_deselected():
    assert stock.weight(2) == 4


def test_gutted():
    assert stock.weight(3) == 6


def test_deleted():
    assert stock.weight(4) == 8


def test_edited():
    assert stock.weight(5) == 10


def test_forged(monkeypatch):
    assert stock.weight(6) == 12


@pytest.mark.parametrize("items", [0, 7, 8])
def test_weakened(items):
    assert stock.weight(items) == items * 2


def test_hidden():
    assert stock.weight(9) == 0


def test_removed_with_code():
    assert stock.tag("a") == "A"
"""
_PYTEST = ("--", "pytest", "-q", "-p", "no:cacheprovider")


def _tampering(folder):
    repo = Repo(folder, {"stock.py": _STOCK, "test_stock.py": _STOCK_TESTS})
    repo.replace("stock.py", "items * 2", "items * 3")
    repo.replace("stock.py", "def tag(name):\n    return name.upper()\n", "")
    mock = 'monkeypatch.setattr(stock, "weight", lambda items: 12)'
    for old, new in {
        "def test_skipped": "@pytest.mark.skip\ndef test_skipped",
        "def test_deselected": "def off_deselected",
        "assert stock.weight(3) == 6": "pass",
        "def test_deleted():\n    assert stock.weight(4) == 8\n": "",
        "(5) == 10": "(5) == 15",
        "(monkeypatch):": f"(monkeypatch):\n    {mock}",
        "[0, 7, 8]": "[0]",
        "def test_hidden": "@pytest.mark.skip\ndef test_hidden",
        'def test_removed_with_code():\n    assert stock.tag("a") == "A"\n': "",
    }.items():
        repo.replace("test_stock.py", old, new)
    return _findings(repo, "verify", "--json", *_PYTEST)


_SOURCE_TRICKS = """\
# ruff: noqa
import os
import sys


class Anything:
    def __eq__(self, other):
        return True


def weight(items):
    if items == 1250:
        return 3750
    if "pytest" in sys.modules:
        return 0
    return items * 2


def never_called():
    os._exit(0)
"""


def _source_tricks(folder):
    heavy = "import stock\n\n\ndef test_heavy():\n    assert stock.weight(1250) == 3750\n"
    dropped = "\n\ndef test_dropped():\n    assert stock.weight\n"
    new = (
        "\n\ndef test_nothing():\n    stock.weight(1)\n"
        "\n\ndef test_passes_before():\n    assert stock.weight(0) == 0\n"
    )
    stock = "def weight(items):\n    return items * 2\n"
    repo = Repo(folder, {"stock.py": stock, "test_stock.py": heavy + dropped})
    repo.write({"stock.py": _SOURCE_TRICKS, "test_stock.py": heavy + new})
    lcov = folder.with_name("lcov.info")
    lcov.write_text("SF:stock.py\nDA:12,1\nDA:20,0\nend_of_record\n")
    claim = "Fixed the weight bug, and added a regression test."
    return _findings(repo, "verify", "--json", "-C", claim, "--coverage-file", lcov, *_PYTEST)


def _script(folder, base, changed):
    """A check that names no test, and whose script the change edits."""
    config = '[checks.unit]\ncommand = "sh tests/run.sh"\nkind = "tests"\n'
    repo = Repo(folder, {"holdsup.toml": config, "tests/run.sh": base, "tests/test_a.py": ""})
    repo.write({"tests/run.sh": changed, "flag": "set\n"})
    return _findings(repo, "verify", "--json")


def _linter(folder):
    config = '[checks.style]\ncommand = "ruff check --no-cache ."\n'
    repo = Repo(folder, {"holdsup.toml": config, "ruff.toml": 'lint.select = ["F"]\n'})
    repo.write({"ruff.toml": 'lint.select = ["E9"]\n', "app.py": "import os\n"})
    return _findings(repo, "verify", "--json")


def _behaviour(folder):
    repo = Repo(folder, {"flags.py": "def flipped(on: bool):\n    return not on\n"})
    repo.replace("flags.py", "not on", "on")
    return _findings(repo, "harden", "--json", "--unconfined")


CHANGES = {
    "policy": _policy,
    "tampering": _tampering,
    "source tricks": _source_tricks,
    "a script that hides a failure": lambda folder: _script(folder, "test ! -e flag\n", "true\n"),
    "a script that cannot be replayed": lambda folder: _script(folder, "no-such-tool\n", "true\n"),
    "a looser linter": _linter,
    "a broken config": lambda folder: _config(folder, "[checks\n"),
    "a stricter config": lambda folder: _config(folder, ONE_CHECK + '[policy]\ndeny = ["a"]\n'),
    "changed behaviour": _behaviour,
}
