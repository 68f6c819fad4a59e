import os
import stat
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from holdsup.cli import claims
from holdsup.cli.main import main
from holdsup.core.faults import fault_log, log_fault

TOKEN = "ghp" + "_R7kQ2mX9vB4nL8sT1wZ6yC3dF5hJ0pA2eG9u"


@pytest.fixture
def broken_verb(monkeypatch):
    def read_nothing(*_):
        raise ZeroDivisionError(f"no luck with {TOKEN}\x1b[2J")

    monkeypatch.setattr(claims, "read_text", read_nothing)
    return ["claims", "message.txt"]


def test_a_fault_gives_one_line_that_names_a_private_redacted_log(broken_verb, capsys):
    assert main(broken_verb) == 3
    log = Path(os.environ["HOLDSUP_HOME"], "faults.log")
    assert capsys.readouterr().err == (
        f"holdsup failed: ZeroDivisionError: no luck with [redacted]. The traceback is in {log}\n"
    )
    assert "in read_nothing" in log.read_text()
    assert log.read_text().endswith("ZeroDivisionError: no luck with [redacted]\n\n")
    assert stat.S_IMODE(log.stat().st_mode) == 0o600


def test_bad_input_is_no_fault_of_ours(capsys):
    assert main(["claims", "no-such-message.txt"]) == 2
    assert "traceback" not in capsys.readouterr().err
    assert not fault_log().exists()


def test_a_log_that_cannot_be_written_still_leaves_the_cause(broken_verb, capsys):
    fault_log().mkdir()
    assert main(broken_verb) == 3
    said = capsys.readouterr().err
    assert "no luck with [redacted]" in said and "could not be logged" in said


def test_the_log_is_bounded_and_keeps_the_latest_faults_whole():
    for number in range(12):
        log_fault(ValueError(f"first {number} {'é' * 100_000} last {number}"))
    text = fault_log().read_text(errors="replace")
    assert fault_log().stat().st_size <= 256 << 10
    assert text.startswith("=== ") and text.endswith(" last 11\n\n")
    assert "first 10 " in text and "first 0 " not in text


def test_faults_at_the_same_time_are_all_kept():
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(log_fault, map(KeyError, range(40))))
    assert fault_log().read_text().count("KeyError") == 40
