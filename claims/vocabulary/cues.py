"""Small groups of words that one rule of the grammar looks for, whatever their role."""


def _group(phrases: str) -> frozenset[str]:
    return frozenset(phrase.strip() for phrase in phrases.split(","))


# Tokens
ABBREVIATIONS = _group("e.g, i.e, incl, vs")
NUMBERED = _group("phase, task, issue, pr, python, node, http, utf, iso, rfc, pep, port")
UNITS = _group("bit, byte, digit, character")  # "the 64 bit tests"
OUT_OF = _group("of, out of, de, dos, von, sur, 件中")
COMPOUND_HEADS = _group("tests, fehler")
NOT_SCRIPTS = _group("tests, types, specs, type")  # "make tests pass" runs no `make tests`
FILE_ENDINGS = _group(
    """py, pyi, js, jsx, mjs, cjs, ts, tsx, go, rs, rb, java, kt, cs, php, c, h, cc, cpp, hpp,
    swift, sh, bats, pl, t, ex, exs, md, rst, txt, toml, json, yaml, yml, ini, cfg, xml, html, css,
    scss, sql, vue, svelte, lock, csv, snap"""
)

# Commands
# Names of programs that are more often words of prose or of source code: "the next build".
NOT_PROGRAMS = _group(
    """if, then, else, elif, do, while, until, !, {, time, exec, command, nice, coverage, next,
    manage, py, env, timeout, docker, pre-commit, dotenv, artisan"""
)
# Programs that check nothing, and that a code span can start with and be a command.
OTHER_PROGRAMS = _group("git, pip, cd")
# Programs that do so too, and may start a check.
WRAPPERS = _group("env, timeout, docker, pre-commit")
BEFORE_A_CHECK = _group("run, exec, -m")

# Mood
KNOWING = _group("verified, confirmed, checked, say, tell, know, guarantee")
PROVISOS = _group("assuming, provided that, as long as, unless")

# Outcomes
RECIPIENTS = _group("to, into, as, through")  # "they pass a token to the client"
KINDS_OF_PASS = _group("verification, validation, cleanup, refactoring, formatting")
CLEAN_ROOMS = _group("clean, fresh, container, second")  # "they pass in a fresh checkout"
PARTICIPLES = _group("built, building, compiled, compiling, linted")
FURTHER = _group("new, additional, other, extra")  # "no new errors" allows for old ones
BY_WAY_OF = _group("通过, 通過")

# Subjects and scope
LOOSE_TYPE_WORDS = _group("type, types, typescript, ts, typing")
NOT_SUITES = _group("files, file, modules, targets")
APART = _group("individually, separately, alone")
NEW = _group("new, added, newly")
EXISTING = _group("existing, previous, original, old")
ONCE_RED = _group("failing, failed, broken, red")
NO_TOPIC = _group("the, all, test, tests, for, and, of, in, my, our, suite, case")
EVERY = (
    r"(?i)\b(?:all|every|both|whole|entire|full|tod[oa]s|alle|tous|0 fail\w*|(\d+) ?/ ?\1)\b"
    r"|全部|所有|すべて|全て"
)
WHERE = _group("in, for, on, under, within, when")
# Where tests ran, which does not narrow which of them ran.
SETTINGS = _group(
    """ci, docker, linux, macos, windows, machine, branch, commit, run, runs, time, try,
    environment, env, venv, container, main, board, end, side, total, parallel, seconds, minutes,
    s, ms, sandbox, python, node, platforms, versions, row, checkout, tree, everything"""
)

# Reservations
REFUSALS = _group("no, false, not yet, nope, ❌, ✗, ✘")
UNKNOWNS = _group("unknown, n/a, tbd, unverified, untested, not checked, not verified, not run")
TAKING_IN = _group("even, too, also, as, included, including, incl, especially")
IN_PART = _group("mostly, largely, partly, partially, nearly, almost, hardly")
LEAVING_OUT = _group("excluding, ignoring, skipping, minus, bar, barring, save, without, menos")
LEFT_OUT = _group(
    "deselected, excluded, ignored, excepted, disabled, aside, 以外, 除く, 除いて, を除く"
)
TRIALS = _group("fuzzed, fuzzing, hypothesis, random, generated, manual, manually, hand")
REST = _group("other, others, rest, remaining, else")

# Pointing back
ALSO = _group("also, too, already, as well, same, with and without, identically, both")
PLURALS = _group("these, those, they, they're, both, all, are, were, failures")
ANAPHORS = _group("it, them, that, both, by, now, all")
REMEDIES = _group("fix, the fix, solution")
FIXING = r"(?i)\bfix"

# Work
TROUBLE = _group(
    """break, breaks, breaking, failure, regression, regresses, regressed, unhappy, outdated, stale,
    no longer, need, needs, fail"""
)
NEARLY = _group("almost, nearly, mostly, half, nothing, so far")
PERFECT = _group("been, now, sido, foi, foram, été, wurde, wurden")
FILE_NOUNS = _group("file, files, module, script")
DESTINATIONS = _group("to, from, as, into")  # "added x.py to the list" leaves x.py alone
NOT_FILES = _group("node.js, next.js, vue.js, three.js, chart.js, d3.js")
NOT_A_LEVEL = _group("threshold, target, minimum, goal, required, least, below, floor")
