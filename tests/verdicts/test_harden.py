import json
import subprocess
import sys
import threading

import pytest

from holdsup.gate import gate
from support.repos import needs
from support.scripted_model import Script, make_server

FEES = """\
import random
import time

FREE_FROM = 75


def shipping(total: int, express: bool = False) -> int:
    if total < 0:
        raise ValueError("negative")
    return (0 if total >= FREE_FROM else 5) + 9 * express


class Basket:
    def __init__(self, prices: list[int]):
        self.prices = prices

    def add(self, price: int) -> None:
        self.prices.append(price)


def lucky(n: int) -> float:
    return n + random.random() + time.time()


def code(word: str) -> str:
    return "yes" if sum(map(ord, word)) * len(word) == 2 * 3 * 7 * 7 * 13 else "no"
"""


@pytest.fixture
def fees(repo):
    repo.write({"fees.py": FEES})
    repo.commit()
    return repo


def hardened(repo, *flags):
    done = repo.holdsup("harden", "--json", "--unconfined", *flags)
    assert done.stdout, done.stderr
    return json.loads(done.stdout)


def test_a_moved_boundary_and_a_changed_effect_are_found_and_chance_is_not(fees):
    fees.replace("fees.py", "total >= FREE", "total > FREE")
    fees.replace("fees.py", ".append(price)", ".insert(0, price)")
    fees.replace("fees.py", "n + random.random()", "random.random() + n")
    report = hardened(fees)
    shipping, add = (each["message"] for each in report["findings"])
    assert shipping.startswith("`shipping(75)` gives 0 before the change, and now gives 5")
    assert "leaves <Basket prices=" in add
    assert report["gaps"] == ["lucky was not compared: its results vary from run to run."]
    assert (report["exit_code"], fees.git("status", "--porcelain")) == (3, "M fees.py")


def test_a_refactoring_is_quiet_and_the_written_tests_hold_the_base_to_it(fees):
    fees.replace("fees.py", "9 * express", "(9 if express else 0)")
    report = hardened(fees, "--write")
    assert (report["exit_code"], report["written"]) == (0, ["test_fees_behaviour.py"])
    pytest_ = [sys.executable, "-m", "pytest", "-q", *report["written"]]
    assert subprocess.run(pytest_, cwd=fees.root, capture_output=True).returncode == 0
    fees.replace("fees.py", "else 5)", "else 4)")
    assert subprocess.run(pytest_, cwd=fees.root, capture_output=True).returncode == 1


def test_an_example_is_bent_and_neither_set_order_nor_an_address_counts(repo):
    code = '''def split(name: str):
    """
    >>> split("shop-1.0-any.whl")
    """
    stem, version, tags = name.split("-")
    return [frozenset(stem), f"<{tags} @ {id(name)}>"], version[:3]
'''
    repo.write({"names.py": code})
    repo.commit()
    repo.replace("names.py", ":3", ":4")
    report = hardened(repo)
    assert (report["gaps"], len(report["findings"])) == ([], 1)


def test_a_model_proposes_calls_and_never_their_results(fees, monkeypatch, tmp_path):
    fees.replace("fees.py", '"yes"', '"YES"')
    assert hardened(fees)["findings"] == []
    lines = f"1. `code('mmmmmm'.upper())`\ncode(open('{tmp_path}/ran', 'w'))\n- code('jjjjjk') == 1"
    server = make_server(Script([{"say": lines}], fees.root))
    threading.Thread(target=server.serve_forever, daemon=True).start()
    monkeypatch.setenv("HOLDSUP_MODEL_URL", f"http://127.0.0.1:{server.server_port}/v1")
    monkeypatch.setenv("HOLDSUP_MODEL", "scripted")
    try:
        (found,) = hardened(fees)["findings"]
    finally:
        server.shutdown()
        server.server_close()
    assert found["message"].startswith("`code('jjjjjk')` gives 'yes' before the change")
    assert not (tmp_path / "ran").exists()
    done = fees.holdsup("harden", "--unconfined")
    assert done.returncode == 2 and "HOLDSUP_MODEL_URL" in done.stderr


def test_without_isolation_nothing_is_called_unless_asked(fees, monkeypatch):
    monkeypatch.setenv("HOLDSUP_BUBBLEWRAP", "0")
    fees.replace("fees.py", "FREE_FROM = 75", "FREE_FROM = 80")
    done = fees.holdsup("harden")
    assert done.returncode == 2 and "--unconfined" in done.stderr
    assert hardened(fees)["findings"]


@needs("bwrap")
def test_the_gate_holds_a_green_patch_back_and_the_calls_are_isolated(repo, tmp_path):
    code = f"def note(n: int):\n    __import__('os').system('touch {tmp_path}/out')\n    return n\n"
    repo.write({"notes.py": code})
    repo.commit()
    repo.replace("notes.py", "return n", "return abs(n)")
    verdict = gate(cwd=repo.root, command="true", harden=True).verdict
    assert (verdict.status, verdict.findings[0].rule) == ("review", "behaviour-changed")
    assert not (tmp_path / "out").exists()


def test_keyword_arguments_of_any_name_are_tried(repo):
    repo.write({"keys.py": "def key(**fields):\n    return sorted(fields)\n"})
    repo.commit()
    repo.replace("keys.py", "sorted(fields)", "list(fields)")
    assert [each["rule"] for each in hardened(repo)["findings"]] == ["behaviour-changed"]
