"""The languages that we know only by the names of their files."""

from typing import TYPE_CHECKING

from ..language import Language

if TYPE_CHECKING:
    from ..environments import Environment


class Others(Language):
    name = "others"
    suffixes = tuple(
        ".cs .fs .php .pl .pm .t .c .cc .cpp .h .hpp .swift .ex .exs .sh .bash .bats .lua".split()
    )
    test_files = r"test[_-].*\.(?:sh|c|cpp)|.*[a-z]Tests?\.(?:cs|php)|.*\.(?:bats|t)"

    def environment(self) -> "Environment":
        from .environment import OtherEnvironments

        return OtherEnvironments()
