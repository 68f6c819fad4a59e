"""Keep a check from every package but the project's declared ones."""

import json
import os
import shlex
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from .....core.project import make_private
from .....core.tools import TOOLS
from ....snapshots.checkout import remove
from ....workspaces.processes import Launch
from ...installing import Machine, Place
from ...lending import lender_of

_TOOLCHAIN = frozenset("node nodejs npm npx pnpm pnpx corepack yarn yarnpkg bun bunx deno".split())
_OURS = "fence"  # a folder in the cache
_PRELOAD = "no_global_packages.cjs"
_NOT_FOUND = '#!/bin/sh\necho "sh: 1: ${0##*/}: not found" >&2\nexit 127\n'


def offline(place: Place, *, for_pnpm: bool) -> dict[str, str]:
    """`npx` takes a program from the global packages, its cache or the registry."""
    settings = {
        "cache": str(place.cache / "npm"),
        "prefix": str(place.cache / _OURS),
        "offline": "true",
        "update_notifier": "false",
    }
    variables = {f"npm_config_{name}": value for name, value in settings.items()}
    # Deno and Bun take what a file imports from their caches.
    variables |= {name: str(place.cache / name) for name in ("DENO_DIR", "BUN_INSTALL_CACHE_DIR")}
    if for_pnpm:  # npm warns of settings that it does not know
        settings = {
            "offline": "true",
            "cache_dir": str(place.cache / "pnpm"),
            "manage_package_manager_versions": "false",
            "verify_deps_before_run": "false",
        }
        for tool in ("npm", "pnpm"):
            variables |= {f"{tool}_config_{name}": value for name, value in settings.items()}
        # A script gets "false" as "", so its pnpm would switch versions. Under Corepack none does.
        variables["COREPACK_ROOT"] = str(place.cache)
    return variables


def fenced(launch: Launch, place: Place, root: Path, variables: Mapping[str, str]) -> Launch:
    env = {name: value for name, value in launch.env.items() if name.lower() not in variables}
    entries = env.get("PATH", os.defpath).split(os.pathsep)
    own = [each for each in entries if _is_own(Path(each), (root, place.project))]
    others = [each for each in entries if each not in own]
    cwd = launch.cwd.relative_to(root)
    programs = [str(place.project / each / "node_modules/.bin") for each in (cwd, *cwd.parents)]
    ours = place.cache / _OURS
    remove(ours)  # an earlier check may have changed it
    make_private(ours / "lib")  # npx needs one under its prefix
    stubs = make_private(ours / "not-declared")
    for name in _global_programs(others):
        _write(stubs / name, _NOT_FOUND)
    env["PATH"] = os.pathsep.join([*programs, *own, str(stubs), *others])
    preload = ours / _PRELOAD
    _write(preload, Path(__file__).with_name(_PRELOAD).read_text("utf-8"))
    required = f"--require {json.dumps(str(preload), ensure_ascii=False)}"
    env["NODE_OPTIONS"] = f"{required} {env.get('NODE_OPTIONS', '')}".strip()
    env["HOLDSUP_CLEAN_PROJECT"] = str(place.project)
    return replace(launch, env={**env, **variables})


def with_program(launch: Launch, place: Place, name: str, argv: Sequence[str]) -> Launch:
    folder = place.cache / _OURS / "programs"
    _write(folder / name, f'#!/bin/sh\nexec {shlex.join(argv)} "$@"\n')
    return replace(launch, env={**launch.env, "PATH": f"{folder}{os.pathsep}{launch.env['PATH']}"})


def other_packages(place: Place, machine: Machine, members: Collection[str]) -> list[Path]:
    """Node and every bundler look in each folder above. pnpm adds those above where it ran."""
    above = {*place.project.parents, *place.kept.parents}
    folders = [each / "node_modules" for each in above]
    folders += [Path.home() / ".node_modules", Path.home() / ".node_libraries"]
    for checkout in filter(None, (machine.root, lender_of(machine.root))):
        if checkout != place.project:
            folders += [checkout / member / "node_modules" for member in members]
    return [each for each in folders if os.path.isdir(each)]  # noqa: PTH112


def _is_own(entry: Path, roots: Sequence[Path]) -> bool:
    return not entry.is_absolute() or any(map(entry.is_relative_to, roots))


def _global_programs(entries: Sequence[str]) -> Iterator[str]:
    """They share folders with the toolchain, as `/usr/bin/jest` does, so each is covered."""
    seen = set[str](_TOOLCHAIN)
    # A version manager's shim does not show what it starts.
    known = {
        command.split()[0]
        for tool in TOOLS
        if tool.language == "javascript" and not tool.needs_a_browser
        for command in tool.commands
    }
    for folder in dict.fromkeys(map(os.path.realpath, entries)):
        only_packages = folder.endswith(("/node_modules/.bin", "/pnpm", "/.bun/bin"))
        with suppress(OSError), os.scandir(folder) as programs:
            for each in (each for each in programs if each.name not in seen):
                seen.add(each.name)
                target = os.readlink(each) if each.is_symlink() else ""  # noqa: PTH115
                is_linked = "node_modules/" in target or "share/nodejs/" in target
                if only_packages or is_linked or each.name in known:
                    yield each.name


def _write(file: Path, text: str) -> None:
    make_private(file.parent)
    file.write_text(text, "utf-8")
    file.chmod(0o700)
