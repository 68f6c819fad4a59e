"""What holdsup asks of a language."""

from typing import TYPE_CHECKING, NamedTuple, Protocol

from ...core.records import CheckKind

if TYPE_CHECKING:
    from collections.abc import Iterable
    from pathlib import Path

    from ..added_tests.forms import TestForms
    from ..exams.style import ExamStyle
    from ..hazards.hazard import HazardFinder
    from ..impact.imports import Imports
    from ..names.checker import NameChecker
    from ..source import Source
    from ..syntax.bodies import Bodies
    from ..syntax.grammar import Grammar
    from ..syntax.shortcuts import Shortcuts
    from ..syntax.style import TestStyle
    from .environments import Environment
    from .locking import Locking
    from .needs import Need
    from .packaging import Packaging


class Compiler(NamedTuple):
    """How to find out that a package no longer builds."""

    manifest: str  # the file at the top of a package
    command: str
    error: str  # a pattern whose groups are the file, the line and the problem
    runner: str  # its test runs compile the package too
    whole_package: str = ""  # what such a run must say to compile all of the package
    nested_packages: str = ""  # what it must say to compile the packages below it as well


class Suppression(NamedTuple):
    """A way to hide an error on one line. On a line of its own, it is for the code below."""

    kind: CheckKind
    pattern: str
    is_code: bool = False  # as a cast is; the next two are only for these
    may_be_added: bool = True  # it hides an error also where nothing stood in its place
    replaces_a_type: bool = False


class Waiver(NamedTuple):
    """Code that tells a prover to accept something without proof, or to leave it out."""

    sort: str  # as it is written: "pragma Assume"
    effect: str  # what follows that in a sentence
    line: int
    what: str = ""  # the condition or message that it is for, without its layout
    owner: str = ""  # where it has no `what`, the subprogram or package that it is for


class Language(Protocol):
    """The attributes are plain data. Each method imports its part only when it is called.

    A language must give the first three attributes. All else has a default.
    """

    name: str
    suffixes: tuple[str, ...]
    test_files: str  # a pattern for the whole of a file's name

    unread_suffixes: tuple[str, ...] = ()  # its code too, but in a form that we do not parse
    declaration_suffixes: tuple[str, ...] = ()  # of files that hold only types, and never run
    installed_code: str | None = None  # a pattern for a part of a path
    generated: str | None = None  # a pattern for the paths of files that every build may write
    has_inline_tests: bool = False  # any source file may hold tests
    inline_test_code: str | None = None  # a pattern that tells a piece of those from other code
    doctest_mark: str | None = None  # it opens an example in documentation that may be run
    file_suppression: str | None = None  # a comment that exempts a whole file from a check
    suppressions: tuple[Suppression, ...] = ()
    waiver_suffixes: tuple[str, ...] = ()  # of the files that may hold waivers, in lower case
    missing_module: str | None = None  # an error message, whose group is the module
    locked_manifests: str | None = None  # a pattern for the names that `locking` knows
    compiler: Compiler | None = None

    def grammar(self) -> "Grammar | None":
        """Its syntax tree. The parts on tests, shortcuts and hazards need one."""
        return None

    def test_style(self) -> "TestStyle | None":
        """How its tests are declared, skipped, made to assert and faked."""
        return None

    def test_forms(self) -> "TestForms | None":
        """How its new tests are counted, and how they may fail to show anything."""
        return None

    def exam_style(self) -> "ExamStyle | None":
        """What an exam's tests say of themselves, and what their errors say is missing."""
        return None

    def shortcuts(self) -> "Shortcuts | None":
        """How its code can pass tests without doing the work."""
        return None

    def bodies(self) -> "Bodies | None":
        """How it writes a function that does no work."""
        return None

    def waivers(self, text: str) -> list[Waiver]:
        """Those in a file's text."""
        return []

    def withdrawal(self, old: str, new: str) -> Waiver | None:
        """Where an edit takes away all that put a file under proof."""
        return None

    def hazards(self) -> "HazardFinder | None":
        """Its dangerous calls."""
        return None

    def imports(self) -> "type[Imports] | None":
        """How its files depend on each other."""
        return None

    def needs(self, source: "Source", path: str, root: "Path") -> "Iterable[Need]":
        """The project's files that this one cannot be loaded without, wherever they are kept."""
        return ()

    def packaging(self) -> "type[Packaging] | None":
        """How its packages in one project depend on each other."""
        return None

    def locking(self) -> "Locking | None":
        """What its lock files depend on."""
        return None

    def names(self) -> "type[NameChecker] | None":
        """What finds names that do not exist, where no compiler does."""
        return None

    def declares(self, source: "Source", module: str) -> bool:
        """Whether one of the project's manifests asks for the package of this module."""
        return False

    def with_old_tests(self, old: str, new: str) -> bytes | None:
        """A source file's new code with its old inline tests. None where they are the same."""
        return None

    def with_old_doctests(self, path: str, old: str, new: str) -> bytes | None:
        """Likewise for examples in documentation, which a file of any kind may hold."""
        return None

    def environment(self) -> "Environment | None":
        """Its installed tools and packages, and how a copy of the project gets them."""
        return None
