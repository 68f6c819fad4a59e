"""Score how far a change reaches, and say why."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from ...core.records import Radius
from ...core.text import counted, listing

Reason = tuple[Radius, str]

_MANY_MODULES = 20
_SEVERAL_MODULES = 4
_LARGE_SHARE = 0.5


@dataclass(frozen=True)
class Extent:
    changes_code: bool  # and not only tests
    unanalysed: Sequence[str]
    modules: int  # the other files that it reaches, tests aside
    all_modules: int
    public: Mapping[str, int]  # each public name that it reaches, with its distance
    reaches_tests: bool
    dynamic_importer: str | None  # a module that imports by computed names
    dependent_packages: Callable[[], Sequence[str]]  # their folders; slow, so asked for last


def reasons_for(extent: Extent) -> list[Reason]:
    """At least one. The first is the gravest, and gives the score."""
    reasons = sorted(_reasons(extent), key=lambda reason: -list(Radius).index(reason[0]))
    if reasons:
        return reasons
    if not extent.changes_code:
        return [(Radius.LOW, "no code changed")]
    if packages := extent.dependent_packages():
        return [(Radius.LOW, f"its package is used by {listing(packages)}")]
    return [(Radius.LOW, "no other module depends on it")]


def _reasons(extent: Extent) -> Iterator[Reason]:
    is_untested = extent.changes_code and not extent.reaches_tests
    if extent.unanalysed:
        yield Radius.HIGH, f"{listing(extent.unanalysed, 1)} cannot be analysed"
    if is_untested and not extent.modules and extent.dynamic_importer:
        doubt = f"{extent.dynamic_importer} imports modules by names that it computes"
        yield Radius.HIGH, f"nothing imports the changed code directly, but {doubt}"
    if extent.modules:
        yield _by_modules(extent), f"it reaches {counted(extent.modules, 'other module')}"
    if extent.public:
        nearest_first = sorted(extent.public, key=lambda name: extent.public[name])
        score = Radius.MEDIUM if extent.public[nearest_first[0]] <= 1 else Radius.LOW
        yield score, f"it reaches the public {listing(nearest_first, 1)}"
    if is_untested:
        yield Radius.MEDIUM, "no test reaches it"


def _by_modules(extent: Extent) -> Radius:
    if extent.modules < _SEVERAL_MODULES:
        return Radius.LOW
    if extent.modules >= _MANY_MODULES or extent.modules > extent.all_modules * _LARGE_SHARE:
        return Radius.HIGH
    return Radius.MEDIUM
