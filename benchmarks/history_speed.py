"""How `holdsup watch` and the journal behave as history grows.

    python benchmarks/history_speed.py [VERDICTS...]      # default: 10000 100000

The real `holdsup watch` runs in a pseudo-terminal, and times are taken from what it draws there.
A million verdicts need 5 GB of disk and a few of memory.
"""

import hashlib
import json
import os
import random
import statistics
import sys
import tempfile
import time
from collections.abc import Iterator
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pexpect

from holdsup.core.project import Project, make_private
from holdsup.core.records import (
    Age,
    Base,
    CheckKind,
    CheckResult,
    Claim,
    ClaimKind,
    ClaimStatus,
    Failure,
    FileChange,
    Outcome,
    Status,
    Verdict,
    as_json,
    new_id,
    now,
)
from holdsup.history.events import SessionStarted, Turn
from holdsup.history.journal import Journal
from holdsup.history.lines import FORMAT

HOLDSUP = str(Path(sys.executable).with_name("holdsup"))
TURNS_A_SESSION = 40
IDLE_SECONDS = 15
WORDS = ["cart", "total", "parser", "retry", "cache", "header", "token", "limit", "the", "now"]


def prose(chance: random.Random, words: int) -> str:
    return " ".join(chance.choices(WORDS, k=words)).capitalize() + "."


def realistic_verdict(chance: random.Random) -> Verdict:
    """A message of 40 to 160 words, two claims, a check and its receipt. One in five is red."""
    failed = chance.choice([0] * 8 + [1, 3])
    said = ClaimStatus.REFUTED if failed else ClaimStatus.CONFIRMED
    failures = tuple(
        Failure(f"tests/test_cart.py::test_{chance.choice(WORDS)}", prose(chance, 80), Age.NEW)
        for _ in range(failed)
    )
    check = CheckResult(
        "pytest", CheckKind.TESTS, Outcome.FAIL if failed else Outcome.PASS, 240 - failed, failed,
        2, failures, command="pytest -q", seconds=chance.uniform(3, 9),
        output=prose(chance, 150 * bool(failed)),
    )  # fmt: skip
    return Verdict(
        Status.BLOCKED if failed else Status.VERIFIED,
        prose(chance, 8),
        id="@id",
        time="@time",
        session="@session",
        receipt=prose(chance, 60) + " @id",
        false_claim=bool(failed),
        message="Done. All tests pass. " + prose(chance, chance.randint(40, 160)) + " @id",
        claims=(
            Claim(ClaimKind.DONE, True, "Done", (0, 4), status=said),
            Claim(ClaimKind.TESTS, True, "All tests pass", (6, 20), status=said),
        ),
        checks=(check,),
        changes=tuple(
            FileChange(f"src/{word}.py", "modified", chance.randint(1, 60), chance.randint(0, 20))
            for word in chance.sample(WORDS, chance.randint(1, 4))
        ),
        source_digest="5" * 40,
        base=Base("HEAD (1a2b3c4)", "6" * 40, "7" * 40),
        policy_digest="8" * 64,
        project="shop",
        origin="wrap",
        turn=1,
        agent=chance.choice(["aider", "codex", "claude"]),
        model=chance.choice(["small", "large"]),
        tokens_in=chance.randint(2000, 90000),
        tokens_out=chance.randint(100, 3000),
    )


def records(count: int) -> Iterator[tuple[str, str]]:
    """Sessions of turns and verdicts over the last year, as the JSON of each record's data."""
    chance = random.Random(1)
    samples: list[tuple[str, str]] = []
    for verdict in (realistic_verdict(chance) for _ in range(2000)):
        turn = Turn("@session", 1, verdict.message, True, "5" * 40, verdict.changes, 1.0, "@id")
        samples.append((compact(as_json(turn) | {"time": "@time"}), compact(verdict.to_json())))
    start, session = datetime.now(UTC) - timedelta(days=365), ""
    for number in range(count):
        when = (start + timedelta(days=365 * number / count)).isoformat(timespec="milliseconds")
        if number % TURNS_A_SESSION == 0:
            session = new_id()
            started = SessionStarted(session, "shop", "aider", "wrap", time=when)
            yield "session", compact(as_json(started))
        turn_id = new_id()
        for kind, text in zip(("turn", "verdict"), chance.choice(samples), strict=True):
            yield (
                kind,
                text.replace("@id", turn_id).replace("@time", when).replace("@session", session),
            )


def compact(data: object) -> str:
    return json.dumps(data, separators=(",", ":"))


def write_journal(journal: Journal, count: int) -> None:
    """What `Journal.append` would write, without its fsync for every record."""
    make_private(journal.path.parent)
    last = "0" * 64
    with journal.path.open("w") as file:
        for seq, (kind, data) in enumerate(records(count), 1):
            body = f'{{"v":{FORMAT},"seq":{seq},"prev":"{last}","type":"{kind}","data":{data}'
            last = hashlib.sha256(body.encode()).hexdigest()
            file.write(f'{body},"hash":"{last}"}}\n')


def append_cost(journal: Journal) -> float:
    """Median CPU seconds for one append."""
    costs: list[float] = []
    for _ in range(30):
        data = Verdict(Status.VERIFIED, "Appended.", project="shop").to_json()
        before = time.process_time()
        journal.append("verdict", data)
        costs.append(time.process_time() - before)
    return statistics.median(costs)


def usage(pid: int) -> tuple[float, float]:
    """A process's CPU seconds and resident MB. Linux only."""
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    ticks, pages = int(fields[11]) + int(fields[12]), int(fields[21])
    return ticks / os.sysconf("SC_CLK_TCK"), pages * os.sysconf("SC_PAGE_SIZE") / 1e6


def measure(count: int, folder: Path) -> dict[str, str]:
    os.environ["HOLDSUP_HOME"] = str(folder / "state")
    journal = Journal(Project.at(folder).state)
    write_journal(journal, count)
    append = append_cost(journal)

    start = time.monotonic()
    watch = pexpect.spawn(HOLDSUP, ["watch"], cwd=folder, dimensions=(50, 160), timeout=900)
    watch.delayafterread = None
    watch.expect_exact("Appended.")
    painted, paint_cpu = time.monotonic() - start, usage(watch.pid)[0]
    watch.expect_exact(f"{count + 30:,} verdicts")
    loaded, load_cpu = time.monotonic() - start, usage(watch.pid)[0]

    delays: list[float] = []
    costs: list[float] = []
    chance, session = random.Random(2), new_id()
    for number in range(1, 21):
        turn, mark = Turn(session, number, "Working.", checked=True), new_id()
        journal.append("turn", as_json(turn))
        watch.expect([pexpect.TIMEOUT], timeout=chance.uniform(1.2, 1.5))
        verdict = replace(realistic_verdict(chance), id=turn.id, session=session, message=mark)
        journal.append("verdict", verdict.to_json() | {"time": now()})
        start, before = time.monotonic(), usage(watch.pid)[0]
        watch.expect_exact(mark)
        delays.append(time.monotonic() - start)
        costs.append(usage(watch.pid)[0] - before)

    watch.expect([pexpect.TIMEOUT], timeout=3)
    before = usage(watch.pid)[0]
    watch.expect([pexpect.TIMEOUT], timeout=IDLE_SECONDS)
    after, memory = usage(watch.pid)
    watch.send("q")
    watch.expect(pexpect.EOF)
    return {
        "journal": f"{journal.path.stat().st_size / 1e6:,.0f} MB",
        "first turns painted": f"{painted:.2f} s ({paint_cpu:.2f} s CPU)",
        "whole history read": f"{loaded:.1f} s ({load_cpu:.1f} s CPU)",
        "new verdict shown": f"{statistics.median(delays) * 1e3:.0f} ms median "
        f"({statistics.median(costs) * 1e3:.0f} ms CPU), "
        f"{max(delays) * 1e3:.0f} ms worst of {len(delays)}",
        "idle": f"{(after - before) / IDLE_SECONDS:.1%} of a core",
        "memory": f"{memory:,.0f} MB",
        "one append": f"{append * 1e3:.2f} ms CPU",
    }


def main() -> None:
    for count in map(int, sys.argv[1:] or ["10000", "100000"]):
        with tempfile.TemporaryDirectory() as folder:
            figures = measure(count, Path(folder))
        print(f"{count:,} verdicts (load average {os.getloadavg()[0]:.1f})")
        print("\n".join(f"  {name:22}{value}" for name, value in figures.items()), flush=True)


if __name__ == "__main__":
    main()
