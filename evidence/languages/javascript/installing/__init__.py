"""`--clean` for Node: which package manager serves a folder, if one can."""

from ....source import Source, inside
from ...installing import CannotInstall, Installation, Installer, Machine
from .. import JavaScript
from .declared import LOCK_FILES, Declarations, declarations_for
from .installation import NoPackages
from .npm import Npm
from .pnpm import Pnpm

_DENO_FILES = ("deno.json", "deno.jsonc", "deno.lock")
_FROM_A_REGISTRY = ("jsr:", "npm:", "https://deno.land/", "https://esm.sh/")


class NodeInstaller(Installer):
    ecosystems = ("node",)
    programs = r"node(?:js)?|np[mx]|pnp[mx]|yarn|bunx?|deno|corepack|tsx|ts-node|prettier|turbo|nx"
    folder_flags = ("--prefix", "--dir", "-C")

    def installation(self, source: Source, folder: str, machine: Machine) -> Installation | None:
        declared = declarations_for(source, folder)
        _refuse_deno(source, folder, declared)
        if not declared.manifests:
            has_code = any(path.endswith(JavaScript.suffixes) for path in source.paths)
            return NoPackages(declared, machine) if has_code else None
        if not declared.has_packages:
            return NoPackages(declared, machine)
        if declared.manager == "npm":
            return Npm(declared, machine)
        if declared.manager == "pnpm":
            return Pnpm(declared, machine)
        name = declared.manager.capitalize()
        locks = " or ".join(LOCK_FILES[each][-1] for each in ("npm", "pnpm"))
        raise CannotInstall(
            f"--clean has no safe way to fetch with {name}, since a project's own settings can "
            f"make it run code. Use {locks} instead, or run without --clean"
        )


def _refuse_deno(source: Source, folder: str, declared: Declarations) -> None:
    """Next to a lock file of Node's, Deno's files are only a second way to use the project."""
    if declared.lock:
        return
    for path in (inside(each, name) for each in (folder, declared.folder) for name in _DENO_FILES):
        if any(sign in source.text(path) for sign in _FROM_A_REGISTRY):
            raise CannotInstall(
                f"--clean has no safe way to fetch what {path} declares, since Deno finds its "
                "packages by following the project's imports. Run without --clean"
            )
