"""Choose between the test commands that a project writes down and those that we guess.

A written command is taken where there is no guess, and where it differs from the guess in a way
that bears on the result. A guess that works must never give way to something worse.
"""

from collections.abc import Sequence
from dataclasses import replace

from ...core import side_effects
from ...core.commands import Step
from ...core.launchers import may_be_a_check
from ...core.records import CheckKind
from ..checks import Check
from ..runners.launchers.recipes import UNKNOWN, with_variables
from ..runners.protocol import Written
from ..source import is_under
from .offers import Offer, may_run_tests
from .package import NOT_A_PACKAGE, Package
from .written import is_the_test_recipe


class Choice:
    def __init__(self, checks: Sequence[Check], packages: Sequence[Package]) -> None:
        self.checks = list(checks)
        self._packages = packages
        self._root = packages[0]
        self._offers: dict[tuple[str, str], Offer] = {}
        self._settled: set[Check] = set()  # the project has spoken, so no weaker source counts
        self._refused: set[tuple[str, str]] = set()

    @property
    def _tests(self) -> list[Check]:
        return [check for check in self.checks if check.is_a_usual_suite]

    @property
    def is_open(self) -> bool:
        """Whether CI could still tell us something."""
        tests = self._tests
        if any(each not in self._settled and not self._is_a_script(each) for each in tests):
            return True
        folders = {each.cwd for each in tests}
        untested = (p for p in self._packages if not any(is_under(p.folder, f) for f in folders))
        return not tests or any(package.has_match(r"(?i).*(?:test|spec).*") for package in untested)

    def _offer(self, command: str, cwd: str) -> Offer:
        if (command, cwd) not in self._offers:
            self._offers[command, cwd] = Offer(command, cwd, self._root)
        return self._offers[command, cwd]

    def _is_a_script(self, check: Check) -> bool:
        """Then it is the project's own word already, as `npm test` is."""
        return len(self._offer(check.command, check.cwd).expansion.commands) > 1

    def weigh_lines(self, lines: Sequence[Written]) -> None:
        """Those of one text. What it forbids in one place, it does not allow in another."""
        lines = [line for line in lines if may_run_tests(line.command)]
        allowed = {(each.command, each.cwd) for each in lines if not each.objection}
        refused = {(e.command, e.cwd) for e in lines if e.objection and not e.is_for_ci}
        self._refused |= refused - allowed
        parts: dict[tuple[str, str], list[Written]] = {}
        # One that names its files would miss a new one, even where it names all there are today.
        for line in sorted(lines, key=lambda e: self._offer(e.command, e.cwd).names_files):
            self.weigh(line)
        for line in lines:
            offer = self._offer(line.command, line.cwd)
            if self._is_sound(line, offer) and offer.is_narrowed and not offer.chooses_tests:
                parts.setdefault((line.file, line.cwd), []).append(line)
        # Parts that are run one by one may be the whole.
        for found in parts.values():
            commands = dict.fromkeys(each.command for each in found)
            if len(commands) > 1:
                self.weigh(found[0]._replace(command=" && ".join(commands)))

    def _is_sound(self, written: Written, offer: Offer) -> bool:
        if written.objection or (written.command, written.cwd) in self._refused:
            return False
        if is_the_test_recipe(written):
            return offer.does_something
        if not offer.tests or (NOT_A_PACKAGE.search(f"{written.cwd}/") and self._tests):
            return False
        # Of prose, a line that installs is not taken even in part.
        return bool(written.name) or not (offer.doubt or offer.own_objection or offer.names_a_part)

    def weigh(self, written: Written) -> None:
        offer = self._offer(written.command, written.cwd)
        if not self._is_sound(written, offer):
            return
        rivals = [check for check in self._tests if self._overlaps(check, offer)]
        if any(check in self._settled for check in rivals):
            return
        if not rivals:
            self._add(written, offer.best_form())
        elif not (written.name and may_be_a_check(written.name)):
            self._contest(written, offer.best_form(), rivals)

    def _overlaps(self, check: Check, offer: Offer) -> bool:
        places = (*offer.folders, *([offer.cwd] if check in self._settled else []))
        if not any(is_under(check.cwd, at) or is_under(at, check.cwd) for at in places):
            return False
        languages = self._offer(check.command, check.cwd).languages
        return None in languages | offer.languages or bool(languages & offer.languages)

    def _add(self, written: Written, offer: Offer) -> None:
        if offer.objection or (offer.is_narrowed and not is_the_test_recipe(written)):
            return
        # Beside other tests, one that may not run here would spoil a verdict that is sound.
        if self._tests and not (offer.is_ready and (offer.test_files or written.name)):
            return
        self._put(Check("", "", CheckKind.TESTS), written, offer)

    def _contest(self, written: Written, offer: Offer, rivals: list[Check]) -> None:
        guesses = [self._offer(check.command, check.cwd) for check in rivals]
        is_whole = not offer.is_narrowed and all(_covers(offer, guess) for guess in guesses)
        cannot_start = all(guess.missing for guess in guesses)
        differs = not written.is_plain or any(_differs(offer, guess) for guess in guesses)
        can_run = offer.is_ready or (cannot_start and not (offer.objection or offer.missing))
        is_fit = not written.is_for_ci or all(_is_fit(offer, guess) for guess in guesses)
        if is_whole and can_run and (cannot_start or (differs and is_fit)):
            self._put(rivals[0], written, offer, rivals)
        elif (is_whole or written.name) and _lacks_only_variables(offer, guesses):
            command = with_variables(rivals[0].command, offer.variables)
            named = written._replace(command=rivals[0].name.removesuffix(f" in {written.cwd}"))
            self._put(rivals[0], named, self._offer(command, offer.cwd), rivals)
        elif is_whole and not differs:
            self._settled.update(rivals if not written.is_for_ci or offer.is_ready else ())
        elif differs and is_the_test_recipe(written) and (why := offer.objection or offer.missing):
            own = f"`{written.command}` ({why})"
            self.checks = [replace(c, in_place_of=own) if c in rivals else c for c in self.checks]

    def _put(
        self, like: Check, written: Written, offer: Offer, replaced: Sequence[Check] = ()
    ) -> None:
        name = written.command if offer.cwd == "." else f"{written.command} in {offer.cwd}"
        check = replace(like, name=name, command=offer.command, cwd=offer.cwd)
        check = replace(check, written_in=written.file, in_place_of="")
        at = self.checks.index(replaced[0]) if replaced else len(self.checks)
        self.checks.insert(at, check)
        self.checks = [each for each in self.checks if each is check or each not in replaced]
        self._settled.add(check)


def _covers(offer: Offer, guess: Offer) -> bool:
    """Whether it runs every test that the guess would."""
    scripts = guess.expansion.commands[1:]
    if scripts or not guess.tests:
        own = {(_work(step), folder) for step, folder in offer.expansion.placed}
        return all((_work(step), folder) in own for step, folder in guess.expansion.placed[-1:])
    if None in offer.languages:
        return False
    if guess.cwd not in offer.folders:
        # In another folder, only files with the names of tests show what is run.
        files = set(guess.test_files)
        is_below = all(is_under(folder, guess.cwd) for folder in offer.folders)
        return is_below and bool(files) and files <= set(offer.test_files)
    steps = [step for step, folder in offer.tests if folder == guess.cwd]
    return all(any(side_effects.is_as_wide(s, own) for s in steps) for own, _ in guess.tests)


def _work(step: Step) -> tuple[str, ...]:
    """What it runs, apart from its variables."""
    return step.work[step.work.index(step.program) :]


def _differs(offer: Offer, guess: Offer) -> bool:
    if offer.variables.keys() - guess.variables.keys() or guess.cwd not in offer.folders:
        return True
    return bool(_beyond(offer, guess))


def _beyond(offer: Offer, guess: Offer) -> list[Step]:
    """Its steps that do something which the guess does not, and which bears on the tests."""
    known = {_work(step) for step in guess.expansion.steps}
    suites = {side_effects.suite_of(step) for step, _ in guess.tests}
    flags = {flag for step, _ in guess.tests for flag in step.flags}
    beyond: list[Step] = []
    for step, folder in offer.expansion.placed:
        if _work(step) in known:
            continue
        if (step, folder) in offer.tests:
            is_same = side_effects.suite_of(step) in suites
            if not is_same or side_effects.telling_flags(step) - flags:
                beyond.append(step)
        elif offer.prepares(step, folder):
            beyond.append(step)
    return beyond


def _is_fit(offer: Offer, guess: Offer) -> bool:
    """Whether a line of CI sets the tests up, and asks for nothing that only CI has."""
    is_apart = guess.cwd not in offer.folders
    beyond = _beyond(offer, guess)
    is_modest = all(side_effects.has_only_settings(step) for step, _ in offer.tests)
    are_runners = all(step.tool and step.tool.kind is CheckKind.TESTS for step in beyond)
    return is_modest and are_runners and (is_apart or bool(beyond))


def _lacks_only_variables(offer: Offer, guesses: Sequence[Offer]) -> bool:
    """Whether the guess would do with the variables that the project sets."""
    guess, *others = guesses
    if others or offer.objection or guess.cwd != offer.cwd or offer.folders != {guess.cwd}:
        return False
    values = offer.variables.values()
    if len(guess.expansion.commands) > 1 or any(UNKNOWN in v or "$" in v for v in values):
        return False
    suites = [{side_effects.suite_of(step) for step, _ in each.tests} for each in (offer, guess)]
    return bool(values) and suites[0] == suites[1]
