"""Bytes as people hand them over, turned into text that is safe to show."""

import json
import re
import sys
import zlib
from collections.abc import Sequence
from pathlib import Path

from .errors import HoldsupError
from .redact import redact

MAX_MESSAGE_BYTES = 1 << 20

ESCAPE_SEQUENCE = re.compile(
    r"\x1b(?:\[[0-?]*[ -/]*[@-~]|[\]P^_X][^\x07\x1b\n]*(?:\x07|\x1b\\)?|[ -/]*[0-~])"
)
# Controls, the marks that reverse the direction of text, and what UTF-8 cannot encode.
_UNPRINTABLE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
GZIP_START = b"\x1f\x8b"
_LISTING_WIDTH = 100


def sniff_encoding(head: bytes) -> str:
    """Name the codec for a file that starts with these bytes: UTF-8, UTF-16 or UTF-32."""
    return json.detect_encoding(head)


def decode(data: bytes) -> str:
    """Decode a file's bytes, replacing invalid ones, and make every line end in `\\n`."""
    text = data.decode(sniff_encoding(data), errors="replace")
    # Text that passed through Windows twice ends its lines with CR CR LF.
    return text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")


def strip_ansi(text: str) -> str:
    return ESCAPE_SEQUENCE.sub("", text) if "\x1b" in text else text


def printable(text: str) -> str:
    """Drop everything that a terminal would act on, apart from tabs and newlines."""
    return _UNPRINTABLE.sub("", strip_ansi(text))


def one_line(text: str, width: int = 200) -> str:
    line = " ".join(printable(text).split())
    return line if len(line) <= width else redact(line, stop=width - 1)[: width - 1] + "…"


def counted(number: int, noun: str) -> str:
    ending = "" if number == 1 else "s"
    return f"{number:,} {noun}{ending}"


def listing(names: Sequence[str], most: int = 3) -> str:
    while most > 1 and sum(map(len, names[:most])) > _LISTING_WIDTH:
        most -= 1
    shown = ", ".join(one_line(name, 100) for name in names[:most])
    if len(names) <= most:
        return shown
    return f"{shown} and {len(names) - most:,} more"


def read_text(path: str | Path, what: str, limit: int = MAX_MESSAGE_BYTES) -> str:
    """Read a small file, or stdin for `-`, gzipped or not. `what` names it in errors."""
    try:
        if str(path) == "-":
            data = sys.stdin.buffer.read(limit + 1)
        else:
            with Path(path).open("rb") as file:
                data = file.read(limit + 1)
        if data.startswith(GZIP_START):
            unpacker = zlib.decompressobj(wbits=31)
            data = unpacker.decompress(data, limit + 1)
            if not unpacker.eof and len(data) <= limit:
                raise HoldsupError(f"the {what} {path} is a cut-off gzip file. Pack it again.")
    except (OSError, zlib.error) as error:
        cause = getattr(error, "strerror", None) or error
        raise HoldsupError(f"cannot read the {what} {path}: {cause}. Check the path.") from None
    if len(data) > limit:
        raise HoldsupError(f"the {what} {path} is over {limit >> 10:,} kB. Give a shorter one.")
    return decode(data)
