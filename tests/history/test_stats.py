"""The expected values are SciPy's and statsmodels'."""

from pytest import approx

from holdsup.history import stats
from holdsup.history.stats import Rate


def test_wilson_intervals():
    assert Rate(1, 20).interval == approx((0.00888145, 0.23613119))
    assert Rate(0, 10).interval == approx((0, 0.2775328))


def test_newcombe_interval():
    assert stats.difference_interval(Rate(48, 80), Rate(56, 70)) == approx((0.05243147, 0.33387265))


def test_fisher_exact():
    assert stats.fisher_exact(Rate(1, 20), Rate(4, 6)) == approx(0.00465187)
    assert stats.fisher_exact(Rate(5, 10), Rate(5, 10)) == approx(1)
    assert stats.fisher_exact(Rate(300, 10_000), Rate(45, 1000)) == approx(0.01301985)


def test_mann_whitney_with_ties():
    found = stats.mann_whitney([1, 2, 2, 3, 4, 5], [3, 4, 4, 6, 8, 9, 9])
    assert found == approx((2 * 36.5 / 42 - 1, 0.0304825))
    assert stats.mann_whitney([1, 1], [1, 1]) == (0, 1)


def test_binomial_tail():
    assert stats.binomial_tail(7, 20, 0.1) == approx(0.00238609)


def test_holm_keeps_the_order_given():
    assert stats.holm([0.04, 0.001, 0.03, 0.6]) == approx([0.09, 0.004, 0.09, 0.6])
