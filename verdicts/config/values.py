"""The kinds of value that a config's tables share."""

import re
from collections.abc import Iterable
from typing import Annotated

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, Strict
from rapidfuzz import fuzz, process

from .policy import matcher


class Table(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)


def nearest(word: str, valid: Iterable[str]) -> str:
    return process.extract(word, list(valid), scorer=fuzz.ratio, limit=1)[0][0]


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


Seconds = Annotated[float, Field(gt=0, allow_inf_nan=False)]
Text = Annotated[str, Field(pattern=r"\S")]
Regex = Annotated[Text, AfterValidator(_regex)]
FROM_LIST = Strict(False)  # lets TOML's list become a tuple
PathPatterns = Annotated[tuple[Annotated[Text, AfterValidator(_path_pattern)], ...], FROM_LIST]
