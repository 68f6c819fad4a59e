"""The fpm and the Fortran compiler that a command used."""

import re
from collections.abc import Iterator

from ..calls import Call

_COMPILER = re.compile(r"(?:.*/)?(?:[\w.]+-)*?(gfortran|ifx|ifort|flang|lfortran|nvfortran)[\w.-]*")


def versions_in(call: Call) -> Iterator[tuple[str, str]]:
    if call.launcher:
        return
    word = call.step.path
    if call.program == "fpm":
        yield "fpm", call.version(call.find(word))
        # `@NAME` takes more arguments from a file.
        if any(each.startswith("@") for each in call.step.arguments):
            return
        given = call.step.values_of("--compiler")
        word = given[-1] if given else call.variable("FPM_FC") or call.variable("FPM_COMPILER")
        word = word or "gfortran"
    if compiler := _COMPILER.fullmatch(word):
        yield compiler[1], call.version(call.find(word))
