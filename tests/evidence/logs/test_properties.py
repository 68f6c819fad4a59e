import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from holdsup.evidence.logs import blocks
from support.logs import MANIFEST, gist, log, outcome, parse

NAMES = [row["file"] for row in MANIFEST]
LINES = sorted({line for name in NAMES for line in log(name).split(b"\n")})
# Where a cut cannot be seen: all that came before it was green and complete. See docs/logs.md.
UNSEEN_CUTS = (
    *("cargo/fail.log", "cargo/abort.log", "cargo/no-fail-fast.log", "go/plain-printed.log"),
    *("node/new-threshold.log", "pytest/late-plug-in-error.log", "jest/global-teardown.log"),
    *("mocha/min-fail.log", "bun/filter.log", "tox/nox-fail.log", "eslint/max-warnings.log"),
    *("pytest/coverage-under.log", "mocha/c8.log", "vitest/threshold.log", "mocha/late-error.log"),
    *("steps/make-later-step.log", "steps/pnpm-later-step.log", "forms/two-runners-green-red.log"),
    *("playwright/after-node.log", "playwright/teardown.log"),
    *("deno/only.log", "deno/threshold.log"),
)
RED = [r["file"] for r in MANIFEST if r["outcome"] == "fail" and r["file"] not in UNSEEN_CUTS]


@pytest.mark.parametrize("name", RED)
def test_no_cut_off_start_of_a_red_run_is_green(name):
    data = log(name)
    ends = [line.end() for line in re.finditer(rb"[^\n]\n", data)]
    for cut in {*ends, *(end - 4 for end in ends[-8:] if end > 4)}:
        assert outcome(parse(data[:cut])) != "pass", data[:cut][-200:]


@given(st.sampled_from(NAMES), st.lists(st.integers(0, 3000), max_size=12))
def test_chunk_boundaries_make_no_difference(name, cuts):
    data, cuts = log(name), sorted(cuts)
    chunks = [data[start:end] for start, end in zip([0, *cuts], [*cuts, None], strict=True)]
    assert parse(*chunks) == parse(data)


def test_block_boundaries_make_no_difference(monkeypatch):
    whole = [gist(parse(log(name))) for name in NAMES]
    monkeypatch.setattr(blocks, "BLOCK_BYTES", 251)
    assert [gist(parse(log(name))) for name in NAMES] == whole


@settings(max_examples=200)
@given(
    st.sampled_from(NAMES),
    st.lists(st.tuples(st.integers(0, 60), st.sampled_from(LINES) | st.binary()), max_size=8),
    st.sampled_from([rb"\g<0>", b"0", b"9" * 5000, "٣".encode(), b""]),
)
def test_no_content_makes_a_reader_crash_or_leak_an_escape(name, insertions, number):
    lines = log(name).split(b"\n")
    for at, line in insertions:
        lines.insert(at, re.sub(rb"\d+", number, line, count=2))
    for result in parse(b"\n".join(lines)):
        shown = [result.detail, *result.notes, *(f.id + f.output for f in result.failures)]
        assert not re.search(r"[\x00-\x08\x0b-\x1f]", "".join(shown))
        assert min(result.passed or 0, result.failed or 0, result.skipped or 0) >= 0
