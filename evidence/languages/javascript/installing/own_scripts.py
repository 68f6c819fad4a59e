"""The project's own install scripts, such as `postinstall`. They run in the copy, offline."""

import re
from graphlib import CycleError, TopologicalSorter

from .....core.tables import as_table
from ....source import inside
from ...installing import CannotInstall, Place, ToolFailed
from ...packaging import view_of
from ..workspace import NodePackaging
from .declared import Declarations

_EVENTS = ("preinstall", "install", "postinstall", "preprepare", "prepare", "postprepare")
# These set up a developer's machine. No check needs them, and they fail in a copy or offline.
_CHORE = re.compile(
    r"(?:^|(?<=[;&|(]))\s*(?:(?:npx|pnpx|pnpm(?: exec| dlx)?|npm exec)(?: -\S+)* )?"
    r"(?:husky|simple-git-hooks|lefthook|only-allow|git config|playwright install|cypress install)"
    r"(?![\w/.-])(?:\d?>&\d|[^;&|()])*"
)
_NO_HOOKS = {"HUSKY": "0", "LEFTHOOK": "0", "SKIP_INSTALL_SIMPLE_GIT_HOOKS": "1"}


def run_all(declared: Declarations, place: Place) -> None:
    """Through the shell, since the package manager takes long to start."""
    for folder in _in_order(declared):
        manifest = declared.manifests[folder]
        scripts = as_table(manifest, "scripts")
        for event in _EVENTS:
            script = _CHORE.sub(" : ", str(scripts.get(event, "")))
            if not script.strip(" :;&|"):
                continue
            env = {
                **_NO_HOOKS,
                "INIT_CWD": str(place.project / declared.folder),
                "npm_lifecycle_event": event,
                "npm_package_name": str(manifest.get("name", "")),
                "npm_package_version": str(manifest.get("version", "")),
                "npm_config_user_agent": f"{declared.manager}/0.0.0",
                "npm_execpath": declared.manager,
            }
            try:
                place.run(["sh", "-c", script], folder, env)
            except ToolFailed as error:
                file = inside(folder, "package.json")
                how = str(error).removeprefix("sh ")
                raise CannotInstall(f"the `{event}` script of {file} {how}") from None


def _in_order(declared: Declarations) -> list[str]:
    """A member comes after those that it needs, and the top comes last."""
    packaging = view_of(NodePackaging, declared.source)
    others = [each for each in declared.manifests if each != declared.folder]
    try:
        order = list(
            TopologicalSorter({each: packaging.needs(each) for each in others}).static_order()
        )
    except CycleError:
        order = others
    order = [*(each for each in order if each != declared.folder), declared.folder]
    return [each for each in order if each in declared.manifests]
