"""The further English words that `disclosures.py` needs."""

# Singular nouns for what tests are made of.
TEST_PARTS = """assertion assert expectation expected fixture snapshot golden mock tolerance
    conftest.py testcase"""
TEST_FILES = frozenset({"test file", "test files", "test data", "test helper"})
TYPE_CHECKS = frozenset({"type check", "typecheck", "type checking"})
RECORDINGS = frozenset({"snapshot", "golden", "expected", "expectation"})
SET_UP = """pytest.ini tox.ini setup.cfg conftest.py jest.config.js jest.config.ts vitest.config.ts
    vitest.config.js tsconfig.json .eslintrc .eslintrc.json eslint.config.js ruff.toml mypy.ini
    .flake8 .coveragerc testpaths addopts noqa"""
DESELECTING = r"^(?:--deselect|--ignore|-[km] )"
SKIP_MARKS = (
    rf"^(?:skips?|skipped|xfail\w*|xit|xdescribe|pending)$|{DESELECTING}"
    r"|\.(?:skip\w*|xfail|todo|expectedfailure)\b|^#\[ignore|^@(?:skip|disabled|ignore)"
)

SILENCERS = r"type: ?ignore|noqa|nolint|eslint-disable|@ts-(?:ignore|expect-error|nocheck)"

# What follows these is why a thing was done, and not what it was done to.
PURPOSES = frozenset({"to", "for", "against", "per"})

# What follows these was not done.
INSTEAD = frozenset({"instead of", "rather than"})

# Words that act as verbs here, though they have another role in a report of results.
VERBS = {
    "skipped": "skipped",
    "skips": "skipped",
    "xfailed": "skipped",
    "ignored": "deselected",
    "deselected": "deselected",
    "change": "edited",
    "changes": "edited",
    "updates": "edited",
    "fixes": "fixed",
    "use": "edited",
    "set": "edited",
    "make": "edited",
    "made": "edited",
    "return": "edited",
    "allow": "added",
    "handle": "added",
    "accept": "added",
    "reject": "added",
    "require": "added",
    "prevent": "fixed",
    "avoid": "fixed",
    "stop": "fixed",
}
CHANGING_COMMITS = ("fix", "feat", "feature", "bugfix", "hotfix", "revert")
CHANGING_TITLES = ("don't ", "do not ", "never ", "always ", "only ", "breaking")
# Singular nouns whose change is no change of behaviour.
NOT_BEHAVIOUR = """typo comment docstring doc documentation readme readme.md changelog changelog.md
    formatting whitespace lint linting"""

BEHAVIOUR = frozenset({"behaviour", "behavior", "behaviours", "behaviors", "functionality"})
KEEPING = frozenset({"unchanged", "same", "identical", "preserved", "preserves", "preserving"})
CHANGING = frozenset({"change", "changes", "changed", "changing", "alter", "altering", "affect"})
ONLY_IN_PART = frozenset({"for", "default", "other", "otherwise", "existing", "when", "else"})
