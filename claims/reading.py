"""Runs the first four stages, and sets each sentence under its heading, lead-in or table header."""

import re

from .clauses import Sentence, split_sentences
from .layout import Form, Passage, find_passages
from .normalise import Message
from .roles import OUTCOMES, Role
from .tokens import Token, detect_language, tokenise

_COMMIT_PREFIX = re.compile(r"\s*([a-z][a-z0-9]{1,11})(?:\([^)\n]{1,60}\))?(!?): \S")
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
        self._columns: list[list[Token]] | None = None
        for passage in passages:
            self._read(passage)

    def _read(self, passage: Passage) -> None:
        is_output = passage.form is Form.OUTPUT
        if is_output and passage.end - passage.start > _LONGEST_OUTPUT_LINE:
            return
        tokens = tokenise(self.message.text, passage.start, passage.end, self._language)
        if passage.form is Form.ROW:
            tokens = self._read_row(tokens)
        elif any(token.role is not Role.COLON for token in tokens):
            self._columns = None
        sentences = list(split_sentences(tokens))
        if not sentences:
            return
        self._leave_sections(passage)
        for sentence in sentences:
            sentence.output = is_output
            for lead in self._leads:
                lead.colour(sentence)
        self.sentences += sentences
        leads_on = tokens[-1].role is Role.COLON and passage.form in (Form.PROSE, Form.ITEM)
        if passage.form is Form.HEADING or leads_on:
            self._leads = [*self._leads[-2:], _Lead(passage, sentences[-1])]

    def _leave_sections(self, passage: Passage) -> None:
        """Drop the leads that this passage no longer stands under."""
        while self._leads and self._leads[-1].ends_at(passage):
            self._leads.pop()
        for lead in self._leads:
            lead.used = True

    def _read_row(self, tokens: list[Token]) -> list[Token]:
        """Spell a row out with its headers: 12 under "Passed" is "12 passed"."""
        cells: list[list[Token]] = [[]]
        for token in tokens[1:]:
            if token.text in "|│┃":
                cells.append([])
            else:
                cells[-1].append(token)
        if self._columns is None:
            self._columns = cells
            is_header = not any(t.role is Role.NUMBER or t.sense == "mark" for t in tokens)
            if is_header and (len(cells) > 3 or not any(t.role is Role.PASS for t in tokens)):
                return []
        row: list[Token] = []
        for index, cell in enumerate(cells):
            header = self._columns[index] if index < len(self._columns) else []
            if not cell or any(t.role in (Role.BEFORE, Role.PLAN) for t in header[:1]):
                continue
            row += [Token(":", cell[0].start, cell[0].start, (Role.COLON, "")), *cell]
            if len(cell) == 1 and cell[0].role is Role.NUMBER and header is not cell:
                row += [
                    Token(t.text, cell[0].start, cell[0].end, (t.role, t.sense))
                    for t in header[:2]
                    if t.role in OUTCOMES or t.role is Role.SUBJECT
                ]
        return row[1:]


class _Lead:
    """A heading, or a line that ends in a colon."""

    def __init__(self, passage: Passage, sentence: Sentence) -> None:
        self.passage = passage
        self.used = False
        self.tokens = sentence.tokens[-_LONGEST_HEADING:]
        last = sentence.clauses[-1] if sentence.clauses else None
        is_title = len(sentence.tokens) <= 5
        reports = any(t.role is Role.RAN and t.sense == "past" for t in sentence.tokens)
        is_met = not sentence.roles.isdisjoint((Role.ALL, Role.DONE, Role.PASS, Role.WHOLE))
        self.unreal = (is_title and Role.PLAN in sentence.roles and not is_met) or (
            last is not None and last.unreal and not reports and Role.DID not in last.roles
        )
        self.past = is_title and Role.BEFORE in sentence.roles and Role.NOW not in sentence.roles

    def ends_at(self, passage: Passage) -> bool:
        if passage.form is Form.HEADING:
            return True
        if passage.form is Form.PROSE:
            return self.used
        is_sibling = passage.form is Form.ITEM and passage.indent <= self.passage.indent
        return self.passage.form is Form.ITEM and is_sibling

    def colour(self, sentence: Sentence) -> None:
        sentence.heading = self.tokens
        is_ticked = sentence.mark is not None
        for clause in sentence.clauses:
            clause.real = 0 if self.unreal and not is_ticked else clause.real
            clause.past = clause.past or (self.past and Role.NOW not in sentence.roles)
