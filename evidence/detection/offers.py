"""Weigh one written command: what it runs, whether that is safe, and whether it can start here."""

import re
import shlex
from collections.abc import Iterator, Sequence
from functools import cached_property

from ...core import side_effects
from ...core.commands import Step, read_command
from ...core.launchers import PACKAGE_MANAGERS, SHELLS, TASK_RUNNERS, is_part_script, kind_of_script
from ...core.records import CheckKind
from ..checks import Check
from ..checks.environment import find_program
from ..checks.expansion import expand, placed_steps
from ..checks.narrowing import leaves_out_some
from ..languages import has_test_name, language_of
from ..layout import is_test_file
from ..runners import all_runners
from ..source import inside, is_under
from .package import Package
from .scripts import chain_of

NOT_THE_SUITE = r"(?:^|/)(?:\.[^/]+|vendor|third.party|examples?|docs?|fixtures?|test.?data)/"
_PLACEHOLDER = r"<[\w /.:|-]+>|\s\[[\w /.:|-]+\]|(?<!\$)\{\w+\}|path/to|\s(?:\.\.\.|…)"
_BUILT_IN = frozenset("cd export set . source exec if then for do : { [ [[ test echo true".split())
_MOST_STAND_INS = 20


def may_run_tests(command: str) -> bool:
    """By its words alone, which saves following most lines of a text."""
    for step in read_command(command).steps:
        if step.tool and step.tool.kind is CheckKind.TESTS:
            return True
        is_a_launcher = step.program in TASK_RUNNERS or step.program in PACKAGE_MANAGERS
        if not step.tool and (step.scripts or is_a_launcher or "test" in " ".join(step.words)):
            return True
    return False


class Offer:
    """A command in a folder, with all that it leads to."""

    def __init__(self, command: str, cwd: str, root: Package) -> None:
        self.command = command
        self.cwd = cwd
        self._root = root
        self._source = root.source
        self.expansion = expand(Check(command, command, cwd=cwd), root.source)

    @cached_property
    def tests(self) -> list[tuple[Step, str]]:
        """The steps that run a known test runner, or else a test script, each with its folder."""
        placed = self.expansion.placed
        tools = [each for each in placed if each[0].tool and each[0].tool.kind is CheckKind.TESTS]
        direct = [each for each in tools if not each[0].tasks]
        return direct or tools or [each for each in placed if self._test_script(*each)]

    def _script(self, step: Step, folder: str) -> str | None:
        """The file of the project's that a step runs."""
        takes_a_script = step.program in SHELLS or step.program in side_effects.SCRIPT_RUNNERS
        words = step.arguments if takes_a_script else [step.path]
        is_run = takes_a_script or "/" in step.path or step.is_interpreted
        paths = (inside(folder, word) for word in words if is_run)
        return next((path for path in paths if path in self._source), None)

    def _test_script(self, step: Step, folder: str) -> str | None:
        path = self._script(step, folder)
        if path is None:
            return None
        is_named_so = kind_of_script(path) is CheckKind.TESTS or "runtest" in path
        return path if is_named_so or re.match(r"tests?/(?:run|all|main|index)\b", path) else None

    @property
    def does_something(self) -> bool:
        """Whether it runs a program that may be a check, and not only `echo` and the like."""
        placed = self.expansion.placed
        return any(self._script(*each) or each[0].tool for each in placed)

    @property
    def is_named_for_tests(self) -> bool:
        steps = read_command(self.command).steps
        return any(CheckKind.TESTS in step.kinds and "/" not in step.path for step in steps)

    def prepares(self, step: Step, folder: str) -> bool:
        """Whether a step that is no check may write what the tests read, or test by itself."""
        if step.tool or "coverage" in step.words:
            return False
        if step.writes and step.writes != ("/dev/null",):
            return True
        return bool(self._script(step, folder)) or step.program in ("cp", "ln")

    @cached_property
    def languages(self) -> set[str | None]:
        """Of its tests. None stands for any."""
        found: set[str | None] = set()
        for step, folder in self.tests:
            of_script = language_of(self._script(step, folder) or "")
            name = of_script.name if of_script and step.is_interpreted else None
            found.add(step.tool.language if step.tool else name)
        return found or {None}

    @property
    def folders(self) -> set[str]:
        return {folder for _, folder in self.tests} or {self.cwd}

    @cached_property
    def variables(self) -> dict[str, str]:
        """Those that it sets, and that may bear on a result."""
        steps = self.expansion.steps
        return {k: v for step in steps for k, v in side_effects.variables_set_by(step).items()}

    @cached_property
    def test_files(self) -> list[str]:
        """Those in its folders and languages."""
        return [path for folder in self.folders for path in self.test_files_in(folder)]

    def test_files_in(self, folder: str) -> list[str]:
        return [
            path
            for path in self._source.paths
            if has_test_name(path) and is_under(path, folder) and self._is_in_its_language(path)
        ]

    def _is_in_its_language(self, path: str) -> bool:
        language = language_of(path)
        if language is None or re.search(NOT_THE_SUITE, path):
            return False
        return None in self.languages or language.name in self.languages

    @property
    def chooses_tests(self) -> bool:
        return any(step.chooses_tests for step, _ in self.tests)

    @property
    def names_files(self) -> bool:
        named = (inside(at, word) for step, at in self.tests if step.tool for word in step.operands)
        return any(path in self._source for path in named)

    @cached_property
    def is_narrowed(self) -> bool:
        if any(step.tool is None and self._is_one_of_several(step, at) for step, at in self.tests):
            return True
        return leaves_out_some(self.expansion, self.test_files or self._unnamed_test_files)

    @property
    def _unnamed_test_files(self) -> list[str]:
        """Those that only their folder shows to be tests, where a known runner is given some."""
        if not any(step.tool for step, _ in self.tests):
            return []
        paths = (path for path in self._source.paths if is_under(path, self.cwd))
        return [
            path
            for path in paths
            if is_test_file(path)
            and self._is_in_its_language(path)
            and not re.search(r"(?:^|/)(?:_|conftest|helper|util|support|setup|common)", path)
        ]

    def _is_one_of_several(self, step: Step, folder: str) -> bool:
        run = {self._script(*each) for each in self.tests}
        return self._script(step, folder) in self.test_files and not run >= set(self.test_files)

    @cached_property
    def objection(self) -> str:
        """Why it is not to be run unasked. Empty where nothing speaks against it."""
        return next(iter(self.objections), "")

    @cached_property
    def objections(self) -> list[str]:
        objections = (side_effects.objection_to(step) for step in self.expansion.steps)
        downloads = (self._download_by(*each) for each in self.expansion.placed)
        return list(filter(None, (*objections, *self.expansion.objections, *downloads)))

    def _download_by(self, step: Step, folder: str) -> str | None:
        is_asked_for = side_effects.downloads_its_program(step)
        if is_asked_for and not find_program(step.program, self._root.root, folder):
            return f"it would download {step.program}"
        return None

    @property
    def own_objection(self) -> str:
        """To the line itself, whatever it leads to."""
        objections = map(side_effects.objection_to, read_command(self.command).steps)
        return next(filter(None, objections), "")

    @cached_property
    def doubt(self) -> str:
        """Why a line that is no recipe does not plainly run tests."""
        if re.search(_PLACEHOLDER, self.command):
            return "it is a pattern to fill in"
        used = set(re.findall(r"\$\{?(\w+|\()", self.command)) - {"PWD", "PATH", "PYTHONPATH"}
        if used - set(re.findall(r"(\w+)=", self.command)):
            return "it has a value that is not given"
        for step, folder in placed_steps(self.command, self.cwd, self._source):
            if step.then in ("|", "||") or step.writes or not self._is_plain(step, folder):
                return "it does more than run tests"
            if absent := next(self._absent_paths(step, folder), None):
                return f"{absent} does not exist"
        return ""

    def _is_plain(self, step: Step, folder: str) -> bool:
        if step.program in ("cd", "export"):
            return True
        return bool(step.kinds or Offer(shlex.join(step.words), folder, self._root).tests)

    def _absent_paths(self, step: Step, folder: str) -> Iterator[str]:
        for word in step.operands if step.tool else ():
            name = re.split(r"::|[*{]|\.\.\.$", word)[0]
            path = inside(folder, name if name == word else name.rpartition("/")[0])
            is_built = " && " in self.command
            if re.search(r"/|\.[a-z]{1,3}$", name) and not (self._source.holds(path) or is_built):
                yield word

    @property
    def names_a_part(self) -> bool:
        """As `npm run test:e2e` does."""
        names = (name for step in read_command(self.command).steps for name in step.tasks)
        return any(is_part_script(name) and re.search(side_effects.HEAVY, name) for name in names)

    @cached_property
    def missing(self) -> str:
        """What it lacks before it can start here."""
        own = {step.words for step in read_command(self.command).steps}
        for step, folder in self.expansion.placed:
            # A script may use a program only under some condition.
            is_sure = step.tool or step.scripts or step.words in own
            if is_sure and (lack := self._lack_of(step, folder)):
                return lack
            if side_effects.builds_an_environment(step):
                break  # it brings the programs that follow
        return ""

    def _lack_of(self, step: Step, folder: str) -> str | None:
        root = self._root.root
        if self._root.is_clean and step.tool and not step.tool.compiles:
            return None  # it may be declared
        for program in side_effects.programs_needed(step):
            if "/" in program or program in _BUILT_IN or not re.fullmatch(r"[\w.+-]+", program):
                continue
            if not find_program(program, root, folder):
                return f"{program} is not installed"
        line = shlex.join(word for word in step.words if not re.match(r"\w+=", word))
        lacks = (runner.missing(Check(line, line, cwd=folder), root) for runner in all_runners())
        return next(filter(None, lacks), None)

    @cached_property
    def builds_an_environment(self) -> bool:
        for step, folder in self.expansion.placed:
            if side_effects.builds_an_environment(step):
                return True
            if side_effects.without_manager(step):
                program = find_program(step.path, self._root.root, folder)
                if not (program and program.is_relative_to(self._root.root)):
                    return True
        return False

    @property
    def is_ready(self) -> bool:
        return not (self.objection or self.missing or self.builds_an_environment)

    def best_form(self) -> "Offer":
        """Itself, or its recipes' own lines where only those can run here as they are."""
        if self.is_ready:
            return self
        plain = Offer(_without_installs(self._spelled_out()), self.cwd, self._root)
        if plain.objection or self.expansion.objections or not plain.does_something:
            return self
        if plain.is_ready or self.objection:
            return plain
        # A launcher that is there may bring programs that are not on our PATH.
        cannot_launch = any(self._lack_of(*each) for each in self.expansion.placed[:1])
        return plain if cannot_launch or (self.missing and not plain.missing) else self

    def _spelled_out(self) -> str:
        command = self.command
        for _ in range(_MOST_STAND_INS):
            steps = placed_steps(command, self.cwd, self._source)
            replaced = (self._replaced(command, step, folder) for step, folder in steps)
            if (shorter := next(filter(None, replaced), None)) is None:
                break
            command = shorter
        return command

    def _replaced(self, command: str, step: Step, folder: str) -> str | None:
        """The command with a stand-in for one step."""
        words = [word for word in step.words if not re.match(r"\w+=", word)]
        stand_ins = (runner.stand_in(step, self._root, folder) for runner in all_runners())
        text = next(filter(None, stand_ins), None)
        if text is None:
            words, text = self._other_start(step, folder)
        elif _is_compound(text) and (len(words) < len(step.words) or step.then in ("|", "||")):
            text = f"sh -c {shlex.quote(text)}"
        elif _is_compound(text) and command != shlex.join(words):
            text = f"({text})"
        spelled = r"\s+".join(rf"""['"]?{re.escape(word)}['"]?""" for word in words)
        found = re.search(rf"(?<![\w./-]){spelled}(?![\w.:-])", command) if words else None
        if found is None:
            return None
        return command[: found.start()] + text + command[found.end() :].lstrip(" " * (not text))

    def _other_start(self, step: Step, folder: str) -> tuple[Sequence[str], str]:
        """The words that start a step, and what does the same here."""
        if manager := side_effects.without_manager(step):
            return manager, ""
        for word in side_effects.programs_needed(step)[:1]:
            other = side_effects.OTHER_NAMES.get(word)
            if other and not find_program(word, self._root.root, folder):
                return [word], other
        return [], ""


def _is_compound(command: str) -> bool:
    return len(read_command(command).steps) > 1


def _without_installs(command: str) -> str:
    """The project's environment is there already."""
    links = chain_of(command)
    if len(links) == 1:
        return command
    return " && ".join(link for link in links if not only_installs(link))


def only_installs(command: str) -> bool:
    steps = [step for step in read_command(command).steps if step.program not in ("cd", "export")]
    return {side_effects.objection_to(step) for step in steps} == {side_effects.INSTALLS}
