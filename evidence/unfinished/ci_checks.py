"""The checks that CI had to pass before a change, and no longer has to."""

import posixpath
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from ...core import launchers
from ...core.commands import Step, read_command
from ...core.records import CheckKind
from ...core.tools import NEVER_FAILING, RUNNING_OTHER_TOOLS
from ..bulk import FileEdit, preload
from ..change import Change, once_per_change
from ..checks import Check
from ..checks.expansion import expand
from ..ci_files import is_ci_file, is_unread_ci_file
from ..ci_steps import CiStep, steps_of
from ..layout import is_prose
from ..source import Source, inside

_CHECKING = r"(?i)(?<![a-z])(?:tests?|lint\w*|type-?check\w*|audit|check(?:s|ing)?|scan|verify)\b"
_SERVING = r"(?i)setup|install|upload|download|cache|report|publish|checkout|comment|summary|deploy"
_CARRYING_ON = ("true", ":", "echo", "printf")
_SHELL_WORDS = ("set", "export", "cd", "source", ".", "exit", "fi", "done", "[", "[[", "test", "}")


class _Gate(NamedTuple):
    """One command or action of a step."""

    path: str
    step: CiStep
    command: Step | None
    kind: CheckKind | None  # None where it is not known to check anything
    optional: str

    @property
    def label(self) -> str:
        if self.command is None:
            return self.step.uses
        return " ".join((self.command.program, *self.command.arguments))

    @property
    def work(self) -> tuple[str, ...]:
        return (self.step.folder, *(self.command.work if self.command else [self.step.uses]))

    @property
    def program(self) -> tuple[str, ...]:
        if self.command is None:
            return (self.step.uses,)
        tool = self.command.tool
        return (tool.name,) if tool else self.command.scripts or (self.command.program,)


class LostCheck(NamedTuple):
    path: str
    line: int | None
    label: str
    names: tuple[str, ...]  # of its job and step
    optional: str  # empty where it is gone


def lost_checks(change: Change) -> Iterator[LostCheck]:
    edits = [edit for edit in change.edits if is_ci_file(edit.old_path) or is_ci_file(edit.path)]
    paths = [edit.path for edit in edits if is_ci_file(edit.path)]
    preload(change.base, [edit.old_path for edit in edits])
    preload(change.new, paths)
    if any(_is_malformed(change.new, path) for path in paths):
        return
    old = _gates(change.base, [edit.old_path for edit in edits if is_ci_file(edit.old_path)])
    new = _gates(change.new, paths)
    were = Counter(gate.work for gate in old if not gate.optional)
    fewer = were - Counter(gate.work for gate in new if not gate.optional)
    lost = {gate.work: gate for gate in old if gate.kind and gate.work in fewer}
    if not lost:
        return
    known = Counter((gate.work, gate.optional) for gate in old)
    more = Counter((gate.work, gate.optional) for gate in new) - known
    arrived = [gate for gate in new if (gate.work, gate.optional) in more]
    others = [path for path in change.new.paths - change.path_set if is_ci_file(path)]
    preload(change.new, others)
    required = [gate for gate in (*new, *_gates(change.new, others)) if not gate.optional]
    has_moved_away = any(map(is_unread_ci_file, change.path_set - change.base.paths))
    for gate in lost.values():
        weaker = [each for each in arrived if each.optional and each.program == gate.program]
        if any(_takes_over(each, gate, change.new, bool(weaker)) for each in arrived):
            continue
        if weaker:
            now = next((each for each in weaker if each.work == gate.work), weaker[0])
            line = _line_of(now, change.new)
            yield LostCheck(now.path, line, gate.label, gate.step.names, now.optional)
        elif not (has_moved_away or _is_needless(gate, required, change)):
            yield LostCheck(gate.path, None, gate.label, gate.step.names, "")


def _is_malformed(source: Source, path: str) -> bool:
    return not source.table(path) and bool(re.search(r"(?m)^[ \t]*[^#\s]", source.text(path)))


def _gates(source: Source, paths: Sequence[str]) -> list[_Gate]:
    return [gate for path in paths for step in steps_of(source, path) for gate in _of(step, path)]


def _of(step: CiStep, path: str) -> Iterator[_Gate]:
    if step.uses:
        yield _Gate(path, step, None, _kind_of_action(step.uses), step.optional)
    commands = read_command(step.script).steps
    is_named_so = step.names and re.search(_CHECKING, step.names[-1])
    does_work = [each for each in commands if not _is_plain(each)]
    for at, command in enumerate(commands):
        if command in does_work:
            kind = _kind_of_command(command)
            if is_named_so and len(does_work) == 1 and not re.search(_SERVING, step.names[-1]):
                kind = kind or CheckKind.OTHER
            excuse = step.optional or _excuse(commands, at, step.script)
            yield _Gate(path, step, command, kind, excuse)


def _is_plain(command: Step) -> bool:
    return command.runs_no_check or command.program in (*_SHELL_WORDS, *_CARRYING_ON)


def _kind_of_command(command: Step) -> CheckKind | None:
    if command.kinds:
        return command.kinds[0]
    is_a_check = any(map(launchers.may_be_a_check, command.scripts))
    is_an_audit = "audit" in (*launchers.pieces_of(command.program), *command.arguments[:1])
    return CheckKind.OTHER if is_a_check or is_an_audit else None


def _kind_of_action(uses: str) -> CheckKind | None:
    if re.search(_SERVING, uses):
        return None
    name = uses.replace("/", "-")
    tools = launchers.tools_in_name(name)
    return tools[0].kind if tools else launchers.kind_of_script(name)


def _excuse(commands: Sequence[Step], at: int, script: str) -> str:
    """What in the script keeps this command's failure from counting."""
    if flags := NEVER_FAILING.intersection(commands[at].arguments):
        return f"has `{min(flags)}`"
    end = at
    while commands[end].then in ("&&", "|") and end + 1 < len(commands):
        end += 1
    following = commands[end + 1] if end + 1 < len(commands) else None
    if following is None or "PIPESTATUS" in script:
        return ""
    may_look = re.search(r"\$\?|exit [1-9$]|GITHUB_(?:OUTPUT|ENV)", script)  # at how it ended
    if commands[end].then == "||":
        if following.words in (("true",), (":",), ("exit", "0")):
            return f"has `|| {' '.join(following.words)}`"
        is_told = following.program in _CARRYING_ON and following.then != "&&"
        return f"has `|| {following.program}`" if is_told and not may_look else ""
    is_lenient = any(each.words == ("set", "+e") for each in commands[:at])
    return "has `set +e`" if is_lenient and not may_look else ""


def _takes_over(new: _Gate, lost: _Gate, source: Source, is_still_there: bool) -> bool:
    """Whether a step that came with the change may do the same. What we cannot see into may."""
    if new.optional:
        return False
    if new.program == lost.program or _runs(new, lost, source):
        return True
    if is_still_there:
        return False
    if new.command is None:
        return new.kind in (None, lost.kind) and not re.search(_SERVING, new.step.uses)
    return new.kind in (None, lost.kind, CheckKind.OTHER) or lost.kind is CheckKind.OTHER


def _is_needless(lost: _Gate, required: Sequence[_Gate], change: Change) -> bool:
    """Another step does the same, or what it checked is gone."""
    if lost.kind is CheckKind.BUILD:
        return True  # more often a step of a release than a check
    folder = inside(".", lost.step.folder)
    named = (*lost.command.operands, *lost.command.scripts) if lost.command else ()
    places = [folder, *(inside(folder, each) for each in named)]
    if any(change.base.holds(place) and not change.new.holds(place) for place in places):
        return True
    has_scripts = any(each.command and each.command.scripts for each in required)
    if has_scripts and lost.label in _added_elsewhere(change):
        return True
    return any(each.work == lost.work or _runs(each, lost, change.new) for each in required)


@once_per_change
def _added_elsewhere(change: Change) -> str:
    edits = (edit for edit in change.edits if not (is_ci_file(edit.path) or is_prose(edit.path)))
    return "\n".join(line for edit in edits for _, line in edit.added_lines())


def _runs(gate: _Gate, lost: _Gate, source: Source) -> bool:
    """Whether it runs all that the lost one did, perhaps through the project's scripts."""
    if not (gate.command and lost.command) or gate.step.folder not in (".", lost.step.folder):
        return False
    tool = gate.command.tool
    if tool and tool.name in RUNNING_OTHER_TOOLS and gate.program != lost.program:
        return tool.kind is CheckKind.TESTS or lost.kind is not CheckKind.TESTS
    if gate.program == lost.program:
        is_as_wide = gate.step.folder == lost.step.folder and not gate.command.looks_narrowed
        return is_as_wide and not (lost.command.tasks or lost.command.chooses_tests)
    if not gate.command.scripts:
        return False
    inner = {each.program for each in _inside(gate, source)}
    if not inner:  # a script that we cannot see into
        return gate.kind is lost.kind is CheckKind.LINT
    needed = {each.program for each in _inside(lost, source) if each.command and each.command.tool}
    return lost.program in inner or (bool(needed) and needed <= inner)


def _inside(gate: _Gate, source: Source) -> list[_Gate]:
    """The commands of the project's scripts that it runs."""
    check = Check(gate.label, gate.label, cwd=posixpath.normpath(gate.step.folder))
    scripts = expand(check, source).commands[1:]
    return [each for script in scripts for each in _of(CiStep(script), gate.path)]


def excused_in_scripts(change: Change, edits: Sequence[FileEdit]) -> Iterator[LostCheck]:
    """A script that CI runs, and whose check is made unable to fail in one of these edits."""
    paths = sorted(filter(is_ci_file, change.new.paths))
    preload(change.new, paths)
    gates = {each.work: each for each in _gates(change.new, paths) if not each.optional}
    for gate in gates.values():
        if not (gate.command and gate.command.scripts):
            continue
        now = _inside(gate, change.new)
        were = {each.work for each in _inside(gate, change.base) if not each.optional}
        were -= {each.work for each in now if not each.optional}
        for each in (each for each in now if each.kind and each.work in were):
            lines = ((edit.path, *added) for edit in edits for added in edit.added_lines())
            for path, number, _ in islice((at for at in lines if each.label in at[2]), 1):
                yield LostCheck(path, number, each.label, (gate.label,), each.optional)


def _line_of(gate: _Gate, source: Source) -> int | None:
    lines = source.text(gate.path).split("\n")
    found = (n for n, line in enumerate(lines, 1) if gate.label in line and "name:" not in line)
    return next(found, None)
