"""A file that is the subject or the object of a verb."""

from ..clauses import Clause, Sentence
from ..roles import LINKS, Role
from ..tokens import Token, has_cue, has_role, has_word, token_at
from ..vocabulary import cues
from .edits import ACTIONS, ONLY_A_PLACE, Edit, doubt_about
from .names import NOUNS, is_one_file, telling_words, word_after


def edit_of_subject(clause: Clause, at: int) -> Edit | None:
    """As in "a.py was removed", "a.py has been updated to round" and "a.py now rounds"."""
    tokens = clause.tokens
    if Role.NOT in clause.roles or clause.aside or has_word(tokens, "already"):
        return None
    verb_at = at + 1
    while verb_at < len(tokens) and _is_between_file_and_verb(tokens[verb_at]):
        verb_at += 1
    verb = token_at(tokens, verb_at)
    if verb.role is not Role.DID or verb.sense not in ACTIONS or not clause.asserts(verb_at):
        if has_word(tokens[:at], "new") and has_cue(tokens[:at], cues.FILE_NOUNS):
            return Edit("created", tokens[0], tokens[at])
        if verb.word == "gone" and verb is tokens[-1]:
            return Edit("deleted", tokens[at], verb)
        is_new = tokens[at + 1].word in ("now", "no longer")
        return Edit("modified", tokens[at], tokens[-1], ONLY_A_PLACE) if is_new else None
    links = tokens[at + 1 : verb_at]
    if has_role(links, Role.BEFORE) or (has_word(links, "is", "are") and not _is_perfect(links)):
        return None  # "a.py is generated" tells how things are
    if verb.sense == "renamed":
        return _renaming(tokens, tokens[at], verb_at + 1)
    follower = token_at(telling_words(tokens[verb_at + 1 :]), 0)
    action = ACTIONS[verb.sense]
    has_a_purpose = follower.role is Role.INTENT or (follower.word, action) == ("to", "modified")
    if follower.role is Role.EDGE or (has_a_purpose and links):
        return Edit(action, tokens[at], verb, doubt_about(verb))
    return None


def _is_between_file_and_verb(token: Token) -> bool:
    return token.role in LINKS or token.word in cues.FILE_NOUNS


def _is_perfect(links: list[Token]) -> bool:
    return has_cue(links, cues.PERFECT)


def edit_of_object(sentence: Sentence, clause: Clause, verb_at: int, at: int) -> Edit | None:
    """As in "created a.py". "Added a.py to the list" and "added a.py support" leave it alone."""
    tokens = clause.tokens
    verb = tokens[verb_at]
    if verb.sense == "renamed":
        return _renaming(tokens, verb, at + 1, _after_an_arrow(sentence, clause))
    action = "modified" if verb.word == "extended" else ACTIONS[verb.sense]
    follower = word_after(tokens, at)
    if follower.role in NOUNS or follower.role is Role.PATH:
        return Edit("modified", verb, tokens[at], ONLY_A_PLACE) if action == "modified" else None
    if action != "modified" and _ends_in_a_destination(sentence, clause, at, verb):
        return None
    is_patched = verb.sense == "fixed" and tokens[at].sense != "tests"
    is_cleared = verb.word == "dropped" and has_word(tokens[verb_at:at], "unused", "dead")
    return Edit(action, verb, tokens[at], "" if is_patched or is_cleared else doubt_about(verb))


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
    return word_after(tokens, at).word in (*cues.DESTINATIONS, "in", "on")


def _after_an_arrow(sentence: Sentence, clause: Clause) -> Token | None:
    following = sentence.after(clause)
    if following is None or following.joint is not Role.COLON or len(following.tokens) > 1:
        return None
    return following.tokens[0]


def _renaming(
    tokens: list[Token], first: Token, to_at: int, otherwise: Token | None = None
) -> Edit | None:
    """To another name, or into a folder."""
    new_name = otherwise if to_at == len(tokens) else None
    if token_at(tokens, to_at).word in ("to", "into", "under"):
        rest = (token for token in tokens[to_at + 1 :] if token.role is not Role.ARTICLE)
        new_name = next(rest, None)
    if new_name is None or not (is_one_file(new_name) or new_name.text.endswith("/")):
        return None
    return Edit("renamed", first, new_name, new_name=new_name)
