"""Find SARIF's JSON among other lines, and parse it."""

import json
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from .....core.records import Json
from .....core.tables import as_list, as_table
from ....logs.blocks import Block
from ....logs.limits import MAX_DOCUMENT_BYTES, LimitError
from ...registry import SARIF_OPENING
from .values import InvalidError

_START = re.compile(rf"\n[ \t]*+(?={SARIF_OPENING})")
_OPEN_END = re.compile(r"\n[ \t]*+\{\s*+$")
_NEXT_BRACE = re.compile(r'(?>[^{}"]++|"(?>[^"\\\n]++|\\.)*+"?)*+([{}])')
_LONGEST_OPENING = 200
_SCHEMA = r'(?i)"\$schema"\s*+:\s*+"(?![^"]{0,300}external-property)[^"]{0,300}sarif'
# Most of a large report, and of no use here.
_UNUSED = frozenset(
    """codeFlows threadFlowLocations stacks graphs fixes relatedLocations snippet contextRegion
    fullDescription fingerprints partialFingerprints""".split()
)
_DECISIVE = frozenset("runs results invocations kind level executionSuccessful".split())


class Found(NamedTuple):
    text: str
    start: int  # offsets into the stream
    end: int


class Finder:
    """Counts braces, since producers lay their JSON out in every way."""

    def __init__(self) -> None:
        self._parts: list[str] = []
        self._size = 0
        self._depth = 0
        self._start = 0
        self._held = ""  # an opening brace whose key is in the next block

    def read(self, block: Block) -> Iterator[Found]:
        text = self._held + block.whole
        offset = block.offset - len(self._held)
        self._held = ""
        at = 0
        while at < len(text):
            if not self._depth:
                start = _START.search(text, at)
                if start is None:
                    opening = _OPEN_END.search(text[at:][-_LONGEST_OPENING:])
                    self._held = opening[0] if opening else ""
                    return
                at = start.end()
                self._start = offset + at
            at = self._gather(text, at)
            if not self._depth:
                yield self.take()

    def take(self) -> Found:
        """What is gathered so far. At the end of the stream, that is a report which is cut off."""
        found = Found("".join(self._parts), self._start, self._start + self._size)
        self._parts, self._size, self._depth = [], 0, 0
        return found

    def _gather(self, text: str, start: int) -> int:
        end = start
        while brace := _NEXT_BRACE.match(text, end):
            end = brace.end()
            self._depth += 1 if brace[1] == "{" else -1
            if not self._depth:
                break
        else:
            end = len(text)
        self._parts.append(text[start:end])
        self._size += end - start
        if self._size > MAX_DOCUMENT_BYTES:
            raise LimitError(f"has a JSON report of over {MAX_DOCUMENT_BYTES >> 20} MiB")
        return end


def parse(text: str) -> Any:
    try:
        return json.loads(text, strict=False, object_pairs_hook=_object)
    except InvalidError:
        raise
    except (ValueError, RecursionError):
        raise InvalidError("its JSON is cut off or damaged") from None


def _object(pairs: list[tuple[str, Any]]) -> Json:
    made: Json = {}
    for key, value in pairs:
        if key in made and key in _DECISIVE and made[key] != value:
            raise InvalidError(f"an object has `{key}` twice")
        if key not in _UNUSED:
            made[key] = value
    return made


def is_sarif(report: Json) -> bool:
    """Of any version. Other JSON has `version` and `runs` too."""
    if re.search(_SCHEMA, json.dumps({"$schema": str(report.get("$schema"))})):
        return True
    if "runs" in report and report.get("version") == "2.1.0":
        return True
    return any("name" in _tool_of(run) for run in as_list(report.get("runs")))


def _tool_of(run: object) -> Json:
    return as_table(run, "tool", "driver") or as_table(run, "tool")


def looks_like_sarif(text: str) -> bool:
    """For text that cannot be parsed."""
    if re.search(_SCHEMA, text):
        return True
    has_runs = re.search(r'"runs"\s*+:\s*+\[', text)
    return bool(has_runs and re.search(r'"2\.1\.0"|"driver"|"ruleId"', text))
