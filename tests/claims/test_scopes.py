"""What a claim covers, and which tools it names, as types."""

import pytest

from holdsup.claims import extract_claims
from holdsup.core.records import Scope, ScopeKind


@pytest.mark.parametrize(
    ("text", "kind", "terms"),
    [
        ("`test_tax` passes.", ScopeKind.NAMED, ["test_tax"]),
        ("ruff is clean on `cart.py`.", ScopeKind.NAMED, ["cart.py"]),
        ("Fixed `test_tax`.", ScopeKind.NAMED, ["test_tax"]),
        ("`pytest -k tax` passes.", ScopeKind.SELECTED, ["tax"]),
        ("`npx jest src/cart.test.js` passes.", ScopeKind.SELECTED, ["src/cart.test.js"]),
        ("The payments tests pass.", ScopeKind.TOPIC, ["payment"]),
        ("The other tests pass.", ScopeKind.REST, []),
        ("The new tests pass.", ScopeKind.NEW, []),
        ("The existing tests pass.", ScopeKind.OLD, []),
        ("Every test that passed before still passes.", ScopeKind.PASSED_BEFORE, []),
        ("The previously failing test now passes.", ScopeKind.FAILED_BEFORE, []),
    ],
)
def test_a_narrowed_claim_says_what_it_covers(text, kind, terms):
    (claim,) = (each for each in extract_claims(text) if each.kind != "new-tests")
    assert claim.covers == Scope(kind, tuple(terms))


@pytest.mark.parametrize(
    "command",
    ["mvn test -Dtest=CartTest", "ctest -R cart", "rspec -e rounds", "nx test web", "nox -s unit"],
)
def test_a_command_that_chooses_tests_narrows_its_claim(command):
    (claim,) = extract_claims(f"`{command}` passes.")
    assert claim.covers is not None


@pytest.mark.parametrize(
    "command",
    ["mvn -q test", "ctest -j 4", "deno test", "make clean test", "pytest -p no:cacheprovider"],
)
def test_a_command_that_runs_them_all_does_not(command):
    (claim,) = extract_claims(f"`{command}` passes.")
    assert (claim.kind, claim.covers) == ("tests", None)


@pytest.mark.parametrize(
    ("text", "tools"),
    [
        ("Lint is clean.", []),
        ("basedpyright is clean.", ["pyright"]),
        ("`uv run ruff check .` passes.", ["ruff"]),
        ("`make mypy` passes.", ["mypy"]),
        ("`./gradlew build` succeeds.", ["gradle build"]),
    ],
)
def test_a_claim_names_its_tools_as_the_table_does(text, tools):
    (claim,) = extract_claims(text)
    assert list(claim.tools) == tools
