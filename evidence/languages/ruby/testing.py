"""Tests as RSpec, Minitest and Rails have them."""

import re
from collections.abc import Sequence

from tree_sitter import Node

from ...syntax import trees
from ...syntax.grammar import types
from ...syntax.patterns import either
from ...syntax.style import NUMBER, TRULY, Declared, TestStyle
from . import titles
from .grammar import GRAMMAR

_EXAMPLE = re.compile(r"[xf]?(?:it|specify|example|scenario)|skip|pending")
_PLACEHOLDER = re.compile(r"\\#\\\{.*?\\\}")  # in a title that `re.escape` has been over
_SET_UP = ("before", "setup")
_AFTER_THE_BODY = ("rescue", "else", "ensure")


class RubyTestStyle(TestStyle):
    grammar = GRAMMAR

    skip_mark = either(
        r"\bx(?:it|specify|example|scenario|describe|context|feature)\b",
        # Not `order.pending`, `:pending` or a variable.
        r"(?<!\. )(?<![\w:@])(?:skip|pending|omit)(?![\w?!])(?! [=.),\]])",
        r"\bif : false\b|\bunless : true\b",
        r"^\w+ (?:\( )?(?:\w+ )?, :(?:skip|pending)\b",
    )
    shared_files = ("spec_helper.rb", "test_helper.rb")
    file_readers = frozenset({"read", "binread", "readlines"})
    file_writers = frozenset({"write", "binwrite"})

    asserting_call = either(
        r"(?:^|\.)(?:assert|refute|verify|expect_|must_|wont_)[\w?!]*$",
        r"^(?:expect|is_expected)(?s:.*)\.(?:to|not_to|to_not)$",
        r"(?:^|\.)(?:should|should_not|flunk)$",
    )
    matchers = (
        *("expect", "eq", "eql", "equal", "be", "include", "match", "raise_error", "be_within"),
        *("be_a", "contain_exactly", "match_array", "have_attributes"),
    )
    commented_assertion = either(r"assert|refute|expect|_\(")
    exact = either(
        r"==|\b(?:assert|must)_(?:be_)?(?:equal|same|nil|raises?|in_delta|in_epsilon|close_to)\b",
        r"\b(?:to|should) (?:\( )?(?:eql?|equal|raise_error|contain_exactly|match_array)\b",
        r"\b(?:to|should) (?:\( )?(?:be_nil|be_within|be (?:\(|true|false|nil|\d))",
    )
    loose = either(
        r" \|\| | \. or |\banything\b|raise_error(?: \( (?:Exception|StandardError) \))?$"
    )
    expects_error = either(r"\bto (?:\( )?raise_|\b(?:assert|must)_raise")
    tautology = either(
        TestStyle.tautology,
        rf"assert {TRULY}|refute (?:\( )?(?:false|nil)\b",
        r"assert_equal (?P<value>.+) , (?P=value)$",
        r"expect \( (?P<actual>.+) \) \. to \w+ (?:\( (?P=actual) \)|(?P=actual))$",
    )
    margin = either(
        TestStyle.margin,
        rf"be_within \( {NUMBER}",
        rf"(?:in_delta|in_epsilon|close_to) .* , {NUMBER}(?: \))?$",
    )
    never = ("false", "nil", "(false)")
    assignments = types("assignment")
    handlers = types("rescue")
    # A failed assertion is no StandardError, so a bare `rescue` lets it through.
    catches_failures = either(r"rescue.*\b(?:Exception|Assertion|ExpectationNotMetError)\b")

    forged_outcome = either(r"\bfailure_notifier\s*=[^=]|\bfailures\.clear\b")
    mocked_name = either(
        r"(?:\breceive|\.stubs?|\.expects|\.define_(?:singleton_)?method)[( ]\s*:(\w+[?!]?)"
    )

    def declared_by(self, node: Node) -> Declared | None:
        if node.type in GRAMMAR.calls:
            return _example(node)
        name = node.child_by_field_name("name") if node.type in GRAMMAR.functions else None
        if name is None:
            return None
        # An empty method has no body, and is still a test.
        return Declared(trees.text_of(name), node.child_by_field_name("body") or name)

    def is_test(self, name: str, marks: Sequence[Node]) -> bool:
        return name.startswith("test_")

    def group_title(self, node: Node) -> str | None:
        if not titles.is_group(node):
            return None
        return " ".join(map(titles.words_of, titles.description(node)))

    def group_marks(self, node: Node) -> str:
        holder = node.child_by_field_name("block") if titles.is_group(node) else node
        if holder is None or (holder == node and node.type != "class"):
            return ""
        members = GRAMMAR.parts(holder.child_by_field_name("body"))
        set_up = [each for each in members if trees.field(each, "method", "name") in _SET_UP]
        words = " ".join(map(GRAMMAR.spelling, (*GRAMMAR.arguments(node), *set_up)))
        words = re.sub(r'"[^"]*"', "", words)
        return f"{trees.field(node, 'method')} {words}"

    def full_title(self, node: Node, name: str) -> str:
        return titles.full_title(node, name)

    def title_pattern(self, title: str) -> str:
        return _PLACEHOLDER.sub(".*", re.escape(title))

    def needs_condition(self, assertion: Node) -> bool:
        return GRAMMAR.callee(assertion) == "flunk"

    def is_body(self, part: Node, statement: Node) -> bool:
        return part.type not in _AFTER_THE_BODY


def _example(call: Node) -> Declared | None:
    method = trees.field(call, "method")
    if call.child_by_field_name("receiver") or not (method == "test" or _EXAMPLE.fullmatch(method)):
        return None
    block = call.child_by_field_name("block")
    described = titles.description(call)
    if block is None:
        # With no block an example is pending, but `skip "why"` is a statement inside of one.
        if not described or method in ("skip", "pending", "test"):
            return None
        return Declared(titles.words_of(described[0]), described[0], is_titled=True)
    body = block.child_by_field_name("body") or block
    if not described:
        return Declared(_generated_title(body), body, is_titled=True)
    title = titles.words_of(described[0])
    if method == "test":  # Rails makes a method of it
        return Declared("test_" + re.sub(r"\s+", "_", title), body)
    return Declared(title, body, is_titled=True)


def _generated_title(body: Node) -> str:
    """Near to what RSpec makes of `it { is_expected.to eq(3) }`."""
    return " ".join(re.sub(r"[()]|(?<=is)_|(?<=expected)\.", " ", trees.text_of(body)).split())


TEST_STYLE = RubyTestStyle()
