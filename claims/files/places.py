"""A file after a preposition, as the place of an edit."""

from ..actions import is_affirmed
from ..clauses import Clause, Sentence
from ..roles import Role
from ..tokens import has_cue, has_role, has_word, token_at
from ..vocabulary import editing as words
from .edits import (
    ACTIONS,
    ONLY_A_PLACE,
    Edit,
    doubt_about,
    is_file_verb,
    is_own_verb,
    says_what_changed,
)
from .names import NOUNS, is_one_file, telling_words, word_after

# The prepositions that lead to the file which a verb changes, besides "in".
_LEADING_TO = {
    "added": ("to",),
    "removed": ("from",),
    "renamed": ("from", "to", "into"),
    "tidied": ("to", "into"),
}


def edit_of_saving(clause: Clause, lead: int, at: int) -> Edit | None:
    """As in "saved the notes to a.md", "added a guide at a.md" and "put it in a new a.md"."""
    tokens = clause.tokens
    preposition = token_at(tokens, lead).word if lead > 0 else ""
    if preposition not in ("to", "as", "at", "in") or word_after(tokens, at).role in NOUNS:
        return None
    for verb_at, verb in enumerate(tokens[:lead]):
        between = tokens[verb_at + 1 : lead]
        if has_role(between, Role.PREPOSITION, Role.BE) or has_word(between, "that"):
            continue
        if verb.word in words.SAVING and preposition in ("to", "as"):
            # In "saved games go to a.json", the verb is an adjective.
            is_a_verb = len(between) < 2 or between[0].role in (Role.ARTICLE, Role.ALL)
            is_told = is_own_verb(clause, verb_at) and is_a_verb
            is_told |= _is_a_saved_writing(clause, verb_at)
        elif not is_file_verb(clause, verb_at):
            continue
        elif preposition == "at":
            is_told = ACTIONS[verb.sense] == "created"
            is_told &= has_cue(between[-1:], words.KINDS_OF_FILE)
        else:
            is_told = preposition != "as" and has_word(tokens[lead:at], "new")
            is_told &= has_word(tokens[lead:at], "a") and not has_cue(between, words.POINTING)
        if is_told:
            return Edit("created", verb, tokens[at])
    return None


def _is_a_saved_writing(clause: Clause, verb_at: int) -> bool:
    """Not so "the report is saved to a.md", which may tell what a program does."""
    lead = clause.tokens[:verb_at]
    if has_word(lead, "is", "are", "gets", "now", "be") or clause.aside or clause.unreal:
        return False
    return has_cue(telling_words(lead)[-1:], words.WRITINGS) and is_affirmed(clause, verb_at)


def edit_of_insertion(clause: Clause, lead: int, at: int) -> Edit | None:
    """As in "inserted a guard in a.py" and "applied the fix to a.py"."""
    tokens = clause.tokens
    verb_at = next((n for n in range(lead) if tokens[n].word in words.INSERTING), None)
    if verb_at is None or not is_own_verb(clause, verb_at) or has_cue(tokens, words.PASSING):
        return None
    between = tokens[verb_at + 1 : lead]
    if tokens[lead].word not in ("in", "into", "to") or has_role(between, Role.PREPOSITION):
        return None
    if tokens[verb_at].word == "put" and not has_role(tokens[:verb_at], Role.SPEAKER):
        return None  # it may be an order
    if tokens[verb_at].word == "applied" and not has_cue(between[-1:], words.CHANGES):
        return None
    if has_cue(between, words.POINTING) or word_after(tokens, at).role in NOUNS:
        return None
    return Edit("modified", tokens[verb_at], tokens[at])


def edit_inside(clause: Clause, preposition_at: int, at: int) -> Edit | None:
    """As in "added a helper to a.py"."""
    tokens = clause.tokens
    verb_at = next((n for n in range(preposition_at) if is_file_verb(clause, n)), None)
    if verb_at is None:
        return None
    verb, preposition = tokens[verb_at], tokens[preposition_at].word
    if preposition != "in" and preposition not in _LEADING_TO.get(verb.sense, ()):
        return None
    between = tokens[verb_at + 1 : preposition_at]
    has_another_file = any(map(is_one_file, between))
    if has_another_file and preposition == "in":
        return None
    # In "added tests for the parser in a.py", the file is where the parser is.
    has_a_value = has_word(between, "to") and any(t.text.isdigit() for t in between[-2:])
    is_of_the_object = preposition == "in" and has_role(between, Role.PREPOSITION)
    is_of_the_object &= not has_a_value
    is_of_the_object |= has_word(between, "that")
    is_of_the_object |= has_role(between, Role.BE, Role.DID, Role.SPEAKER)
    last = token_at(between, len(between) - 1).word
    is_of_the_object |= last.endswith("ed") or (last.endswith("ing") and len(between) > 2)
    if is_of_the_object or has_cue(between[-2:], words.POINTING):
        return Edit("modified", verb, tokens[at], ONLY_A_PLACE)
    is_part_of_a_name = word_after(tokens, at).role in NOUNS
    doubt = ONLY_A_PLACE if is_part_of_a_name else doubt_about(verb, is_inside=True)
    return Edit("modified", verb, tokens[at], doubt)


def edit_of_place(sentence: Sentence, clause: Clause, lead: int, at: int) -> Edit | None:
    """As in "In a.py, I added a guard" and "the fix is in a.py"."""
    tokens = clause.tokens
    if tokens[lead].word not in ("in", "to") or clause.has_any(Role.NOT, Role.NONE):
        return None
    told = sentence.after(clause) if at == len(tokens) - 1 else None
    if lead == 0 and tokens[0].word == "in" and told:
        verbs = (told.tokens[n] for n in range(len(told.tokens[:3])) if is_file_verb(told, n))
        if verb := next(verbs, None):
            return Edit("modified", tokens[0], verb, doubt_about(verb, is_inside=True))
    opening = tokens[:lead]
    if has_cue(opening[-3:], words.CHANGES) or says_what_changed(opening[-2:]):
        is_made = has_word(opening, "made") and has_role(opening, Role.SPEAKER)
        is_made |= [token.word for token in opening] == ["the", "changes", "are"]
        return Edit("modified", tokens[0], tokens[at], "" if is_made else ONLY_A_PLACE)
    if tokens[lead].word == "in" and has_word(opening, "now"):
        return Edit("modified", tokens[0], tokens[at], ONLY_A_PLACE)
    return None
