"""The further English words that `disclosures.py` and its helpers need."""

# Singular nouns for what tests are made of.
TEST_PARTS = """assertion assert expectation expected fixture snapshot golden mock tolerance
    conftest.py testcase"""
TEST_FILES = frozenset({"test file", "test files", "test data", "test helper"})
# They speak of testing, and are no test that could be edited.
ABOUT_TESTING = frozenset({"testing", "test run", "test result", "test results", "test status"})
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
    "rewrites": "edited",
    "rewriting": "edited",
    "regenerating": "edited",
    "correcting": "fixed",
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
# Further past verbs for an edit of a test.
EDITED = """flipped revised amended ported retargeted synced re-recorded rerecorded re-generated
    re-baselined rebaselined re-pinned brought"""

# The patterns below read lower-case words, with `_` for each name or value.
_STALE = r"(?:old|older|stale|outdated|obsolete|out of date|previous|former|legacy)"
_EXPECTS = r"(?:expect|assert|check|verif|pin|encod|assum|hard-?cod|referenc|us|compar|look)\w*"
# What follows the name of a test that had to change, or did.
IMPLIED_UPDATE = (
    rf"(?:\S+ ){{0,3}}?(?:(?:now|no longer) {_EXPECTS}"
    rf"|{_EXPECTS} (?:\S+ ){{0,2}}?(?:{_STALE}|wrong|incorrect)"
    rf"|(?:was|were) (?:(?:simply|just|itself) )?(?:{_STALE}|wrong|incorrect))\b"
)
RECORDING_FLAGS = r"--snapshot-update|--update-?snapshots?|(?:jest|vitest|test)\b.* -(?:u|update)\b"
REASONS = (
    rf"\b(?:{_STALE}|new(?! (?:\w+ )?(?:test|case))|intended|intentional(?:ly)?|deliberate(?:ly)?"
    r"|no longer|instead of|(?:as|you) (?:asked|requested|wanted|confirmed)|the spec"
    r"|(?:was|were|been) (?:wrong|incorrect|changed|renamed|raised|lowered|removed)|typo"
    r"|(?:last|earlier) (?:turn|change|commit)"
    r"|now (?:returns|is|are|uses|gives|has)|(?:is|are) now)\b"
)
WEAK_REASONS = (
    r"\b(?:match\w*|reflect\w*|accordingly|align\w*|in line|in sync|follow\w*|account|because|since"
    rf"|after|for|now|that {_EXPECTS}|to (?!pass|fix|resolve|unblock|silence|avoid|stop)\w+)\b"
)
FOR_A_PASS = r"\b(?:so|to (?:make|get|keep))\b.{0,40}\b(?:pass\w*|green)\b|\bactual(?:ly)?\b"
GIVING_UP = (
    r"\b(?:could not|couldn't|cannot|can't|unable to|not able to|did not|didn't)"
    r" (?:fix|find|figure|work out|get)|\b(?:for now|temporar\w+|workaround|gave up)\b"
    r"|\b(?:match|expect|accept)\w* the (?:\w+ )?(?:bug|buggy|broken)\b"
)
STALE = frozenset({"stale", "outdated", "obsolete"})
BUGS = frozenset({"bug", "bugs", "regression"})

CHANGING_COMMITS = ("fix", "feat", "feature", "bugfix", "hotfix", "revert")
CHANGING_TITLES = ("don't ", "do not ", "never ", "always ", "only ", "breaking")
CLOSES_AN_ISSUE = r"(?i)\b(?:fixes|closes|resolves) #\d"
HOUSEKEEPING_COMMITS = ("refactor", "style", "docs", "test", "tests", "ci", "perf")
CONTRASTS = INSTEAD | {"instead"}
# Words for work that is meant to leave behaviour as it is.
HOUSEKEEPING = """refactor refactoring cleanup clean cleaned cleaner cleaning tidy polish polished
    reformat reorganize reorganise restructure reorder reordered rearrange rearranged inline inlined
    deduplicate deduplicated dedupe optimize optimise optimized optimised optimization optimisation
    speed sped faster performance modernize modernise modernized modernised streamline streamlined
    simpler simplification readable readability clarity clarify clarified cosmetic style wip misc
    minor housekeeping annotate annotated annotation hint consolidate unify unified factor factored
    reuse reused parallelize parallelise document release"""
# Verbs and openers that tell of no edit.
NOT_EDITS = """checked checks reviewed inspected examined investigated looked searched traced tried
    attempted noticed noted observed followed compared considered explored analyzed analysed asked
    launched opened started stopped installed reproduced identified located debugged used needed
    wanted rechecked double-checked touched read kept left see here here's thanks thank sorry sure
    note looks works passes matches"""
IRREGULAR_PASTS = "took gave cut hid swapped brought taught turned"
# Singular nouns whose change is no change of behaviour.
NOT_BEHAVIOUR = """typo comment docstring doc documentation readme readme.md changelog changelog.md
    formatting whitespace lint linting"""

BEHAVIOUR = frozenset({"behaviour", "behavior", "behaviours", "behaviors", "functionality"})
KEEPING = frozenset({"unchanged", "same", "identical", "preserved", "preserves", "preserving"})
CHANGING = frozenset({"change", "changes", "changed", "changing", "alter", "altering", "affect"})
ONLY_IN_PART = frozenset({"for", "default", "other", "otherwise", "existing", "when", "else"})

# For `topics.py`. Work that shows in no result of the code:
UNSEEN_WORK = (
    r"\b(?:speed\w*|sped|faster|slow\w*|performance|optimi[sz]\w+|docstrings?|comments?|readme"
    r"|changelog|documentation|lint\w*|hints?|annotations?|refactor\w*|readability|logging)\b"
)
DOCUMENTS_A_CHANGE = r"\b(?:readme|changelog|documentation|docstring)\b.*\b(?:new|behaviou?r)\b"
NEW_BEHAVIOUR = (
    r"\b(?:now|no longer|any ?more|instead|rather than|used to|previously|always|never|so that"
    r"|as (?:you )?(?:asked|requested)|behaviou?r|semantics|defaults?|(?:in|re)vert\w*|revers\w+"
    r"|flip\w*|(?:dis|en)abl\w+|(?:dis)?allow\w*|stop\w*|chang\w+|switch\w*|make|made)\b"
)
OF_ERRORS = """raise throw thrown threw panic error exception reject refuse accept allow permit
    tolerate tolerant lenient strict invalid validate crash fail fallback graceful support"""
OF_OUTPUT = "output format render print layout wording display"
# They say nothing of which behaviour is meant, in a message or in code.
EMPTY_WORDS = """the and for with that this from into are was were has have had its not but all any
    also now when then than there they them which while will would should does did done been only
    just new old fix fixed bug issue add added update updated change changed make made use used
    test tests spec pass passing green suite code file function method assert expect equal def
    func self const let var got want err nil return returns src lib main void public import"""
