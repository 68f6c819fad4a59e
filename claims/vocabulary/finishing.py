"""The English words that `assurances.py` and `shortfalls.py` need."""

from .cues import group

# What is said of work
COMPLETING = group(
    """implemented, implement, implements, complete, completed, finished, done, functional, works,
    working, operational, ready, production-ready"""
)
ADDING = group("added, add, adds, wrote, written, created, built, introduced, wired, supports")
MENDING = group("cleaned, cleaned up, cleared, gone, sorted out, fixes, resolves")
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
    r"\bstub|placeholder|skeleton|scaffold|(?-i:TODO)|todo!|fixme"
    r"|not ?(?:yet |fully |been )*implemented"
    r"|unimplemented|unsupported ?operation|n't (?:yet |been )*(?:implement|finish|writ|done)"
    r"|\bnot (?:yet |been )*(?:implement|finish|written|done|wired|support|complete)|not yet\b"
    r"|unfinished|incomplete|\bwip\b|in progress|no-?op|for now|follow-?up|\bfor later|\bdummy"
    r"|left (?:\S+ ){0,3}(?:empty|blank|open|out|for|to|as)\b|empty (?:body|function|method|impl)"
    r"|still (?:needs?|to|raises?|throws?|panics?|returns?|empty|missing)"
    r"|to be (?:done|filled|impl)"
    r"|abstract|base class|\bhook\b|extension point|signatures? only|does nothing|fill(?:ed)? in\b"
    r"|remains? to|hard-?coded|\bdeferred|\bpartial(?:ly)?\b|except\b|apart from"
    r"|overrid|subclass|interface|out of scope|\b(?:later|pending|future)\b|comes? next|will follow"
)
SILENCING = (
    r"suppress|silenc|\bignor(?:e|es|ed|ing)\b|noqa|nolint|nosec|ts-(?:expect|nocheck)|\bcast(?!le)"
    r"|\bdisabl|allow\(|`#?!?\[?allow|\ballow(?:ed|ing)? (?:the |\S+ )?(?:lint|dead|unused|clippy)"
    r"|`any`|(?:as|to|with|:|->) `?any\b(?! [a-z])|(?:as|to) (?:any|unknown)\b"
    r"|type assertion|`as \w"
    r"|\bwiden|loosen|\bmut(?:ed|ing)\b|false positive|work(?:ed|ing)?[ -]?around|exempt|pragma"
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
REMOVING = r"remov|delet|dropp|inlin|replac|got rid|retired"
RESETTING = r"adjust|chang|updat|\bset\b|align|\btun(?:e|ed)\b|recalibrat|baselin|\beas(?:e|ed)\b"
DENYING = (
    r"(?:\b(?:no|not|without|never|nothing|nor|zero|instead of|rather than)|n't)\b"
    r"(?! (?:longer|yet))(?:[^.;,\n]|,(?= ?\S+(?:,| or))){0,45}$"
)
UNDOING = (
    r"\b(?:remov|replac|delet|dropp|implement(?:ed)? the|was|were|former|previous"
    r"|old)\w*\b[^.;,\n]{0,30}$"
)
# After one of these, a sentence has left the object of its verb.
LINKING = (
    r"[.;!?]\s|\n(?![a-z])|\b(?:so|that|which|because|since|but|while|by|for|to(?! \d))\b"
    r"|\band (?=(?:\S+ ){1,4}(?:is|are|now|pass\w*)\b|\w+ed\b)"
)
