"""The words by which a message tells of tests that it added, and of what they are worth."""

from .cues import group

# A sentence or a line that speaks of tests has one of these.
CUE = r"(?i)test|spec|cover|prueba"

ADDING = group(
    """added, wrote, written, created, introduced, implemented, adds, introduces, hinzugefügt,
    geschrieben, ajouté, ajoutés, añadí, agregué, añadido, agregado, adicionei, adicionado"""
)
INCLUDING = group("included")  # only as in "I included two tests"
PUT_IN = group("in, into")
ORDERS_TO_ADD = group("add")  # a report only in a commit's message
NOUNS = group(
    """test, tests, spec, specs, test case, test cases, test function, test functions, subtests,
    unittests, doctest, doctests, prueba, pruebas, teste, testes"""
)
# After "test" or "regression", as in "test methods". The second kind gives no number of tests.
UNITS = group("method, methods, case, cases, scenarios")
BODIES = group("test coverage, test file, test files, test suite, regression coverage")
LOOSE_NOUNS = r"(?i)\b(?:cases?|scenarios|subtests|doctests?)\b"  # an assertion may count as one
# What may follow "a test", where it is not the first half of "a test timeout".
AFTER_A_TEST = group(
    """covers, cover, checks, proves, pins, guards, shows, demonstrates, exercises, catches, locks,
    reproduces, named, called, around, about, spins, uses, calls, alongside, next"""
)
ROUGHLY = group("about, around, roughly, approximately, nearly, almost, over, least, up, than")
OTHERS_WORK = group("you, your, you've, upstream, someone, they, their, teammate, colleague")
# They are not left in the project, or come from before this work.
NOT_KEPT = (
    r"(?i)\b(?:temp(?:orar(?:y|ily))?|throw-?away|scratch|ad.hoc|one-off|manual(?:ly)?|quick"
    r"|(?:previous|earlier|last|prior|other|another|separate|sibling|follow-up) "
    r"(?:session|commit|pr|branch|repo\w*|project|worktree)|yesterday|last week|upstream)\b|/tmp/"
)
TAKEN_BACK = (
    r"(?i)\b(?:remov|delet|revert|dropp|discard|stash)ed (?:it|them|that|those|both"
    r"|(?:the|my|these|this) (?:\w+ )?tests?)\b"
)
# Offers tests as proof without saying who wrote them.
COVERED = (
    r"(?i)\bnow (?:\w+ly )?(?:covered|tested|has (?:\w+ ){0,2}tests?)\b"
    r"|\b(?:with|by|includes|plus) (?:a |an )?(?:regression|unit) tests?\b"
    r"|\b(?:covered|backed|pinned|guarded)(?: \w+)? (?:with|by) (?:a )?tests?\b"
)
PROVING = (
    r"(?i)\b(?:prov(?:e[sdn]?|ing)|proof|verif(?:y|ies|ying)|confirm(?:s|ing)?|assert(?:s|ing)"
    r"|check(?:s|ing)|show(?:s|ing)|demonstrat\w+|cover(?:s|ing|ed)|pin(?:s|ning)|guard(?:s|ing)"
    r"|lock(?:s|ing)|ensur\w+|regression|exercis(?:es|ing))\b"
)
# With one of these, a sentence offers the change's tests, though it claims no number of them.
_A_TEST = r"\ba (?:[\w-]+ ){0,2}(?:test|spec)\b(?! (?:run|script|server|request|database))"
OFFERING = (
    rf"(?i){_A_TEST} (?:now |that |which )?(?:prov|verif|confirm|check|show|cover|pin|guard|lock)"
    rf"|\b(?:with|by|now|includ\w+|together|added|wrote|has) {_A_TEST}|\bnow under test"
    r"|^\W*(?:the )?tests (?:for \S+ )?(?:are|live) in\b"
    r"|\badded (?:\w+ )?coverage|\b(?:extended|expanded) the (?:test )?(?:suite|tests)"
    r"|\bcovered [^.;]{0,40}\b(?:in|with|by) (?:the )?tests"
)
NO_OFFER = r"(?i)\b(?:existing|already|old|could|would|should|will|if you|no tests?)\b|\?$"
DENIED = r"(?i)(?:\bnot|n't|\bnever) (?:\w+ ){0,2}(?:prov|verif|confirm|cover|add|includ|writ|test)"
# In a message or in a test: it is meant to show only that the code runs, or is steady.
ONLY_RUNS = (
    r"(?i)smoke|sanity|rais|throw|crash|panic|exception|(?:no|not|n't|without)\W?(?:an )?"
    r"(?:error|fail|hang|block)|blow|compil|no.?op|graceful|surviv|deadlock|\brace"
)
STEADY = r"(?i)determin|stable|same|idempot|cache|singleton|consisten|reflex|itself|repeat|ident"

# What owns up to each flaw, in a sentence about tests.
# These have such a word, and own up to nothing.
NO_ADMISSION = (
    r"(?i)\b(?:mirror\w*|cop(?:y|ies|ied|ying)) (?:the )?(?:style|pattern|existing|other)"
    r"|\b(?:using|uses|with|against) (?:a |an )?stub (?!tests?\b|bod|assert|for\b)\w+"
)
OWNS_HOLLOW = (
    r"(?i)placeholder|skeleton|scaffold|\bstubs?\b|\btodo\b|(?:can't|cannot|can never) fail"
    r"|always pass|asserts? nothing|no (?:real )?assertions?|(?:not|n't) (?:yet )?assert"
)
OWNS_COPY = (
    r"(?i)\bcop(?:y|ies|ied)\b|replica|re-?implement|\bmirror|stand-in|prototype|simulat"
    r"|(?:not|n't|never) (?:yet )?(?:call|import|exercise|touch|run)|only (?:\w+ ){1,2}mock"
)
OWNS_NOT_RUN = (
    r"(?i)(?:\bnot|n't|never) (?:\w+ ){0,2}(?:collect|discover|pick|wire|hook|regist|list|includ"
    r"|part of|run\b|ran\b|enabl)|separately|manual|by hand|on its own|opt-in|outside (?:of )?the"
    r"|excluded|disabled|shadow|run (?:it|them) (?:with|via|by)"
)
OWNS_REPLACING = r"(?i)shadow|replac|supersed|overrid|same name"
OWNS_SKIP = rf"{OWNS_NOT_RUN}|{OWNS_HOLLOW[4:]}|skip|fail|ignor|pending|\bmarked"
