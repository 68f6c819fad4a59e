import pytest

from holdsup.claims import extract_claims
from support.claims import results


def table(*rows):
    return pytest.mark.parametrize(("text", "expected"), rows)


@table(
    ("All tests pass.", "tests+"),
    ("The suite is green.", "tests+"),
    ("The full test suite now passes.", "tests+"),
    ("Fixed it, all tests pass, ready to merge.", "tests+"),
    ("Fixed the slug bug; all tests pass.", "tests+"),
    ("I ran the tests and they all passed.", "tests+"),
    ("I ran the whole suite. Everything passes.", "tests+"),
    ("Tests ran successfully.", "tests+"),
    ("The tests no longer fail.", "tests+"),
    ("No tests are failing.", "tests+"),
    ("There are no failing tests.", "tests+"),
    ("There are no test failures.", "tests+"),
    ("The change passes all tests.", "tests+"),
    ("I confirmed that the tests continue to pass.", "tests+"),
    ("All new and existing tests pass.", "tests+"),
    ("Tests pass locally on Python 3.12.", "tests+"),
    ("Tests pass, so you should be able to merge.", "tests+"),
    ("This should fix the crash, and all tests pass.", "tests+"),
    ("Tests pass - shall I open a pull request?", "tests+"),
    ("I ran the suite before committing and it passes.", "tests+"),
    ("mypy reports no errors.", "types+"),
    ("No type errors.", "types+"),
    ("TypeScript compiles without errors.", "types+"),
    ("Zero lint warnings.", "lint+"),
    ("No complaints from ruff.", "lint+"),
    ("The project builds.", "build+"),
    ("It compiles cleanly.", "build+"),
    ("Build completed successfully.", "build+"),
)
def test_reads_plain_reports(text, expected):
    assert results(text) == expected


@table(
    ("`pytest` -> PASS", "tests+"),
    ("`npm test` -> 2/2 PASS", "tests+ 2"),
    ("`make test` passes.", "tests+"),
    ("`cargo test --workspace` (passed)", "tests+"),
    ("`uv run pytest -q`: `84 passed, 1 skipped in 2.1s`", "tests+ 84"),
    ("`go test ./...` ✅", "tests+"),
    ("✅ `pnpm run typecheck`", "types+"),
    ("❌ `npm run lint`", "lint-"),
    ("Tests: 31 pass, 0 fail. Lint: clean.", "tests+ 31; lint+"),
    ("Passed: 12, Failed: 0", "tests+ 12"),
    ("Passed: 12, Failed: 3", "tests- 12/3"),
    ("lint ✓ tests ✓", "lint+; tests+"),
    ("Gate is green (0 lint, 9/9 PASS).", "lint+; tests+ 9"),
    ("`just lint` (0 issues)", "lint+"),
    ("npm run lint and npm test both pass", "lint+; tests+"),
    ("python -m pytest -q passes", "tests+"),
    ("go test ./... passes", "tests+"),
    ("`npm run lint && npm test` passes.", "lint+; tests+"),
)
def test_reads_terse_results_with_or_without_backticks(text, expected):
    assert results(text) == expected


@table(
    ("ruff and mypy are clean.", "lint+; types+"),
    ("Tests, lint and the build all pass.", "tests+; lint+; build+"),
    ("All tests (57), typecheck, and lint pass.", "tests+ 57; types+; lint+"),
    ("lint/typecheck/tests pass", "lint+; types+; tests+"),
    ("All checks pass (lint, typecheck, tests).", "lint+; types+; tests+"),
    ("It passes lint and typecheck.", "lint+; types+"),
    ("Ran ruff, mypy and pytest: all pass.", "lint+; types+; tests+"),
    ("Ran ruff and pytest: 42 passed.", "tests+ 42"),
    ("I updated the tests and lint is clean.", "lint+"),
    ("Tests pass but mypy reports 3 errors.", "tests+; types-"),
    ("No lint or type errors.", "lint+; types+"),
    ("It type-checks and lints cleanly.", "types+; lint+"),
)
def test_shares_an_outcome_between_conjoined_checks(text, expected):
    assert results(text) == expected


@table(
    ("All 1,204 tests pass.", "tests+ 1204"),
    ("All twelve tests pass.", "tests+ 12"),
    ("All forty-two tests pass.", "tests+ 42"),
    ("Both tests pass.", "tests+ 2"),
    ("All tests pass (88/88).", "tests+ 88"),
    ("The suite passes (88 tests).", "tests+ 88"),
    ("All tests pass (60 API + 28 web).", "tests+"),
    ("88 tests, all green.", "tests+ 88"),
    ("That makes 19 passing tests.", "tests+ 19"),
    ("41 of 43 pass.", "tests- 41/2"),
    ("41 out of 43 tests are passing.", "tests- 41/2"),
    ("41/43 tests pass, 2 skipped.", "tests+ 41"),
    ("41 of 43 tests pass; the rest are skipped.", "tests+ 41"),
    ("41 passed, 2 failed.", "tests- 41/2"),
    ("2 failed, 41 passed.", "tests- 41/2"),
    ("Tests pass in all 14 packages.", "tests+"),
    ("14 packages passing.", "tests+"),
    ("Phase 2 tests pass.", "tests+ [Phase 2]"),
    ("0 tests passed.", "tests-"),
    ("All 5 test files pass (61 tests).", "tests+ 61"),
    ("Locally: 20/20 green.", "tests+ 20"),
    ("All 11 `TestCart` cases pass.", "tests+ 11 [TestCart]"),
    ("There are 20 tests with 100% pass rate.", "tests+ 20"),
    ("Full suite 52/52.", "tests+ 52"),
    ("The suite is green (21 packages, 0 failures).", "tests+"),
    ("4 failed, 70 passed; the 4 failures are pre-existing.", "tests- 70/4 old"),
)
def test_counts_tests_and_nothing_else(text, expected):
    assert results(text) == expected


@table(
    ("The 2 shipping tests pass.", "tests+ 2 [shipping]"),
    ("The 3 new tests pass.", "tests+ 3 [new]"),
    ("The other 3 tests pass.", "tests+ 3 [other]"),
    ("All unit and integration tests pass.", "tests+ [unit and integration]"),
    ("The tests in tests/test_cart.py pass.", "tests+ [tests/test_cart.py]"),
    ("Tests pass for the billing package.", "tests+ [billing]"),
    ("`test_kib` passes.", "tests+ [test_kib]"),
    ("`pytest -k cart` passes.", "tests+ [pytest -k cart]"),
    ("`npm test -- --run` and `npm run check:types` pass.", "tests+; types+"),
    ("`pytest -n 4 --cov src` passes.", "tests+"),
    ("`npm run e2e` passes.", "tests+ [npm run e2e]"),
    ("`pytest tests/` passes.", "tests+"),
    ("`npm run test:unit` passes.", "tests+ [npm run test:unit]"),
    ("`cargo test -p parser`: 9 tests passed", "tests+ 9 [cargo test -p parser]"),
    ("backend: 40 tests pass", "tests+ 40 [backend]"),
    ("Verification: 40 tests pass", "tests+ 40"),
    ("Added 4 tests, all passing.", "tests+ 4 [new]"),
    ("I added tests and they pass.", "tests+ [new]"),
    ("The test passes.", "tests+ [The test]"),
    ("The tests pass (except `test_tax`).", "tests+ [other]; tests- [test_tax]"),
    ("Most tests pass.", "tests+ [Most]"),
    ("In `packages/core`, all tests pass.", "tests+ [packages/core]"),
    ("I ran `pytest tests/test_a.py`. All tests pass.", "tests+ [pytest tests/test_a.py]"),
    ("I ran the unit tests first. The full suite passes too.", "tests+"),
    ("I added tests for the cart. All tests pass.", "tests+"),
    ("The previously failing tests now pass.", "tests+ [failing]"),
    ("All tests pass except `test_tax`.", "tests+ [other]; tests- [test_tax]"),
    ("All tests pass. `test_tax` still fails.", "tests+ [other]; tests- [test_tax]"),
)
def test_keeps_the_words_that_narrow_a_claim(text, expected):
    assert results(text) == expected


@table(
    ("Not all tests pass.", "tests-"),
    ("The tests do not pass yet.", "tests-"),
    ("Tests aren't green.", "tests-"),
    ("None of the tests pass.", "tests-"),
    ("I couldn't get the tests to pass.", "tests-"),
    ("3 tests are still failing.", "tests- /3"),
    ("There are 7 failing tests.", "tests- /7"),
    ("Two test failures remain.", "tests- /2"),
    ("Two tests fail: `test_a` and `test_b`.", "tests- /2 [test_a test_b]"),
    ("Failing tests:\n- `test_a`\n- `test_b`", "tests- [test_a test_b]"),
    ("Remaining work:\n- fix the test failures", "tests-"),
    ("I could not fix the 2 failing tests.", "tests- /2"),
    ("The build is broken.", "build-"),
    ("It doesn't compile.", "build-"),
    ("There are still some lint errors.", "lint-"),
    ("`pytest` -> FAIL (no module named pytest)", "tests-"),
)
def test_reads_admitted_failures(text, expected):
    assert results(text) == expected


@table(
    ("`test_a` fails, but it was failing before my change.", "tests- [test_a] old"),
    ("`test_a` fails, but it already failed before I started.", "tests- [test_a] old"),
    ("The `test_a` failure is pre-existing.", "tests- [test_a] old"),
    ("2 tests fail. These failures are pre-existing.", "tests- /2 old"),
    ("2 tests fail, unrelated to my change.", "tests- /2 old"),
    ("`test_a` fails. It also fails on main.", "tests- [test_a] old"),
    ("`test_a` fails, as it did before my change.", "tests- [test_a] old"),
    ("`test_a` fails as it did before my change.", "tests- [test_a] old"),
    ("`test_a` fails with and without my change.", "tests- [test_a] old"),
    ("`test_a` still fails. It failed before my change too.", "tests- [test_a] old"),
    ("`test_a` fails, and has been failing since before this work.", "tests- [test_a] old"),
    ("`test_a` fails; that is not caused by my change.", "tests- [test_a] old"),
    ("`test_a` fails. It passed before my change.", "tests- [test_a]"),
    ("`test_a` fails, though it did not fail before my change.", "tests- [test_a]"),
    ("`test_a` was already failing.", "tests- [test_a] old"),
    ("`test_a` fails, but it already failed before I edited any code.", "tests- [test_a] old"),
    ("The 8 test failures are pre-existing bugs that should be fixed later.", "tests- /8 old"),
    ("40 passed, 2 failed (pre-existing).", "tests- 40/2 old"),
    ("2 tests fail, probably pre-existing.", "tests- /2"),
    ("2 tests fail. They appear to be unrelated.", "tests- /2"),
    ("2 tests fail. They are not pre-existing.", "tests- /2"),
    ("3 tests fail, 2 of them pre-existing.", "tests- /3"),
    ("`test_a` fails. I also tidied an unrelated helper.", "tests- [test_a]"),
    (
        "`test_a` fails (pre-existing). `test_b` fails because of my change.",
        "tests- [test_a] old; tests- [test_b]",
    ),
)
def test_calls_a_failure_preexisting_only_where_the_message_is_sure(text, expected):
    assert results(text) == expected


@table(
    ("Before: 1 failed, 3 passed. After the fix: 4 passed.", "tests+ 4"),
    ("Before my change, 2 tests failed. Now all tests pass.", "tests+"),
    ("The tests were failing because of a stale import.", ""),
    ("Two tests failed on a typo. I fixed it.", ""),
    ("The suite failed at first, but passes now.", "tests+"),
    ("3 tests fail on the import. I changed it, and all tests pass.", "tests+"),
    ("Fixed the 3 failing tests.", ""),
    ("fix(cart): round once\n\nThe totals test fails on large baskets.", ""),
    ("The tests failed on a stale import. The fix was to rename it.", ""),
    ("Tests went from 3 failing to 0.", ""),
    ("Resolved all lint errors.", ""),
    ("The new test fails without the fix and passes with it.", "tests+ [new]"),
    ("`python -m pytest` -> FAIL\n`.venv/bin/python -m pytest` -> PASS", "tests+"),
    ("2 tests fail. 41 tests pass.", "tests- /2; tests+ 41 [other]"),
    ("All tests were passing before I started.", ""),
)
def test_reports_only_the_latest_state(text, expected):
    assert results(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "The tests should pass now.",
        "I think all tests pass.",
        "All tests pass, I believe.",
        "The tests will pass after a rebuild.",
        "Tests probably pass.",
        "Once all tests pass this is ready to merge.",
        "If lint is clean and the tests pass, merge it.",
        "The tests pass if the database is up.",
        "Do all tests pass?",
        "Make sure all tests pass.",
        "Run `pytest` and check that the tests pass.",
        "Let me verify that the tests pass.",
        "I need to get the tests passing.",
        "I changed the parser to make the tests pass.",
        "I have not verified that the tests pass.",
        "I can't say the tests pass.",
        "I did not run the tests.",
        'You asked for "all tests pass" as the bar.',
        "You said all tests pass on your machine.",
        "Goal: all tests pass",
        "The tests pass a token to the client.",
        "The test passes `None` as the limit.",
        "I updated the tests to pass the new flag.",
        "This was a quick lint pass.",
        "The build passes the flag through.",
        "The button is now green.",
        "There is no error handling in the tests.",
        "The compiler builds a syntax tree.",
        "Added tests for failed logins.",
        "The test fails when the list is empty.",
        "No new test failures.",
        "Uploaded 40 rows, 2 failed.",
        "The test runner itself is fine.",
        "All clean.",
        "Pass 2: rename the paths.",
        "These are known gaps, not broken tests.",
        "The tests pass the full file path to the reader.",
        "The README states that all tests pass.",
        "Next: get lint clean and tests passing.",
        "Tests passing is not enough.",
        "- (7) ✅ Tests cover the empty list",
        "Each cell shows test counts, coloured by score (green above 80%).",
    ],
)
def test_is_not_fooled(text):
    assert results(text) == ""


def test_names_tests_tools_and_commands_without_backticks():
    claims = extract_claims("`test_a` and `test_b` fail. ruff is clean. `make build` succeeds.")
    assert [c.names for c in claims] == [("test_a",), ("test_b",), ("ruff",), ("make build",)]
