"""The languages that we know only by the names of their files."""

from typing import TYPE_CHECKING

from ....core.records import CheckKind
from ..language import Language, Suppression

if TYPE_CHECKING:
    from collections.abc import Iterable
    from pathlib import Path

    from ...source import Source
    from ...syntax.bodies import Bodies
    from ..environments import Environment
    from ..needs import Need


class Others(Language):
    name = "others"
    suffixes = tuple(
        ".cs .fs .php .pl .pm .t .c .cc .cpp .h .hpp .swift .ex .exs .sh .bash .bats .lua".split()
    )
    test_files = r"test[_-].*\.(?:sh|c|cpp)|.*[a-z]Tests?\.(?:cs|php)|.*\.(?:bats|t)"
    suppressions = (
        Suppression(
            CheckKind.LINT,
            r"# *shellcheck disable.*|// *(?:NOLINT|phpcs:ignore|swiftlint:disable).*",
        ),
        Suppression(CheckKind.TYPES, r"(?://|/\*+) *@(?:phpstan-ignore|psalm-suppress).*"),
    )

    def bodies(self) -> "Bodies":
        from .bodies import BODIES

        return BODIES

    def needs(self, source: "Source", path: str, root: "Path") -> "Iterable[Need]":
        from .needs import needs_of

        return needs_of(path, source.text(path))

    def environment(self) -> "Environment":
        from .environment import OtherEnvironments

        return OtherEnvironments()
