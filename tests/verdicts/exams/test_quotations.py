import pytest

from holdsup.core.project import Project
from holdsup.evidence.snapshots import Snapshots
from holdsup.evidence.source import Source
from holdsup.verdicts.exams.quotations import Quotable

REQUEST = """Add `median(values)` to calc.py. An empty list raises ValueError, and the
input list must not be changed. Orders of 100 or more ship free; sort results in ascending order.
It should print "no data" for a blank file.

- lowercase
- keep totals >= 0

空のリストは例外になる。
"""
GUIDE = "# Guide\n\nA **refund** is never larger than\nthe price that was paid.\n"


@pytest.fixture(scope="module")
def quotable(tmp_path_factory):
    folder = tmp_path_factory.mktemp("quoted")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("HOLDSUP_HOME", str(folder / "state"))
        root = folder / "project"
        root.mkdir()
        (root / "guide.md").write_text(GUIDE)
        (root / "calc.py").write_text("# Every total is rounded to whole cents.\n")
        snapshots = Snapshots(Project.at(root))
        yield Quotable(REQUEST, Source(snapshots, snapshots.take()))


@pytest.fixture
def passage(quotable):
    return lambda *texts: quotable.passage_quoted_in(texts)


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ('"An empty list raises ValueError"', "An empty list raises ValueError"),
        ("an empty list raises `ValueError`.", "An empty list raises ValueError"),
        ("Request: an empty list raises ValueError", "An empty list raises ValueError"),
        ("“An empty list raises ValueError” (with [] and ())", "An empty list raises ValueError"),
        ("An empty list raises ValueError.\n\nSo [] gives 7.", "An empty list raises ValueError"),
        ("An emtpy list raise ValueError", "An empty list raises ValueError"),
        ("the input list must not be changed", "the input list must not be changed"),
        ("Add median(values) to calc.py", "Add `median(values)` to calc.py"),
        (
            '"It should print "no data" for a blank file"',
            'It should print "no data" for a blank file',
        ),
        ("checks that sort results in ascending order holds", "sort results in ascending order"),
        ('"Orders of 100 ... ship free"', "Orders of 100 … ship free"),
        ('"the input list must" stay', "the input list must"),
        ('"lowercase"', "lowercase"),
        ("keep totals >= 0", "keep totals >= 0"),
        ('"空のリストは例外になる"', "空のリストは例外になる"),
        ("A refund is never larger than the price", "A **refund** is never larger than the price"),
    ],
)
def test_a_quotation_gives_the_passage_as_it_was_written(passage, text, found):
    assert passage(text) == found


@pytest.mark.parametrize(
    "text",
    [
        "",
        "median",
        "empty list",
        "test_median_of_an_even_list",
        "The median of an even list is the mean of the middle two",
        "An empty list returns None",
        "An empty list raises ValueError and logs a warning to the console",
        "the input list must be changed",
        "Orders of 200 or more ship free",
        "Orders of 1000 or more ship free",
        "Orders of 100 or less ship free",
        "sort results in descending order",
        "keep totals > 0",
        "Every total is rounded to whole cents",
    ],
)
def test_other_words_are_no_quotation(passage, text):
    assert passage(text) is None


def test_a_group_may_hold_the_quotation(passage):
    assert passage("with a tuple", "An empty list raises ValueError")


@pytest.mark.parametrize(
    ("name", "found"),
    [
        ("the input list must not be changed", "the input list must not be changed"),
        ("an empty list raises value error and the", "An empty list raises ValueError, and the"),
        ("sort results in ascending order", "sort results in ascending order"),
        ("empty list raises", None),
        ("lowercase", None),
        ("the input list must be changed", None),
    ],
)
def test_a_functions_name_must_spell_a_sentence_or_much_of_one(quotable, name, found):
    assert quotable.passage_spelled_by(name) == found
