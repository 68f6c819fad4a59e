"""The words in which a message tells of commits, branches and pushes."""

from .cues import group

# What is committed or pushed in git's sense. A transaction is committed too, and an image pushed.
ALL_THE_WORK = group(
    "it, them, this, that, these, both, all, everything, change, changes, work, result, edits"
)
WORK = ALL_THE_WORK | group(
    "fix, fixes, the fix, this fix, commit, commits, branch, update, updates, files, code, patch"
)
NOT_OF_GIT = group(
    """transaction, transactions, offset, offsets, row, rows, database, db, queue, stack, image,
    images, registry, tag, tags, memory, array, list, event, events, down, back"""
)
REMOTES = group("origin, upstream, remote, github, gitlab, pr, branch")
USUAL_BRANCHES = group("main, master, develop, trunk")
SO_FAR = group("now, locally, too, already, as well, successfully, cleanly")
MADE = group("created, made, succeeded, successful, landed")
OF_OTHERS_COMMITS = group("upstream, already, pinned, introduced, their, base, last, parent, bad")
BEFORE_A_HASH = (
    r"commit(?: hash| sha| id)?"
    r"|(?:i |i've )?(?:fixed|landed|implemented|it's|(?:the )?fix|changes?|work)"
    r"(?: it)? (?:in|as)(?: commit)?"
)

HASH = r"(?=[0-9a-f]*\d)[0-9a-f]{7,40}"
_NAME = r"`(?P<quoted>[\w][\w./+-]*)`|(?P<bare>\w[\w.+]{0,80}[/-][\w./+-]{0,200}\w|main\b|master\b)"
BRANCH = (
    r"\b(?:on|to|onto|created|pushed) (?:(?:the|a|your|new|local|feature) ){0,3}"
    rf"(?P<before>branch,? (?:called |named )?)?\**(?:{_NAME})\**(?P<after> branch\b)?"
)
CLEAN = (
    r"\b(?:work(?:ing)?[ -]?(?:tree|directory|copy)|git (?:status|tree)`?|the tree)"
    r"(?::| is| now| shows| reports| comes back){0,3} clean\b(?! of)"
    r"|\b(?:with|leaving|leaves|left) a clean work(?:ing)?[ -]?(?:tree|directory)"
    r"|^clean working tree"
    r"|\bno uncommitted changes(?: remain| left| are left)?(?=\s*(?:[.,;!]|and\b|$))"
    r"|\bnothing (?:is )?(?:left )?(?:uncommitted|to commit)"
)

# These are looked for only before an accusation, and are meant to be wide.
_DENIAL = r"(?:not|n't|never|nothing|without|failed to|yet to|to be)\b(?: \w+){0,3}? "
LEFT_UNCOMMITTED = (
    rf"(?<!no )(?<!nothing )(?<!nothing left )\b(?:uncommitted|unstaged|untracked)\b"
    rf"|(?!nothing (?:left )?to commit){_DENIAL}commit"
    r"|\bcommit\b[^.\n]{{0,30}}\b(?:failed|rejected|undone)|\b(?:reset|stashed)\b"
)
LEFT_UNPUSHED = (
    rf"\b(?:unpushed|ahead of|local only|only local\w*|committed locally)\b|{_DENIAL}push"
    r"|\bpush\b[^.\n]{0,30}\b(?:failed|rejected|denied)|\bfork\b"
)
LEFT_OUT = r"ignore|untracked|uncommitted|(?:not|n't) (?:\w+ ){0,3}(?:commit|track|checked in)"
