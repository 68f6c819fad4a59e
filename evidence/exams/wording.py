"""What a test says of itself: in its documentation, its comments, its title or its name."""

import re
from collections.abc import Sequence

from tree_sitter import Node

from ..syntax import trees
from ..syntax.cases import Definition
from .style import ExamStyle, Label

_COMMENT_MARKS = re.compile(r"(?m)^[ \t]*(?:/\*+|//[/!]?|#+|\*(?!/))[ \t]?|[ \t]*\*+/\s*\Z")
_RULER = re.compile(r"[-=#*~_─]{3,}")
# A comment inside a test is as often about its values as about its purpose.
_STATES_A_PURPOSE = re.compile(r"""["“'`].*|[A-Z][^\s=]*(?: [^\s=]+){2,}""")
_WORD = re.compile(r"[A-Z][A-Z\d]+s?(?![a-z])|[A-Z]?[^\W_A-Z]+|[A-Z]")


class Wording:
    """Of the tests in one file."""

    def __init__(self, style: ExamStyle, root: Node, text: str) -> None:
        self._style = style
        self._comments = [
            node
            for node in trees.walk(root, style.style.grammar.comments)
            if node.type in style.style.grammar.comments
        ]
        lines = text.encode(errors="replace").split(b"\n")
        # Those with their lines to themselves, by the last of those lines.
        self._by_line = {
            trees.line_of(node) + trees.text_of(node).rstrip().count("\n"): node
            for node in self._comments
            if not lines[node.start_point[0]][: node.start_point[1]].strip()
        }

    def sentence(self, test: Definition, labels: Sequence[Label]) -> str:
        titles = [" ".join(each.text.split()) if test.is_titled else "" for each in labels]
        inside = _first_paragraph(self._first_inside(test))
        choices = (
            _first_paragraph(self._style.documentation(test.node)),
            titles[-1],
            _first_paragraph(self._above(test.node)),
            inside if _STATES_A_PURPOSE.fullmatch(inside) else "",
            *reversed(titles),
            "" if test.is_titled else in_words(test.name),
        )
        return next(filter(None, choices), "")

    def texts(self, test: Definition, labels: Sequence[Label]) -> tuple[str, ...]:
        texts: list[str] = []
        for label in reversed(labels):
            texts += [self._style.documentation(label.node), self._above(label.node)]
            if label.node == test.node:
                texts.append(self._first_inside(test))
            if test.is_titled:
                texts.append(label.text)
        return tuple(filter(None, texts))

    def _above(self, node: Node) -> str:
        """Also those among its decorators or attributes."""
        first = first_of(node, self._style)
        lines = range(trees.line_of(first), trees.line_of(node))
        comments = [self._by_line[line] for line in lines if line in self._by_line]
        line = trees.line_of(first) - 1
        while line in self._by_line:
            comments.insert(0, self._by_line[line])
            line = trees.line_of(comments[0]) - 1
        return self._text(comments)

    def _first_inside(self, test: Definition) -> str:
        statements = test.grammar.parts(test.body)
        end = statements[0].start_byte if statements else test.node.end_byte
        start = test.node.start_byte
        return self._text([each for each in self._comments if start < each.start_byte < end])

    def _text(self, comments: Sequence[Node]) -> str:
        written = (trees.text_of(each).rstrip() for each in comments)
        kept = (each for each in written if not self._style.directive.match(each))
        return _RULER.sub("", "\n".join(_COMMENT_MARKS.sub("", each) for each in kept)).strip()


def first_of(node: Node, style: ExamStyle) -> Node:
    """Its first decorator or attribute, or else itself."""
    marks, comments = style.style.marks, style.style.grammar.comments
    first, before = node, node.prev_named_sibling
    while before and before.type in marks | comments:
        if before.type in marks:
            first = before
        before = before.prev_named_sibling
    return first


def in_words(name: str) -> str:
    """`test_empty_cart` and `TestEmptyCart` are both "empty cart"."""
    words = [word.lower() for word in _WORD.findall(name)]
    return " ".join(words[1:] if words[1:] and words[0] == "test" else words) or name


def _first_paragraph(text: str) -> str:
    """An example of a session is no part of it, since that has values."""
    return " ".join(re.split(r"\n\s*\n|(?:^|\n)\s*>>>", text.strip())[0].split())
