"""Follow a command through npm scripts, make targets and shell scripts to what it really runs."""

import re
from dataclasses import dataclass, field

from ...core.records import CheckKind
from ...core.tables import as_table
from ..layout import is_code
from ..logs import Runner, runners_named
from ..source import Source, inside
from .check import Check

MAKEFILES = ("GNUmakefile", "makefile", "Makefile")

_PACKAGE_SCRIPT = re.compile(
    r"\b(?:(?:npm|pnpm|yarn|composer)(?:\s+-\S+)*(?:\s+run(?:-script)?)?|bun\s+run)"
    r"(?:\s+-\S+)*\s+([\w:.-]+)"
)
_MAKE = re.compile(r"(?:\bmake|\$\(MAKE\))((?:[ \t]+[^\s;&|]+)*)")
_MAKE_VARIABLE = re.compile(r"^(\w+)\s*[:?]?=\s*(.*)$", re.MULTILINE)
_SHELL_SCRIPT = re.compile(r"\A#!.*\b(?:ba|z|da)?sh\b")
_CHECK_SCRIPT = re.compile(r"(?i)test|check|lint|verify|spec|(?:^|[/.])ci\b")
_STOPS_EARLY = re.compile(
    r"\bpytest\b.*\s-[qvs]*x\b|--(?:maxfail|exitfirst|bail|failfast|fail-fast|stop-on-\w+)\b"
    r"|\s-failfast\b|\bcargo\s+(?:test|nextest)\b(?!.*--no-fail-fast)"
)


@dataclass
class Reach:
    """Everything that one check's command leads to."""

    commands: list[str] = field(default_factory=list[str])
    files: set[str] = field(default_factory=set[str])  # Makefiles and scripts on the way
    package_scripts: set[str] = field(default_factory=set[str])

    @property
    def text(self) -> str:
        return "\n".join(self.commands)

    @property
    def runners(self) -> list[Runner]:
        named = (runner for command in self.commands for runner in runners_named(command))
        return list({runner.name: runner for runner in named}.values())

    @property
    def is_one_program(self) -> bool:
        """Whether the exit code is a runner's own, with no script or pipe between."""
        return len(self.commands) == len(self.runners) == 1 and not re.search(r"[;&|\n]", self.text)

    @property
    def stops_at_first_failure(self) -> bool:
        return bool(_STOPS_EARLY.search(self.text))


def reach_of(check: Check, source: Source | None) -> Reach:
    reach, waiting = Reach(), [check.command]
    while waiting:
        command = waiting.pop()
        if command and command not in reach.commands:
            reach.commands.append(command)
            if source:
                for follow in (_package_scripts, _make_recipes, _script_files):
                    waiting += follow(command, source, check.cwd, reach)
    return reach


def kind_of(check: Check, reach: Reach) -> CheckKind:
    kinds = {runner.kind for runner in reach.runners}
    return check.kind or next((kind for kind in CheckKind if kind in kinds), CheckKind.OTHER)


def make_rules(text: str) -> dict[str, tuple[list[str], str]]:
    """Each target's prerequisites and recipe, with plain variables filled in."""
    variables = dict(_MAKE_VARIABLE.findall(text))
    text = text.replace("\\\n", " ")
    for _ in range(3):
        text = re.sub(r"\$[({](\w+)[)}]", lambda use: variables.get(use[1], use[0]), text)
    rules = re.finditer(r"^([^\s:=#][^:=\n]*):(?!=)([^\n#]*).*((?:\n\t.*|\n(?=\n))*)", text, re.M)
    return {
        target: (rule[2].split(), re.sub(r"\n\t[@+-]*", "\n", rule[3]).strip())
        for rule in rules
        for target in rule[1].split()
    }


def _package_scripts(command: str, source: Source, cwd: str, reach: Reach) -> list[str]:
    bodies: list[str] = []
    for use in _PACKAGE_SCRIPT.finditer(command):
        manifest = "composer.json" if use[0].startswith("composer") else "package.json"
        scripts = as_table(source.table(inside(cwd, manifest)), "scripts")
        name = "test" if use[1] == "t" else use[1]
        for script in (f"pre{name}", name, f"post{name}"):
            reach.package_scripts.add(script)
            bodies.append(str(scripts.get(script, "")))
    return bodies


def _make_recipes(command: str, source: Source, cwd: str, reach: Reach) -> list[str]:
    recipes: list[str] = []
    for use in _MAKE.finditer(command):
        folder = inside(cwd, found[1]) if (found := re.search(r"-C\s*(\S+)", use[1])) else cwd
        path = next((p for name in MAKEFILES if (p := inside(folder, name)) in source), None)
        if path is None:
            continue
        reach.files.add(path)
        includes = re.findall(r"^-?include\s+(\S+)", source.text(path), re.MULTILINE)
        reach.files.update(inside(folder, name) for name in includes)
        rules = make_rules(source.text(path))
        default = [target for target in rules if not target.startswith(".")][:1]
        targets = [word for word in use[1].split() if word in rules] or default
        for target in targets:
            targets += [p for p in rules[target][0] if p in rules and p not in targets]
            recipes.append(rules[target][1])
    return recipes


def _script_files(command: str, source: Source, cwd: str, reach: Reach) -> list[str]:
    bodies: list[str] = []
    for word in re.findall(r"[\w./-]*[./][\w-]+", command):
        path = inside(cwd, word)
        if path not in source:
            continue
        is_shell = path.endswith((".sh", ".bash")) or _SHELL_SCRIPT.match(source.text(path))
        # A file that a command merely names may be the code under test, so go by its name too.
        if (_CHECK_SCRIPT.search(path) and (is_shell or is_code(path))) or (
            is_shell and len(reach.commands) == 1
        ):
            reach.files.add(path)
        if is_shell and path in reach.files:
            bodies.append(source.text(path))
    return bodies
