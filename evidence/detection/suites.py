"""The base's own ways to run tests that the usual checks leave out."""

import re
import shlex
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from pathlib import Path

from ...core import side_effects
from ...core.commands import Step, read_command
from ...core.launchers import is_no_check, names_a_kind_of_tests, names_only_a_suite, pieces_of
from ...core.records import CheckKind
from ...core.text import listing
from ..checks import Check
from ..checks.expansion import expand
from ..runners import all_runners
from ..source import Source, inside, is_under
from . import packages_in
from .offers import Offer
from .package import Package


class Suites:
    """Each method gives a check. Its command is the base's own script, or a runner's own line."""

    def __init__(self, base: Source, new: Source, root: Path, usual: Sequence[Check]) -> None:
        self._base, self._new, self._root = base, new, root
        self._usual = [expand(check, new) for check in usual]

    @cached_property
    def _packages(self) -> list[Package]:
        """The root, and those in which a usual check ran, come first."""
        folders = {".", *(each.cwd for each in self._usual)}
        packages = packages_in(self._base, self._root)
        return sorted(packages, key=lambda package: package.folder not in folders)

    def scripts(self, is_wanted: Callable[[str], bool]) -> Iterator[Offer]:
        """Those that run tests. A script whose name says otherwise is none, whatever it runs."""
        root = self._packages[0].at(".")
        for package in self._packages:
            for runner in all_runners():
                for script in runner.scripts(package, is_wanted):
                    offer = Offer(script.command, script.cwd, root)
                    if _is_a_suite(script.name, offer):
                        yield offer

    def obstacle_to(self, offer: Offer) -> str:
        """Why a script is not run. The change may have given it another body."""
        now = Offer(offer.command, offer.cwd, Package(self._new, self._root, ".", ()))
        if now.expansion.commands != offer.expansion.commands:
            return "the change edits what it runs"
        if offer.builds_an_environment:
            return "it builds an environment"
        return offer.objection or offer.missing

    def has_run(self, offer: Offer) -> bool:
        """Whether the usual checks did all the testing that it does."""
        placed = [each for expansion in self._usual for each in expansion.placed]
        done = {(step.work, folder) for step, folder in placed}
        steps = offer.tests or offer.expansion.placed[-1:]
        return all((step.work, folder) in done for step, folder in steps)

    def usual_steps(self) -> list[Step]:
        return [step for expansion in self._usual for step in expansion.steps]

    def for_files(self, paths: Sequence[str]) -> list[Check]:
        checks: list[Check] = []
        for package in self._packages:
            own = set(package.files)
            names = [path.removeprefix(f"{package.folder}/") for path in paths]
            names = [n for n, p in zip(names, paths, strict=True) if is_under(p, package.folder)]
            if names := [name for name in names if name in own]:
                for runner in all_runners():
                    if command := runner.command_for_files(package, names):
                        checks.append(
                            self._own(f"{runner.name} {listing(names)}", command, package)
                        )
                        break
        return checks

    def for_label(self, label: str) -> list[Check]:
        """For the tests with a marker or a tag, where the usual checks left those out."""
        commands = [command for expansion in self._usual for command in expansion.commands]
        return [
            self._own(f"{runner.name} ({label})", command, package)
            for package in self._packages
            for runner in all_runners()
            if (command := runner.command_for_label(package, label, commands))
        ]

    def _own(self, name: str, command: str, package: Package) -> Check:
        """It gets the variables that the usual checks set."""
        variables = {
            variable: value
            for step in self.usual_steps()
            for variable, value in side_effects.variables_set_by(step).items()
            if "$" not in value
        }
        settings = [f"{variable}={shlex.quote(value)}" for variable, value in variables.items()]
        return _placed(name, " ".join([*settings, command]), package.folder)


def _is_a_suite(name: str, offer: Offer) -> bool:
    if is_no_check(name):
        return False
    is_named_so = names_only_a_suite(name) or names_a_kind_of_tests(name)
    return is_named_so or any(step.tool for step, _ in offer.tests)


def as_check(offer: Offer) -> Check:
    return _placed(offer.command, offer.command, offer.cwd)


def _placed(name: str, command: str, folder: str) -> Check:
    name = name if folder == "." else f"{name} in {folder}"
    return Check(name, command, CheckKind.TESTS, cwd=folder, when="requested")


def names_a_place_of(offer: Offer, path: str) -> bool:
    """Whether a script's runner is given this file, or a folder that holds it."""
    operands = (
        inside(at, word.partition("*")[0]) for step, at in offer.tests for word in step.operands
    )
    return any(place != offer.cwd and is_under(path, place) for place in operands)


def may_run_file(offer: Offer, path: str) -> bool:
    """Also by its name, as `test:e2e` may run `e2e/cart.test.js`."""
    if names_a_place_of(offer, path):
        return True
    if any(step.operands for step, _ in offer.tests) or not is_under(path, offer.cwd):
        return False
    names = [name for step in read_command(offer.command).steps for name in step.scripts]
    own = {piece for name in names for piece in pieces_of(name)} - {"test", "tests", "spec", "js"}
    return not own.isdisjoint(re.split(r"[/._-]", path.lower()))
