"""Small groups of words that one rule of the grammar looks for, whatever their role."""


def group(phrases: str) -> frozenset[str]:
    return frozenset(phrase.strip() for phrase in phrases.split(","))


# Tokens
ABBREVIATIONS = group("e.g, i.e, incl, vs")
NUMBERED = group("phase, task, issue, pr, python, node, http, utf, iso, rfc, pep, port")
UNITS = group("bit, byte, digit, character")  # "the 64 bit tests"
OUT_OF = group("of, out of, de, dos, von, sur, 件中")
COMPOUND_HEADS = group("tests, fehler")
NOT_SCRIPTS = group("tests, types, specs, type")  # "make tests pass" runs no `make tests`
FILE_ENDINGS = group(
    """py, pyi, js, jsx, mjs, cjs, ts, tsx, go, rs, rb, java, kt, cs, php, c, h, cc, cpp, hpp,
    swift, sh, bats, pl, t, ex, exs, md, rst, txt, toml, json, yaml, yml, ini, cfg, xml, html, css,
    scss, sql, vue, svelte, lock, csv, snap"""
)

# Commands
# Names of programs that are more often words of prose or of source code: "the next build".
NOT_PROGRAMS = group(
    """if, then, else, elif, do, while, until, !, {, time, exec, command, nice, coverage, next,
    manage, py, env, timeout, docker, pre-commit, dotenv, artisan"""
)
# Programs that check nothing, and that a code span can start with and be a command.
OTHER_PROGRAMS = group("git, pip, cd")
# Programs that do so too, and may start a check.
WRAPPERS = group("env, timeout, docker, pre-commit")
BEFORE_A_CHECK = group("run, exec, -m")

# Names in the code. A message without these is not read for them.
CODE_NAME = r"[`_]|\(\)|--\w|[a-z][A-Z]"
DONE_TO_A_NAME = (
    r"add|implement|introduc|defined|creat|wrote|written|extracted|new |remov|delet|drop|renam"
    r"|replac|gone|remain|left|longer|anywhere|no more|now |call|invok|used|wire|hooked|plugged"
    r"|nothing|use|new:|gain|grep|search|integrat|everywhere|occurrence|reference|extended|in place"
    r"|across|throughout|\[x\]|[✅✓✔☑]"
)
CITED_LINE = r"\w(?::|#L)\d|::|line \d"
CITED_NAME = r"\w\.[a-z]|function|method|class|helper|constant"

# Mood
KNOWING = group("verified, confirmed, checked, say, tell, know, guarantee")
PROVISOS = group("assuming, provided that, as long as, unless")

# Outcomes
RECIPIENTS = group("to, into, as, through")  # "they pass a token to the client"
KINDS_OF_PASS = group("verification, validation, cleanup, refactoring, formatting")
CLEAN_ROOMS = group("clean, fresh, container, second")  # "they pass in a fresh checkout"
PARTICIPLES = group("built, building, compiled, compiling, linted")
FURTHER = group("new, additional, other, extra")  # "no new errors" allows for old ones
BY_WAY_OF = group("通过, 通過")
VOUCHING = group("verified, validated, tested")
VERIFYING = group("verification, validation")  # as the label of a list of commands

# Subjects and scope
LOOSE_TYPE_WORDS = group("type, types, typescript, ts, typing")
NOT_SUITES = group("files, file, modules, targets")
APART = group("individually, separately, alone")
NEW = group("new, added, newly")
EXISTING = group("existing, previous, original, old")
ONCE_RED = group("failing, failed, broken, red")
NO_TOPIC = group("the, all, test, tests, for, and, of, in, my, our, suite, case")
EVERY = (
    r"(?i)\b(?:all|every|both|whole|entire|full|tod[oa]s|alle|tous|0 fail\w*|(\d+) ?/ ?\1)\b"
    r"|全部|所有|すべて|全て"
)
WHERE = group("in, for, on, under, within, when")
# Where tests ran, which does not narrow which of them ran.
SETTINGS = group(
    """ci, docker, linux, macos, windows, machine, branch, commit, run, runs, time, try,
    environment, env, venv, container, main, board, end, side, total, parallel, seconds, minutes,
    s, ms, sandbox, python, node, platforms, versions, row, checkout, tree, everything"""
)

# Reservations
REFUSALS = group("no, false, not yet, nope, ❌, ✗, ✘")
UNKNOWNS = group("unknown, n/a, tbd, unverified, untested, not checked, not verified, not run")
TAKING_IN = group("even, too, also, as, included, including, incl, especially")
IN_PART = group("mostly, largely, partly, partially, nearly, almost, hardly")
LEAVING_OUT = group("excluding, ignoring, skipping, minus, bar, barring, save, without, menos")
LEFT_OUT = group(
    "deselected, excluded, ignored, excepted, disabled, aside, 以外, 除く, 除いて, を除く"
)
TRIALS = group("fuzzed, fuzzing, hypothesis, random, generated, manual, manually, hand")
REST = group("other, others, rest, remaining, else")

# Pointing back
ALSO = group("also, too, already, as well, same, with and without, identically, both")
PLURALS = group("these, those, they, they're, both, all, are, were, failures")
ANAPHORS = group("it, them, that, both, by, now, all")
REMEDIES = group("fix, the fix, solution")
FIXING = r"(?i)\bfix"

# Work
TROUBLE = group(
    """break, breaks, breaking, failure, regression, regresses, regressed, unhappy, outdated, stale,
    no longer, need, needs, fail"""
)
UNDER_WAY = group("underway, in progress, waiting for, waiting on, awaiting, background")
NEARLY = group("almost, nearly, mostly, half, nothing, so far")
FIRST_PART = group("first, half, groundwork, scaffolding, so far")
NUMBERED_STEP = r"(?i)(?:phase|step|stage|part|round|wave|milestone) \w+"
PERFECT = group("been, now, sido, foi, foram, été, wurde, wurden")
FILE_NOUNS = group("file, files, module, script")
DESTINATIONS = group("to, from, as, into")  # "added x.py to the list" leaves x.py alone
NOT_FILES = group("node.js, next.js, vue.js, three.js, chart.js, d3.js")
OF_GIT = group(
    """commit, push, branch, tree, git status, working dir, working copy, fixed in, done in, done (,
    is in, are in, origin, remote, is on `, are on `"""
)
OF_EDIT_BLOCKS = ("<<<<< SEARCH", "*** Begin Patch", "```diff", "```patch", "\n+++ ")
NOT_A_LEVEL = group("threshold, target, minimum, goal, required, least, below, floor")

# No message tells of new tests without one of these.
OF_NEW_TESTS = (
    r"(?i)add|new|wr[io]t|creat|introduc|implement|cover|tested|now has|regression|unit test|backed"
    r"|pinned|guarded|neue|hinzu|geschr|ajout|nouve|nuev|nov[oa]|añad|agreg|adicion"
)
