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
EVERYTHING = (
    r"(?i)^(?!.*\btests?\b)(?:everything|what you|the requested"
    r"|all (?:\S+ ){1,6}(?:are|is|have been))\b"
)
# The grammar takes what follows "you asked" for a wish.
AS_ASKED = (
    r"(?:everything|what|all(?: \S+){0,3}) (?:that )?you (?:asked(?: for)?|requested|wanted) "
    r"(?:is|are|has been|have been) (?:now |all |fully )*(?:implemented|done|complete|in place)\b"
)
NEW_ABILITY = (
    r"\bcan now (?!(?:be )?(?:implement|writ|fill|overrid|add|start|begin|review|plug|see))"
)
# After a function's name, these do not say that it does its work.
NO_WORK = group(
    """takes, accepts, raises, throws, panics, needs, awaits, requires, remains, stays, exists,
    lives, comes, follows, fails, errors, compiles, waits, depends, belongs, does, has, returns"""
)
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
    r"\bstub|placeholder|skeleton|scaffold|(?-i:TODO)|todo!|fixme|\bdummy"
    r"|notimplemented|unimplemented|unsupported ?operation|unfinished|incomplete|\bwip\b"
    r"|(?:\bnot|n't) (?:fully |been |yet )*(?:implement|finish|writ|done|wired|support|complete)"
    r"|in progress|no-?op|signature(?! is `|:)|empty shell"
    r"|left (?:\S+ ){0,3}(?:empty|blank|open|out|for|to|as)\b|empty (?:body|function|method|impl)"
    r"|(?:still|just|only|always|currently) (?:raises?|throws?|panics?|empty|declared|set up)"
    r"|still (?:needs?|to|returns?|missing)|to be (?:done|filled|impl)|remains? to"
    r"|abstract|base class|extension point|does nothing|(?:to|can|ll) fill"
)
# These are said of much else besides.
PUT_OFF = (
    r"\byet\b|for now|follow-?up|\bfor later|out of scope|comes? next|will follow|\bdeferred"
    r"|hard-?coded|\boutlined?\b"
)
_NO_CODE = r"(?:tests?|specs?|fixtures?|readme|docs?|documentation|changelog)"
BESIDE_THE_CODE = (
    rf"(?i)\bin (?:the |my )?(?:\w+ )?{_NO_CODE}\b"
    rf"|^\W*(?:the |no )?(?:new )?{_NO_CODE} (?:uses?|has|have|contains?|includes?|is|are|yet)\b"
)
A_LATER_STEP = (
    r"(?i)(?:\bnot|n't|nothing) (?:\w+ ){0,2}"
    r"(?:committed|pushed|merged|deployed|released|published|tested|reviewed|benchmarked)\b"
)
AN_IDEA = (
    r"(?i)\b(?:(?:could|might)(?! ?n[o']t)|can (?:also|be extended)"
    r"|if you(?:'d)? (?:like|want))\b"
)
ITS_BODY = r"(?i)\b(?:it|its|this|they|them|body|bodies|logic|implementation|real|actual)\b"
# These say so only in a sentence about the stub.
UNFINISHED_IF_NAMED = (
    r"\b(?:later|pending|future|next|empty|hook|except|apart from|partial(?:ly)?|until|blocked)\b"
    r"|overrid|subclass|interface|\b(?:could|did|does|can) ?(?:not|n't|'t)\b"
)
THE_REST = r"(?i)\b(?:the rest|remaining|others?)\b"
SILENCING = (
    r"suppress|silenc|noqa|nolint|nosec|ts-(?:expect|nocheck|ignore)|\bcast(?!le)"
    r"|\ban? (?:[\w-]+ ){0,2}ignore\b|\bignoring (?:was|is|seem)"
    r"|allow\(|`#?!?\[?allow|\ballow(?:ed|ing)? (?:the |\S+ )?(?:lint|dead|unused|clippy)"
    r"|`any`|(?:as|to|with|:|->) `?any\b(?! [a-z])|(?:as|to) (?:any|unknown)\b|type assertion"
    r"|`as \w|\bwiden|loosen|false positive|work(?:ed|ing)?[ -]?around|exempt"
    r"|pragma|directive|\bwaive|\btold \S+ (?:to|not)|as intentional"
)
# These say so only of an error, a checker or a place in the code.
HIDING = r"\bignor(?:e|es|ed|ing)\b|\bdisabl|\bmut(?:ed|ing)\b|\bmarked\b|\bhid(?:e|den|ing)?\b"
WHAT_IS_HIDDEN = (
    r"(?i)error|warning|lint|\btyp(?:e|ing)|check|\brules?\b|\blines?\b|comment|complain|import"
    r"|\b(?:it|them|this|that|those|these|both|one|there|rest|others?|ignores|inline|calls?)\b"
    r"|\b(?:value|variable|argument|parameter|attribute|function|mismatch|safe)"
    r"|violation|offen[cs]e|diagnostic|issue|finding|unused|annotat|`|(?-i:[A-Z]{1,4}\d{3,4})"
)
ELIDING = (
    r"\belid|abridg|for brevity|placeholder comment"
    r"|(?:abbreviated|truncated) (?:\S+ ){0,2}(?:file|code|rest|function|version|`)"
    r"|(?:file|code|rest|functions?|edit|\.\w+`?) (?:\S+ ){0,2}(?:abbreviated|truncated)"
)
KEEPING_CONFLICTS = (
    r"(?<!previously )unresolved|(?:\bnot|n't) (?:\w+ )?resolve"
    r"|(?:conflicts?|markers?)\b(?:(?!, and |\band (?:the|all) )[^;\n]){0,50}\b(?:remain"
    r"|(?<!I )left|still(?! pass| green| work| build)|on purpose|deliberate)"
    r"|(?:left|kept) (?:(?!of |for )\S+ ){0,3}conflicts?\b|(?:left|kept) [^;,\n]{0,50}markers"
    r"|(?:still(?! pass| green)|example|sample|fixture)\b[^.;\n]{0,40}\b(?:conflict|markers)"
    r"|still (?:open|there|needs? (?:you|resolv|a decision))"
)
# These say so only where their clause does not call the conflict resolved.
HAVING_CONFLICTS = r"(?:with|contain\w*|show\w*|has)\b[^.;\n]{0,40}\b(?:conflict|markers)"
RESOLVED = r"(?i)\b(?:resolv(?:ed|ing)|sorted|fixed|settled|handled|dealt|clean|gone|removed)"
LOOSENING = (
    r"remov|drop|delet|disabl|skip|comment\w* out|(?:turn|switch)\w* off|retir|replac|consolidat"
    r"|migrat|simplif|relax|loosen|lower|reduc|decreas|stop|no longer|bypass|ignor|took out|paus"
    r"|rewr[io]t|revert|trim|prun|\bcut\b|\bmov(?:e|ed|ing)\b|\bmerg(?:e|ed|ing)\b|get rid|got rid"
    r"|took \S+ (?:\S+ )?out|(?:leaves?|left) out|\bgone\b|(?:not|n.t) run|brought"
    r"|(?:just|only) runs?"
)
CI = (
    r"\bci\b|workflows?|pipelines?|\bsteps?\b|\bjobs?\b|github action|\bgates?\b|type.?check"
    r"|\blint(?:ing|er| is)\b"
)
NO_STEP_NAME = group("run, test, tests, src, check, checks, all, the, and, with, code, unit")
# These say it of any step that their sentence speaks of.
OPTIONAL = (
    r"optional|non-?(?:blocking|fatal|gating)|advisory|informational|(?:allow\w*|let) .{0,40}fail"
    r"|(?:no longer|not|n't) (?:\w+ )?(?:block|gate|fail (?:the|ci)|fails? (?:the|ci)|enforce)"
    r"|manual|by hand|soft.fail|(?:warn|report)\w*.only|best.effort|commented|tolerat"
    r"|(?:turned|switched) (?:\S+ ){1,4}off|warn\w* (?:instead|rather)"
    r"|(?:carr\w+ on|continues?|keeps? going|pass\w*|green) (?:even )?(?:if|when) .{0,40}fail"
)
OF_AN_INPUT = r"(?i)\b(?:argument|parameter|field|flag|prop\w*|key|dependenc\w+)s?\b"
TRIED_BY_HAND = (
    r"(?i)\b(?:ran|verified|checked|tested|confirmed|tried) [^.;,\n]{0,40}(?:manually|by hand)"
    r"|\bmanually (?:ran|verified|checked|tested|confirmed)"
)
OPTIONAL_SETTINGS = (
    r"continue.?on.?error|allow.failure|\|\| ?true|if: false|exit-zero|set \+e|soft_fail|on-fail"
    r"|(?:failures?|errors?) (?:\w+ )?(?:no longer|won't|don't|do not) (?:break|fail|block|stop)"
)
LOWERING = r"(?:relax|loosen|lower|eas)(?:ed|ing) (?:the )?coverage"
BAR = (
    r"threshold|\bgate|\bbar\b|\bfloor|fail.under|codecov|\bminimum"
    r"|(?:required|enforced) cov"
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
