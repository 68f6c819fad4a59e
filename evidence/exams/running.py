"""What is asked of a runner in order to run an exam."""

import json
import posixpath
import re
import shutil
from collections.abc import Container, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from ...core import tools
from ...core.commands import Step
from ...core.records import Json
from ..detection.package import Package
from ..source import Source, inside
from ..workspaces import Workspace
from .finding import Found
from .laid import Laid, lay
from .reports import Report, events_in

_PLAIN_WORD = re.compile(r"[\w@%+=:,./-]+", re.ASCII)
_VARIABLE = re.compile(r"(\$\w+|\$\{\w+\})")
_LEFT_TO_THE_CALLER = re.compile(r"\$(?!\{?(?:PWD|HOME)\b)|^\{+\W*(?:pos|CLI_)?(?i:args)")


@dataclass(frozen=True)
class Usage:
    """How the project starts its runner."""

    folder: str
    step: Step | None = None  # None where it does not say
    variables: tuple[str, ...] = ()  # each as NAME=value, set on the way to that step
    builds: tuple[tuple[str, str], ...] = ()  # commands that come first, each with its folder
    timeout: float | None = None

    @property
    def names_a_file(self) -> bool:
        """Whether a flag or a variable may have the runner load some code of the project's."""
        operands = self.step.operands if self.step else ()
        program = self.step.path if self.step else ""
        words = [*self.variables, *(self.step.words if self.step else ())]
        own = (word for word in words if word not in operands and word != program)
        return any(re.search(r"(?:^|[= ])\.\.?/", word) for word in own)


@dataclass
class Run:
    """One run of some of an exam's files."""

    paths: list[str]  # from the project's root
    usage: Usage
    package: Package  # where it runs
    source: Laid
    workspace: Workspace
    folder: Path  # new for this run, for our code and what that writes
    tests: list[Found]  # those that have no answer yet
    laid: dict[str, bytes | None]  # what we have put in the copy; shared by all runs
    variables: dict[str, str] = field(default_factory=dict[str, str])
    is_mended: bool = False  # something that kept tests from running has been put right

    @property
    def cwd(self) -> str:
        return self.package.folder

    def relative(self, path: str) -> str:
        """A path as the runner is given it, so that it is never taken for a flag."""
        return f"./{posixpath.relpath(f'/{path}', inside('/', self.cwd))}"

    def text(self, path: str) -> str:
        """As the copy has it now."""
        if path not in self.laid:
            return self.source.text(path)
        return (self.laid[path] or b"").decode(errors="replace")

    def write(self, path: str, text: str | None) -> None:
        self.laid[path] = None if text is None else text.encode(errors="replace")
        lay(self.workspace.folder, path, self.laid[path])

    def install(self, file: Path, name: str) -> Path:
        return Path(shutil.copy(file, self.folder / name))

    def tell(self, **more: object) -> None:
        """Leave `exam.json` for our code inside the runner."""
        options: Json = {"files": [*map(self.relative, self.paths)], **more}
        options["exam"] = [*map(self.relative, self.source.files)]
        (self.folder / "exam.json").write_text(json.dumps(options))

    def start(self, usual: str) -> str:
        """The project's own words up to the program, or else the usual ones."""
        step = self.usage.step
        return shell_words([*step.launcher, step.path]) if step else usual

    def options(self, dropped: Container[str] = (), valued: Container[str] = ()) -> list[str]:
        """The project's flags, less those that choose tests or stop early, and these.

        `valued` has more flags that take the word after them.
        """
        step = self.usage.step
        if step is None or step.tool is None:
            return []
        tool = step.tool
        taking = tool.valued | tool.narrowing | tools.ALWAYS_VALUED
        unwanted = tool.narrowing | tool.narrowing_switches | tool.stopping
        kept: list[str] = []
        words = list(step.arguments[: (*step.arguments, "--").index("--")])
        while words:
            option = [words.pop(0)]
            flag = option[0].partition("=")[0]
            if not flag.startswith("-"):
                continue
            has_value = option[0] in taking or option[0] in valued
            if words and not words[0].startswith("-") and (has_value or self._is_value(words[0])):
                option += [words.pop(0)] if "=" not in option[0] else []
            is_open = any(map(_LEFT_TO_THE_CALLER.search, option))
            if not (flag in unwanted or flag in dropped or is_open):
                kept += option
        return kept

    def _is_value(self, word: str) -> bool:
        """After a flag that we do not know, it is either that or a choice of tests."""
        step = self.usage.step
        assert step and step.tool
        if any(word in command.split() for command in step.tool.commands):
            return False
        if step.tool.operands is not tools.Operands.PATHS and not word.isdigit():
            return False
        path = inside(self.usage.folder, word)
        is_a_place = self.source.has_folder(path) or re.search(r"test|spec|\*|::|\.\.\.", word)
        return not (is_a_place or _LEFT_TO_THE_CALLER.search(word))


class Examining:
    """A runner that can run exams has a subclass."""

    endings: tuple[str, ...]  # of the files that it can run
    tools: tuple[str, ...]  # those whose command lines show how the project starts it
    manifest = ""  # it runs a file from the nearest folder with one of these
    runs_any_tests = True  # of its language, also where the project has a runner that we lack
    usual_exits: tuple[int, ...] = (0, 1)  # after a run that it did not refuse
    also_setup = "(?!)"  # a pattern for the paths of more files that could sway its results
    hooks = "(?!)"  # a pattern for what, in its set-up, puts code between a test and its result

    def is_named_by(self, text: str, package: Package) -> bool:
        """Whether a file is written for this runner, whichever the project uses."""
        return False

    def is_at_hand(self, package: Package) -> bool:
        """Whether it would do where the project names no runner."""
        return True

    def is_a_build(self, step: Step) -> bool:
        """Whether a step that is not known as a build makes something that its tests load."""
        return False

    def loaded_by_setup(self, base: Source, folder: str) -> list[str]:
        """The paths, perhaps without their suffixes, of what its settings load before the tests."""
        return []

    def batches(self, paths: Sequence[str], source: Laid) -> list[list[str]]:
        """The files that can share a run."""
        return [list(paths)]

    def warm_up(self, run: Run) -> str | None:
        """A command that fills caches before the exam is laid, so that they can be kept."""
        return None

    def command(self, run: Run) -> str:
        """For a shell. It may also add variables to the run, and write to the copy."""
        raise NotImplementedError

    def read(self, run: Run, output: str) -> list[Report]:
        return list(events_in(run.folder, run.cwd))


def shell_words(words: Sequence[str]) -> str:
    """A project's own words, whose quotes are lost, with their variables still to be filled in."""
    return " ".join(map(_shell_word, words))


def _shell_word(word: str) -> str:
    if _PLAIN_WORD.fullmatch(word):
        return word
    name = re.match(r"\w+=|", word)
    assert name
    pieces = _VARIABLE.split(word[name.end() :].replace("$$", "$"))
    pieces[::2] = [re.sub(r'["`$\\]', r"\\\g<0>", piece) for piece in pieces[::2]]
    return f'{name[0]}"{"".join(pieces)}"'
