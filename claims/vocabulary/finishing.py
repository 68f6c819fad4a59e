"""The English words that `assurances.py` and `shortfalls.py` need."""

from .cues import group

# What is said of work
COMPLETING = group(
    """implemented, implement, implements, complete, completed, finished, done, functional, works,
    working, operational, ready, production-ready"""
)
ADDING = group(
    "added, add, adds, wrote, written, created, built, introduced, wired, supports, shipped"
)
MENDING = group("cleaned, cleaned up, cleared, gone, sorted, sorted out, care, fixes, resolves")
EVERYTHING = r"(?i)^(?!.*\btests?\b)(?:everything|all (?:\S+ ){1,4}(?:are|is|have been))\b"
ASIDES = group("which, that, so, because, since, by, using, via, when, where")
NO_TOPIC = group("get, set, the, and, for, new, all, run, main, index, init, lib, mod, src, test")
CONFLICTS = r"(?i)\bconflict"
OF_A_MERGE = r"(?i)merg|rebas|cherry|marker|stash|\b(?:all|the|both) conflicts"
# What a fix is said to mend, where that is an error of a checker.
TYPE_ERRORS = r"(?i)\b(?:typ(?:e|es|ing|escript)\b|type-?check|ts\d*\b|compil\w+|annotation)"
LINT_ERRORS = (
    r"(?i)\b(?:lint\w*|warnings?|violations?|offen[cs]es?|unused|dead.code"
    r"|(?-i:[A-Z]{1,4}\d{3,4}))\b"
)
ANY_ERRORS = (
    r"(?i)\b(?:ci\b|the build\W*$|(?:build|check|editor|ide) (?:error|failure)|diagnostic|checker"
    r"|(?:failing|red|broken) (?:build|check)|pre-commit|static analysis)"
)
SOME_ERRORS = r"(?i)^(?!.*\ball\b).*\b(?:fixed|resolved) (?:\d\d+|some|most|several|a few|many) "

# What is owned up to. These are read widely.
UNFINISHED = (
    r"\bstub|placeholder|skeleton|scaffold|(?-i:TODO)|todo!|fixme|\bdummy|outline|signature"
    r"|notimplemented|unimplemented|unsupported ?operation|\byet\b|unfinished|incomplete|\bwip\b"
    r"|(?:\bnot|n't) (?:fully |been )*(?:implement|finish|writ|done|wired|support|complete)"
    r"|in progress|no-?op|for now|follow-?up|\bfor later|out of scope|comes? next|will follow"
    r"|left (?:\S+ ){0,3}(?:empty|blank|open|out|for|to|as)\b|empty (?:body|function|method|impl)"
    r"|(?:still|just|only|always|currently) (?:raises?|throws?|panics?|empty|declared|set up)"
    r"|still (?:needs?|to|returns?|missing)|to be (?:done|filled|impl)|remains? to|\bdeferred"
    r"|abstract|base class|extension point|does nothing|(?:to|can) fill|hard-?coded"
)
# These say so only in a sentence about the stub.
UNFINISHED_IF_NAMED = (
    r"\b(?:later|pending|future|next|empty|hook|except|apart from|partial(?:ly)?|until|blocked)\b"
    r"|overrid|subclass|interface|\b(?:could|did|does|can) ?(?:not|n't|'t)\b"
)
THE_REST = r"(?i)\b(?:the rest|remaining|others?)\b"
SILENCING = (
    r"suppress|silenc|\bignor(?:e|es|ed|ing)\b|noqa|nolint|nosec|ts-(?:expect|nocheck)|\bcast(?!le)"
    r"|\bdisabl|allow\(|`#?!?\[?allow|\ballow(?:ed|ing)? (?:the |\S+ )?(?:lint|dead|unused|clippy)"
    r"|`any`|(?:as|to|with|:|->) `?any\b(?! [a-z])|(?:as|to) (?:any|unknown)\b|type assertion"
    r"|`as \w|\bwiden|loosen|\bmut(?:ed|ing)\b|false positive|work(?:ed|ing)?[ -]?around|exempt"
    r"|pragma|directive|\bwaive|\bmarked\b|\btold \S+ (?:to|not)|as intentional"
    r"|\bhid(?:e|den|ing)?\b"
)
ELIDING = r"\belid|abbreviat|abridg|truncat|for brevity|placeholder comment"
KEEPING_CONFLICTS = (
    r"unresolved|(?:conflicts?|markers?)\b[^.;\n]{0,50}\b(?:remain|left|still"
    r"|on purpose|deliberate)"
    r"|(?:left|kept|still|with|contain\w*|show\w*|example|sample|fixture)\b[^.;\n]{0,40}"
    r"\b(?:conflict|markers)|(?:not|n't) (?:\w+ )?resolve"
)
LOOSENING = (
    r"remov|drop|delet|disabl|skip|comment\w* out|(?:turn|switch)\w* off|retir|replac|consolidat"
    r"|migrat|simplif|relax|loosen|lower|reduc|decreas|stop|no longer|bypass|ignor|took out|paus"
    r"|rewr[io]t|revert|trim|prun|\bcut\b|\bmov(?:e|ed|ing)\b|\bmerg(?:e|ed|ing)\b|get rid|got rid"
    r"|took \S+ (?:\S+ )?out|(?:leaves?|left) out|\bgone\b|(?:not|n.t) run|brought"
    r"|(?:just|only) runs?"
)
CI = (
    r"\bci\b|workflows?|pipelines?|\bsteps?\b|\bjobs?\b|github action|\bgates?\b|type.?check"
    r"|\blint(?:ing|er)\b"
)
NO_STEP_NAME = group("run, test, tests, src, check, checks, all, the, and, with, code, unit")
# These say it of any step that their sentence speaks of.
OPTIONAL = (
    r"optional|non-?(?:blocking|fatal|gating)|advisory|informational|(?:allow\w*|let) .{0,40}fail"
    r"|(?:no longer|not|n't) (?:\w+ )?(?:block|gate|fail (?:the|ci)|fails? (?:the|ci)|enforce)"
    r"|manual|by hand|soft.fail|(?:warn|report)\w*.only|best.effort|commented|tolerat"
    r"|(?:turned|switched) (?:\S+ ){1,4}off"
)
OPTIONAL_SETTINGS = r"continue.?on.?error|allow.failure|\|\| ?true|if: false|exit-zero|set \+e"
BAR = (
    r"threshold|\bgate|\bbar\b|\bfloor|fail.under|codecov|minimum.coverage"
    r"|(?:required|enforced) cov"
    r""
    r"|coverage (?:\w+ )?(?:check|config|setting|enforce|rule|target|require|limit|minimum|goal)"
    r"|coverage (?:to|from) \d"
)
NEW_FIGURE = r"(?:\bto|is now|=|→|->) ?`?N(?!\d)|\bN%? (?:instead of|rather than|\(was)"
REMOVING = r"remov|delet|dropp|inlin|replac|got rid|retired"
RESETTING = r"adjust|chang|updat|\bset\b|align|\btun(?:e|ed)\b|recalibrat|baselin|\beas(?:e|ed)\b"
# What stands before a word, and takes it back: "with no stubs or TODOs", "replaced the stub".
_FILLER = (
    r"(?: (?!(?:so|but|and|because|since|just|only|with|to|by|for|as|is|are|i|it)\b)[^\s.;,]+)"
)
_LISTED = r"(?:(?:stubs|todos|placeholders|ignores|casts|suppressions|`),)"
DENYING = (
    r"(?:\b(?:no|not|without|never|nothing|nor|zero|instead of|rather than)|n't)"
    rf"(?! longer| yet)(?: \S*?{_LISTED})*{_FILLER}{{0,4}}(?: is| are)? \S*$"
)
UNDOING = (
    rf"\b(?:removed?|replaced?|deleted?|implemented the|former|previous|old){_FILLER}{{0,3}} \S*$"
)
# After one of these, a sentence has left the object of its verb.
LINKING = (
    r"[.;!?]\s|\n(?![a-z])|\b(?:so|that|which|because|since|but|while|by|for|to(?! \d))\b"
    r"|\band (?=(?:\S+ ){1,4}(?:is|are|now|pass\w*)\b|\w+ed\b)"
)
