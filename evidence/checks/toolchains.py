"""The versions of the compilers and build tools that a check used.

Most tell theirs only when they are run. That happens where the check ran, with no more rights than
it had, and once for each file: the answer is kept until the file changes.
"""

import hashlib
import re
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path

from ...core.project import state_home
from ...core.records import Tool
from ...core.text import decode
from ..languages.calls import Call, Unknown
from ..languages.environments import environments
from ..languages.lending import lender_of
from ..workspaces import Workspace
from ..workspaces.environment import for_check
from .context import RunContext

_SECONDS = 10
_MOST_BYTES = 4000
_END = b"\0"  # of an answer that was written whole
_SETS_ANYTHING = (".", "source", "eval")
_GOES_ANYWHERE = r"\b(?:cd|pushd)\s+[\"']?[$/~`-]|\bpushd\b"


def with_toolchains(
    known: Sequence[Tool], context: RunContext, workspace: Workspace
) -> tuple[Tool, ...]:
    """What is known already comes from the run itself, and so goes first."""
    versions = _versions(context, workspace) | {tool.name: tool.version for tool in known}
    return tuple(Tool(name, version) for name, version in sorted(versions.items()))


def _versions(context: RunContext, workspace: Workspace) -> dict[str, str]:
    expansion, root = context.expansion, workspace.root
    if workspace.isolation == "isolated-container":
        return {}
    if any(word in _SETS_ANYTHING for step, _ in expansion.placed for word in step.words[:1]):
        return {}
    switches = [_GOES_ANYWHERE, *(switch for each in environments() for switch in each.switches)]
    has_moved = re.search("|".join(switches), expansion.text)
    variables = for_check(root, context.variables, isolated=workspace.is_isolated)
    projects = [root, workspace.folder, *filter(None, [lender_of(root)])]
    ask = partial(_answer, workspace, {"PATH": context.variables["PATH"]})

    found: dict[str, set[str]] = {}
    for step, start in expansion.placed:
        folder = None if has_moved else start
        call = Call(step, root, folder, context.source, context.scripts, variables, projects, ask)
        for environment in environments():
            with suppress(OSError, ValueError):
                for tool, version in environment.toolchain.versions(call):
                    found.setdefault(tool, set()).add(version)
    return {tool: ", ".join(sorted(versions)) for tool, versions in found.items()}


def _answer(workspace: Workspace, env: dict[str, str], argv: Sequence[str], depends_on: str) -> str:
    status = Path(argv[0]).stat()
    surroundings = (depends_on, workspace.is_clean, workspace.shares_caches)
    identity = (argv, surroundings, status.st_ino, status.st_size, status.st_ctime_ns)
    digest = hashlib.sha256(ascii(identity).encode()).hexdigest()[:24]
    file = state_home() / "cache" / f"version-{digest}"
    with suppress(OSError):
        kept = file.read_bytes()
        if kept.endswith(_END):
            return decode(kept.removesuffix(_END))
    printed = bytearray()
    finished = workspace.run(argv, env=env, timeout=_SECONDS, on_output=printed.extend)
    if finished.exit_code != 0:
        raise Unknown(argv[0])
    answer = decode(bytes(printed[:_MOST_BYTES]))
    with suppress(OSError):  # with a state folder that is full or read-only, it is asked again
        file.parent.mkdir(mode=0o700, exist_ok=True)
        file.write_bytes(answer.encode() + _END)
    return answer
