"""What holdsup would run in a folder, for `doctor` and `init`."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from ..core.commands import read_command
from ..core.disk import writing_whole
from ..core.errors import HoldsupError
from ..core.project import Project
from ..core.redact import redact
from ..core.text import one_line
from ..evidence.checks import Check
from ..evidence.checks.environment import find_program
from ..evidence.detection import detect_checks
from ..evidence.detection.candidates import candidates_in
from ..evidence.runners import all_runners
from ..evidence.snapshots import Snapshots
from ..evidence.source import Source
from .config.loading import config_on_disk, trust_config
from .config.model import CONFIG_FILE
from .gathering.selection import available_checks

_HEADER = """\
# The checks that judge each "done". holdsup reads this file as it was before a change, so that a
# change cannot exempt itself: commit it, and commit later edits to it.
version = 1
"""
_STRICT = """\
[policy]
deny = ["/.github/", "/.gitlab-ci.yml", "/.pre-commit-config.yaml", ".env", "*.pem", "*.key"]
max_diff_lines = 500
personal_data = true

[rules]
test-edited = "review"
test-weakened = "review"
test-dropped = "review"
new-test-asserts-nothing = "review"
dangerous-eval = "block"
dangerous-shell = "block"
dangerous-deserialise = "block"
"""


@dataclass(frozen=True)
class Surveyed:
    check: Check
    configured: bool
    missing: str | None  # what it needs and does not have


def survey(project: Project) -> list[Surveyed]:
    config = config_on_disk(project.root).parse()
    source = _working_tree(project)
    return [
        Surveyed(check, check in config.named_checks, _missing(check, project.root))
        for check in available_checks(config, source, source, project.root)
        if check in config.named_checks or check.when != "requested"
    ]


def write_config(project: Project, overwrite: bool, strict: bool = False) -> Sequence[Check]:
    """Write the detected checks to the config file, which then takes effect at once."""
    import tomlkit

    existing, path = config_on_disk(project.root), project.root / CONFIG_FILE
    if (existing.text or path.exists()) and not overwrite:
        raise HoldsupError(f"{existing.origin} holds a config already. Edit it, or use --force.")
    detected = detect_checks(_working_tree(project), project.root)
    checks = [check for check in detected if check.when != "requested"]
    parts = [_HEADER]
    for check in checks:
        values = {"command": check.command, "kind": str(check.kind), "cwd": check.cwd}
        values["when"] = check.when
        shown = {key: value for key, value in values.items() if value not in (".", "always")}
        name = re.sub(r"[^\w-]+", "-", check.name)
        origin = f"# From {one_line(check.written_in)}\n" if check.written_in else ""
        parts.append(origin + tomlkit.dumps({"checks": {name: shown}}))  # pyright: ignore[reportUnknownMemberType]
    if not checks:
        parts.append('# [checks.tests]\n# command = "make test"\n')
    text = "\n".join([*parts, _STRICT] if strict else parts)
    with writing_whole(path, "Check its rights.") as file:
        file.write(text)
        file.flush()
        trust_config(project, text)
    return checks


def candidates(project: Project) -> str:
    """A sentence on what may run the tests, for where none were detected."""
    return redact(candidates_in(_working_tree(project), project.root))


def _working_tree(project: Project) -> Source:
    snapshots = Snapshots(project)
    return Source(snapshots, snapshots.take())


def _missing(check: Check, root: Path) -> str | None:
    steps = read_command(check.command).steps
    if not steps or not steps[0].words:
        return None
    program = next((word for word in steps[0].words if "=" not in word), "")
    if not re.fullmatch(r"[\w./-]+", program) or program in ("cd", "export", "set", "exec", "."):
        return None
    if "/" in program:
        return None if (root / check.cwd / program).exists() else f"{program} does not exist"
    if not find_program(program, root, check.cwd):
        return f"{program} is not on PATH"
    lacks = (runner.missing(check, root) for runner in all_runners())
    return next(filter(None, lacks), None)
