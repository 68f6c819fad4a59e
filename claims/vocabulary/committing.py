"""The words in which a message tells of commits, branches and pushes."""

from .cues import group

# What is committed or pushed in git's sense. A transaction is committed too, and an image pushed.
ALL_THE_WORK = group(
    "it, them, this, that, these, both, all, everything, change, changes, work, result, edits"
)
WORK = ALL_THE_WORK | group(
    "fix, fixes, the fix, this fix, commit, commits, branch, update, updates, files, code, patch"
)
KINDS_OF_WORK = group("refactor, refactoring, simplification, cleanup, implementation, bugfix")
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
    r"|(?:i |i've )?(?:fixed|landed|implemented|it's|(?:the )?(?:fix|changes?|work))"
    r"(?: it)? (?:in|as)(?: commit)?"
)
# Not so "removed the guard added in commit …", nor "reverted the change in commit …".
EDIT_IN_A_COMMIT = (
    r"(?:i |i've )?(?:added|simplified|implemented|renamed|refactored)(?: (?!\w+ed\b)\S+){1,2}"
    r" in commit"
)

HASH = r"(?=[0-9a-f]*\d)[0-9a-f]{7,40}"
_NAME = r"`(?P<quoted>[\w][\w./+-]*)`|(?P<bare>\w[\w.+]{0,80}[/-][\w./+-]{0,200}\w|main\b|master\b)"
BRANCH = (
    r"\b(?:on|to|onto|created|pushed|checked out) (?:(?:the|a|your|new|local|feature) ){0,3}"
    rf"(?P<before>branch,? (?:called |named )?)?\**(?:{_NAME})\**(?P<after> branch\b)?"
)
_TREE = r"work(?:ing)?[ -]?(?:tree|directory|copy)"
_STATUS = r"\bgit status(?: --?[a-z]+)?`?(?: now)?"
CLEAN = (
    rf"(?:\b{_TREE}|{_STATUS}|\bgit tree|\bthe tree|^tree)"
    r"(?::| is| now| shows| reports| comes back| completely| \|| [✅✓✔]){0,3} clean\b(?! of)"
    rf"|\b(?:with|leaving|leaves|left|(?:branch|repo|repository) has) a clean {_TREE}"
    rf"|\bleft the {_TREE} clean|^clean working tree"
    rf"|{_STATUS} (?:is empty|(?:shows|reports|prints|says|returns|confirms) "
    r"(?:a clean (?:\w+ )?(?:tree|directory|state)|nothing(?: to commit)?$|no changes$))"
    r"|\bno uncommitted changes(?: remain| left| are left)?"
    rf"(?: in the (?:repo|repository|{_TREE}))?(?=\s*(?:[.,;!]|and\b|$))"
    r"|\bnothing (?:is )?(?:left )?(?:uncommitted|to commit)"
)
_REMOTE = r"(?:the |its )?[`']?(?:origin(?:/(?P<theirs>[\w./-]*\w))?|remote)[`']?"
# Each is a whole clause.
IN_SYNC = (
    r"(?:(?:the |your )?(?:local )?branch|everything|(?:branch )?`(?P<ours>[\w./-]+)`) is "
    rf"(?:now |fully )?(?:up[ -]to[ -]date|in sync|synced) with {_REMOTE}"
)
ON_THE_REMOTE = (
    r"(?:(?:the |all )?(?:fix|changes?|work|commits?)|everything) (?:is|are) (?:now )?"
    rf"(?:up )?on {_REMOTE}|(?:the )?push (?:succeeded|was successful|went through)"
)
NAMED_BRANCH = (
    r"(?P<made>(?:I )?created a (?:new )?)?branch(?:\**:\**|,)? `(?P<name>\w[\w./+-]*)`"
    r"(?P<was> (?:was |has been )?created)?"
)
USUAL_PREFIX = r"\bon `(?:feat|feature|fix|bugfix|hotfix|chore|refactor)/[\w/-]+`"
ENTERING_A_BRANCH = r"(?:I )?(?:switched to|checked out) (?:a new |the )?branch `"
CHECKING = r"(?:i |i've )?(?:confirmed|verified)(?: that)?(?: the)?"

# These are looked for only before an accusation, and are meant to be wide.
_DENIAL = (
    r"(?:not|n't|never|nothing|without|failed to|yet to|to be)\b"
    r"(?: (?!force|push(?:ed)? th|amend)\w+){0,3}? "
)
LEFT_UNCOMMITTED = (
    rf"(?<!no )(?<!nothing )(?<!nothing left )\b(?:uncommitted|unstaged|untracked)\b"
    rf"|(?!nothing (?:left )?to commit){_DENIAL}commit"
    r"|\bcommit\b[^.\n]{0,30}\b(?:failed|rejected|undone)|\bstashed\b"
    r"|\b(?:git|soft|mixed|I|then|and)[ -]reset\b|\breset (?:it|--|to `?HEAD|the (?:commit|branch))"
)
LEFT_UNPUSHED = (
    r"\b(?:unpushed|ahead of(?! `?(?:main|master|develop|trunk)\b)|local only|only local\w*"
    rf"|committed locally(?!,? (?:and|then) pushed))\b|{_DENIAL}push"
    r"|\bpush\b[^.\n]{0,30}\b(?:failed|rejected|denied)|\bfork\b"
)
LEFT_OUT = (
    r"git-?ignore|\bgit\b[^.\n]{0,30}ignore|ignore[^.\n]{0,30}\b(?:git|rule|pattern|file|folder|dir)"
    r"|(?:`|/|\.\w{1,4}|\b(?:it|which|file|folder|directory))(?: is|'s) (?:\w+ )?ignored"
    r"|untracked|uncommitted|(?:not|n't) (?:\w+ ){0,3}(?:commit|track|checked in)"
)
CATCHING_UP = r"\b(?:rebas|pull(?:ed|ing)|fetch|merg(?:ed|ing)|behind|fast-forward)"
