"""Coverage reports, each read as whether the lines of a file ran."""

import re
from collections.abc import Iterator
from xml.parsers import expat

from ...core.records import Json

Hit = tuple[str, int, bool]  # a file as the report names it, a line, and whether it ran

_GO_BLOCK = re.compile(r"(?m)^(.+):(\d+)\.\d+,(\d+)\.\d+ \d+ (\d+)$")


def read_report(text: str) -> list[Hit]:
    """LCOV, Cobertura or a Go profile. Empty for anything else."""
    if text.startswith("mode: "):
        blocks = _GO_BLOCK.findall(text)
        return [(f, n, c != "0") for f, a, b, c in blocks for n in range(int(a), int(b) + 1)]
    start = re.search(r"<coverage[\s>]", text)
    return _cobertura(text[start.start() :]) if start else list(_lcov(text))


def _lcov(text: str) -> Iterator[Hit]:
    file = ""
    for found in re.finditer(r"(?m)^(?:SF:(.+)|DA:(\d{1,9}),-?(\d+))", text):
        if found[1]:
            file = found[1].strip()
        elif file:
            yield file, int(found[2]), bool(found[3].strip("0"))


def _cobertura(text: str) -> list[Hit]:
    """Without its prolog, so that no entity can be declared."""
    hits: list[Hit] = []
    sources, files, tags = [""], [""], [""]

    def start(tag: str, attributes: dict[str, str]) -> None:
        tags[0] = tag
        if tag == "class":
            files[0] = attributes.get("filename", "")
        elif tag == "line" and attributes.get("number", "").isdecimal():
            name = files[0] if files[0].startswith("/") else f"{sources[-1]}/{files[0]}"
            hits.append((name, int(attributes["number"]), attributes.get("hits", "0") != "0"))

    def characters(data: str) -> None:
        if tags[0] == "source" and data.strip():
            # With several, each file's own name is all that is sure.
            sources.append("" if sources[1:] else data.strip())

    parser = expat.ParserCreate("utf-8")
    parser.buffer_text = True
    parser.StartElementHandler, parser.CharacterDataHandler = start, characters
    try:
        parser.Parse(text.encode(errors="replace"), True)
    except expat.ExpatError:
        return []
    return hits


def v8_lines(script: Json, code: str) -> dict[int, bool] | None:
    """None where V8 ran something other than this code, such as a transformed copy."""
    ranges = [each for function in script["functions"] for each in function["ranges"]]
    lengths = [len(line.encode("utf-16-le", "replace")) // 2 + 1 for line in code.split("\n")]
    if max((each["endOffset"] for each in ranges), default=0) != sum(lengths) - 1:
        return None
    ran = bytearray(sum(lengths))
    for each in sorted(ranges, key=lambda each: each["startOffset"] - each["endOffset"]):
        start, end = each["startOffset"], each["endOffset"]
        ran[start:end] = bytes([each["count"] > 0]) * (end - start)
    lines, offset = dict[int, bool](), 0
    for number, (line, length) in enumerate(zip(code.split("\n"), lengths, strict=True), 1):
        if line.strip():
            lines[number] = bool(ran[offset + len(line) - len(line.lstrip())])
        offset += length
    return lines
