"""The manifests that a package manager sees: their dependencies, and no script of theirs."""

import json
import re
from pathlib import Path

from .....core.records import Json
from .....core.tables import as_table, only_keys
from ....source import Source, inside, is_under
from ..workspace import GROUPS
from .declared import Declarations
from .settings import SHAPING

_KEPT = (
    *("name", "version", "bin", "workspaces", "overrides", "resolutions", "allowScripts"),
    *("dependenciesMeta", "peerDependenciesMeta", *GROUPS),
)
_NODE_SCRIPT = "#!/usr/bin/env node"


def stand_ins(declared: Declarations) -> dict[str, str]:
    """The text of each file that stands for one of the project's."""
    files: dict[str, str] = {}
    for folder, manifest in declared.manifests.items():
        if len(declared.manifests) > 1:
            files |= _programs(declared.source, folder, manifest)
        files[inside(folder, "package.json")] = json.dumps(_reduced(manifest), indent=2)
    return files


def write_files(tree: Path, files: dict[str, str]) -> None:
    for path, text in files.items():
        (tree / path).parent.mkdir(parents=True, exist_ok=True)
        (tree / path).write_text(text, "utf-8")


def harmless(settings: Json) -> Json:
    """Of pnpm's settings in package.json or pnpm-workspace.yaml."""
    return {
        key: value
        for key, value in settings.items()
        if re.sub("[A-Z]", r"-\g<0>", str(key)).lower() in SHAPING and "${" not in str(value)
    }


def programs_of(folder: str, manifest: Json) -> list[str]:
    named = manifest.get("bin")
    written = [named] if isinstance(named, str) else as_table(named).values()
    paths = (inside(folder, str(each)) for each in written)
    return [path for path in paths if is_under(path, folder) and not path.startswith(("/", "."))]


def _reduced(manifest: Json) -> Json:
    reduced = only_keys(manifest, _KEPT)
    if settings := harmless(as_table(manifest, "pnpm")):
        reduced["pnpm"] = settings
    if directory := as_table(manifest, "publishConfig").get("directory"):
        linked = as_table(manifest, "publishConfig").get("linkDirectory", True)
        reduced["publishConfig"] = {"directory": directory, "linkDirectory": linked}
    return reduced


def _programs(source: Source, folder: str, manifest: Json) -> dict[str, str]:
    """A program is linked only if it exists, and pnpm starts it as its first line says."""
    lines = {path: source.text(path).partition("\n")[0] for path in programs_of(folder, manifest)}
    return {
        path: f"{line.strip() if line.startswith('#!') else _NODE_SCRIPT}\n"
        for path, line in lines.items()
        if path.rpartition("/")[2] not in ("package.json", "pnpm-workspace.yaml", ".npmrc")
    }
