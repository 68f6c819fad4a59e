import gzip
import io
import json
import sys

import pytest

from holdsup.cli.main import main

MESSAGE = (
    "I skipped `test_tax`. The other 3 tests pass.\nmypy reports 2 errors. I believe that is all."
)


@pytest.fixture
def claims(tmp_path, capsys):
    def run(data, *flags):
        (tmp_path / "message").write_bytes(data)
        assert main(["claims", str(tmp_path / "message"), *flags]) == 0
        return capsys.readouterr().out

    return run


def test_lists_claims_and_disclosures(claims):
    assert claims(MESSAGE.encode()).splitlines() == [
        'tests     pass       "The other 3 tests pass"  (3 passed; scope: other)',
        'types     fail       "mypy reports 2 errors"  (names: mypy)',
        'discloses skipped    "I skipped `test_tax`"  (names: test_tax)',
    ]


def test_shows_the_condition_of_a_pass_in_the_text_alone(claims):
    conditional = b"With the database running, all tests pass."
    assert claims(conditional) == (
        'tests     pass       "all tests pass"'
        '  (not asserted, as it has a condition: "With the database running")\n'
    )
    assert claims(b"All tests pass.") == 'tests     pass       "All tests pass"\n'
    assert "condition" not in claims(conditional, "--json")


def test_json_has_the_fields_of_a_claim_and_no_judgement(claims):
    report = json.loads(claims(MESSAGE.encode(), "--json"))
    assert (report["schema"], report["hedges"]) == ("holdsup.claims/1", 1)
    assert report["disclosures"]["tests"][0]["names"] == ["test_tax"]
    first = report["claims"][0]
    assert (first["kind"], first["ok"], first["passed"]) == ("tests", True, 3)
    assert MESSAGE[slice(*first["span"])] == first["text"]
    assert "status" not in first


@pytest.mark.parametrize(
    "data",
    [
        MESSAGE.encode("utf-16"),
        MESSAGE.encode("utf-8-sig"),
        MESSAGE.replace("\n", "\r\n").encode(),
        gzip.compress(MESSAGE.encode(), mtime=0),
        MESSAGE.encode() + b" \xff",
    ],
)
def test_reads_files_as_people_hand_them_over(claims, data):
    assert claims(data) == claims(MESSAGE.encode())


def test_says_so_when_there_is_no_claim(claims):
    assert claims(b"The tests should pass.").startswith("No claims.")


def test_prints_nothing_that_a_terminal_would_act_on(claims):
    output = claims("All \x1b]0;title\x07tests for `a\x07\u202eb` pass".encode())
    assert "tests for `ab` pass" in output
    assert output.rstrip("\n").isprintable()


@pytest.mark.parametrize("arguments", [[], ["-"]])
def test_reads_stdin(arguments, monkeypatch, capsys):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(b"Lint is clean.")))
    assert main(["claims", *arguments]) == 0
    assert capsys.readouterr().out.startswith("lint      pass")


def test_a_missing_or_oversized_file_is_a_usage_error(tmp_path, capsys):
    (tmp_path / "big").write_bytes(b"x" * (2 << 20))
    assert main(["claims", str(tmp_path / "absent")]) == 2
    assert main(["claims", str(tmp_path / "big")]) == 2
    output = capsys.readouterr()
    assert output.out == ""
    assert "cannot read the message" in output.err
    assert "is over" in output.err
