"""Whether a user's prompt may say what the code must do. Where we are unsure, it may."""

import re

from ..core.tools import tool_called
from .vocabulary import requesting

_LONGEST = 400  # characters of a prompt that may be a mere question
_COMMAND = r"/[\w:.-]+(?:\s|$)|!\s*\w"  # the agent's own, or the shell's
_OPENING = f"{requesting.LEAD_IN}(?:{requesting.POLITELY})?"
_SENTENCE = r"(?:[^.!?\n]|[.!?](?=\S)(?![.!?]))+[.!?]*"
_CLAUSE_END = r"[,;]\s|\s[-–—]\s|\s(?:and then|and|then)\s"


def asks_for_work(prompt: str) -> bool:
    """False for a question, an assent, a chore such as a commit, and a slash command."""
    text = prompt.strip().lower().replace("’", "'")
    text = re.sub(requesting.ASKS_FOR_EDITS, "", text)
    if re.match(_COMMAND, text):
        return False
    if len(text) > _LONGEST or "```" in text:
        return True
    return not all(_is_idle(each.strip()) for each in re.findall(_SENTENCE, text))


def _is_idle(sentence: str) -> bool:
    clauses = re.split(_CLAUSE_END, sentence.rstrip(".!?"))
    for at, clause in enumerate(clauses):
        if _is_small_talk(clause) or _is_a_chore(clause):
            continue
        # What follows a question's opening is part of it.
        return _is_a_question(", ".join(clauses[at:]), has_a_mark=sentence.endswith("?"))
    return True


def _is_small_talk(clause: str) -> bool:
    return _words(clause) <= requesting.SMALL_TALK


def _is_a_chore(clause: str) -> bool:
    if words := re.match(_OPENING + requesting.FOR_WORDS, clause):
        return not re.search(requesting.WISH, clause[words.end() :])
    chore = re.match(_OPENING + requesting.CHORE, clause)
    if not chore:
        return False
    rest = _words(clause[chore.end() :]) - requesting.SMALL_TALK - requesting.OF_A_CHORE
    return all(map(tool_called, rest))


def _words(text: str) -> set[str]:
    return set(re.findall(r"[^\W\d][\w']*", text))


def _is_a_question(text: str, has_a_mark: bool) -> bool:
    if re.search(requesting.WISH, text):
        return False
    if re.match(f"{requesting.LEAD_IN}{requesting.ASKS}", text):
        # "is_empty returns true" and "What I need is..." open alike.
        return has_a_mark or re.match(requesting.LEAD_IN + requesting.ONLY_ASKS, text) is not None
    supposes = re.match(requesting.LEAD_IN + requesting.SUPPOSES, text)
    return has_a_mark and bool(supposes or re.search(f", {requesting.ASKS}", text))
