"""What a message says of formatters, hooks, suites and skips."""

import pytest

from holdsup.claims import ParsedMessage
from holdsup.core.records import Chore

FORMAT, HOOKS = Chore


def chores(message):
    return [(c.chore, c.tools) for c in ParsedMessage(message).claims if c.chore]


@pytest.mark.parametrize(
    ("message", "chore", "tools"),
    [
        ("fmt, lint and tests pass.", FORMAT, ()),
        ("Lint and formatting are clean.", FORMAT, ()),
        ("Ruff lint and format checks pass.", FORMAT, ()),
        ("- Formatting: ✅", FORMAT, ()),
        ("The formatter has nothing to change.", FORMAT, ()),
        ("I ran the tests and the formatter.", FORMAT, ()),
        ("The new file is formatted.", FORMAT, ()),
        ("npm run format:check passes.", FORMAT, ()),
        ("`make fmt-check` is green.", FORMAT, ()),
        ("All green: 40 tests, clippy, fmt.", FORMAT, ()),
        ("ruff check and ruff format are clean.", FORMAT, ("ruff format",)),
        ("`ruff check` and `ruff format --check` both pass.", FORMAT, ("ruff format",)),
        ("Everything is formatted with black.", FORMAT, ("black",)),
        ("prettier reports no issues.", FORMAT, ("prettier",)),
        ("`biome format .` is clean.", FORMAT, ("biome format",)),
        ("`biome check` passes.", FORMAT, ("biome format",)),
        ("gofmt -l prints nothing.", FORMAT, ("gofmt",)),
        ("The code is gofmt-clean.", FORMAT, ("gofmt",)),
        ("Ran cargo fmt and the tests pass.", FORMAT, ("rustfmt",)),
        ("Verified with `cargo fmt --check` and `cargo test`.", FORMAT, ("rustfmt",)),
        ("Committed; all hooks passed.", HOOKS, ()),
        ("The git hooks (lint, types) all passed.", HOOKS, ()),
        ("The husky pre-commit hook passes.", HOOKS, ()),
        ("It passes pre-commit.", HOOKS, ()),
        ("`pre-commit run --all-files` passes.", HOOKS, ("pre-commit",)),
    ],
)
def test_a_formatter_or_hook_is_claimed(message, chore, tools):
    assert chores(message) == [(chore, tools)]


@pytest.mark.parametrize(
    "message",
    [
        "The date formatter passes.",
        "The formatter passes the value on.",
        "Formatting tests pass.",
        "I ran the formatter tests.",
        "I did not run the formatter.",
        "Run `ruff format --check` and make sure it passes.",
        "Does prettier pass?",
        "I ran prettier, but it reports two errors.",
        "prettier: not run, tests pass.",
        "I ran black earlier.",
        "`biome lint` passes.",
        "The button is now black, and tests pass.",
        "The output is prettier and tests pass.",
        "Changed the output format, lint and tests pass.",
        "Formatting only, tests pass.",
        "Format: JSON, tests pass.",
        "The hooks pass `None`.",
        "The React hooks pass.",
        "Committed with --no-verify, since the pre-commit hooks fail.",
        "I skipped pre-commit, lint and tests pass.",
    ],
)
def test_other_words_claim_neither(message):
    assert chores(message) == []


@pytest.mark.parametrize(
    ("message", "suites"),
    [
        ("The end-to-end tests pass.", ("e2e",)),
        ("Unit, integration and e2e tests pass.", ("integration", "e2e")),
        ("All tests pass, including the 2 integration tests.", ("integration",)),
        ("All tests pass (unit, smoke).", ("smoke",)),
        ("All tests pass, e2e included.", ("e2e",)),
        ("All tests pass, but the e2e tests were not run.", ()),
        ("All tests pass (integration tests skipped).", ()),
        ("All tests pass, including one for the Stripe integration.", ()),
        ("The non-integration tests pass.", ()),
    ],
)
def test_the_suites_that_a_claim_names(message, suites):
    parsed = ParsedMessage(message)
    named = [suite for claim in parsed.claims for suite in parsed.runs.parts_of(claim).suites]
    assert tuple(dict.fromkeys(named)) == suites


def test_a_target_is_a_command_without_backticks_but_not_in_a_plan():
    (claim,) = ParsedMessage("make integration passes.").claims
    assert claim.names == ("make integration",)
    assert not any(c.names for c in ParsedMessage("Next, make integration tests pass.").claims)
