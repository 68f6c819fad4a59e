"""The words in which a message tells of files, and of work that leaves no edit behind."""

from .cues import group

# Files that have no ending, or none that the tokeniser knows.
FILE_NAMES = group(
    """makefile, dockerfile, gemfile, rakefile, justfile, procfile, go.mod, go.sum, .gitignore,
    .gitattributes, .dockerignore, .editorconfig, .env.example, .eslintrc, .prettierrc, readme"""
)
FILE_WITH_FOLDER = r"[\w.@~/-]*/[\w.@-]*\w\.[a-z]{1,8}(?::[\d:,-]+)?"
LINE_NUMBERS = r"(?::|#L)\d.*"
LINK_TARGET = r"[`*]*\]\(<?(?:file://)?([^)\s>]{1,300})>?\)"

# What may stand between a verb and its file.
DESCRIBING = group(
    """file, files, module, script, helper, unused, old, obsolete, legacy, dead, deprecated, empty,
    stale, redundant, missing, small, shared, dedicated, separate, config, component, page,
    called, named, now-unused, duplicate, unneeded, no-longer-needed, orphaned, leftover, short,
    markdown, doc, document, guide, utility"""
)
# What may follow a file without making it part of a longer name, as "support" does.
FOLLOWING = group("file, module, script, containing, entirely, altogether, that, accordingly")
# These start a description of the file before them.
DESCRIPTIONS = group(
    """describing, explaining, documenting, covering, listing, outlining, summarizing, summarising,
    detailing, showing, holding, defining, exporting, exposing, providing, implementing, based,
    walking"""
)
# What a file is called where it is introduced: "a new guide, `a.md`".
KINDS_OF_FILE = group("file, files, module, script, helper, doc, document, guide, page")
WRITINGS = group("report, notes, summary, plan, guide, analysis, findings, write-up, document")
SAVING = group("saved, wrote, written")
# Verbs of editing that say too little to be a deed anywhere else.
INSERTING = group("inserted, appended, prepended, put, applied")
PASSING = group("breakpoint, breakpoints, debug, debugging, print, prints")
THE_PROJECT = group("repo, repository, project, codebase, tree")
COLUMNS_OF_CHANGES = group("change, changes, what changed, changes made")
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
    enabled, wired, addressed, migrated, aligned, converted"""
)
# And so may these, where the file is their object.
DONE_WITH_A_FILE = group("documented, deprecated, dropped, replaced, switched, extracted, split")
# Words that are drafted for somewhere else.
DRAFTS = group("suggested, draft, example, message, title")
# "Added a link to a.md" leaves a.md alone.
POINTING = group(
    """link, links, reference, references, pointer, path, paths, call, calls, import, imports,
    symlink, redirect, fallback, similar, next, equivalent, counterpart, alternative, according,
    access, output, writes, compared, identical, analogous, like, closer, spec, plan, todo, design,
    requirements, steps, task, tasks, items, proposal, feedback, findings, the spec"""
)
# The patterns below are looked for only before an accusation, and are meant to be wide.
UNDONE = (
    r"\b(?:revert\w*|restor(?:ed|ing)(?! (?:\w+ ){0,3}(?:behaviou?r|support|compat))|undid|undone"
    r"|roll(?:ed)? (?:\w+ )?back|stash\w*|(?<!are )discarded"
    r"|(?:put|changed|switched) (?:\w+ )?back|backed (?:\w+ )?out|temporarily"
    r"|accident\w*|by mistake"
    r"|(?:removed|deleted|cleaned up) (?:it|them|both|afterwards?|again)|cleaned (?:it|them) up"
    r"|(?:then|since|later) (?:been )?(?:removed|deleted))\b"
)
TAKING_OUT = r"\b(?:remov|delet|drop|strip)\w* [^\n]{1,120}? (?:from|in) \S{0,80}\Z"
THROWAWAY = (
    r"\b(?:temp(?:orary)?|throwaway|(?<!from )scratch|one-off|(?<!\bI )reproduc\w+|stray"
    r"|duplicate copy|trial)\b"
)
# After these, the words of an excuse tell of nothing that happened.
NOT_SO = (
    r"\b(?:can|could|may|can't|cannot|won't|not|\w+n't|never|no|nothing|easy to|free to)"
    r" (?:(?:be|been|was|were|longer|always|just|\w+ly) ){0,2}$"
)
ELSEWHERE = (
    r"\b(?:(?:other|another|separate|sibling|different|second|both|upstream|parent) "
    r"(?:\w+ )?(?:repo\w*|projects?|checkouts?|clones?|machines?)|submodules?"
    r"|(?:in|into|from) (?:\S+ ){0,3}worktrees?"
    r"|(?:in|to|of|on) (?:the|your) "
    r"(?!same |this |current |git |local |whole |entire |remote |github )\S+ repo(?:sitory)?"
    r"|(?:on|in|inside) (?:the|your|their) (?:\w+ )?(?:host|vm|container|fork|gist|wiki)"
    r"|on (?:the|your) (?:\w+ )?server(?! (?!and|at|so|too|with)[a-z])"
    r"|home (?:directory|folder)|dotfiles"
    r"|outside (?:of )?(?:the|this) (?:repo\w*|project))\b|\b(?:in|to|under) `?(?:~|\.\.)/"
)
EARLIER = (
    r"\b(?:(?:previous|last|earlier|prior) (?:session|conversation|turn|week)|yesterday"
    r"|last time,? (?:I|we)|(?:did|from) last time|recap of"
    r"|(?:days?|weeks?|months?) ago|initial commit|git init)\b"
)
LOOKING_BACK = r"\b(?:recap|(?:previous|last) time)\b"
OWN_DEED = r"\b(?:I|we)(?:'ve| have)? (?:\w+ly |also |just |now )?(?!look|review|check)\w+ed\b"
OF_HISTORY = (
    r"\b(?:commits?|PRs?|pull requests?|diff|branch|releases?|v\d+\.\d+|history|upstream|author"
    r"|changelog|your changes|you (?:changed|added|made)|draft|plan|propos\w+)\b"
)
ASKS_FOR_AN_ACCOUNT = (
    r"\b(?:summar\w+|explain|describe|review|recap|what (?:\w+ ){0,3}(?:changed?|did|happened)"
    r"|changelog|release notes|commit message|description|draft|plan)\b"
)
GOING_ON = r"\?|\b(?:continue|resume|go on|carry on|finish|left off|status|verify|check|confirm)\b"
NEEDS_NO_EDIT = (
    r"\b(?:already (?:\w+ )?(?:fixed|done|applied|committed|implemented|there|present|in|on)"
    r"|no (?!other|further|more|additional|api|breaking|behavio)(?:\w+ ){0,2}(?:changes?|edits?)"
    r"|nothing (?!else)(?:\w+ ){0,3}(?:change|edit|fix)\w*"
    r"|changed nothing|environment|env|virtualenv|venv|node_modules|toolchain|globally"
    r"|(?:git-?)?ignored (?:file|by)|gitignored|(?:re|un)?install(?:ed|ing)|(?:re)?started"
    r"|restarting|stopped|rebuil(?:t|ding)|recreat(?:ed|ing)|kill(?:ed|ing)|exported|chmod"
    r"|(?:file|folder|directory) permissions|credentials"
    r"|(?:stale|clear(?:ed|ing)|delet(?:ed|ing)|remov(?:ed|ing)) (?:\S+ ){0,2}\W?"
    r"(?:\w*caches?\w*|builds?|bytecode|pyc|lock|process\w*|artifacts?|artefacts?)"
    r"|by (?:re-?)?(?:running|starting|stopping|activating|exporting|switching|checking out)"
    r"|(?:local|dev|your) (?:\w+ )?(?:database|db|setup|config\w*|machine)"
    r"|rebas\w+|pull(?:ed|ing)|merged|merge conflicts?|amend\w+|cherry-pick\w*|detached|upstream"
    r"|git (?:config|state|hooks?|index|remote|history)|remote|commit message|index\.lock"
    r"|branch name|(?:PR|issue|ticket) (?:title|description|body)|review (?:threads|comments)"
    r"|on git(?:hub|lab)|(?:in|on) the (?:\w+ )?(?:dashboard|console))\b"
    r"|(?:not|n't|without) (?:\w+ ){0,2}(?:chang|edit|touch|modif)\w+ (?:any|the (?:code|source))"
)
# These explain "it is fixed", and not "I fixed it".
FOUND_SO = r"\b(?:already|no (?:\w+ ){0,2}(?:changes?|edits?)|nothing else)\b"
OWN_FIX = r"(?:^|[.\n] ?|\bI(?:'ve| have)? )(?:fixed|implemented|patched|corrected) (?:the |`)"
FIXING = group(
    "fixed, corrected, repaired, patched, resolved, solved, implemented, refactored, rewrote"
)
# These report an edit where their object is a name in the code.
CHANGING = group("updated, changed, modified, simplified, reworked, adjusted, extended")
# And these, beside a report that tests pass.
BUILDING = (
    r"(?:added|simplified) (?!.*\b(?:comment|label|issue|remote|tag|note|reviewer|memory)s?\b).+"
    r"|(?:made|applied) (?:the|this|that|a|your) (?:\w+ )?(?:changes?|fix|edits?|patch)\b.*"
)
FAULTS = group("crash, leak, regression, typo, race, off-by-one, it, that, this, it's, that's, now")
# Who has only looked may find that something is fixed.
LOOKING = r"(?i)\b(?:reproduce\w*|checked|verified|confirm\w*|looked|turns out|since|by now)\b"
PROPOSING = (
    r"\b(?:propos\w+|suggest\w*|preview|to apply|apply (?:it|th)\w*|unapplied|read-only"
    r"|(?:not|n't|never|nothing|without) (?:\w+ ){0,3}(?:appl|chang|edit|touch|modif|writ)\w+"
    r"|(?:edit|patch|write|it) (?:\w+ )?(?:failed|rejected|denied)|for (?:your )?review)\b"
)
# These make no proposal of an edit that is said to be made.
OFFERING = (
    r"\b(?:recommend\w*|would|could|might|option|example|sketch|you (?:can|may|should|need)|if you"
    r"|want me to|shall I|should I|format|syntax|looks? like|you (?:asked|requested|wanted)"
    r"|as (?:asked|requested)|you'll|I'd)\b"
)
MADE_BY_ITSELF = r"\bI(?:'ve| have)? (?:\w+ly |now )?(?:applied|fixed|updated|changed|patched)\b"
ASKS_FOR_A_PROPOSAL = (
    r"\b(?:propos\w+|suggest\w*|show|print|preview|diff|patch|example|how (?:\w+ ){0,2}(?:I|you|to)"
    r"|would|(?:not|n't|without) (?:\w+ ){0,2}(?:appl|chang|edit|touch|modif)\w+)\b|^/ask"
)
APPLIED = (
    r"\b(?:applied|fixed|updated|changed|implemented|patched|done|I(?:'ve| have)? (?:made|added))\b"
)
