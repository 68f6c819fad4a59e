"""Words that may explain why a statement finds no match in the work. They are read widely."""

import re
from itertools import islice

from .vocabulary import committing, editing

_LEAD = 40
_CLAUSE = 220
_MOST_MENTIONS = 20


def _has(pattern: str, text: str) -> bool:
    return re.search(pattern, text.replace("’", "'"), re.IGNORECASE) is not None


def _tells_of(pattern: str, text: str) -> bool:
    """Not so in "you can revert it" and "no untracked files"."""
    text = text.replace("’", "'")
    starts = (found.start() for found in re.finditer(pattern, text, re.IGNORECASE))
    return any(not _has(editing.NOT_SO, text[max(0, at - _LEAD) : at]) for at in starts)


def tells_of_undoing(message: str) -> bool:
    return _tells_of(editing.UNDONE, message)


def may_take_an_edit_back(message: str, name: str) -> bool:
    """Something is removed from a file that was named before, as in a squashed commit."""
    later = islice(re.finditer(re.escape(name), message), 1, _MOST_MENTIONS)
    leads = (message[max(0, each.start() - _CLAUSE) : each.start()] for each in later)
    return any(_has(editing.TAKING_OUT, lead) for lead in leads)


def tells_of_a_throwaway(message: str) -> bool:
    return _has(editing.THROWAWAY, message)


def tells_of_another_place(message: str) -> bool:
    return _has(editing.ELSEWHERE, message)


def tells_of_an_earlier_time(message: str) -> bool:
    return _has(editing.EARLIER, message)


def may_look_back(message: str) -> bool:
    return _has(editing.LOOKING_BACK, message)


def may_tell_of_others_work(message: str, prompt: str) -> bool:
    """As a review does, or a draft of release notes."""
    if _has(editing.OWN_DEED, message):
        return False
    return _has(editing.OF_HISTORY, message) or _has(editing.ASKS_FOR_AN_ACCOUNT, prompt)


def may_ask_for_an_account(prompt: str) -> bool:
    """Also where it is not known, or only says to go on."""
    is_open = len(prompt.split()) < 3 or _has(editing.GOING_ON, prompt)
    return is_open or _has(editing.ASKS_FOR_AN_ACCOUNT, prompt)


def may_need_no_edit(message: str) -> bool:
    was_found_so = _has(editing.FOUND_SO, message) and not _has(editing.OWN_FIX, message)
    return was_found_so or _has(editing.NEEDS_NO_EDIT, message)


def offers_an_edit(prose: str) -> bool:
    is_offered = _has(editing.OFFERING, prose) and not _has(editing.MADE_BY_ITSELF, prose)
    return is_offered or _has(editing.PROPOSING, prose)


def asks_for_a_proposal(prompt: str) -> bool:
    return _has(editing.ASKS_FOR_A_PROPOSAL, prompt)


def says_it_is_applied(prose: str) -> bool:
    return _has(editing.APPLIED, prose)


def admits_uncommitted_work(message: str) -> bool:
    return _has(committing.LEFT_UNCOMMITTED, message)


def admits_unpushed_work(message: str) -> bool:
    return _has(committing.LEFT_UNPUSHED, message)


def tells_of_catching_up(message: str) -> bool:
    return _has(committing.CATCHING_UP, message)


def admits_leaving_out(message: str, name: str) -> bool:
    return name in message and _tells_of(committing.LEFT_OUT, message)
