"""An exam in JavaScript or TypeScript: its titles, and the errors that say a name is missing."""

import posixpath
import re
from collections.abc import Iterator

from tree_sitter import Node

from ...exams.style import ExamStyle, Label
from ...syntax import trees
from ...syntax.assertions import strength
from ...syntax.cases import Definition
from ...syntax.patterns import either
from .forms import TEST_FORMS
from .grammar import GRAMMAR
from .testing import TEST_STYLE

_MODIFIERS = frozenset(
    "only skip todo concurrent sequential shuffle each for fails failing skipIf runIf".split()
)
_TESTS = frozenset("test it xit fit xtest".split())
_GROUPS = frozenset("describe suite xdescribe fdescribe".split())
_ALIAS = re.compile(r"\b(?:test|it) as (\w+)|\b(\w+) = \w+\.extend\b")
_PLACEHOLDER = re.compile(r"%[sdifjoOp#$]|\$[\w#]+(?:\.\w+)*")
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r", "b": "\b", "f": "\f", "v": "\v", "0": "\0", "\n": ""}

_NO_MODULE = re.compile(
    r"(?:Cannot find (?:module|package)|Failed to (?:load url|resolve import)) ['\"]?([^'\"\s]+)"
    r"['\"]?(?: \(resolved id: .*?\))?(?: (?:imported from|from|in) |\nRequire stack:\n- )(.*)"
)
_NO_EXPORT = (
    r"module '(?P<owner>[^']+)' does not provide an export named '(?P<name>[\w$]+)'",
    r"Named export '(?P<name>[\w$]+)' not found\. The requested module '(?P<owner>[^']+)'",
)
_ABSENT = re.compile(
    r"\(0 ?, (?:[\w$.]+\.)?([\w$]+)\) is not a|([\w$.]*[\w$]) is not a (?:function|constructor)"
    r"|ReferenceError: (?!(?:test|it|describe)\b)([\w$]+) is not defined"
)
_MADE_BY_A_COMPILER = re.compile(r"^(?:\.|(?:_\w+|\w+_\d+|import_\w+|default)\.)+")
_OF_THE_COMPILER = re.compile(
    r"(?m)^\s*(\S+?)[:(]\d+[:,]\d+.*TS(?:2305|2724|2614|2339|2551|2307|2304|2353|2561)\b(.*)"
)
_NAMED_BY_THE_COMPILER = re.compile(
    r"(?:member(?: named)?|Property|find module|find name|properties, (?:and|but)) '([^']+)'"
)


class JavaScriptExamStyle(ExamStyle):
    style = TEST_STYLE
    forms = TEST_FORMS

    directive = either(r"/[/*]\s*(?:eslint|@ts-|prettier-|biome-|istanbul|[cv]8 )")
    has_titles = True
    joiner = " > "
    nothing = "0"

    def tests_in(self, path: str, root: Node) -> Iterator[Definition]:
        aliases = {name for names in _ALIAS.findall(trees.text_of(root)) for name in names if name}
        calls = [each for each in trees.find(root, GRAMMAR.calls) if _is(each, _TESTS | aliases)]
        ids = {each.id for each in calls}
        inner = {id: list[Node]() for id in ids}
        outermost: list[Node] = []
        for call in calls:
            parent = next((each for each in trees.ancestors(call) if each.id in ids), None)
            (inner[parent.id] if parent else outermost).append(call)
        waiting = outermost[::-1]
        while waiting:
            call = waiting.pop()
            if _is_only_a_group(call, inner[call.id]):
                waiting += inner[call.id][::-1]
            else:
                yield Definition(path, TEST_STYLE, call, _label(call).text, _body(call), True)

    def labels(self, test: Definition) -> list[Label]:
        around = [each for each in trees.ancestors(test.node) if _is(each, _GROUPS | _TESTS)]
        return [*map(_label, reversed(around)), _label(test.node)]

    def unfocused(self, path: str, text: str) -> str:
        root = GRAMMAR.parse(path, text)
        data = bytearray(text.encode(errors="replace"))
        for call in trees.find(root, GRAMMAR.calls) if root else ():
            if _is(call, _GROUPS | _TESTS):
                for start, stop in _focusing(call):
                    data[start:stop] = b" " * (stop - start)
        return data.decode(errors="replace")

    def missing(self, error: str, path: str) -> list[str]:
        file = posixpath.basename(path)
        if compiled := _OF_THE_COMPILER.findall(error):
            own = (text for where, text in compiled if where.endswith(file))
            return [name for text in own for name in _NAMED_BY_THE_COMPILER.findall(text)]
        if found := _NO_MODULE.search(error):
            return [_as_imported(found[1], found[2], file)] if file in found[2] else []
        for pattern in _NO_EXPORT:
            if found := re.search(pattern, error):
                return [found["name"]]
        found = _ABSENT.search(error)
        return [_MADE_BY_A_COMPILER.sub("", next(filter(None, found.groups())))] if found else []


def _as_imported(module: str, importer: str, file: str) -> str:
    """Node gives a module's whole path, which is that of our copy."""
    if not module.startswith("/"):
        return module
    folder = importer.strip("'\"").rpartition(file)[0]
    relative = posixpath.relpath(module, folder or "/")
    return relative if relative.startswith(".") else f"./{relative}"


def _chain(call: Node) -> list[Node]:
    """The names in `test.only.each([1, 2])`."""
    names: list[Node] = []
    node = call.child_by_field_name("function")
    while node and node.type in ("call_expression", "member_expression"):
        names += filter(None, [node.child_by_field_name("property")])
        node = node.child_by_field_name("function") or node.child_by_field_name("object")
    return [node, *reversed(names)] if node else []


def _is(call: Node, kinds: frozenset[str]) -> bool:
    if call.type != "call_expression" or not GRAMMAR.arguments(call):
        return False
    if call.parent and call in map(call.parent.child_by_field_name, ("function", "object")):
        return False
    names = [trees.text_of(each) for each in _chain(call)]
    words = [name for name in names if name not in _MODIFIERS]
    has_function = any(each.type in GRAMMAR.functions for each in GRAMMAR.arguments(call))
    if len(words) == 2 and has_function:  # `t.test`, but not a pattern's `test`
        words = words[1:]
    return len(words) == 1 and words[0] in kinds


def _focusing(call: Node) -> Iterator[tuple[int, int]]:
    first, *others = _chain(call)
    if trees.text_of(first) in ("fit", "fdescribe"):
        yield first.start_byte, first.start_byte + 1
    for name in others:
        if trees.text_of(name) == "only" and name.prev_sibling:
            yield name.prev_sibling.start_byte, name.end_byte
    for options in GRAMMAR.arguments(call):
        for pair in GRAMMAR.parts(options) if options.type == "object" else ():
            if trees.field(pair, "key") == "only" and (after := pair.next_sibling):
                yield pair.start_byte, after.end_byte if after.type == "," else pair.end_byte


def _body(call: Node) -> Node:
    arguments = GRAMMAR.arguments(call)
    functions = [each for each in arguments if each.type in GRAMMAR.functions]
    body = functions[0].child_by_field_name("body") if functions else None
    return body or arguments[-1]


def _is_only_a_group(call: Node, subtests: list[Node]) -> bool:
    """Its subtests have titles of their own, and do all of the asserting."""
    if not subtests or any(_label(each).pattern.count(".*") for each in subtests):
        return False
    whole = strength(TEST_STYLE, [_body(call)]).effective
    return whole <= sum(strength(TEST_STYLE, [_body(each)]).effective for each in subtests)


def _label(call: Node) -> Label:
    has_cases = any(trees.text_of(name) in ("each", "for") for name in _chain(call))
    texts: list[str] = []
    patterns: list[str] = []
    pieces = list(_pieces(GRAMMAR.arguments(call)[0]))
    for piece in pieces:
        texts.append("…" if piece is None else piece)
        parts = _PLACEHOLDER.split(piece) if piece and has_cases else [piece or ""]
        parts = [part.replace("%%", "%") if has_cases else part for part in parts]
        patterns.append(".*" if piece is None else ".*".join(map(re.escape, parts)))
    return Label("".join(texts) if any(pieces) else "", "".join(patterns), call)


def _pieces(title: Node) -> Iterator[str | None]:
    """Its stretches of text, with None for each part that is worked out."""
    if title.type == "binary_expression" and trees.field(title, "operator") == "+":
        for side in GRAMMAR.parts(title):
            yield from _pieces(side)
    elif title.type in GRAMMAR.strings:
        text = ""
        for part in title.named_children:
            if part.type == "template_substitution":
                yield from (_joined(text), None)
                text = ""
            else:
                written = trees.text_of(part)
                text += _unescaped(written) if part.type == "escape_sequence" else written
        yield _joined(text)
    else:
        yield None


def _unescaped(escape: str) -> str:
    if code := re.fullmatch(r"\\[ux]\{?([\da-fA-F]+)\}?", escape):
        return chr(min(int(code[1], 16), 0x10FFFF))
    return _ESCAPES.get(escape[1:], escape[1:])


def _joined(text: str) -> str:
    """Two escapes may be the halves of one character."""
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


EXAM_STYLE = JavaScriptExamStyle()
