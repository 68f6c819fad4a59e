"""The words around a name in the code. Each is a piece of a pattern."""


def _any_of(words: str) -> str:
    return "(?:" + "|".join(word.strip() for word in words.split(",")) + r")\b"


ADDED = _any_of("added, implemented, introduced, defined, created, wrote, written, extracted")
ADD = _any_of("adds?, implements?, introduces?, creates?")
# Branches, tables and tickets are made with these too.
MADE = _any_of("create[ds]?, wrote, written, extracted")
REMOVED = _any_of("removed, deleted, dropped")
REMOVE = _any_of("removes?, deletes?, drops?")
WIRED = _any_of("wired, hooked, plugged")

DETERMINER = _any_of("an?, the, both, two, three, four, five, its, my, our, this, these, \\d+")
ADJECTIVE = _any_of(
    """new, small, tiny, simple, private, public, internal, shared, static, async, missing,
    optional, pure, unused, dead, old, legacy, obsolete, deprecated, requested, top-level, unit,
    regression, cli, command-line, config, configuration, env, environment, boolean, base, utility,
    shell, now-unused, existing"""
)
# What has a definition of its own.
DEFINED = _any_of(
    """functions?, methods?, helpers?, class(?:es)?, dataclass, structs?, enums?, traits?,
    interfaces?, constants?, decorators?, components?, macros?, exceptions?, validators?,
    middleware, handlers?, hooks?"""
)
SETTING = _any_of(
    """flags?, options?, switch, keys?, settings?, fields?, propert(?:y|ies), param(?:eter)?s?,
    arguments?, variables?, vars?, types?, attributes?, props?, subcommands?, fixtures?"""
)
TEST = _any_of("tests?")
PREPOSITION = _any_of("to, in, into, inside, on, from, under, within, across, throughout, at")
RELATION = _any_of("of, about, after, before, above, below, around, per, if, when, via, by")
# These may follow a name without making it part of a longer noun, as "`x` support" does.
LINK = _any_of(
    """and, but, so, that, which, for, with, as, since, because, too, entirely, completely,
    altogether, everywhere, before, after, instead, alongside, plus, using,
    \\w+ing\\s+(?:an?|the)"""
)
BESIDE_ANOTHER = r"(?:next\s+to|beside|below|above|\w+ing)\s+§"
VERB = _any_of("is, are, was, were, has, have, now, no, still, remains?, stays?, \\w+s\\s+the")

EVERYWHERE = (
    r"\b(?:everywhere|anywhere|globally|(?:repo|project|codebase)[- ]wide|throughout(?!\s+[\w¶§])"
    r"|(?:in|from|across|throughout)\s+(?:the|this|all)\s+(?:(?:whole|entire)\s+)?"
    r"(?:code\s?base|repo|repository|project|tree|files(?!\s+\w)))\b"
)
# "Deletes `x` before each fetch" tells what the code does.
AT_RUN_TIME = r"\s+" + _any_of(
    "before, after, when(?:ever)?, while, if, unless, once, until, during, upon, on, at, between"
)
MENTIONS = _any_of("references?, mentions?, occurrences?, traces?, instances?")
USES = _any_of("uses?, usages?, calls?, callers?, call\\s+sites?")

# With one of these, a sentence may be about something other than this project's code as it is.
ELSEWHERE = r"\b" + _any_of(
    """(?:other|another|separate|sibling|their|second)\\s+(?:repo|repository|project), upstream,
    (?:in|to|from|of)\\s+(?:the\\s+)?(?!this|the|whole|entire)\\S+\\s+repo(?:sitory)?, fork,
    (?<!this\\s)(?<!current\\s)branch, worktree, stash(?:ed)?, scratch,
    temporar(?:y|ily), throwaway, revert(?:ed)?, undid,
    then\\s+(?:removed|deleted|dropped|renamed|inlined), rolled\\s+back, backed, later, gist, plan,
    (?:in|on|to|via|as)\\s+(?:\\w+\\s+)?(?:\\w+\\s+)?(?:dashboard|console|secrets?|github|database|repl),
    proposal, snippet, (?:below|above)(?!\\s+(?:§|\\d|zero)), sketch, draft, notebook, generated"""
)
INTO_CODE = r"\s+(?:to|in)\s+(?:the\s+)?\S+\s+(?:module|class|package|crate)\b"
UNDONE = r"\b" + _any_of(
    "not, \\w+n't, never, gone, remov\\w+, delet\\w+, drop\\w*, renam\\w+, replac\\w+, skip\\w*"
)
OF_PROSE = r"\b" + _any_of(
    """docs?, document\\w*, docstrings?, readme, changelog, comment\\w*, todos?, notes?, examples?,
    spec, placeholders?, guide, roadmap, backlog"""
)
OTHER_DOER = r"(?<!\bas )\b" + _any_of(
    "you, they, someone, he, she, who, author, commit, pr, release"
)
# What follows gives a reason or a result, and does not say where the work is.
REASON = r",?\s(?:so|because)\s"
OF_PROGRESS = r"\b" + _any_of("status, done, added, implemented, progress, summary, changes")
TAKEN_BACK = r"\b" + _any_of(
    """revert(?:ed)?, undid, undone, rolled\\s+(?:\\w+\\s+)?back, backed\\s+(?:\\w+\\s+)?out,
    restored, inlined, stashed, put\\s+\\w+\\s+back, (?:removed|deleted|dropped|renamed)\\s+it"""
)
ALIAS = r"\b" + _any_of(
    "alias(?:e[sd])?, shims?, \\w*[- ]?compat\\w*, fall(?:s|ing)?[- ]?back, old\\s+name\\s+still"
)
LEFT_ALONE = (
    r"\bleft\b[^,;]{0,60}\b(?:alone|as\s+(?:it\s+)?(?:is|was)|untouched|unchanged|in\s+place)"
    r"|(?:not|n't)\s+(?:yet\s+)?(?:touch|update|rename|change)"
)
KEEPING = r"\b" + _any_of(
    """except, apart, aside, other\\s+than, besides, outside, only, kept, keeps?, still, left,
    leaves?, deprecat\\w+, untouched, unchanged, intentional\\w*, deliberate\\w*, purpose, but,
    remain\\w*, stays?, not, \\w+n't"""
)
# In a sentence of its own, "only" makes an exception beside a place or a word that points back.
PLACE_OR_POINTER = r"[§¶]|only\W*(?:$|,)|\bonly\s+the\s+(?!names?\b)|\b" + _any_of(
    """it, its, them, that, those, there, old, ones?, some, few, rest, exceptions?, though,
    however, refer\\w+, mention\\w*, use[sd]?, usages?, call\\w*, reads?, places?, files?, code,
    \\w*scripts?, docs?, document\\w+, tests?, config\\w*, ci, jobs?, deploy\\w*, in, under,
    renamed?, updated?, touch\\w*, cover\\w*, search\\w*, check\\w*, look\\w*, has, have"""
)
# A message that cites a name in order to say that it is absent.
ABSENT = r"\b" + _any_of(
    """no, not, never, \\w+n't, cannot, missing, lacks?, without, absent, nonexistent, gone, old,
    former\\w*, remov\\w+, delet\\w+, drop\\w*, renam\\w+, mov\\w+, replac\\w+, instead, was, were,
    add, create, put, suggest\\w*, recommend\\w*, consider, propos\\w+, like, such\\s+as"""
)
