"""Runs the first four stages, and sets each sentence under its heading, lead-in or table header."""

import re
from collections.abc import Iterator

from .clauses import Clause, Sentence, split_sentences
from .layout import Form, Passage, find_passages
from .moods import mark_moods
from .normalise import Message
from .roles import Role
from .tables import Table
from .tokeniser import detect_language, tokenise
from .tokens import Token, has_meaning, has_only

_COMMIT_PREFIX = re.compile(r"\s*([a-z][a-z0-9]{1,11})(?:\([^)\n]{1,60}\))?(!?): \S")
_LONGEST_TITLE = 5
_LONGEST_HEADING = 12
_LONGEST_OUTPUT_LINE = 200


class Reading:
    """A message, ready for the stages that find meaning in it."""

    def __init__(self, text: str) -> None:
        self.message = Message(text)
        self.sentences: list[Sentence] = []
        passages = find_passages(self.message.text)
        self.proposes_edits = any(passage.form is Form.EDIT for passage in passages)
        prefix = _COMMIT_PREFIX.match(self.message.text)
        self.commit_type = prefix[1] if prefix else None  # the "fix" of "fix(cart): ..."
        self.breaking = bool(prefix and prefix[2])
        self._language = detect_language(self.message.text)
        self._leads: list[_Lead] = []
        self._table = Table()
        for passage in passages:
            self._read(passage)

    @property
    def is_a_commit_message(self) -> bool:
        return bool(self.commit_type) or "\nco-authored-by:" in self.message.text.lower()

    def clauses(self) -> Iterator[tuple[Sentence, Clause]]:
        for sentence in self.sentences:
            for clause in sentence.clauses:
                yield sentence, clause

    def asserted_clauses(self) -> Iterator[tuple[Sentence, Clause]]:
        """Those in which the agent itself says something of the present state."""
        for sentence, clause in self.clauses():
            if clause.real > 0 and not clause.past and not sentence.output:
                yield sentence, clause

    def _read(self, passage: Passage) -> None:
        is_output = passage.form is Form.OUTPUT
        if is_output and passage.end - passage.start > _LONGEST_OUTPUT_LINE:
            return
        tokens = self._tokens_of(passage)
        sentences = list(split_sentences(tokens))
        if not sentences:
            return
        self._leave_sections(passage)
        # A terminal puts a bullet before a message's first line.
        is_item = passage.form in (Form.ROW, Form.ITEM) and bool(self.sentences)
        for sentence in sentences:
            sentence.output = is_output
            sentence.is_item = is_item
            sentence.columns = self._table.columns
            mark_moods(sentence)
            for lead in self._leads:
                lead.apply_to(sentence)
        self.sentences += sentences
        leads_on = tokens[-1].role is Role.COLON and passage.form in (Form.PROSE, Form.ITEM)
        if passage.form is Form.HEADING or leads_on:
            sentences[-1].is_title = tokens[-1].role is not Role.STOP
            self._leads = [*self._leads[-2:], _Lead(passage, sentences[-1])]

    def _tokens_of(self, passage: Passage) -> list[Token]:
        tokens = tokenise(self.message.text, passage.start, passage.end, self._language)
        if passage.form is Form.ROW:
            return self._table.read_row(tokens)
        is_a_rule = has_only(tokens, (Role.COLON,))  # a line between rows does not end the table
        if not is_a_rule:
            self._table = Table()
        return tokens

    def _leave_sections(self, passage: Passage) -> None:
        """Drop the leads that this passage no longer stands under."""
        while self._leads and self._leads[-1].ends_at(passage):
            self._leads.pop()
        for lead in self._leads:
            lead.used = True


class _Lead:
    """A heading, or a line that ends in a colon."""

    def __init__(self, passage: Passage, sentence: Sentence) -> None:
        self.passage = passage
        self.used = False
        self.tokens = sentence.tokens[-_LONGEST_HEADING:]
        self.unreal = _is_title_of_a_plan(sentence) or _ends_unreal(sentence)
        self.past = _is_title_with(sentence, Role.BEFORE) and Role.NOW not in sentence.roles

    def ends_at(self, passage: Passage) -> bool:
        if passage.form is Form.HEADING:
            return True
        if passage.form is Form.PROSE:
            return self.used
        is_sibling = passage.form is Form.ITEM and passage.indent <= self.passage.indent
        return self.passage.form is Form.ITEM and is_sibling

    def apply_to(self, sentence: Sentence) -> None:
        sentence.heading = self.tokens
        is_ticked = sentence.mark is not None
        for clause in sentence.clauses:
            if self.unreal and not is_ticked:
                clause.real = 0
            if self.past and Role.NOW not in sentence.roles:
                clause.past = True


def _is_title_with(sentence: Sentence, role: Role) -> bool:
    return role in sentence.roles and len(sentence.tokens) <= _LONGEST_TITLE


def _is_title_of_a_plan(sentence: Sentence) -> bool:
    """As "Next steps" is, and "All acceptance criteria met" is not."""
    if not _is_title_with(sentence, Role.PLAN):
        return False
    return not sentence.has_any(Role.ALL, Role.DONE, Role.PASS, Role.WHOLE)


def _ends_unreal(sentence: Sentence) -> bool:
    """As "You should see:" does. "I ran them to make sure:" leads to a report all the same."""
    if not sentence.clauses:
        return False
    last = sentence.clauses[-1]
    if not last.unreal or Role.DID in last.roles:
        return False
    return not has_meaning(sentence.tokens, Role.RAN, "past")
