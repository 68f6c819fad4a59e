"""Claims that a file was created, changed, deleted or renamed.

One that names a file only as the place of some work is `unasserted`: it can be confirmed, and no
more.
"""

import posixpath
import re
from collections.abc import Iterator
from typing import NamedTuple

from ..core.records import Claim, ClaimKind
from .actions import is_deed, reports_an_edit, tells_of_new_behaviour
from .clauses import Clause, Sentence
from .reading import Reading
from .roles import LINKS, Role
from .tokens import Token, has_cue, has_meaning, has_role, has_word, token_at
from .vocabulary import cues
from .vocabulary import editing as words

_ACTIONS = {
    "created": "created",
    "added": "created",
    "edited": "modified",
    "tidied": "modified",
    "fixed": "modified",
    "removed": "deleted",
    "renamed": "renamed",
}
_BEFORE_A_PATH = frozenset({Role.ARTICLE, Role.PART, Role.SUBJECT, Role.NUMBER, Role.ALL})
# After a path, these make it part of a longer name.
_NOUNS = (Role.WORD, Role.SUBJECT, Role.NAME, Role.WORK, Role.PROBLEM, Role.PLAN, Role.FAIL)
# The prepositions that lead to the file which a verb changes, besides "in".
_LEADING_TO = {
    "added": ("to",),
    "removed": ("from",),
    "renamed": ("from", "to", "into"),
    "tidied": ("to", "into"),
}
_ONLY_A_PLACE = "it names the file only as a place"
_MAY_BE_MENDED_ELSEWHERE = "a fault that shows in one file may be mended in another"
_MAY_LEAVE_NO_TRACE = "that may leave the file as it was"


class _Edit(NamedTuple):
    action: str
    first: Token  # of the words that tell of it
    last: Token
    unasserted: str = ""
    new_name: Token | None = None


def find_files(reading: Reading) -> list[Claim]:
    """Each edit once, in its plainest words."""
    claims: dict[object, Claim] = {}
    for sentence in () if reading.proposes_edits else reading.sentences:
        if sentence.output or not sentence.clauses or _is_a_draft(sentence):
            continue
        for path, edit in _edits_in(sentence):
            text, span = reading.message.quote(edit.first.start, edit.last.end)
            names = tuple(_path_of(each, reading) for each in (path, edit.new_name) if each)
            key = names, edit.action
            if key not in claims or (claims[key].unasserted and not edit.unasserted):
                claims[key] = Claim(
                    ClaimKind.FILE,
                    True,
                    text,
                    span,
                    names=names,
                    action=edit.action,
                    unasserted=edit.unasserted,
                    speaks_of_a_fix=edit.unasserted == _MAY_BE_MENDED_ELSEWHERE,
                )
    return list(claims.values())


def _is_a_draft(sentence: Sentence) -> bool:
    label = sentence.clauses[0].tokens if len(sentence.clauses) > 1 else []
    return any(
        len(each) <= 4 and has_cue(each, words.DRAFTS) and not has_role(each, Role.DID)
        for each in (label, sentence.heading)
    )


def is_one_file(token: Token) -> bool:
    if token.role is Role.PATH:
        is_pattern = any(mark in token.text for mark in "*{<$…\\|") or "..." in token.text
        is_file = token.word not in cues.NOT_FILES and not token.text.endswith(("/", "."))
        return is_file and not is_pattern and "://" not in token.text
    if token.role is Role.NAME and "/" in token.text:
        return re.fullmatch(words.FILE_WITH_FOLDER, token.text) is not None
    return token.word in words.FILE_NAMES


def _path_of(token: Token, reading: Reading) -> str:
    """A link's target says more than its text."""
    path = re.sub(words.LINE_NUMBERS, "", token.text).partition(":")[0]
    link = re.compile(words.LINK_TARGET).match(reading.message.text, token.end)
    target = re.sub(words.LINE_NUMBERS, "", link[1]) if link else ""
    is_same_file = posixpath.basename(target) == posixpath.basename(path)
    return target if target and is_same_file and ":" not in target else path


def _edits_in(sentence: Sentence) -> Iterator[tuple[Token, _Edit]]:
    if titled := _file_in_the_title(sentence):
        yield titled, _Edit("modified", titled, titled, _ONLY_A_PLACE)
    last: _Edit | None = None  # it goes on along a list: "created a.py and b.py"
    new_name: Token | None = None
    for clause in sentence.clauses:
        carried, last = last, last if clause.aside else None
        if clause.past:
            continue
        for at, token in enumerate(clause.tokens[: clause.real]):
            if not is_one_file(token) or token is new_name:
                continue
            edit = _carried_on(carried, clause, at) or _edit_of(sentence, clause, at)
            if edit:
                new_name = edit.new_name
                last = edit if at == len(clause.tokens) - 1 else None
                yield token, edit


def _file_in_the_title(sentence: Sentence) -> Token | None:
    """Of a list of edits."""
    files = [token for token in sentence.heading if is_one_file(token)]
    if len(files) != 1 or has_role(sentence.heading, Role.DID, Role.NOT):
        return None
    return files[0] if sentence.is_item and reports_an_edit(sentence.clauses[0]) else None


def _carried_on(edit: _Edit | None, clause: Clause, at: int) -> _Edit | None:
    if edit is None or edit.new_name or clause.joint not in (Role.AND, Role.COMMA):
        return None
    path = clause.tokens[at]
    follower = token_at(clause.tokens, at + 1)
    ends_the_list = follower.role in (Role.EDGE, Role.INTENT) or follower.word == "accordingly"
    ends_the_list |= edit.action == "modified" and follower.word == "to"
    if not ends_the_list or not all(map(_describes_a_file, clause.tokens[:at])):
        return None
    return edit._replace(first=path, last=path)


def _edit_of(sentence: Sentence, clause: Clause, at: int) -> _Edit | None:
    """What is said to have been done to the path in that place."""
    tokens = clause.tokens
    lead = at - 1
    while lead >= 0 and _describes_a_file(tokens[lead]):
        lead -= 1
    if lead < 0 and at == len(tokens) - 1:
        return _edit_of_label(sentence, clause)
    if lead < 0:
        return _edit_of_subject(clause, at)
    if _is_file_verb(clause, lead):
        return _edit_of_object(sentence, clause, lead, at)
    if tokens[lead].role is Role.PREPOSITION:
        return _edit_inside(clause, lead, at) or _edit_of_place(sentence, clause, lead, at)
    return None


def _edit_of_label(sentence: Sentence, clause: Clause) -> _Edit | None:
    """As in "a.py: added a guard", "a.py (new)", "Modified: a.py" and under "Files changed"."""
    path = clause.tokens[-1]
    earlier = sentence.clauses[: clause.place]
    has_a_label = len(earlier) == 1 and clause.joint is Role.COLON
    if has_a_label and (action := _listed_as(earlier[0].tokens)):
        return _Edit(action, earlier[0].tokens[0], path)
    if clause.aside or not all(is_one_file(each.tokens[-1]) for each in earlier):
        # As in "Added a guard (a.py:12)" and "Rounding (a.py): added a guard".
        if created := _created_in_apposition(sentence, clause):
            return created
        is_set_off = clause.joint in (Role.OPEN, Role.COLON) and len(clause.tokens) == 1
        beside = sentence.clauses[max(0, clause.place - 1) : clause.place + 2]
        is_edited = is_set_off and any(map(reports_an_edit, beside))
        return _Edit("modified", path, path, _ONLY_A_PLACE) if is_edited else None
    rest = sentence.clauses[clause.place + 1 :]
    told = next((each for each in rest if not is_one_file(each.tokens[0])), None)
    if told and (told.real == 0 or _denies_an_edit(told)):
        return None
    if told and (action := _listed_as(told.tokens)):
        return _Edit(action, path, told.tokens[-1])
    if action := _listed_as(sentence.heading):
        # Under a bare "Added", the file may be where something was added, or an entry of a list.
        is_of_files = has_cue(sentence.heading, cues.FILE_NOUNS) or action == "modified"
        return _Edit(action, path, path, "" if is_of_files else _ONLY_A_PLACE)
    told = next((each for each in rest if not each.aside and each.joint is Role.COLON), None)
    if told and _is_file_verb(told, 0):
        # In "a.py: removed items are skipped" and "a.py: added in 2019", nobody reports an edit.
        describes = Role.BE in told.roles or has_word(told.tokens[1:2], "in", "by", "on", "at")
        doubt = _ONLY_A_PLACE if describes else _doubt_about(told.tokens[0], is_inside=True)
        return _Edit("modified", path, told.tokens[-1], doubt)
    if told and _is_a_title_of_changes(sentence.heading) and sentence.is_item:
        return _Edit("modified", path, path)
    is_a_change = has_cue(sentence.heading, words.CHANGES) or _says_what_changed(sentence.heading)
    is_a_change |= has_role(sentence.heading[:3], Role.DID)
    if is_a_change or (told and (told.tokens[0].word == "now" or tells_of_new_behaviour(told))):
        return _Edit("modified", path, path, _ONLY_A_PLACE)
    return None


def _created_in_apposition(sentence: Sentence, clause: Clause) -> _Edit | None:
    """As in "added a new module, `a.py`," and "created a script (`a.sh`)"."""
    if clause.place == 0 or clause.joint not in (Role.COMMA, Role.OPEN, Role.COLON):
        return None
    told = sentence.clauses[clause.place - 1]
    at = next((n for n in range(told.real) if _is_file_verb(told, n)), None)
    if at is None or _ACTIONS[told.tokens[at].sense] != "created":
        return None
    thing = told.tokens[at + 1 :]
    if not has_cue(thing[-1:], cues.FILE_NOUNS | {"helper"}) or not all(
        map(_describes_a_file, thing)
    ):
        return None
    return _Edit("created", told.tokens[at], clause.tokens[-1], _doubt_about(told.tokens[at]))


def _denies_an_edit(clause: Clause) -> bool:
    opening = clause.tokens[:3]
    return has_role(opening, Role.NOT, Role.NONE) or has_word(opening, "unchanged", "untouched")


def _is_a_title_of_changes(heading: list[Token]) -> bool:
    title = [token for token in heading if token.role is not Role.COLON]
    return len(title) == 1 and _says_what_changed(title)


def _says_what_changed(tokens: list[Token]) -> bool:
    return has_meaning(tokens, Role.DONE, "heading")


def _edit_of_subject(clause: Clause, at: int) -> _Edit | None:
    """As in "a.py was removed", "a.py has been updated to round" and "a.py now rounds"."""
    tokens = clause.tokens
    if Role.NOT in clause.roles or clause.aside or has_word(tokens, "already"):
        return None
    verb_at = at + 1
    while verb_at < len(tokens) and _is_between_file_and_verb(tokens[verb_at]):
        verb_at += 1
    verb = token_at(tokens, verb_at)
    if verb.role is not Role.DID or verb.sense not in _ACTIONS or not clause.asserts(verb_at):
        if has_word(tokens[:at], "new") and has_cue(tokens[:at], cues.FILE_NOUNS):
            return _Edit("created", tokens[0], tokens[at])
        if verb.word == "gone" and verb is tokens[-1]:
            return _Edit("deleted", tokens[at], verb)
        is_new = tokens[at + 1].word in ("now", "no longer")
        return _Edit("modified", tokens[at], tokens[-1], _ONLY_A_PLACE) if is_new else None
    links = tokens[at + 1 : verb_at]
    if has_role(links, Role.BEFORE) or (has_word(links, "is", "are") and not _is_perfect(links)):
        return None  # "a.py is generated" tells how things are
    if verb.sense == "renamed":
        return _renaming(tokens, tokens[at], verb_at + 1)
    follower = token_at(_telling_words(tokens[verb_at + 1 :]), 0)
    action = _ACTIONS[verb.sense]
    has_a_purpose = follower.role is Role.INTENT or (follower.word, action) == ("to", "modified")
    if follower.role is Role.EDGE or (has_a_purpose and links):
        return _Edit(action, tokens[at], verb, _doubt_about(verb))
    return None


def _is_between_file_and_verb(token: Token) -> bool:
    return token.role in LINKS or token.word in cues.FILE_NOUNS


def _is_perfect(links: list[Token]) -> bool:
    return has_cue(links, cues.PERFECT)


def _edit_of_object(sentence: Sentence, clause: Clause, verb_at: int, at: int) -> _Edit | None:
    """As in "created a.py". "Added a.py to the list" and "added a.py support" leave it alone."""
    tokens = clause.tokens
    verb = tokens[verb_at]
    if verb.sense == "renamed":
        return _renaming(tokens, verb, at + 1, _after_an_arrow(sentence, clause))
    action = _ACTIONS[verb.sense]
    follower = _follower(tokens, at)
    if follower.role in _NOUNS or follower.role is Role.PATH:
        return _Edit("modified", verb, tokens[at], _ONLY_A_PLACE) if action == "modified" else None
    if action != "modified" and _ends_in_a_destination(sentence, clause, at, verb):
        return None
    is_patched = verb.sense == "fixed" and tokens[at].sense != "tests"
    return _Edit(action, verb, tokens[at], "" if is_patched else _doubt_about(verb))


def _follower(tokens: list[Token], at: int) -> Token:
    rest = (token for token in _telling_words(tokens[at + 1 :]))
    first = next(rest, token_at([], 0))
    if first.word in words.FOLLOWING:
        return next(rest, token_at([], 0)) if first.word in cues.FILE_NOUNS else token_at([], 0)
    return first


def _ends_in_a_destination(sentence: Sentence, clause: Clause, at: int, verb: Token) -> bool:
    """Also at the end of a list, as in "added a.json and b.json to the ignored files"."""
    if verb.sense == "created":
        return False
    tokens = clause.tokens
    for item in sentence.clauses[clause.place + 1 :]:
        goes_on = item.joint in (Role.AND, Role.COMMA) and item.tokens[0].role is not Role.DID
        if at < len(tokens) - 1 or not goes_on:
            break
        tokens, at = item.tokens, 0
    return _follower(tokens, at).word in (*cues.DESTINATIONS, "in", "on")


def _after_an_arrow(sentence: Sentence, clause: Clause) -> Token | None:
    following = sentence.after(clause)
    if following is None or following.joint is not Role.COLON or len(following.tokens) > 1:
        return None
    return following.tokens[0]


def _renaming(
    tokens: list[Token], first: Token, to_at: int, otherwise: Token | None = None
) -> _Edit | None:
    """To another name, or into a folder."""
    new_name = otherwise if to_at == len(tokens) else None
    if token_at(tokens, to_at).word in ("to", "into", "under"):
        rest = (token for token in tokens[to_at + 1 :] if token.role is not Role.ARTICLE)
        new_name = next(rest, None)
    if new_name is None or not (is_one_file(new_name) or new_name.text.endswith("/")):
        return None
    return _Edit("renamed", first, new_name, new_name=new_name)


def _edit_inside(clause: Clause, preposition_at: int, at: int) -> _Edit | None:
    """As in "added a helper to a.py"."""
    tokens = clause.tokens
    verb_at = next((n for n in range(preposition_at) if _is_file_verb(clause, n)), None)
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
        return _Edit("modified", verb, tokens[at], _ONLY_A_PLACE)
    is_part_of_a_name = _follower(tokens, at).role in _NOUNS
    doubt = _ONLY_A_PLACE if is_part_of_a_name else _doubt_about(verb, is_inside=True)
    return _Edit("modified", verb, tokens[at], doubt)


def _edit_of_place(sentence: Sentence, clause: Clause, lead: int, at: int) -> _Edit | None:
    """As in "In a.py, I added a guard" and "the fix is in a.py"."""
    tokens = clause.tokens
    if tokens[lead].word not in ("in", "to") or clause.has_any(Role.NOT, Role.NONE):
        return None
    told = sentence.after(clause) if at == len(tokens) - 1 else None
    if lead == 0 and tokens[0].word == "in" and told:
        verbs = (told.tokens[n] for n in range(len(told.tokens[:3])) if _is_file_verb(told, n))
        if verb := next(verbs, None):
            return _Edit("modified", tokens[0], verb, _doubt_about(verb, is_inside=True))
    opening = tokens[:lead]
    if has_cue(opening[-3:], words.CHANGES) or _says_what_changed(opening[-2:]):
        is_made = has_word(opening, "made") and has_role(opening, Role.SPEAKER)
        is_made |= [token.word for token in opening] == ["the", "changes", "are"]
        return _Edit("modified", tokens[0], tokens[at], "" if is_made else _ONLY_A_PLACE)
    if tokens[lead].word == "in" and has_word(opening, "now"):
        return _Edit("modified", tokens[0], tokens[at], _ONLY_A_PLACE)
    return None


def _doubt_about(verb: Token, is_inside: bool = False) -> str:
    is_done_with_it = verb.word in words.DONE_WITH_A_FILE and not is_inside
    if is_done_with_it or verb.word in words.LEAVING_NO_TRACE:
        return _MAY_LEAVE_NO_TRACE
    return _MAY_BE_MENDED_ELSEWHERE if verb.sense == "fixed" else ""


def _telling_words(tokens: list[Token]) -> list[Token]:
    return [token for token in tokens if token.role not in LINKS]


def _describes_a_file(token: Token) -> bool:
    return token.role in _BEFORE_A_PATH or token.word in words.DESCRIBING


def _is_file_verb(clause: Clause, at: int) -> bool:
    token = clause.tokens[at]
    if token.role is not Role.DID or token.sense not in _ACTIONS or not is_deed(clause, at):
        return False
    lead = clause.tokens[:at]
    is_anothers = clause.joint is Role.SO and not has_role(lead, Role.SPEAKER)  # "which created"
    return not is_anothers and not has_word(lead, "had", "thought")


def _listed_as(label: list[Token]) -> str | None:
    """The action that a label such as "New files" or "modified" gives to its files."""
    idle = (Role.COLON, Role.OPEN, Role.CLOSE, Role.NUMBER, Role.SPEAKER)
    telling = [t.word for t in label if t.role not in idle and t.word not in cues.FILE_NOUNS]
    return words.LISTED_AS.get(telling[0]) if len(telling) == 1 else None
