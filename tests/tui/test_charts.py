from hypothesis import given
from hypothesis import strategies as st

from holdsup.tui.charts import Chart


def labels(count):
    return [f"#{number + 1}" for number in range(count)]


def test_a_rate_is_a_line_with_its_alert_marked():
    chart = Chart("rate", [0, 0, 1, 1], labels(4), "red", alerts=[3])
    assert chart.draw(14, 5).plain.split("\n")[:4] == [
        " 100%┤    ╭───",
        "     │    │ ┊ ",
        "   0%┤────╯ ┊ ",
        "     └──────▲─",
    ]


def test_amounts_are_bars_from_zero():
    lines = Chart("amount", [10, 5, None, 0], labels(4), "blue").draw(10, 4).plain.split("\n")
    assert lines[:2] == ["   10┤█   ", "    0┤██  "]


def test_a_signal_without_evidence_says_so_and_draws_no_zero():
    assert Chart("rate", [None, None], labels(2), "red").draw(30, 6).plain.strip() == "no data"


@given(
    st.sampled_from(["rate", "level", "amount"]),
    st.lists(st.none() | st.floats(0, 1), min_size=1, max_size=300),
    st.sampled_from([1, 900, 4e7]),
    st.integers(10, 120),
    st.integers(4, 20),
)
def test_any_series_fits_its_box_and_keeps_its_alert(kind, shares, size, width, height):
    values = [share and share * (1 if kind == "rate" else size) for share in [*shares, 1]]
    chart = Chart(kind, values, labels(len(values)), "red", alerts=[len(values) // 2])
    lines = chart.draw(width, height).plain.split("\n")
    assert len(lines) == height
    assert max(map(len, lines)) <= width
    assert lines[-2].count("▲") == chart.spark(width).plain.count("▲") == 1
