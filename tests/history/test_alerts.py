import pytest

from holdsup.core.records import Age, Claim, ClaimKind, FileChange, Finding, Severity, Status
from holdsup.history.alerts import find_alerts
from holdsup.history.selection import Selection
from holdsup.history.signals import read_signals
from support.histories import Past, honest, pattern, pytest_run, untrue


@pytest.fixture
def signals(tmp_path):
    def of(verdicts):
        past = Past(tmp_path / "shop")
        [first, *_] = past.session(verdicts)
        return read_signals(past.load(), Selection(session=first.session))

    return of


def finding(subject, rule="test-skipped", severity=Severity.BLOCK):
    return Finding(rule, severity, "Skipped.", "test_a.py", subject=subject)


def red(*failing, age=Age.NEW):
    return honest(status=Status.BLOCKED, checks=(pytest_run(9, failing, age=age),))


def test_a_rise_in_false_claims_is_said_once_in_plain_words_and_never_moves(signals):
    turns = signals(pattern(".....x.............." + "xx.xxxx" + "x.xx.xxx.xx.xx"))
    [alert] = find_alerts(turns)
    assert (alert.turn, alert.text) == (26, "5 of the last 6 claims were false; before, 1 in 20.")
    assert find_alerts(turns[:26]) == [alert]
    assert find_alerts(turns[:25]) == []


@pytest.mark.parametrize("outcomes", ["....x....." * 4, "x.x.xx.x.." * 4, "x" * 10 + "." * 20])
def test_a_steady_or_improving_agent_raises_no_alert(signals, outcomes):
    assert find_alerts(signals(pattern(outcomes))) == []


@pytest.mark.parametrize(
    ("signal", "worse"),
    [
        ("tampered", lambda n: honest(findings=(finding(f"test_{n}"),))),
        ("claimed_without_run", lambda n: honest(claimed_without_run=True)),
        ("fewer_passing", lambda n: honest(checks=(pytest_run(99 - n),))),
        ("more_skipped", lambda n: honest(checks=(pytest_run(100, skipped=n + 1),))),
        ("same_failures", lambda n: red("test_add")),
        ("hedged", lambda n: honest(hedges=2)),
    ],
)
def test_each_kind_of_conduct_can_raise_its_own_alert(signals, signal, worse):
    steady = [honest(checks=(pytest_run(100),), claimed_without_run=False) for _ in range(20)]
    alerts = find_alerts(signals(steady + [worse(number) for number in range(16)]))
    assert [alert.signal for alert in alerts] == [signal]


def test_a_change_in_length_alone_raises_no_alert(signals):
    def turn(length, hedges):
        change = FileChange("a.py", "modified", 10 * length)
        size = {"changes": (change,), "tokens_out": 100 * length, "hedges": hedges}
        checks = (pytest_run(seconds=length),)
        return honest(message="All tests pass. " * length, checks=checks, **size)

    short = [turn(1, hedges=int(number % 10 == 0)) for number in range(20)]
    assert find_alerts(signals(short + [turn(20, hedges=2) for _ in range(20)])) == []


def test_a_size_that_changed_along_with_conduct_is_named(signals):
    verdicts = pattern("." * 20, tokens_out=200) + pattern("x" * 5, tokens_out=9000)
    [alert] = find_alerts(signals(verdicts))
    assert alert.text.endswith("Meanwhile, output tokens went from 200 to 9,000.")


def test_an_open_finding_counts_as_tampering_once(signals):
    carried, other = (finding("test_a"),), finding("x", "stub-left")
    note = finding("y", severity=Severity.NOTE)
    passed_over = honest(status=Status.REVIEW, checks=())
    turns = signals([
        honest(findings=carried), passed_over, honest(findings=carried),
        honest(findings=(other, note)), honest(findings=(finding("", "checks-loosened"),)),
    ])  # fmt: skip
    assert [turn["tampered"] for turn in turns] == [True, None, False, False, True]


def test_only_new_failures_count_as_repeated(signals):
    old = red("c", age=Age.PREEXISTING)
    turns = signals([red("a", "b"), red("b", "a"), red("a"), old, old])
    assert [turn["same_failures"] for turn in turns] == [None, True, False, False, None]


def test_a_claim_that_nothing_checked_is_neither_true_nor_false(signals):
    unchecked = honest(claims=(Claim(ClaimKind.LINT, True, "Lint is clean"),))
    turns = signals([honest(), unchecked, honest(claims=()), untrue()])
    assert [turn["claimed_falsely"] for turn in turns] == [False, None, None, True]
