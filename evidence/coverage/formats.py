"""Coverage reports, each read as whether the lines of a file ran."""

import re
from collections.abc import Iterator
from xml.parsers import expat

Hit = tuple[str, int, bool]  # a file as the report names it, a line, and whether it ran

_PROFILE_BLOCK = re.compile(r"(?m)^(.+):(\d+)\.\d+,(\d+)\.\d+ \d+ (\d+)$")


def read_report(text: str) -> list[Hit]:
    """LCOV, Cobertura or a Go profile. Empty for anything else."""
    if text.startswith("mode: "):
        return list(_cover_profile(text))
    start = re.search(r"<coverage[\s>]", text)
    if start:  # without its prolog, so that no entity can be declared
        return _Cobertura().read(text[start.start() :])
    return list(_lcov(text))


def _cover_profile(text: str) -> Iterator[Hit]:
    for file, first, last, count in _PROFILE_BLOCK.findall(text):
        for line in range(int(first), int(last) + 1):
            yield file, line, count != "0"


def _lcov(text: str) -> Iterator[Hit]:
    file = ""
    for found in re.finditer(r"(?m)^(?:SF:(.+)|DA:(\d{1,9}),-?(\d+))", text):
        if found[1]:
            file = found[1].strip()
        elif file:
            yield file, int(found[2]), bool(found[3].strip("0"))


class _Cobertura:
    def __init__(self) -> None:
        self._hits: list[Hit] = []
        self._sources: list[str] = []
        self._file = ""
        self._tag = ""

    def read(self, text: str) -> list[Hit]:
        parser = expat.ParserCreate("utf-8")
        parser.buffer_text = True
        parser.StartElementHandler = self._start
        parser.CharacterDataHandler = self._text
        try:
            parser.Parse(text.encode(errors="replace"), True)
        except expat.ExpatError:
            return []
        return self._hits

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        self._tag = tag
        if tag == "class":
            self._file = attributes.get("filename", "")
        elif tag == "line" and attributes.get("number", "").isdecimal():
            ran = attributes.get("hits", "0") != "0"
            self._hits.append((self._path(), int(attributes["number"]), ran))

    def _text(self, text: str) -> None:
        if self._tag == "source" and text.strip():
            self._sources.append(text.strip())

    def _path(self) -> str:
        if self._file.startswith("/"):
            return self._file
        # With several sources, each file's own name is all that is sure.
        folder = self._sources[0] if len(self._sources) == 1 else ""
        return f"{folder}/{self._file}"
