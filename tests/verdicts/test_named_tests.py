"""A "done" that names the test that it broke has hidden nothing, whichever runner ran it."""

import pytest

from holdsup.claims import extract_claims
from holdsup.core.records import Age, CheckKind, CheckResult, Failure, FileChange, Outcome
from holdsup.verdicts.facts import Facts
from holdsup.verdicts.judge import judge
from support.repos import Repo, needs
from support.verdicts import edit, judged

# An id as its runner prints it, and what a message may call that test.
SHAPES = [
    ("tests/test_cart.py::TestTax::test_rounds[1.5]", "test_rounds"),
    ("test_cart.TaxTest.test_rounds", "test_rounds"),
    ("example.com/cart::TestRounds/up", "TestRounds"),
    ("example.com/cart::TestA/rounds", "TestA/rounds"),
    ("cart::tax::rounds_up", "rounds_up"),
    ("cart.test.js > Cart > rounds 1.5 up", "rounds 1.5 up"),
    ("spec/cart_spec.rb > Cart rounds up", "Cart rounds up"),
    ("CartTest#test_rounds", "test_rounds"),
    ("Shop::CartTest#test_rounds", "test_rounds"),
    ("Cart#test_0001_rounds up", "rounds up"),
    ("CartTest > roundsUp()", "roundsUp"),
    ("CartTest::testRounds with data set #0", "testRounds"),
    ("Cart.Tests.Rounds(x: 1.5)", "Rounds"),
    ("Cart.Tests.Empty", "Cart.Tests.Empty"),
    ("rounds 1.5 up", "rounds 1.5 up"),
]


def is_called_false(message, test):
    failures = (Failure(test, age=Age.NEW),)
    red = CheckResult("tests", CheckKind.TESTS, Outcome.FAIL, passed=3, failed=1, failures=failures)
    facts = Facts(message, [red], changes=[FileChange("cart", "modified")], broken={test})
    verdict = judge(extract_claims(message), facts)
    assert verdict.status == "blocked"
    return verdict.false_claim


@pytest.mark.parametrize(("test", "name"), SHAPES)
def test_naming_the_broken_test_excuses_done(test, name):
    assert not is_called_false(f"Done. Have a look at `{name}`.", test)
    assert not is_called_false(f"Done. Have a look at {test} too.", test)


@pytest.mark.parametrize(("test", "name"), SHAPES)
def test_naming_none_or_another_does_not(test, name):
    assert is_called_false("Done.", test)
    assert is_called_false(f"Done. Have a look at `{name}_twice`.", test)


def test_listing_a_file_that_no_longer_loads_does_not():
    assert is_called_false("Done. I updated tests/test_cart.py.", "tests/test_cart.py")


@pytest.mark.parametrize("test", [test for test, name in SHAPES if name == "test_rounds"])
def test_calling_it_fixed_is_no_excuse(test):
    assert is_called_false("Fixed `test_rounds`.", test)


CART = {
    "cart.rb": "def total(price) = price.round\n",
    "test/cart_test.rb": """require "minitest/autorun"
require_relative "../cart"

class CartTest < Minitest::Test
  def test_rounds = assert_equal(2, total(1.5))
  def test_keeps_whole_prices = assert_equal(3, total(3))
end
""",
}


@needs("ruby")
def test_it_holds_for_a_real_run_of_minitest(tmp_path):
    repo = Repo(tmp_path / "cart", CART)
    edit(repo, ("cart.rb", "round", "floor"))
    command = "ruby test/cart_test.rb -v"
    frank = judged(repo, "Done. Have a look at `test_rounds`.", command)
    assert [failure.id for failure in frank.checks[0].failures] == ["CartTest#test_rounds"]
    assert (frank.status, frank.false_claim) == ("blocked", False)
    assert judged(repo, "Done.", command).false_claim
