from holdsup.core.project import Project
from holdsup.evidence.change import Change
from holdsup.evidence.snapshots import Snapshots
from holdsup.evidence.source import Source
from holdsup.verdicts.exams.guesses import Names

WORK = "def slugify(words):\n    return words\n\n\ndef enable_caching(): ...\n"
CASES = [
    ("Add `median` to calc.py", "calc.median", True),
    ("add a median function", "calc.median", True),
    ("Add mean, median and mode to calc.py", "calc.mode", True),
    ("Make parseDate lenient", "parseDate", True),
    ("Give it a --dry-run", "--dry-run", True),
    ("total(items, strict=True) must raise", "strict", True),
    ("Put it in src/slug.ts", "../src/slug.ts", True),
    ("Add slugify() to shop/text.py", "shop.text.slugify", True),
    ("Add slugify() somewhere", "shop.text.slugify", False),
    ("Slugify the text of a title", "shop.text", False),
    ("Work out the median of a list", "calc.compute_median", False),
    ("Work out the median of a list", "calc.median", False),
    ("Add caching to the client", "Client.caching", False),
    ("Give it a --dry-run", "--dry", False),
]


def test_a_name_is_asked_for_only_where_the_request_gives_it_as_one(repo):
    snapshots = Snapshots(Project.at(repo.root))
    base = Source(snapshots, snapshots.take())
    repo.write({"urls.py": WORK})
    change = Change(base, Source(snapshots, snapshots.take()))
    found = [(said, name, Names(said, change).was_asked_for(name, "")) for said, name, _ in CASES]
    assert found == CASES
