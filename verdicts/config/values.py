"""The kinds of value in a config, each with what makes it valid."""

import posixpath
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Annotated, Any

from ...core.records import Outcome


class Valid:
    """Limits for pydantic, stated without importing it: that takes longer than judging a log."""

    __is_annotated_types_grouped_metadata__ = True

    def __init__(self, check: Callable[[Any], Any] | None = None, **bounds: Any) -> None:
        self._check = check
        self._bounds = bounds

    def __iter__(self) -> Iterator[object]:
        from pydantic import AfterValidator, Field

        yield Field(**self._bounds)
        if self._check:
            yield AfterValidator(self._check)


def nearest(word: str, valid: Iterable[str]) -> str:
    from rapidfuzz import fuzz, process

    return process.extract(word, list(valid), scorer=fuzz.ratio, limit=1)[0][0]


def matcher(patterns: Sequence[str]) -> Callable[[str], bool]:
    """Whether a path is among those that these gitignore patterns name."""
    if not patterns:
        return lambda path: False
    from pathspec import GitIgnoreSpec

    return GitIgnoreSpec.from_lines(patterns).match_file


def _regex(pattern: str) -> str:
    try:
        re.compile(pattern)
    except (re.error, OverflowError) as error:
        raise ValueError(f"it is no regular expression ({error})") from None
    return pattern


def _path_pattern(pattern: str) -> str:
    # Git takes these without a word, and they match nothing: a `deny` that would deny nothing.
    if {".", ".."} & set(pattern.lstrip("!").split("/")) or pattern.startswith("#"):
        raise ValueError(f"{pattern!r} matches nothing. Write it from the root, as in /src/")
    try:
        matcher([pattern])
    except (ValueError, re.error):
        raise ValueError(f"{pattern!r} is no gitignore pattern") from None
    return pattern


def _folder(folder: str) -> str:
    folder = posixpath.normpath(folder)
    if _is_outside(folder):
        raise ValueError("give a folder inside the project, relative to its root")
    return folder


def _function(function: str) -> str:
    path, _, name = function.rpartition(":")
    path = posixpath.normpath(path)
    if not path.endswith(".py") or not name.isidentifier() or _is_outside(path):
        raise ValueError('name a file of the project and a function, as in "tools/rules.py:check"')
    return f"{path}:{name}"


def _is_outside(path: str) -> bool:
    return path.split("/")[0] in ("", "..")


def _rule_id(rule: str) -> str:
    from ..rules.catalogue import RULES

    if rule not in RULES:
        raise ValueError(f"there is no rule {rule!r}. The nearest is `{nearest(rule, RULES)}`")
    return rule


def _result(result: str) -> str:
    if result.rpartition(":")[2] not in list(Outcome):
        raise ValueError(f"write OUTCOME or CHECK:OUTCOME, with one of {', '.join(Outcome)}")
    return result


Count = Annotated[int, Valid(ge=0)]
Positive = Annotated[int, Valid(gt=0)]
Seconds = Annotated[float, Valid(gt=0, allow_inf_nan=False)]
Text = Annotated[str, Valid(pattern=r"\S")]
Regex = Annotated[str, Valid(_regex, pattern=r"\S")]
PathPatterns = tuple[Annotated[str, Valid(_path_pattern, pattern=r"\S")], ...]
Folder = Annotated[str, Valid(_folder)]
Function = Annotated[str, Valid(_function)]  # "path/to/file.py:name"
RuleId = Annotated[str, Valid(_rule_id)]
Result = Annotated[str, Valid(_result)]  # "OUTCOME" or "CHECK:OUTCOME"
