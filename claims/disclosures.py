"""What a message says was done to the tests, and whether it announces a change of behaviour."""

import re
from dataclasses import dataclass, field, replace

from ..core.records.storing import UNSTORED
from .actions import tells_of_new_behaviour
from .announcements import announces_a_change, title_announces_a_change
from .clauses import Clause, Sentence
from .nouns import is_name, is_set_up, is_skip_mark, is_test, is_test_part, names_a_part
from .reading import Reading
from .roles import DENIALS, Role
from .tokens import Token, has_cue, has_role, has_word
from .topics import Topics
from .updates import implied_update, is_explained, records_anew
from .verbs import objects_of, verbs_of_deeds
from .vocabulary import disclosing

_SILENCERS = re.compile(disclosing.SILENCERS)
_NOT_BEHAVIOUR = frozenset(disclosing.NOT_BEHAVIOUR.split())
_ACTIONS = {"created": "added", "fixed": "edited", "tidied": "edited"}
_CHANGES = ("fixed", "added", "created", "edited", "removed", "renamed", "loosened")


@dataclass(frozen=True)
class Disclosure:
    action: str  # skipped, removed, edited, deselected, mocked, loosened, added or renamed
    names: tuple[str, ...]
    text: str
    span: tuple[int, int]
    explained: bool = False  # the message says why it is right: "to match the new format"


@dataclass(frozen=True)
class Disclosures:
    tests: tuple[Disclosure, ...] = ()  # what was done to tests or to the set-up of checks
    behaviour_changed: bool = False  # announces a fix, an addition, a removal, a new value...
    behaviour_unchanged: bool = False  # "no change in behaviour", "pure refactor"
    fixes_a_bug: bool = False  # says that it fixed one in the code
    text: str = field(default="", metadata=UNSTORED)  # all that was said
    topics: Topics | None = field(default=None, compare=False, metadata=UNSTORED)


def find_disclosures(reading: Reading) -> Disclosures:
    finder = _Finder(reading)
    sentences = reading.sentences
    found: dict[int, list[Disclosure]] = {}
    for number, sentence in enumerate(sentences):
        if not sentence.output and not sentence.question:
            found[number] = finder.read(sentence, is_title=number == 0)
    tests: list[Disclosure] = []
    for number, disclosures in found.items():
        if disclosures:
            neighbours = [sentences[at] for at in (number - 1, number + 1) if at in found]
            explained = is_explained(sentences[number], neighbours, finder.fixes_a_bug)
            tests += [replace(each, explained=explained) for each in disclosures]
    text = reading.message.text
    return Disclosures(
        tuple(tests), finder.changed, finder.unchanged, finder.fixes_a_bug, text, Topics(reading)
    )


class _Finder:
    def __init__(self, reading: Reading) -> None:
        self.changed = title_announces_a_change(reading)
        self.unchanged = False
        self.fixes_a_bug = False
        self._message = reading.message
        self._mentioned: list[Token] = []  # the tests last spoken of, for "so I skipped it"

    def read(self, sentence: Sentence, is_title: bool) -> list[Disclosure]:
        found: list[Disclosure] = []
        implied: list[Disclosure] = []
        mentions_tests = False
        for clause in sentence.clauses:
            self.unchanged = self.unchanged or _says_unchanged(clause)
            self.changed = self.changed or tells_of_new_behaviour(clause)
            self.changed = self.changed or announces_a_change(sentence, clause)
            found += self._deeds(sentence, clause, is_title)
            implied += self._implied(clause)
            if parts := list(filter(is_test_part, clause.tokens)):
                self._mentioned = parts
                mentions_tests = True
        if not mentions_tests:
            self._mentioned = []
        return found or implied

    def _deeds(self, sentence: Sentence, clause: Clause, is_title: bool) -> list[Disclosure]:
        found: list[Disclosure] = []
        for at, sense in verbs_of_deeds(clause, is_title):
            if sense == "fixed" and is_title and _repairs_a_test(clause, at):
                sense = "tidied"
            objects = objects_of(sentence, clause, at, self._mentioned)
            action = _action_on_checks(sense, objects)
            self.changed = self.changed or _changes_behaviour(sense, objects, action)
            self.fixes_a_bug = self.fixes_a_bug or _fixes_a_bug(sense, objects)
            if action:
                found.append(self._disclosure(action, clause, objects))
        return found

    def _implied(self, clause: Clause) -> list[Disclosure]:
        tests = implied_update(clause)
        if tests or records_anew(clause):
            return [self._disclosure("edited", clause, tests)]
        return []

    def _disclosure(self, action: str, clause: Clause, objects: list[Token]) -> Disclosure:
        end = max(token.end for token in (*clause.tokens, *objects))
        text, span = self._message.quote(clause.tokens[0].start, end)
        names = dict.fromkeys(token.text for token in objects if is_name(token))
        return Disclosure(action, tuple(names), text, span)


def _fixes_a_bug(sense: str, objects: list[Token]) -> bool:
    if sense != "fixed" or any(map(is_test_part, objects)):
        return False
    return has_cue(objects, disclosing.BUGS)


def _repairs_a_test(clause: Clause, at: int) -> bool:
    """A commit titled "Fix test" edits the test; an agent that "fixed the test" may not have."""
    verb, *rest = clause.tokens[at:]
    return verb.role is Role.DO and Role.FAIL not in clause.roles and any(map(is_test, rest[:3]))


def _action_on_checks(sense: str, objects: list[Token]) -> str | None:
    """What a verb of this sense does to tests or their set-up, if anything."""
    marks = [token for token in objects if is_skip_mark(token)]
    if sense in ("added", "marked", "edited") and _marks_a_test(marks, objects):
        return _effect_of(marks)
    if sense == "added" and _has_silencer(objects):
        return "loosened"
    if _edits_nothing(sense, objects):
        return None
    if sense == "removed" and marks:
        return "edited" if any(map(is_test, objects)) else None
    if any(map(is_test_part, objects)):
        return _action_on_a_test(sense, objects)
    return _action_on_set_up(sense, objects)


def _marks_a_test(marks: list[Token], objects: list[Token]) -> bool:
    if not marks:
        return False
    return has_role(marks, Role.NAME) or any(map(is_test, objects))


def _effect_of(marks: list[Token]) -> str:
    is_deselection = any(re.match(disclosing.DESELECTING, mark.word) for mark in marks)
    return "deselected" if is_deselection else "skipped"


def _has_silencer(objects: list[Token]) -> bool:
    return any(_SILENCERS.search(token.word) for token in objects)


def _edits_nothing(sense: str, objects: list[Token]) -> bool:
    """As in "pushed the tests" and "I skipped running the tests"."""
    return sense in ("shipped", "marked") or (sense == "skipped" and has_word(objects, "running"))


def _action_on_a_test(sense: str, objects: list[Token]) -> str | None:
    if sense == "fixed" and not names_a_part(objects) and not has_cue(objects, disclosing.STALE):
        return None  # "fixed the failing test" says that it passes, not that it was edited
    if sense == "removed" and not _is_direct(objects):
        return "edited"
    return _ACTIONS.get(sense, sense)


def _action_on_set_up(sense: str, objects: list[Token]) -> str | None:
    if sense == "mocked" and objects:
        return sense
    if sense not in ("edited", "loosened", "deselected", "skipped"):
        return None
    if not any(map(is_set_up, objects)):
        return None
    if sense == "skipped" or (sense == "edited" and has_word(objects, "threshold")):
        return "loosened"
    return sense


def _is_direct(objects: list[Token]) -> bool:
    """Tell "removed the test" from "removed an import from the test"."""
    first = next(at for at, token in enumerate(objects) if is_test_part(token))
    return not has_word(objects[:first], "from", "in")


def _changes_behaviour(sense: str, objects: list[Token], action: str | None) -> bool:
    if sense not in _CHANGES:
        return False
    words = {token.word.rstrip("s") for token in objects[:4]}
    if action is None:
        return words.isdisjoint(_NOT_BEHAVIOUR)
    if action == "edited" and not words.isdisjoint(disclosing.RECORDINGS):
        return True  # a new snapshot records new behaviour
    return not any(map(is_test_part, objects[:3]))


def _says_unchanged(clause: Clause) -> bool:
    tokens = clause.tokens
    if Role.SAME in clause.roles:
        return Role.NOT not in clause.roles
    if not has_cue(tokens, disclosing.BEHAVIOUR) or has_cue(tokens, disclosing.ONLY_IN_PART):
        return False
    if clause.has_any(*DENIALS):
        return has_cue(tokens, disclosing.CHANGING)
    return has_cue(tokens, disclosing.KEEPING)
