"""The checks of a JavaScript or TypeScript package."""

import re

from ...core.records import CheckKind
from ...core.tables import as_table
from .package import Offer, Package

_LOCK_FILES = {"pnpm-lock.yaml": "pnpm", "yarn.lock": "yarn", "bun.lock": "bun", "bun.lockb": "bun"}
_RUNS_WORKSPACES = re.compile(
    r"\b(?:turbo|lerna|nx|vitest|jest)\b|workspaces|\s-(?:r|ws)\b|--recursive"
)
_FIXING = re.compile(r"\s--(?:fix|write|apply)\b(?!-)")
_TYPE_SCRIPTS = ("typecheck", "type-check", "check-types", "check:types", "test:types", "tsc")


def offer(package: Package) -> Offer:
    found = Offer()
    if not package.has("package.json"):
        return found
    manifest = package.table("package.json")
    scripts = {name: str(body) for name, body in as_table(manifest, "scripts").items()}
    declared = str(manifest.get("packageManager", "")).partition("@")[0]
    locked = (manager for file, manager in _LOCK_FILES.items() if package.has_above(file))
    manager = declared if declared in _LOCK_FILES.values() else next(locked, "npm")

    if "no test specified" not in scripts.get("test", "no test specified"):
        command = "bun run test" if manager == "bun" else f"{manager} test"
        found.add(CheckKind.TESTS, command, command)
        is_workspace = "workspaces" in manifest or package.has("pnpm-workspace.yaml")
        found.covers_nested = is_workspace and bool(_RUNS_WORKSPACES.search(scripts["test"]))

    if "lint" in scripts:
        unfixing = _FIXING.sub("", scripts["lint"])
        command = f"{manager} run lint" if unfixing == scripts["lint"] else unfixing
        found.add(CheckKind.LINT, f"{manager} run lint", command)
    elif any(path.startswith((".eslintrc", "eslint.config.")) for path in package.files):
        found.add(CheckKind.LINT, "eslint", "eslint .")

    if script := next((name for name in _TYPE_SCRIPTS if name in scripts), None):
        found.add(CheckKind.TYPES, f"{manager} run {script}", f"{manager} run {script}")
    elif package.has("tsconfig.json"):
        found.add(CheckKind.TYPES, "tsc", "tsc --noEmit")

    if "build" in scripts:
        found.add(CheckKind.BUILD, f"{manager} run build", f"{manager} run build")
    return found
