"""Start `caller.py` on one source, and read what it wrote down."""

import json
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from ....core.errors import HoldsupError
from ....evidence.checks.programs import Program, python_command
from ....evidence.source import Source
from ...gathering.runs import Runs
from ..observations import TOO_SLOW, Observation, Observations
from .targets import Target

_MISUSE = ("TypeError", "AttributeError", "NameError")
_OUT_OF_RESOURCES = (TOO_SLOW, "MemoryError", "RecursionError")


def observe(
    runs: Runs, source: Source, targets: Sequence[Target], calls: Sequence[list[str]], purpose: str
) -> list[Observations]:
    """Make each target's calls, in their order."""
    wanted = [
        {"key": key, "path": target.path, "module": target.module, "calls": calls[key]}
        for key, target in enumerate(targets)
    ]
    script = Path(__file__).with_name("caller.py")
    files = {script.name: script.read_bytes(), "calls.json": json.dumps(wanted).encode()}
    timeout = runs.request.time_limit()
    program = Program(python_command(script.name), timeout, files=files, answer="answers.jsonl")
    done = runs.program(program, source, purpose)
    if done.problem:
        raise HoldsupError(f"the {purpose} failed ({done.problem}). Fix that, and run it again.")
    observed: dict[int, dict[str, Observation]] = {}
    for line in done.answer.split("\n"):
        with suppress(ValueError, TypeError):  # torn by a crash
            key, call, seen = json.loads(line)
            observed.setdefault(key, {})[call] = Observation(**seen)
    return [observed.get(key, {}) for key in range(len(targets))]


def is_behaviour(seen: Observation) -> bool:
    """False where the call did not suit the function, or met a limit."""
    is_misuse = seen.raises in _MISUSE and not seen.is_meant
    return not is_misuse and seen.raises not in _OUT_OF_RESOURCES
