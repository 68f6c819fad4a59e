"""Fortran."""

from typing import TYPE_CHECKING

from ..language import Language

if TYPE_CHECKING:
    from ..environments import Environment
    from ..packaging import Packaging

_SUFFIXES = ".f90 .f95 .f03 .f08 .f18 .f .for .ftn .f77 .fpp"


class Fortran(Language):
    name = "fortran"
    # In upper case, a suffix asks for the preprocessor. fypp and pFUnit have their own.
    suffixes = (*_SUFFIXES.split(), *_SUFFIXES.upper().split(), ".fypp", ".pf")
    test_files = r"test_.*\.(?i:f\d*|for|fypp)|.*\.pf"
    generated = r"(?<!\bgo)\.s?mod$|\.o(?:\.digest)?$"

    def packaging(self) -> "type[Packaging]":
        from .workspace import FortranPackaging

        return FortranPackaging

    def environment(self) -> "Environment":
        from .environment import FortranEnvironment

        return FortranEnvironment()
