"""Notice a check that loads code from a live checkout, or tries to write there."""

import os
import shutil
from collections.abc import Mapping
from pathlib import Path

from ..languages.environments import CopyPaths, environments
from .processes import Launch


def watching(paths: CopyPaths, variables: Mapping[str, str]) -> dict[str, str]:
    """The variables, with those that switch the report on."""
    paths.report.unlink(missing_ok=True)
    paths.refusals.unlink(missing_ok=True)
    env = dict(variables)
    for environment in environments():
        env.update(environment.redirection.watch(paths, env))
    return env


def use_of_live_source(paths: CopyPaths, launch: Launch) -> str | None:
    if paths.refusals.exists():
        path = os.fsdecode(paths.refusals.read_bytes().partition(b"\0")[0])
        name = path.removeprefix(f"{paths.root}/")
        return f"the check was kept from writing {name} in your project folder"
    used: list[str] = []
    if paths.report.exists():
        used.append(os.fsdecode(paths.report.read_bytes().partition(b"\0")[0]))
    if program := shutil.which(launch.argv[0], path=launch.env.get("PATH")):
        real = os.path.realpath(program)
        used += [real] if real.startswith(f"{paths.root}/") else []
    for path in used:
        roots = [root for root in paths.live if path.startswith(f"{root}/")]
        if roots and not f"{path}/".startswith(paths.shared):
            name = Path(_source_of(path)).relative_to(roots[0])
            where = (
                "your project folder, not from its copy"
                if roots[0] == paths.root
                else f"another checkout, {roots[0]}"
            )
            return f"the check used {name} from {where}"
    return None


def _source_of(loaded: str) -> str:
    for environment in environments():
        loaded = environment.redirection.source_of(loaded)
    return loaded
