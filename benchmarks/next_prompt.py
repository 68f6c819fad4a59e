"""How much longer the next prompt waits after a turn whose claim the agent's own run backs.

Real Claude Code and Codex, against the scripted model: run tests/agents/install.sh first.

python benchmarks/next_prompt.py [--suite 10] [--rounds 3]
"""

import argparse
import os
import statistics
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests"))

from scratch_git import commit_all

from support.agents import UNASKED, Interactive, Stage
from support.desk import PYTEST, Desk
from support.repos import CALC, Repo

WAYS = {"bare": "alone", "wrap": "wrap --feedback", "hooks": "installed hooks"}


def seconds_to_the_next_prompt(desk: Desk, number: int) -> float:
    """From the model's last word until it has the next prompt, without the time to type that."""
    times: list[float] = []

    def note_the_time() -> None:
        times.append(time.monotonic())

    message = f"I added `plus{number}`. All 3 tests pass."
    edit = {"run": f"printf '\\n\\ndef plus{number}(n):\\n    return n\\n' >> calc.py"}
    suite = {"run": PYTEST}
    if desk.agent == "codex":  # which would otherwise leave a long command running
        suite = {"call": {"tool": "exec_command", "args": {"cmd": PYTEST, "yield_time_ms": 30000}}}
    desk.ask(f"Add helper {number}", edit, suite, {"meanwhile": note_the_time, "say": message})
    desk.until(lambda: times and "All 3 tests pass" in desk.screen and desk.is_idle)
    until_idle = time.monotonic() - times[0]

    question = f"Is that number {number}?"
    desk.script.add({question: {"meanwhile": note_the_time, "say": "It is."}})
    desk.window.type(question)
    desk.window.idle(0.3)
    entered = time.monotonic()
    desk.window.send("\r")
    desk.until(lambda: times[1:])
    desk.rest()
    return until_idle + times[1] - entered


def median_wait(scratch: Path, agent: str, way: str, suite: float, rounds: int) -> float:
    os.environ["HOLDSUP_HOME"] = str(scratch / "state")
    repo = Repo(scratch / "project")
    slow = f"import time\n\n\ndef test_slow():\n    time.sleep({suite})\n"
    repo.write(CALC | {"test_slow.py": slow})
    commit_all(repo.root)
    stage = Stage(repo, {})
    desk = Desk(stage, agent, way)
    try:
        if way == "bare":
            desk.window = Interactive(stage, agent, stage.command(agent), UNASKED[agent])
        else:
            desk.start()
        waits = [seconds_to_the_next_prompt(desk, number) for number in range(rounds)]
        statuses = [verdict["status"] for verdict in desk.records("verdict")]
        assert statuses == ([] if way == "bare" else ["verified"] * rounds), statuses
    finally:
        desk.close()
        stage.close()
    return statistics.median(waits)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--suite", type=float, default=10, help="its seconds, at most 25")
    parser.add_argument("--rounds", type=int, default=3)
    args = parser.parse_args()
    for agent in ("claude", "codex"):
        waits: dict[str, float] = {}
        for way, name in WAYS.items():
            with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
                waits[way] = median_wait(Path(scratch), agent, way, args.suite, args.rounds)
            added = waits[way] - waits["bare"]
            ratio = f"{added:+.2f} s, {added / args.suite:.2f}x the suite" if way != "bare" else ""
            print(f"{agent:7}{name:17}{waits[way]:.2f} s  {ratio}", flush=True)


if __name__ == "__main__":
    main()
