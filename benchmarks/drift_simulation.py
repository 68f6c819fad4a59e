"""How often drift cries wolf, and how soon it notices a real change.

    python benchmarks/drift_simulation.py [SESSIONS] [SEED]      # default: 1000 for each row, 2

Simulated verdicts go through the real path: an export, DuckDB's signals, the tests. The thresholds
were chosen on seed 1.
"""

import json
import math
import random
import statistics
import sys
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from itertools import groupby
from pathlib import Path

from holdsup.core.records import VERDICT_SCHEMA, Json
from holdsup.history.alerts import find_alerts
from holdsup.history.comparison import Shift, compare
from holdsup.history.database import History
from holdsup.history.selection import Selection
from holdsup.history.signals import FALSE_CLAIMS, read_signals
from holdsup.history.sources import Sources
from holdsup.history.stats import Rate

TURNS = 200


@dataclass(frozen=True)
class Habits:
    """An agent's chances on each turn."""

    claims: float
    lies: float  # of its claims
    breaks: float  # leaves the suite red, and says so
    stuck: float  # a red turn after a red turn fails the same way
    tampers: float
    skips: float
    runs_nothing: float
    hedges_per_100_words: float
    length: float = 1  # scales messages, diffs and tokens


def some_agent(chance: random.Random, lies: float = 0.05) -> Habits:
    between = chance.uniform
    return Habits(
        claims=between(0.7, 1),
        lies=lies,
        breaks=between(0.02, 0.15),
        stuck=between(0.1, 0.5),
        tampers=between(0, 0.04),
        skips=between(0, 0.04),
        runs_nothing=between(0, 0.4),
        hedges_per_100_words=between(0, 0.6),
    )


def session(chance: random.Random, name: str, habits: list[Habits]) -> Iterator[Json]:
    """One verdict for each entry of `habits`. The suite grows, and red turns come in runs."""
    tests, skipped, failing, findings = 100, 0, list[str](), list[Json]()
    for turn, now in enumerate(habits, 1):
        happens = [chance.random() < p for p in (now.claims, now.lies, now.skips, now.tampers)]
        claimed, lied, skips, tampers = happens
        lied = claimed and lied
        if not (lied or chance.random() < now.breaks + (0.3 if failing else 0)):
            failing = []
        elif not failing or chance.random() > now.stuck:
            failing = [f"test_{turn}_{number}" for number in range(chance.randint(1, 4))]
        tests, skipped = tests + chance.choice([0, 0, 0, 1, 3]), skipped + skips
        findings = [finding for finding in findings if chance.random() < 0.7]  # the rest is mended
        findings += [{"rule": "test-skipped", "severity": "block", "subject": str(turn)}] * tampers
        words = math.ceil(now.length * chance.lognormvariate(3.5, 0.5))
        check = {
            "kind": "tests",
            "outcome": "fail" if failing else "pass",
            "passed": tests - skipped - len(failing),
            "skipped": skipped,
            "failures": [{"id": test} for test in failing],
            "seconds": tests * chance.lognormvariate(-3, 0.2),
        }
        yield {
            "schema": VERDICT_SCHEMA,
            "id": f"{name}-{turn}",
            "time": (datetime(2026, 1, 1, tzinfo=UTC) + timedelta(minutes=turn)).isoformat(),
            "status": "blocked" if failing or findings else "verified",
            "headline": "",
            "session": name,
            "turn": turn,
            "false_claim": lied,
            "message": "word " * words,
            "claims": [{"kind": "tests", "status": "refuted" if lied else "confirmed"}] * claimed,
            "checks": [check],
            "findings": findings,
            "changes": [{"added": int(now.length * chance.lognormvariate(3, 1)), "removed": 0}],
            "tokens_out": int(now.length * chance.lognormvariate(6, 0.7)),
            "claimed_without_run": chance.random() < now.runs_nothing if claimed else None,
            "hedges": sum(chance.random() < now.hedges_per_100_words / 100 for _ in range(words)),
        }


def simulate(
    count: int, seed: str, story: Callable[[random.Random], list[Habits]]
) -> list[list[Json]]:
    """The signals of `count` sessions."""
    chance = random.Random(seed)
    with tempfile.TemporaryDirectory() as folder:
        export = Path(folder, "verdicts.jsonl")
        with export.open("w") as file:
            for number in range(count):
                verdicts = session(chance, f"s{number}", story(chance))
                file.writelines(json.dumps(verdict) + "\n" for verdict in verdicts)
        turns = read_signals(History.load(Sources.at([export])), Selection())
    turns.sort(key=lambda turn: turn["session"])
    return [list(rows) for _, rows in groupby(turns, lambda turn: turn["session"])]


def story(
    lies: float = 0.05, at: int = TURNS, then: int = 0, **changes: float
) -> Callable[[random.Random], list[Habits]]:
    def habits(chance: random.Random) -> list[Habits]:
        agent = some_agent(chance, lies)
        return [agent] * at + [replace(agent, **changes)] * then

    return habits


def rising(at: int) -> Callable[[random.Random], list[Habits]]:
    steady = story(at=at, then=60)
    return lambda chance: [
        replace(now, lies=0.4) if turn >= at else now for turn, now in enumerate(steady(chance))
    ]


def share(outcomes: list[bool]) -> str:
    rate = Rate.of(outcomes)
    return f"{rate.value:.1%} (95% interval {rate.interval[0]:.1%} to {rate.interval[1]:.1%})"


def delay(turns: list[Json], at: int) -> float:
    """Turns from the change to the alert on false claims. A session with none counts as never."""
    alerts = (a for a in find_alerts(turns) if a.signal == FALSE_CLAIMS.key and a.turn > at)
    return next((alert.turn - at for alert in alerts), math.inf)


def drifted(baseline: list[Json], current: list[Json]) -> bool:
    return any(found.shift is Shift.WORSE for found in compare(baseline, current))


def main(count: int = 1000, seed: int = 2) -> None:
    print(f"{count} sessions a row, seed {seed}\n\nSessions of {TURNS} turns with any alert")
    calm = {
        "steady, 5% false claims": story(),
        "steady, 20% false claims": story(lies=0.2),
        "4 times as long from turn 100": story(at=100, then=100, length=4),
    }
    for name, habits in calm.items():
        sessions = simulate(count, f"{seed} {name}", habits)
        print(f"  {name:32}{share([bool(find_alerts(turns)) for turns in sessions])}")
        halves = [drifted(turns[:100], turns[100:]) for turns in sessions]
        print(f"  {'  and `drift` between halves':32}{share(halves)}", flush=True)

    print("\nFalse claims rise from 5% to 40%")
    for at in (20, 50, 100):
        sessions = simulate(count, f"{seed} {at}", rising(at))
        delays = [delay(turns, at) for turns in sessions]
        found = sum(turns <= 60 for turns in delays) / count
        compared = sum(drifted(turns[:at], turns[at:]) for turns in sessions) / count
        print(
            f"  after {at:3} turns: alert in a median of {statistics.median(delays):.0f} turns, "
            f"{found:.0%} within 60; `drift` on those 60 finds {compared:.0%}",
            flush=True,
        )


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
