"""Store what the release shows. Run it with the Python of an editable install of the release:

    PYTHONPATH=tests RELEASE/.venv/bin/python -m contract.record [NAME...]

Never run it on later code: the tests would then compare that code with itself.
"""

import json
import os
import re
import sys
import tempfile
from pathlib import Path

from . import agents, hashes, names, outputs, state
from .pinned import RELEASE

PARTS = ("claims", "cli", "core", "evidence", "gate", "history", "tui", "verdicts", "wrapper")


def scratch():
    """A place for a project, with a state folder of its own."""
    folder = Path(tempfile.mkdtemp()).resolve()
    os.environ["HOLDSUP_HOME"] = str(folder / "state")
    os.environ["HOME"] = str(folder / "home")
    return folder / "project"


def exports():
    found = {}
    for part in PARTS:
        for path in sorted((names.CHECKOUT / part).rglob("*.py")):
            if re.search(r"(?m)^__all__\b", path.read_text()):
                steps = path.relative_to(names.CHECKOUT).with_suffix("").parts
                module = ".".join(["holdsup", *steps]).removesuffix(".__init__")
                found[module] = names.exports(module)
    return found


def rules():
    from holdsup.verdicts.rules.catalogue import RULES, TUNABLE_RULES

    return {"all": RULES, "tunable": TUNABLE_RULES}


def installed():
    found = {"git": {"files": agents.installed(scratch(), "git")}}
    for agent in agents.AGENTS:
        files = agents.installed(scratch(), agent)
        answer = agents.answer_to_a_false_claim(scratch(), agent, files)
        found[agent] = {"files": files, "answer": answer}
    return found


RECORDS = {
    "verbs": names.verbs,
    "exports": exports,
    "rules": rules,
    "schemas": lambda: {name: names.schema_keys(name) for name in ("config", "verdict")},
    "integrations": names.integrations,
    "policy-digests": lambda: {n: hashes.policy_digest(scratch(), n) for n in hashes.CONFIGS},
    "finding-ids": lambda: {name: change(scratch()) for name, change in hashes.CHANGES.items()},
    "outputs": lambda: {name: observe(scratch()) for name, observe in outputs.OUTPUTS.items()},
    "installed": installed,
    "state": lambda: state.record(scratch()),
}


def main(wanted):
    if (names.CHECKOUT / "tests" / "contract").exists():
        sys.exit(f"{names.CHECKOUT} is newer than the release. Use the release's Python.")
    os.environ["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    os.environ["GIT_CONFIG_GLOBAL"] = os.devnull
    os.environ["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
    for role in ("AUTHOR", "COMMITTER"):
        os.environ[f"GIT_{role}_NAME"] = "Test"
        os.environ[f"GIT_{role}_EMAIL"] = "test@example.com"
    with tempfile.TemporaryDirectory() as tempfile.tempdir:
        for name in wanted or RECORDS:
            text = json.dumps(RECORDS[name](), indent=1, ensure_ascii=False)
            (RELEASE / f"{name}.json").write_text(text + "\n")


if __name__ == "__main__":
    main(sys.argv[1:])
