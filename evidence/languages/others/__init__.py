"""The languages that we know only by the names of their files."""

from typing import TYPE_CHECKING

from ..language import Language

if TYPE_CHECKING:
    from ..environments import Environment


class Others(Language):
    name = "others"
    suffixes = tuple(
        ".java .kt .scala .cs .fs .rb .php .pl .pm .t .c .cc .cpp .h .hpp .swift .ex .exs .sh "
        ".bash .bats .lua".split()
    )
    test_files = (
        r"test[_-].*\.(?:rb|sh|c|cpp)|.*_spec\.rb|.*[a-z]Tests?\.(?:java|kt|cs|php)|.*\.(?:bats|t)"
    )

    def environment(self) -> "Environment":
        from .environment import OtherEnvironments

        return OtherEnvironments()
