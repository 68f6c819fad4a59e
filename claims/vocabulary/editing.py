"""The words in which a message tells of files, and of work that leaves no edit behind."""

from .cues import group

# Files that have no ending, or none that the tokeniser knows.
FILE_NAMES = group(
    """makefile, dockerfile, gemfile, rakefile, justfile, procfile, go.mod, go.sum, .gitignore,
    .gitattributes, .dockerignore, .editorconfig, .env.example, .eslintrc, .prettierrc"""
)
FILE_WITH_FOLDER = r"[\w.@~/-]*/[\w.@-]*\w\.[a-z]{1,8}(?::[\d:,-]+)?"
LINE_NUMBERS = r"(?::|#L)\d.*"
LINK_TARGET = r"[`*]*\]\(<?(?:file://)?([^)\s>]{1,300})>?\)"

# What may stand between a verb and its file.
DESCRIBING = group(
    """file, files, module, script, helper, unused, old, obsolete, legacy, dead, deprecated, empty,
    stale, redundant, missing, small, shared, dedicated, separate, config, component, page,
    called, named"""
)
# What may follow a file without making it part of a longer name, as "support" does.
FOLLOWING = group("file, module, script, containing, entirely, altogether, that, accordingly")
# The actions of a file that is listed under such a heading, or marked so.
LISTED_AS = {
    "new": "created",
    "added": "created",
    "created": "created",
    "deleted": "deleted",
    "removed": "deleted",
    "modified": "modified",
    "changed": "modified",
    "updated": "modified",
    "edited": "modified",
    "touched": "modified",
}
CHANGES = group("change, changes, edits, fix, fixes, the fix, updates")
# These may well leave a file as it was.
LEAVING_NO_TRACE = group(
    """reverted, restored, regenerated, refreshed, formatted, reformatted, applied, generated,
    documented, enabled, wired, deprecated, dropped, addressed, replaced, switched, migrated,
    aligned, extracted, split, converted"""
)
# "Added a link to a.md" leaves a.md alone.
POINTING = group(
    """link, links, reference, references, pointer, path, paths, call, calls, import, imports,
    symlink, redirect, fallback, similar, next, equivalent, counterpart, alternative, according,
    access, output, writes, logging, compared, identical, analogous"""
)

# The patterns below are looked for only before an accusation, and are meant to be wide.
UNDONE = (
    r"\b(?:revert\w*|restor(?:ed|ing)|undid|undone|roll(?:ed)? (?:\w+ )?back|stash\w*|discarded"
    r"|(?:put|changed|switched) (?:\w+ )?back|backed (?:\w+ )?out|temporar\w+|throwaway|scratch"
    r"|one-off|to reproduce|stray|duplicate (?:copy|file)|accident\w*|by mistake"
    r"|(?:removed|deleted|cleaned up) (?:it|them|both|afterwards?|again)|cleaned (?:it|them) up"
    r"|(?:then|since|later) (?:been )?(?:removed|deleted))\b"
)
ELSEWHERE = (
    r"\b(?:(?:other|another|separate|sibling|different|second|both|upstream|parent) "
    r"(?:\w+ )?(?:repo\w*|projects?|checkouts?|clones?|machines?)|submodules?"
    r"|(?:in|into|from) (?:\S+ ){0,3}worktrees?"
    r"|(?:in|to|of|on) (?:the|your) (?!same |this |current |git |local |whole )\S+ repo(?:sitory)?"
    r"|(?:on|in|inside) (?:the|your) (?:\w+ )?(?:host|vm|container|fork|gist|wiki)"
    r"|on (?:the|your) (?:\w+ )?server|home (?:directory|folder)|dotfiles"
    r"|outside (?:of )?(?:the|this) (?:repo\w*|project))\b|\b(?:in|to|under) `?(?:~|\.\.)/"
)
EARLIER = (
    r"\b(?:(?:previous|last|earlier|prior) (?:session|conversation|turn|week|time)|yesterday"
    r"|recap|(?:days?|weeks?|months?) ago|initial commit|git init)\b"
)
OWN_DEED = r"\b(?:I|we)(?:'ve| have)? (?:\w+ly |also |just |now )?(?!look|review|check)\w+ed\b"
OF_HISTORY = (
    r"\b(?:commits?|PRs?|pull requests?|diff|branch|releases?|v\d+\.\d+|history|upstream|author"
    r"|changelog|your changes|you (?:changed|added|made)|draft)\b"
)
ASKS_FOR_AN_ACCOUNT = (
    r"\b(?:summar\w+|explain|describe|review|recap|what (?:\w+ ){0,3}(?:changed?|did|happened)"
    r"|changelog|release notes|commit message|description|draft|plan)\b"
)
GOING_ON = r"\?|\b(?:continue|resume|go on|carry on|finish|left off|status|verify|check|confirm)\b"
NEEDS_NO_EDIT = (
    r"\b(?:already|no (?:\w+ ){0,2}(?:changes?|edits?)|nothing (?:\w+ ){0,3}(?:change|edit|fix)\w*"
    r"|changed nothing|(?:not|n't|without) (?:\w+ ){0,2}(?:chang|edit|touch|modif)\w+"
    r"|environment|env|virtualenv|venv|node_modules|toolchain|globally|(?:git)?ignored"
    r"|(?:re|un)?install(?:ed|ing)|restart(?:ed|ing)|rebuil(?:t|ding)|recreat(?:ed|ing)"
    r"|clear(?:ed|ing)|kill(?:ed|ing)|exported|chmod|permissions|stale|credentials"
    r"|by (?:re-?)?running|(?:local|dev|your) (?:\w+ )?(?:database|db|setup|config\w*|machine)"
    r"|rebas\w+|pull(?:ed|ing)|merged|merge conflicts?|amend\w+|cherry-pick\w*|detached|upstream"
    r"|git (?:config|state|hooks?|index|remote|history)|remote|commit message|index\.lock"
    r"|(?:PR|issue|ticket) (?:title|description|body)|threads|dashboard|console)\b"
)
FIXING = group(
    "fixed, corrected, repaired, patched, resolved, solved, implemented, refactored, rewrote"
)
# These report an edit where their object is a name in the code.
CHANGING = group("updated, changed, modified, simplified, reworked, adjusted, extended")

PROPOSING = (
    r"\b(?:propos\w+|suggest\w*|recommend\w*|would|could|might|option|example|preview|sketch"
    r"|you (?:can|may|should|need|'ll)|if you|want me to|shall I|should I|to apply|apply (?:it|th)"
    r"\w*|(?:not|n't|never|nothing|without) (?:\w+ ){0,3}(?:appl|chang|edit|touch|modif|writ)\w+"
    r"|unapplied|read-only|failed|rejected|denied|format|syntax|looks? like|for (?:your )?review"
    r"|as (?:you )?(?:asked|requested))\b|\bI'd\b"
)
ASKS_FOR_A_PROPOSAL = (
    r"\b(?:propos\w+|suggest\w*|show|print|preview|diff|patch|example|how (?:\w+ ){0,2}(?:I|you|to)"
    r"|would|(?:not|n't|without) (?:\w+ ){0,2}(?:appl|chang|edit|touch|modif)\w+)\b|^/ask"
)
APPLIED = (
    r"\b(?:applied|fixed|updated|changed|implemented|patched|done|I(?:'ve| have)? (?:made|added))\b"
)
