import gzip
import os

import pytest

from holdsup.core.errors import HoldsupError
from holdsup.core.text import counted, one_line, printable, read_text
from support.repos import holdsup

TEXT = "Café: all 12 tests pass ✔\nDone.\n"


@pytest.mark.parametrize(
    "data",
    [
        *(
            TEXT.encode(codec)
            for codec in ("utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le")
        ),
        *(TEXT.replace("\n", end).encode() for end in ("\r\n", "\r", "\r\r\n")),
        gzip.compress(TEXT.encode("utf-16"), mtime=0),
    ],
    ids=range(10),
)
def test_a_file_reads_the_same_however_it_was_saved(tmp_path, data):
    (tmp_path / "message").write_bytes(data)
    assert read_text(tmp_path / "message", "message") == TEXT


def test_invalid_bytes_are_replaced(tmp_path):
    (tmp_path / "message").write_bytes(b"caf\xe9 passes")
    assert read_text(tmp_path / "message", "message") == "caf\ufffd passes"


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"x" * 3000, "over 2 kB"),
        (gzip.compress(b"x" * 3000), "over 2 kB"),
        (gzip.compress(TEXT.encode())[:-12], "cut-off gzip"),
        (None, "No such file"),
    ],
    ids=["large", "large unpacked", "cut", "missing"],
)
def test_a_file_that_cannot_be_read_whole_is_refused(tmp_path, data, cause):
    if data:
        (tmp_path / "message").write_bytes(data)
    with pytest.raises(HoldsupError, match=cause):
        read_text(tmp_path / "message", "message", limit=2048)


def test_nothing_that_a_terminal_acts_on_is_printable():
    assert printable("\x1b[31ma\x1b(B\x1b]0;title\x07\tb\x00\u202e\x9b\n") == "a\tb\n"


def test_one_line_is_cut_to_its_width():
    assert one_line("one\n  two three", width=8) == "one two…"


def test_counted_nouns_agree_with_their_number():
    assert (counted(1, "test"), counted(1200, "test")) == ("1 test", "1,200 tests")


def test_text_that_the_locale_cannot_show_is_no_fault():
    ascii_only = {**os.environ, "PYTHONIOENCODING": "ascii"}
    done = holdsup("claims", input="Café: done. The café tests pass.", env=ascii_only)
    assert (done.returncode, done.stderr) == (0, "") and "caf?" in done.stdout
