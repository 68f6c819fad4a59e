"""The hooks that run before a commit: pre-commit's, lefthook's, husky's, and git's own script.

Each runs in a copy whose index has the change staged, so a hook that fixes edits only that copy.
"""

import json
import os
import re
import shlex
import sqlite3
from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path

import yaml

from ....core import side_effects
from ....core.records import Json
from ....core.tables import as_list, as_strings, as_table
from ....core.text import decode, listing
from ...checks.programs import FOLDER
from ...detection.offers import Offer
from ...detection.package import Package
from ...git import git
from . import Way

PATHS = "paths"  # the program's file that lists the changed files, each ended by a zero byte
# A line by which a hook says that its own program is missing.
NOT_INSTALLED = (
    r"(?m)^Executable `.*` not found|^An (?:unexpected )?error has occurred.*"
    r"|^.*\b(?:sh|pre-commit): .*(?:not found|No such file|cannot open).*"
    r"|^\S+: No module named \S+$"
)

_PRE_COMMIT = ".pre-commit-config.yaml"
_LEFTHOOK = ("lefthook.yml", ".lefthook.yml", "lefthook.yaml", ".lefthook.yaml")
_SCRIPTS = (".husky/pre-commit", ".githooks/pre-commit")
_NEED_NO_ENVIRONMENT = ("system", "script", "unsupported", "unsupported_script", "pygrep", "fail")
# They are about the branch or the config, and not about the change.
_IDLE_HOOKS = ("no-commit-to-branch", "check-hooks-apply", "check-useless-excludes", "identity")
_OURS = "holdsup"  # as a hook, it would start itself without end
_A_SHELL = r"#!\s*(?:/usr/bin/env\s+|\S*/)((?:ba|da|z)?sh)\b"


def hooks_of(root: Package) -> Way | None:
    if root.has(_PRE_COMMIT):
        return _pre_commit(root)
    if name := next(filter(root.has, _LEFTHOOK), None):
        return _lefthook(root, name)
    return _script(root)


def _objection(command: str, root: Package) -> str:
    if _OURS in command:
        return "it runs holdsup"
    offer = Offer(command, ".", root)
    if _OURS in offer.expansion.text:
        return "it runs holdsup"
    objections = (each for each in offer.objections if each != side_effects.REWRITES)
    return next(objections, "it builds an environment" if offer.builds_an_environment else "")


def _pre_commit(root: Package) -> Way:
    way = Way("pre-commit", setup=(_PRE_COMMIT,))
    if not root.program("pre-commit"):
        return way._replace(lack="pre-commit is not installed")
    try:
        config = as_table(yaml.safe_load(root.text(_PRE_COMMIT)))
    except (yaml.YAMLError, RecursionError, ValueError):
        return way._replace(lack=f"{_PRE_COMMIT} cannot be read")
    repos: list[Json] = []
    left_out: list[str] = []
    for repo in _tables(config.get("repos")):
        hooks = [hook for hook in _tables(repo.get("hooks")) if _is_for_a_commit(hook, config)]
        ready = [hook for hook in hooks if _can_run(hook, repo, root)]
        left_out += [str(hook.get("id")) for hook in hooks if hook not in ready]
        if ready:
            repos.append(repo | {"hooks": ready})
    if left_out:
        way = way._replace(lack=f"{listing(left_out)} is not installed, or does more than check")
    if not repos:
        return way._replace(lack=way.lack or "it has no hook for a commit")
    run = f'pre-commit run --config "${FOLDER}/hooks.yaml" --files'
    files = {"hooks.yaml": json.dumps(config | {"repos": repos}, default=str).encode()}
    return way._replace(command=f'xargs -0 {run} < "${FOLDER}/{PATHS}"', files=files)


def _tables(value: object) -> list[Json]:
    return list(map(as_table, as_list(value)))


def _is_for_a_commit(hook: Json, config: Json) -> bool:
    stages = as_strings(hook.get("stages") or config.get("default_stages"))
    if str(hook.get("id")).startswith((*_IDLE_HOOKS, _OURS)):
        return False
    return not stages or "pre-commit" in stages or "commit" in stages


def _can_run(hook: Json, repo: Json, root: Package) -> bool:
    is_a_pattern = hook.get("language") in ("pygrep", "fail")
    line = f"{hook.get('entry', '')} {shlex.join(as_strings(hook.get('args')))}".strip()
    if "entry" in hook and not is_a_pattern and _objection(line, root):
        return False
    address, revision = str(repo.get("repo")), str(repo.get("rev"))
    if address == "local":
        if hook.get("language") in _NEED_NO_ENVIRONMENT:
            return True
        revision = "1"
    elif not _clone_of(address, revision):
        return False
    extras = ",".join(as_strings(hook.get("additional_dependencies")))
    clone = _clone_of(f"{address}:{extras}" if extras else address, revision)
    return clone is not None and _is_installed(hook, clone)


def _clone_of(name: str, revision: str) -> Path | None:
    """Where pre-commit keeps a repository of hooks that it has fetched."""
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    store = Path(os.environ.get("PRE_COMMIT_HOME") or cache / "pre-commit").absolute()
    address = f"{(store / 'db.db').as_uri()}?mode=ro"
    with suppress(sqlite3.Error), closing(sqlite3.connect(address, uri=True)) as database:
        asked = "SELECT path FROM repos WHERE repo = ? AND ref = ?"
        for (path,) in database.execute(asked, (name, revision)):
            return Path(path)
    return None


def _is_installed(hook: Json, clone: Path) -> bool:
    with suppress(OSError, yaml.YAMLError):
        offered = _tables(yaml.safe_load((clone / ".pre-commit-hooks.yaml").read_bytes()))
        for defaults in (each for each in offered if each.get("id") == hook.get("id")):
            hook = defaults | hook
    return hook.get("language") in _NEED_NO_ENVIRONMENT or any(clone.glob("*/.install_state_v*"))


def _lefthook(root: Package, name: str) -> Way:
    way, config = Way("lefthook", setup=(name,)), root.table(name)
    if not root.program("lefthook"):
        return way._replace(lack="lefthook is not installed")
    hook = as_table(config, "pre-commit")
    if not hook or config.keys() & {"remotes", "remote", "extends"} or "scripts" in hook:
        return way._replace(lack=f"{name} does not show all that runs before a commit")
    if objection := next(filter(None, (_objection(line, root) for line in _lines(hook))), ""):
        return way._replace(lack=f"lefthook was not run, since {objection}")
    command = f'LEFTHOOK_CONFIG="${FOLDER}/{name}" lefthook run pre-commit --no-auto-install'
    return way._replace(command=command, files={name: root.text(name).encode()})


def _lines(value: object) -> Iterator[str]:
    """What lefthook's commands and jobs run, at any depth."""
    table = as_table(value)
    if isinstance(line := table.get("run"), str):
        yield line
    for inner in (each for held in table.values() for each in as_list(held)):
        yield from _lines(inner)


def _script(root: Package) -> Way | None:
    active = root.root / (git(root.root, "rev-parse", "--git-path", "hooks/pre-commit") or "")
    name = os.path.relpath(active, root.root)
    if tracked := next(filter(root.has, (name, *_SCRIPTS)), None):
        name, text = tracked, root.text(tracked)
    elif active.is_file() and os.access(active, os.X_OK):
        text = decode(active.read_bytes())
    else:
        return None
    way = Way(name if tracked else "the pre-commit hook", setup=(name,))
    shell = re.match(_A_SHELL, text)
    if text.startswith("#!") and not shell:
        return way._replace(lack="the pre-commit hook is no shell script")
    # Outside the copy, a path leads to the user's own files.
    objection = "it names the project's path" if str(root.root) in text else _objection(text, root)
    if objection:
        return way._replace(lack=f"the pre-commit hook was not run, since {objection}")
    # husky stops at the first failure. `$0` lets a script find the files beside it.
    options = "-ec" if name.startswith(".husky/") else "-c"
    command = (
        f'{shell[1] if shell else "sh"} {options} "$(cat "${FOLDER}/hook")" {shlex.quote(name)}'
    )
    return way._replace(command=command, files={"hook": text.replace("\r\n", "\n").encode()})
