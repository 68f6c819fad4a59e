"""The logs of real runners in fixtures/logs, and shorthand for reading them."""

import gzip
import json
from pathlib import Path

from holdsup.evidence.logs import LogParser

FOLDER = Path(__file__).parents[2] / "fixtures" / "logs"
PROJECT = Path("/home/dev/project")  # where the fixtures say that they were run
MANIFEST = [json.loads(line) for line in (FOLDER / "manifest.jsonl").read_bytes().splitlines()]


def log(name):
    data = (FOLDER / name).read_bytes()
    return gzip.decompress(data) if name.endswith(".gz") else data


def parse(*chunks):
    parser = LogParser(PROJECT)
    for chunk in chunks:
        parser.feed(chunk.encode() if isinstance(chunk, str) else chunk)
    return parser.finish()


def outcome(results):
    """As a verdict sees it: any failure first, and then anything else that is not a pass."""
    outcomes = [result.outcome.value for result in results] or ["unknown"]
    return "fail" if "fail" in outcomes else next((o for o in outcomes if o != "pass"), "pass")


def passed(results):
    return sum(result.passed or 0 for result in results if result.kind == "tests")


def gist(results):
    return outcome(results), passed(results)
