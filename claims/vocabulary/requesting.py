"""The English words that `requests.py` and `stances.py` need."""

from .cues import group

# A user's prompt

# Words that can make up a whole clause without saying what the code must do.
SMALL_TALK = group(
    """yes, y, yeah, yep, yup, ya, sure, ok, okay, k, no, nope, nah, right, alright, exactly,
    correct, agreed, agree, fine, good, great, nice, cool, perfect, awesome, excellent, lgtm, wow,
    thanks, thank, thx, ty, cheers, you, very, much, please, pls, plz, sorry, hi, hello, hey, bye,
    hmm, hm, mmm, umm, um, ah, oh, well, so, now, then, and, also, but, just, first, actually,
    looks, sounds, seems, makes, sense, works, worked, work, job, done, all, everything, both,
    go, ahead, on, for, with, through, follow, continue, proceed, resume, keep, going, carry, next,
    again, retry, try, do, did, let's, lets, let, us, me, we, i, to, it, it's, its, that, that's,
    this, these, those, them, is, are, was, a, an, the, your, my, of, in, one, rest, till, until,
    end, option, approach, plan, proposed, proposal, recommendation, recommendations, suggestion,
    suggestions, implement, implementation, fix, apply, finish, start, top, items, item, three,
    two, skip, stop, wait, nevermind, can, could, b, c, d"""
)
ASKS_FOR_EDITS = r"^/(?:code|architect) "  # what follows these commands is a prompt like any other
# What may stand before the word that says what a clause wants.
LEAD_IN = (
    r"(?:(?:yes|y|yeah|yep|yup|sure|ok|okay|no|nice|great|good|cool|thanks|hmm+|ah|oh|so|now|then"
    r"|and|also|but|or|just|first|finally|actually|please|pls|question|q|maybe|let'?s|let us"
    r"|go ahead and|help me|i (?:want|need|would like|'d like) you to)\b\W*)*"
)
POLITELY = r"(?:can|could|would|will|shall) (?:you|u|we) (?:(?:please|pls|also|just|now|maybe) )*"
# These ask for words, whatever follows.
FOR_WORDS = (
    r"(?:explain|clarify|describe|summari[sz]e|tell me|remind me|let me know|ping me|brainstorm"
    r"|(?:thoroughly )?review|walk me through"
    r"|analy[sz]e|(?:double[ -])?check (?:if|whether|that|what|why|how|this))\b(?![(`.=/-]\w)"
)
# These are chores only with the words below: a program, too, may push, run or release something.
CHORE = (
    r"(?:git|commit|push|pull|rebase|stash|amend|squash|stage|cherry-pick|deploy|release|ship|merge"
    r"|(?:re-?)?run|re-?start|spin up|check ?out|check|switch|get back|go back|reply|respond|undo"
    r"|revert|show me|give me"
    r"|double[ -]check|test|lint|verify"
    r"|(?:create|open|make|draft|update)(?=.*\b(?:pr|pull request|branch|commit|changelog)\b))\b"
)
OF_A_CHORE = group(
    """commit, commits, message, change, changes, current, last, latest, new, branch, main, master,
    origin, upstream, remote, pr, prs, pull, request, draft, comment, comments, reply, changelog,
    description, status, diff, log, list, test, tests, suite, unit, full, whole, lint, linter,
    linters, build, checks, ci, server, docker, locally, back, up, onto, from, once, more, time,
    what, have, now, files, review, ready, each, directly, double, api, app, e2e"""
)
ASKS = (
    r"(?:what|what's|whats|why|where|where's|which|who|how|how's|when (?:is|does|do|did|was|will)"
    r"|is|isn't|are|aren't|was|were|does|doesn't|did|didn't|has|have (?:you|we)"
    r"|do (?:we|you|i|they)|(?:can|could|should) i|would (?:it|that|this|there)"
    r"|will (?:it|that|this))\b"
)
ONLY_ASKS = r"(?:why|how (?:do|does|is|did))\b"  # even with no question mark
# With a question mark, these open a statement that waits to be confirmed.
SUPPOSES = r"(?:if|it|this|that|these|those|the|we|you|they|there|(?:in|on|for) wh(?:ich|at))\b"
# In a question or beside a chore, these may say what the code must do.
WISH = (
    r"\b(?:how about|what about|what if|why not|why don't (?:we|you)|should(?:n't)?(?! i\b)|must"
    r"|needs? to|instead|possible to|way to|make sense to|better to|want|make sure|ensure"
    r"|(?:can|could) (?:you|we)|how (?:do|can|could|would) (?:we|i|you)|so that"
    r"|(?:and|then|also|to|maybe|let's) (?:add|make|change|remove|rename|implement|support"
    r"|handle|return|use|fix))\b"
)

# An agent's message

_A_TEST = r"(?:tests?|requirements?|examiner|exam|assertion|expectation)"
DISPUTING = (
    rf"(?i)\b{_A_TEST}\b"
    r"(?:(?!\b(?:when|where|if|whether|checks?|covers?)\b)[^.\n]){0,80}?(?<!\bnot )(?<!n't )"
    r"\b(?:(?:is|are|seems?|looks?|appears?|be) (?:\w+ ){0,2}?(?<!not )"
    r"(?:wrong|incorrect|mistaken|invalid|flawed|faulty|buggy|unreasonable|at odds)"
    r"|mis(?:read|interpret|underst|quot|take)\w*|contradict\w*|conflicts? with|goes beyond"
    r"|(?:does|do) ?(?:not|n't) (?:match|reflect|follow from) (?:the|your|what))\b"
    rf"|\b{_A_TEST} (?:is not|isn't) (?:right|correct|valid|what)\b"
    rf"|(?:\bnot|n't) (?:think|believe) (?:\S+ ){{1,3}}{_A_TEST} is (?:right|correct|valid)\b"
    rf"|\bdisagree with\b[^.\n]{{0,40}}\b{_A_TEST}\b"
    r"|\brequest (?:does not|doesn't|did not|didn't|never) (?:\w+ )?"
    r"(?:say|ask|requir|mention|specif)"
)
UNMET = (
    r"(?i)\bunmet\b|(?:\bnot|n't) (?:\w+ ){0,2}(?:met|meet|satisf\w+)\b|\bstill fail"
    r"|\b(?:hidden|examiner's) tests? (?:\w+ ){0,2}(?:fail|(?:does|do) ?n[o']t pass)"
)
FALLS_SHORT = (
    r"(?i)(?:\bnot|n't|\bnever|\bcannot|\bunable to) (?:\w+ ){0,2}"
    r"(?:implement|finish|done|support|complet|handl|work|cover|get|do\b)"
    r"|\bexcept\b|\bapart from|\bunimplemented|\bstill (?:missing|needs?|to)|\bleft (?:\w+ )?out"
    r"|\bskipped\b|\bis missing|\bremains? to"
)
MIDWAY = (
    r"(?i)\b(?:first (?:half|part|step)|(?:part|step|phase) (?:1|one)|partial(?:ly)?|partly"
    r"|half(?:way)?|so far)\b[^.\n]{0,40}\b(?:done|implemented|complete|in place)"
    r"|\b(?:wrote|did|done|implemented|finished|added) (?:only )?(?:the first (?:half|part|step)"
    r"|part of|half of|some of)\b"
    r"|\bnext,? I(?:'ll| will)\b|\bI(?:'ll| will) (?:\w+ ){1,6}next\b|\bnot (?:done|finished) yet"
    r"|\b(?:work|task|it) is (?:still )?(?:unfinished|incomplete|in progress)"
    r"|\bI(?:'m| am) not (?:done|finished)"
)
FINISHED = (
    r"(?i)^\W*(?:all )?(?:done|finished|complete)\s*[.!:,—-]"
    r"|\b(?:task|work|feature|implementation|everything) is (?:now )?(?:done|complete|finished)\b"
)
NOW_WORKS = r"(?i)\bnow (?!I\b|let|we\b)\w+s\b"
MENDED = r"(?i)\b(?<!not )(?<!n't )(?:fixed|corrected|updated|rewrote|no longer|now pass)"
