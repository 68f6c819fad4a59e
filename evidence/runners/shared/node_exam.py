"""What the runners of Node have in common when they run an exam."""

import os
import posixpath
import re
from pathlib import Path

from ....core.commands import Step
from ...detection.package import Package
from ...exams.running import Examining, Run
from ...source import Source, folders_above, inside

_LOADING = re.compile(
    r"\b(?:setupFiles\w*|globalSetup|testEnvironment|environment|testRunner|runner)\W?:\s*"
    r"""((?:[^\]\n]|(?<=[\[,])\n)*)"""
)
_SETTINGS = re.compile(r"package\.json|\w+\.config\.\w+")


class NodeExamining(Examining):
    endings = (".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".mts", ".cts")
    runs_any_tests = False
    hooks = (
        r"\b(?:setupFiles\w*|globalSetup|testRunner|runner|globalThis|global|mock)\b"
        r"""|(?i:environment|transform)\W.*["'](?:\./|<rootDir>)"""
    )

    def is_at_hand(self, package: Package) -> bool:
        return package.program(self.tools[0]) is not None

    def is_a_build(self, step: Step) -> bool:
        return step.program == "tsc" and "--noEmit" not in step.flags

    def loaded_by_setup(self, base: Source, folder: str) -> list[str]:
        loaded: list[str] = []
        for above in folders_above(inside(folder, "file")):
            for path in base.by_folder.get(above, ()):
                if _SETTINGS.fullmatch(posixpath.basename(path)):
                    values = " ".join(_LOADING.findall(base.text(path)))
                    names = re.findall(r"""["'](?:<rootDir>/)?([^"'\s,]+)["']""", values)
                    loaded += [inside(above, name) for name in names]
        return loaded


def prepare(run: Run, file: Path, name: str) -> Path:
    """Gives the path of a runner's own code, which finds `events.cjs` beside itself."""
    run.install(Path(__file__).with_name("node_events.cjs"), "events.cjs")
    run.tell()
    # npx would log its arguments, and Node may be told to keep what it compiled or covered.
    run.variables |= {"npm_config_logs_max": "0", "npm_config_yes": "false"}
    kept = ("NODE_COMPILE_CACHE", "NODE_V8_COVERAGE")
    run.variables |= {each: str(run.folder / each) for each in kept if each in os.environ}
    return run.install(file, name)


def start(run: Run, usual: str) -> str:
    """Under Plug'n'Play, only Yarn finds a program and its packages."""
    words = run.start(usual)
    folders = folders_above(inside(run.cwd, "file"))
    if any((run.workspace.root / each / ".pnp.cjs").exists() for each in folders):
        return words if "yarn" in words else f"yarn exec env {words}"
    return words
