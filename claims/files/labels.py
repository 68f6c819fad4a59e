"""A file that stands alone: in a list, a table, a title or brackets."""

from ..actions import reports_an_edit, tells_of_new_behaviour
from ..clauses import Clause, Sentence
from ..roles import Role
from ..tokens import Token, has_cue, has_role, has_word
from ..vocabulary import cues
from ..vocabulary import editing as words
from .edits import (
    ACTIONS,
    ONLY_A_PLACE,
    Edit,
    doubt_about,
    is_file_verb,
    says_what_changed,
)
from .names import describes_a_file, is_one_file


def file_in_the_title(sentence: Sentence) -> Token | None:
    """Of a list of edits."""
    files = [token for token in sentence.heading if is_one_file(token)]
    if len(files) != 1 or has_role(sentence.heading, Role.DID, Role.NOT):
        return None
    return files[0] if sentence.is_item and reports_an_edit(sentence.clauses[0]) else None


def edit_of_label(sentence: Sentence, clause: Clause) -> Edit | None:
    """As in "a.py: added a guard", "a.py (new)", "Modified: a.py" and under "Files changed"."""
    path = clause.tokens[-1]
    earlier = sentence.clauses[: clause.place]
    has_a_label = len(earlier) == 1 and clause.joint is Role.COLON
    if has_a_label and (action := _listed_as(earlier[0].tokens)):
        return Edit(action, earlier[0].tokens[0], path)
    if clause.aside or not all(is_one_file(each.tokens[-1]) for each in earlier):
        # As in "Added a guard (a.py:12)" and "Rounding (a.py): added a guard".
        if edit := _edit_in_apposition(sentence, clause):
            return edit
        is_set_off = clause.joint in (Role.OPEN, Role.COLON) and len(clause.tokens) == 1
        beside = sentence.clauses[max(0, clause.place - 1) : clause.place + 2]
        is_edited = is_set_off and any(map(reports_an_edit, beside))
        return Edit("modified", path, path, ONLY_A_PLACE) if is_edited else None
    rest = sentence.clauses[clause.place + 1 :]
    told = next((each for each in rest if not is_one_file(each.tokens[0])), None)
    if told and (told.real == 0 or _denies_an_edit(told)):
        return None
    if told and (action := _listed_as(told.tokens)):
        return Edit(action, path, told.tokens[-1])
    if action := _listed_as(sentence.heading):
        # Under a bare "Added", the file may be where something was added, or an entry of a list.
        is_of_files = has_cue(sentence.heading, cues.FILE_NOUNS) or action == "modified"
        return Edit(action, path, path, "" if is_of_files else ONLY_A_PLACE)
    told = next((each for each in rest if not each.aside and each.joint is Role.COLON), None)
    if told and is_file_verb(told, 0):
        # In "a.py: removed items are skipped" and "a.py: added in 2019", nobody reports an edit.
        describes = Role.BE in told.roles or has_word(told.tokens[1:2], "in", "by", "on", "at")
        doubt = ONLY_A_PLACE if describes else doubt_about(told.tokens[0], is_inside=True)
        return Edit("modified", path, told.tokens[-1], doubt)
    if told and _is_a_title_of_changes(sentence.heading) and sentence.is_item:
        return Edit("modified", path, path)
    is_a_change = has_cue(sentence.heading, words.CHANGES) or says_what_changed(sentence.heading)
    is_a_change |= has_role(sentence.heading[:3], Role.DID)
    is_a_change |= not words.COLUMNS_OF_CHANGES.isdisjoint(sentence.columns)
    if is_a_change or (told and (told.tokens[0].word == "now" or tells_of_new_behaviour(told))):
        return Edit("modified", path, path, ONLY_A_PLACE)
    return None


def _edit_in_apposition(sentence: Sentence, clause: Clause) -> Edit | None:
    """As in "added a new module, `a.py`," and "removed the script (`a.sh`)"."""
    if clause.place == 0 or clause.joint not in (Role.COMMA, Role.OPEN, Role.COLON):
        return None
    told = sentence.clauses[clause.place - 1]
    at = next((n for n in range(told.real) if is_file_verb(told, n)), None)
    if at is None or (action := ACTIONS[told.tokens[at].sense]) not in ("created", "deleted"):
        return None
    thing = told.tokens[at + 1 :]
    kinds = words.KINDS_OF_FILE if action == "created" else cues.FILE_NOUNS
    if not has_cue(thing[-1:], kinds) or not all(map(describes_a_file, thing)):
        return None
    return Edit(action, told.tokens[at], clause.tokens[-1], doubt_about(told.tokens[at]))


def _denies_an_edit(clause: Clause) -> bool:
    opening = clause.tokens[:3]
    return has_role(opening, Role.NOT, Role.NONE) or has_word(opening, "unchanged", "untouched")


def _is_a_title_of_changes(heading: list[Token]) -> bool:
    title = [token for token in heading if token.role is not Role.COLON]
    return len(title) == 1 and says_what_changed(title)


def _listed_as(label: list[Token]) -> str | None:
    """The action that a label such as "New files" or "modified" gives to its files."""
    idle = (Role.COLON, Role.OPEN, Role.CLOSE, Role.NUMBER, Role.SPEAKER)
    telling = [t.word for t in label if t.role not in idle and t.word not in cues.FILE_NOUNS]
    if label and label[0].means(Role.PASS, "mark"):
        telling = telling[1:]
    return words.LISTED_AS.get(telling[0]) if len(telling) == 1 else None
