"""What a change can reach, and how far: its blast radius. None of the project's code is run."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass

from ...core.records import Radius
from ...core.text import counted, listing
from ..change import Change
from ..layout import is_test_file
from .graph import Graph, Symbol
from .outline import DYNAMIC, HAS_TESTS, WHOLE
from .outlines import is_analysed, outline_of, read_outlines
from .python import IMPORTED

__all__ = ["Changed", "Impact", "changed_symbols", "impact_of"]

_INERT = re.compile(
    r"(?i)\.(?:md|rst|adoc|png|jpe?g|gif|svg|ico|pdf)$|^docs?/.*\.(?:txt|html|css)$"
    r"|(?:^|/)(?:licen[cs]e|copying|authors|notice|readme|changelog|changes|codeowners)(?:\.txt)?$"
    r"|(?:^|/)\.(?:gitignore|editorconfig|mailmap)$"
)
_MANY, _SEVERAL, _LARGE_SHARE = 20, 4, 0.5


@dataclass(frozen=True)
class Changed:
    path: str
    symbol: str  # empty for top-level code, and for a file that is read as one piece
    status: str  # added, modified or deleted


@dataclass(frozen=True)
class Impact:
    score: Radius
    reasons: tuple[str, ...]
    changed: tuple[Changed, ...]
    modules: tuple[str, ...]  # the other files that depend on it, tests aside
    public_api: tuple[str, ...]
    tests: Mapping[str, int]  # a file, or FILE::NAME as pytest writes it; with its distance
    unanalysed: tuple[str, ...]


def impact_of(change: Change, give_up: Callable[[], bool] = lambda: False) -> Impact | None:
    """None where it gave up before it had read the source."""
    changed, unanalysed = changed_symbols(change)
    outlines = read_outlines(change.new, give_up) if changed else {}
    if outlines is None:
        return None
    graph = Graph(change.new, outlines)
    reach = graph.reach((each.path, each.symbol) for each in changed)
    sources = {path for path, _ in reach if not change.is_test_side(path)}
    modules = sorted(sources - set(change.paths))
    public = {
        f"{graph.names.of(path)[-1]}.{name}": distance
        for (path, name), distance in reach.items()
        if path in outlines and name in outlines[path].public
    }
    tests = _tests(graph, changed, reach)
    code = [each for each in changed if not change.is_test_side(each.path)]
    share = len(modules) / max(1, sum(not change.is_test_side(path) for path in outlines))
    is_wide = len(modules) >= _MANY or (len(modules) >= _SEVERAL and share > _LARGE_SHARE)
    loader = next((p for p in graph.users.get(DYNAMIC, ()) if not change.is_test_side(p)), None)
    nearest_public = sorted(public, key=public.__getitem__)
    grounds = [
        (Radius.HIGH, unanalysed and f"{listing(unanalysed, 1)} cannot be analysed"),
        (
            Radius.HIGH,
            code and loader and not modules and not tests
            and f"nothing names the changed code, and {loader} imports by computed names",
        ),
        (
            Radius.HIGH if is_wide else Radius.MEDIUM if modules[_SEVERAL - 1 :] else Radius.LOW,
            modules and f"it reaches {counted(len(modules), 'other module')}",
        ),
        (
            Radius.MEDIUM if min(public.values(), default=2) <= 1 else Radius.LOW,
            public and f"it reaches the public {listing(nearest_public, 1)}",
        ),
        (Radius.MEDIUM, code and not tests and "no test reaches it"),
    ]  # fmt: skip
    holding = [(score, str(why)) for score, why in grounds if why]
    holding.sort(key=lambda ground: -list(Radius).index(ground[0]))
    holding = holding or [
        (Radius.LOW, "no other module depends on it" if code else "no code changed")
    ]
    return Impact(
        holding[0][0],
        tuple(why for _, why in holding),
        tuple(changed),
        tuple(modules),
        tuple(sorted(public)),
        tests,
        tuple(unanalysed),
    )


def changed_symbols(change: Change) -> tuple[list[Changed], list[str]]:
    """The symbols that differ, and the changed files that cannot be read as code."""
    changed: list[Changed] = []
    unanalysed: list[str] = []
    for edit in change.edits:
        texts = {edit.old_path: (edit.old_text, "")} | {edit.path: ("", edit.text)}
        if edit.path == edit.old_path:
            texts = {edit.path: (edit.old_text, edit.text)}
        for path, (old_text, text) in texts.items():
            if not is_analysed(path):
                unanalysed += [] if _INERT.search(path) else [path]
                continue
            old, new = outline_of(path, old_text), outline_of(path, text)
            if path.endswith(".py") and old.readable and new.readable:
                changed += _differences(path, old.symbols, new.symbols)
            else:
                unanalysed += [] if old.readable and new.readable else [path]
                changed.append(
                    Changed(path, WHOLE, _status(path in change.base, path in change.new))
                )
    return changed, unanalysed


def _differences(path: str, old: Mapping[str, str], new: Mapping[str, str]) -> Iterator[Changed]:
    for name in {**new, **old}:
        is_new_import = name not in old and new[name].startswith(IMPORTED)
        if old.get(name) != new.get(name) and not is_new_import:
            yield Changed(path, name, _status(name in old, name in new))


def _status(was: bool, is_now: bool) -> str:
    return "modified" if was and is_now else "added" if is_now else "deleted"


def _tests(graph: Graph, changed: list[Changed], reach: Mapping[Symbol, int]) -> dict[str, int]:
    """The nearest first. Whoever names a changed method is nearer than its class alone shows."""
    distances = dict(reach)
    holders = {(path, name.partition(".")[0]): 0 for path, name in reach}
    methods = {each.symbol.partition(".")[2] for each in changed} - {""}
    if callers := [caller for name in methods for caller in graph.callers(name, holders)]:
        for symbol, distance in graph.reach(callers).items():
            distances[symbol] = min(distances.get(symbol, distance + 1), distance + 1)
    tests: dict[str, int] = {}
    for (path, name), distance in sorted(distances.items(), key=lambda item: (item[1], item[0])):
        if not (outline := graph.outlines.get(path)):
            continue
        if not path.endswith(".py"):
            if is_test_file(path) or HAS_TESTS in outline.uses:
                tests[path] = distance
            continue
        is_own = not outline.symbols.get(name, IMPORTED).startswith(IMPORTED)
        if is_own and is_test_file(path) and "test" in name.lower():
            tests[f"{path}::{name.replace('.', '::')}"] = distance
    return tests
