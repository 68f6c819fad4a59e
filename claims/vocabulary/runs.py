"""The words for suites that are often run apart, for formatters, and for commit hooks."""

from .cues import group

# Each suite's usual name, and a pattern for all its spellings.
SUITES = {
    "e2e": r"e2e|end.to.end",
    "integration": r"integrations?|integ|itests?",
    "acceptance": "acceptance",
    "smoke": "smoke",
    "slow": "slow",
    "functional": "functional",
    "contract": "contracts?",
    "browser": "browser",
}
IN_A_BROWSER = ("e2e", "browser")
# What follows a suite's name, where it is one: "the integration and unit tests".
AFTER_A_SUITE = (
    r"(?:[ ,/+&]+(?:and|unit|\d+|{suites})\b){{0,8}}[ -]+(?:tests?|suites?|specs?|ones)\b"
)
NO_SUITE = group("unit, new, existing, other, related, relevant, affected, targeted, regression")
INCLUDING = group("including, incl")
ALSO_INCLUDED = group("included, too, both, as well")
THE_ONLY = (
    r"^only\b(?! (?:on|in|when|with|under)\b)|\bthe (?:one|only|sole|single|lone|remaining)\b"
)
OF_A_FLAKE = group(
    """it, s, is, was, a, an, one, old, known, just, which, that, flaky, flake, flakes, flakiness,
    intermittent, intermittently, timeout, timeouts, times, timed, timing, out, now, and, then,
    sometimes, occasionally, randomly, fails, in, on, ci, issue, network, unrelated, unstable"""
)
UNSKIPPED = group("get, got, gets")

FORMATTER = group("fmt, formatter, formatters, format-check, fmt-check")
# These are also said of a product's own output, so they count only where they stand alone.
FORMATTING = group("formatting, format, formatted")
FORMATTED = group("formatted, reformatted")
HOOK_MANAGERS = group("pre-commit, precommit, prek, husky, lefthook, lint-staged")
HOOKS = group("hook, hooks")
BEFORE_HOOKS = group("commit, git")
COMMITTING = group("commit, committed")
AROUND_A_CHORE = group(
    """check, checks, hook, hooks, code, files, file, step, gate, properly, correctly, changed,
    touched, edited, modified, new, cleanly, successfully, without, issues, issue, errors, changes,
    diff, diffs, output, on, for, everything, run, formatter, formatting"""
)
BEFORE_A_CHORE = group("code, file, files, everything, new, changed, touched, edited, modified")
NO_OUTPUT = group("prints, printed, lists, listed, makes, made, left, to, change, reformat, do")
IN_PART = group("only, just, changes, changed, edited, modified")  # "formatting changes only"
# Options that do not change what a formatter takes for formatted.
PLAIN_OPTIONS = group(
    """--check, --check-only, --diff, --write, --all, --quiet, --list-different, --, -l, -d, -w, -c,
    -q, -s, --all-files, -a, --files, --verbose, -v, --show-diff-on-failure, --silent"""
)
