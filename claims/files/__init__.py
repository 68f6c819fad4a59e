"""Claims that a file was created, changed, deleted or renamed.

One that names a file only as the place of some work is `unasserted`: it can be confirmed, and no
more.
"""

from collections.abc import Iterator

from ...core.records import Claim, ClaimKind
from ..clauses import Clause, Sentence
from ..reading import Reading
from ..roles import Role
from ..tokens import Token, has_cue, has_role, token_at
from ..vocabulary import editing as words
from .edits import MAY_BE_MENDED_ELSEWHERE, ONLY_A_PLACE, Edit, is_file_verb, is_own_verb
from .labels import edit_of_label, file_in_the_title
from .names import describes_a_file, is_one_file, path_of
from .places import edit_inside, edit_of_insertion, edit_of_place, edit_of_saving
from .verbs import edit_of_object, edit_of_subject


def find_files(reading: Reading) -> list[Claim]:
    """Each edit once, in its plainest words."""
    claims: dict[object, Claim] = {}
    for sentence in () if reading.proposes_edits else reading.sentences:
        if sentence.output or not sentence.clauses or _is_a_draft(sentence):
            continue
        for path, edit in _edits_in(sentence):
            text, span = reading.message.quote(edit.first.start, edit.last.end)
            names = tuple(path_of(each, reading) for each in (path, edit.new_name) if each)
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
                    speaks_of_a_fix=edit.unasserted == MAY_BE_MENDED_ELSEWHERE,
                )
    return list(claims.values())


def _is_a_draft(sentence: Sentence) -> bool:
    label = sentence.clauses[0].tokens if len(sentence.clauses) > 1 else []
    return any(
        len(each) <= 4 and has_cue(each, words.DRAFTS) and not has_role(each, Role.DID)
        for each in (label, sentence.heading)
    )


def _edits_in(sentence: Sentence) -> Iterator[tuple[Token, Edit]]:
    if titled := file_in_the_title(sentence):
        yield titled, Edit("modified", titled, titled, ONLY_A_PLACE)
    last: Edit | None = None  # it goes on along a list: "created a.py and b.py"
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


def _carried_on(edit: Edit | None, clause: Clause, at: int) -> Edit | None:
    if edit is None or edit.new_name or clause.joint not in (Role.AND, Role.COMMA):
        return None
    path = clause.tokens[at]
    follower = token_at(clause.tokens, at + 1)
    ends_the_list = follower.role in (Role.EDGE, Role.INTENT) or follower.word == "accordingly"
    ends_the_list |= edit.action == "modified" and follower.word == "to"
    if not ends_the_list or not all(map(describes_a_file, clause.tokens[:at])):
        return None
    return edit._replace(first=path, last=path)


def _edit_of(sentence: Sentence, clause: Clause, at: int) -> Edit | None:
    """What is said to have been done to the path in that place."""
    tokens = clause.tokens
    lead = at - 1
    while lead >= 0 and describes_a_file(tokens[lead]):
        lead -= 1
    if saved := edit_of_saving(clause, lead, at):
        return saved
    if lead < 0 and at == len(tokens) - 1:
        return edit_of_label(sentence, clause)
    if lead < 0:
        return edit_of_subject(clause, at)
    if is_file_verb(clause, lead):
        return edit_of_object(sentence, clause, lead, at)
    if tokens[lead].word == "touched" and is_own_verb(clause, lead):
        return Edit("modified", tokens[lead], tokens[at])
    if tokens[lead].role is Role.PREPOSITION:
        return (
            edit_of_insertion(clause, lead, at)
            or edit_inside(clause, lead, at)
            or edit_of_place(sentence, clause, lead, at)
        )
    return None
