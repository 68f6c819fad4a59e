import json
from pathlib import Path

import pytest

from holdsup.core.errors import HoldsupError
from holdsup.core.project import Project
from holdsup.history.batch import Batch
from holdsup.history.ids import by_id
from holdsup.history.journal import Journal
from holdsup.history.lines import Record, hash_of, kind_of, parse, records_in, seal
from holdsup.history.tail import newest_first

PATH = Path("journal.jsonl")


def test_a_sealed_line_reads_back_as_its_record():
    data = {"id": "é1", "nested": {"type": "verdict"}}
    line, digest = seal("turn", data, 7, "ab")
    assert parse(line, PATH) == Record("turn", data, 7, "ab", digest)
    assert (hash_of(line), kind_of(line.decode())) == (digest, "turn")
    assert list(records_in([line], PATH, {"verdict"})) == []


@pytest.mark.parametrize("line", [b"", b"[]", b"\xff", b"[" * 5000, b'{"v":1,"type":3,"data":{}}'])
def test_a_damaged_line_is_no_record(line):
    assert parse(line, PATH) is None


def test_a_line_without_its_chain_can_be_queried_but_is_no_record_of_a_journal():
    line = json.dumps({"v": 1, "type": "accept", "data": {"finding": "f1"}})
    batch = Batch()
    batch.add([line], PATH)
    assert batch.by_kind == {"accept": [line]}
    assert list(records_in([line.encode()], PATH, {"accept"})) == []


def test_every_reader_stops_at_a_newer_format(tmp_path):
    journal = Journal(Project.at(tmp_path).state)
    journal.append("turn", {"id": "a"})
    journal.path.write_text(journal.path.read_text().replace('"v":1', '"v":2'))
    readers = (
        journal.check,
        lambda: journal.append("turn", {}),
        lambda: list(journal.read("verdict")),
        lambda: list(newest_first(journal.path.parent, "verdict")),
        lambda: Batch().add([journal.path.read_text()], journal.path),
    )
    for read in readers:
        with pytest.raises(HoldsupError, match="format 2, from a newer holdsup"):
            read()


def test_an_id_is_found_whole_or_by_a_start_that_only_it_has():
    candidates = [("abc", 1), ("abd", 2), ("abc", 3), ("ab", 4), ("xy", 5), ("xy", 6)]
    found = [by_id(wanted, candidates, "ids") for wanted in ("abc", "ab", "x", "q")]
    assert found == [1, 4, 5, None]
    with pytest.raises(HoldsupError, match="several ids start with a, such as abc, abd, ab"):
        by_id("a", candidates, "ids")
