"""The scripts in package.json, as npm, pnpm, Yarn and Bun run them."""

from __future__ import annotations

import posixpath
import re
import shlex
from collections.abc import Callable, Sequence
from itertools import takewhile
from typing import TYPE_CHECKING

from ....core.commands import Step, read_command
from ....core.launchers import RUN_PROGRAMS_TOO, bare_name, kind_of_script
from ....core.records import CheckKind
from ....core.tables import as_table
from ....core.tools import tool_called
from ...bulk import preload
from ...source import Source, inside
from ..protocol import Output, Runner, Written

if TYPE_CHECKING:
    from ...checks.context import RunContext
    from ...checks.expansion import Expansion
    from ...detection.package import Package


_MANAGERS = ("npm", "pnpm", "yarn", "bun")
_OTHER_PACKAGE = ("workspace", "--workspace", "--filter", "-F", "--prefix", "--dir", "--cwd", "-C")
_IN_EVERY_PACKAGE = ("workspaces", "--workspaces", "-ws", "-r", "--recursive")
_RUN_MANY_SCRIPTS = ("turbo", "lerna", "nx", "run-s", "run-p", "npm-run-all", "concurrently")
_DO_NOTHING = ("echo", "printf", "exit", "true", "false", ":")
_FIXING = r"\s--(?:fix|write|apply)\b(?!-)"
_SCRIPTS = {
    CheckKind.LINT: ("lint",),
    CheckKind.TYPES: ("typecheck", "type-check", "check-types", "check:types", "test:types", "tsc"),
    CheckKind.BUILD: ("build",),
}
_NOT_STARTED = (
    # npm and npx
    r"npm (?:error|ERR!) (?:Missing script|enoent Could not read|could not determine exec).*",
    r"npm (?:error|ERR!) (?:npx canceled due to|network |(?:FetchError: )?request to ).*",
    r"npm (?:error|ERR!) code (?:E40[134]|E50\d|EBAD\w+|ETARGET|EACCES|EPERM|EROFS)",
    # pnpm
    r"\[?ERR_PNPM_\w*(?:FETCH|ENGINE|NO_SCRIPT|OFFLINE|PM_VERSION|NO_MATCHING|NO_IMPORTER).*",
    r'\[?ERR_PNPM_\w+\]?\s+Command ".*" not found',
    r"\[?ERROR\]?\s+(?:This project is configured to use|Failed to switch pnpm to).*",
    r"\[?ERROR\]?\s+(?:This version of pnpm requires|Command failed .*: pnpm (?:add|install)).*",
    # Yarn and Bun
    r'error (?:Command ".*" not found|.*: The engine ".*" is incompatible).*',
    r"""error This project's package\.json defines "packageManager.*""",
    r"Usage Error: Couldn't find (?:a script named|the node_modules state file).*",
    r'error: Script not found ".*',
    # Corepack
    r"(?:\w+ )?Error: .* when performing the request to .*corepack.*",
    r"(?:\w+ )?Error: Cannot find matching keyid.*",
    r"(?:.*Error: )?Network access disabled by the environment.*",
)


def _manager(package: Package) -> str:
    from ...languages.javascript.workspace import NodePackaging
    from ...languages.packaging import view_of

    return view_of(NodePackaging, package.source).manager(package.folder)


def _is_a_placeholder(script: str) -> bool:
    """As `echo "no tests yet" && exit 1` is."""
    return all(step.program in _DO_NOTHING for step in read_command(script).steps)


def _add_script(package: Package, kind: CheckKind, manager: str, scripts: dict[str, str]) -> None:
    """Make a check of the first of these scripts."""
    if not scripts:
        return
    script, body = next(iter(scripts.items()))
    name = f"{manager} run {script}"
    if kind is CheckKind.LINT and re.search(_FIXING, body):
        package.add(kind, name, re.sub(_FIXING, "", body))  # a check must edit nothing
    else:
        package.add(kind, name, name)


def _scripts_named(step: Step) -> Sequence[str]:
    if step.program in _MANAGERS:
        return step.scripts
    # In `yarn jest`, a script of that name goes before the program.
    if step.launcher and step.launcher[-1] in RUN_PROGRAMS_TOO:
        return [step.path]
    return []


def _goes_to_another_package(step: Step) -> bool:
    before_script = takewhile(lambda word: word not in step.scripts, step.arguments)
    return step.program in _MANAGERS and any(word in _OTHER_PACKAGE for word in before_script)


def scripts_within_reach(context: RunContext) -> list[str]:
    """A check's commands. Where they go on to other packages, those packages' scripts too."""
    expansion, source = context.expansion, context.source
    if source is None or not any(map(_may_leave_the_package, expansion.steps)):
        return expansion.commands
    paths = [path for path in source.paths if posixpath.basename(path) == "package.json"]
    preload(source, paths)
    tables = (as_table(source.table(path), "scripts") for path in paths)
    return [*expansion.commands, *(str(body) for table in tables for body in table.values())]


def _may_leave_the_package(step: Step) -> bool:
    words = {word.partition("=")[0] for word in step.words}
    leaving = (*_OTHER_PACKAGE, *_IN_EVERY_PACKAGE, "-w")
    if words.intersection(_MANAGERS) and words.intersection(leaving):
        return True
    return any(bare_name(word) in _RUN_MANY_SCRIPTS for word in step.words)


class Npm(Runner):
    name = "npm"
    output = Output(not_started="|".join(_NOT_STARTED))
    ecosystem = "node"
    manifests = r"package\.json"
    script_manifest = "package.json"

    def detect(self, package: Package) -> None:
        manifest = package.table("package.json")
        scripts = {name: str(body) for name, body in as_table(manifest, "scripts").items()}
        manager = _manager(package)
        if "test" in scripts and not _is_a_placeholder(scripts["test"]):
            command = "bun run test" if manager == "bun" else f"{manager} test"
            package.add(CheckKind.TESTS, command, command)
        for kind, names in _SCRIPTS.items():
            _add_script(package, kind, manager, {n: scripts[n] for n in names if n in scripts})

    def scripts(self, package: Package, is_wanted: Callable[[str], bool]) -> list[Written]:
        names = filter(is_wanted, as_table(package.table("package.json"), "scripts"))
        file = inside(package.folder, "package.json")
        return [
            Written(f"{_manager(package)} run {shlex.quote(name)}", file, package.folder, name)
            for name in names
        ]

    def hints(self, package: Package) -> list[Written]:
        manifest = package.table("package.json")
        run, file = f"{_manager(package)} run", inside(package.folder, "package.json")
        scripts = [name for name in as_table(manifest, "scripts") if name != "test"]
        commands = [f"{run} {name}" for name in scripts if kind_of_script(name) is CheckKind.TESTS]
        tools = filter(None, map(tool_called, as_table(manifest, "devDependencies")))
        commands += [f"npx {tool.commands[0]}" for tool in tools if tool.kind is CheckKind.TESTS]
        return [Written(command, file, package.folder) for command in commands]

    def runs_package(self, step: Step, folder: str, package: Package) -> bool:
        from .npm_workspaces import runs_test_script

        # As in `concurrently "turbo test"`.
        quoted = (read_command(word).steps for word in step.arguments if " " in word)
        steps = [step, *(each for inner in quoted for each in inner)]
        return any(runs_test_script(each, folder, package) for each in steps if not each.tool)

    def follow(self, step: Step, source: Source, expansion: Expansion) -> list[str]:
        names = [
            each for name in _scripts_named(step) for each in (f"pre{name}", name, f"post{name}")
        ]
        if not names:
            return []
        keys = expansion.script_keys.setdefault(self.script_manifest, set())
        keys.update(("scripts", name) for name in names)
        if _goes_to_another_package(step):
            return []
        scripts = as_table(source.table(inside(expansion.cwd, self.script_manifest)), "scripts")
        return [str(scripts[name]) for name in names if name in scripts]


RUNNER = Npm()
