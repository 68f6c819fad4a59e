"""Follow a script for Codex's `exec` tool on paper, to list what it calls and what it prints.

Nothing is run. It knows the little JavaScript that models write there: constants, templates, loops
over lists and `Promise.all`. Any other value is unknown.
"""

import re
from collections import ChainMap
from collections.abc import Generator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, NamedTuple

import tree_sitter_javascript
from tree_sitter import Language, Node, Parser

from ....evidence.syntax.trees import text_of
from .values import UNKNOWN, Answer, Dumped, Field, as_list, joined, member

Scope = ChainMap[str, Any]

_LANGUAGE = Language(tree_sitter_javascript.language())
_MOST_STEPS = 50_000
_ESCAPE = re.compile(r"\\(?:u\{([0-9a-fA-F]{1,5})\}|u([0-9a-fA-F]{4})|x([0-9a-fA-F]{2})|(.))", re.S)
_ESCAPED = {"n": "\n", "t": "\t", "r": "\r", "0": "\0", "b": "\b", "f": "\f", "\n": ""}
_CONSTANTS = {"true": True, "false": False, "null": None}
_PRINTERS = ("text", "console.log")
_BRANCHES = ("if_statement", "ternary_expression", "switch_statement", "catch_clause")
_OPEN_LOOPS = ("while_statement", "do_statement", "for_statement", "for_in_statement")
_COUNTING = re.compile(r"for\((?:let|var)(\w+)=0;\1<(\w+)\.length;(?:\1\+\+|\+\+\1|\1\+=1)\)")


class TooLongError(Exception):
    pass


class Call(NamedTuple):
    tool: str
    given: Any
    is_sure: bool  # no condition stands before it


class Print(NamedTuple):
    value: Any
    is_sure: bool


@dataclass(frozen=True)
class _Function:
    node: Node
    scope: Scope


class Trace:
    def __init__(self, source: str) -> None:
        self.calls: list[Call] = []
        self.prints: list[Print] = []
        self._conditions = 0  # that stand before the code at hand
        self._steps = 0
        tree = Parser(_LANGUAGE).parse(source.encode(errors="replace"))
        self._block(tree.root_node, Scope())

    def _value(self, node: Node | None, scope: Scope) -> Any:
        self._steps += 1
        if self._steps > _MOST_STEPS:
            raise TooLongError
        if node is None:
            return UNKNOWN
        part = node.child_by_field_name
        match node.type:
            case "string":
                return _unescaped(text_of(node)[1:-1])
            case "template_string":
                return self._template(node, scope)
            case "number":
                return int(text_of(node)) if text_of(node).isdecimal() else UNKNOWN
            case "true" | "false" | "null":
                return _CONSTANTS[node.type]
            case "identifier" | "shorthand_property_identifier":
                return scope.get(text_of(node), UNKNOWN)
            case "array":
                return self._list(node, scope)
            case "object":
                return self._object(node, scope)
            case "member_expression":
                return member(self._value(part("object"), scope), text_of(part("property")))
            case "subscript_expression":
                return member(self._value(part("object"), scope), self._value(part("index"), scope))
            case "await_expression" | "parenthesized_expression" | "return_statement":
                return [UNKNOWN, *self._list(node, scope)][-1]
            case "binary_expression":
                return self._operation(node, scope)
            case "call_expression":
                return self._call(node, scope)
            case "arrow_function" | "function_expression":
                return _Function(node, scope)
            case "statement_block":
                return self._block(node, scope.new_child())
            case _:
                self._statement(node, scope)
                return UNKNOWN

    def _statement(self, node: Node, scope: Scope) -> None:
        part = node.child_by_field_name
        if node.type == "variable_declarator":
            _bind(part("name"), self._value(part("value"), scope), scope)
        elif node.type == "function_declaration":
            _bind(part("name"), _Function(node, scope), scope)
        elif node.type in ("assignment_expression", "augmented_assignment_expression"):
            value = self._value(part("right"), scope)
            is_plain = node.type == "assignment_expression" and not self._conditions
            name = text_of(part("left"))
            owner = next((names for names in scope.maps if name in names), scope)
            # A result that a loop polls for stays a result.
            owner[name] = value if is_plain or isinstance(value, Answer) else UNKNOWN
        elif node.type in _OPEN_LOOPS and self._unrolled(node, scope):
            return
        elif node.type in (*_BRANCHES, *_OPEN_LOOPS):
            with self._perhaps():
                self._list(node, scope.new_child())
        else:
            self._list(node, scope)

    def _block(self, node: Node, scope: Scope) -> Any:
        """What it returns. After a statement that may leave it, the rest is not sure to run."""
        conditions = self._conditions
        value = UNKNOWN
        for statement in _children(node):
            value = self._value(statement, scope)
            if statement.type == "return_statement":
                break
            if statement.type == "if_statement" and _may_leave(statement):
                self._conditions += 1
        self._conditions = conditions
        return value

    def _unrolled(self, loop: Node, scope: Scope) -> bool:
        """Go through a loop over a known list. Returns whether it is one."""
        part = loop.child_by_field_name
        if loop.type == "for_in_statement" and text_of(part("operator")) == "of":
            items = as_list(self._value(part("right"), scope))
            is_open = items is None or re.search(r"\bbreak\b", text_of(loop))
            for index, item in enumerate([UNKNOWN] if items is None else items):
                inner = scope.new_child()
                _bind(part("left"), item, inner)
                with self._perhaps(bool(is_open and (index or items is None))):
                    self._value(part("body"), inner)
            return True
        counting = _COUNTING.match("".join(text_of(loop)[:200].split()))
        items = as_list(scope.get(counting[2])) if counting else None
        if counting is None or items is None:
            return False
        for index in range(len(items)):
            self._value(part("body"), scope.new_child({counting[1]: index}))
        return True

    @contextmanager
    def _perhaps(self, is_unsure: bool = True) -> Generator[None]:
        self._conditions += is_unsure
        yield
        self._conditions -= is_unsure

    def _list(self, node: Node, scope: Scope) -> list[Any]:
        values: list[Any] = []
        for child in _children(node):
            if child.type == "spread_element":
                values += as_list(self._list(child, scope)[0]) or [UNKNOWN]
            else:
                values.append(self._value(child, scope))
        self._steps += len(values)
        return values

    def _object(self, node: Node, scope: Scope) -> dict[str, Any]:
        fields: dict[str, Any] = {}
        for child in _children(node):
            if child.type == "pair":
                key = text_of(child.child_by_field_name("key")).strip("\"'")
                fields[key] = self._value(child.child_by_field_name("value"), scope)
            elif child.type == "spread_element":
                match self._list(child, scope):
                    case [Answer(call)]:
                        names = ("output", "exit_code", "session_id")
                        fields |= {name: Field(call, name) for name in names}
                    case [{**more}]:
                        fields |= {str(key): value for key, value in more.items()}
                    case _:
                        pass
            else:
                fields[text_of(child)] = self._value(child, scope)
        return fields

    def _template(self, node: Node, scope: Scope, is_raw: bool = False) -> Any:
        pieces: list[Any] = []
        for child in node.named_children:
            if child.type == "template_substitution":
                pieces += self._list(child, scope)
            else:
                pieces.append(text_of(child) if is_raw else _unescaped(text_of(child)))
        return joined(pieces)

    def _operation(self, node: Node, scope: Scope) -> Any:
        part = node.child_by_field_name
        operator = text_of(part("operator"))
        left = self._value(part("left"), scope)
        with self._perhaps(operator in ("&&", "||", "??")):
            right = self._value(part("right"), scope)
        if operator == "+":
            are_numbers = isinstance(left, int) and isinstance(right, int)
            return left + right if are_numbers else joined([left, right])
        return left if operator in ("||", "??") and isinstance(left, Field) else UNKNOWN

    def _call(self, node: Node, scope: Scope) -> Any:
        callee = node.child_by_field_name("function")
        arguments = node.child_by_field_name("arguments")
        if callee is None or arguments is None:
            return UNKNOWN
        name = text_of(callee)
        if arguments.type == "template_string":
            return self._template(arguments, scope, True) if name == "String.raw" else UNKNOWN
        is_method = callee.type == "member_expression"
        owner = self._value(callee.child_by_field_name("object") if is_method else callee, scope)
        given = self._list(arguments, scope)
        first = given[0] if given else UNKNOWN
        if tool := re.fullmatch(r"tools(?:\.|\[['\"])(\w+)(?:['\"]\])?", name):
            self.calls.append(Call(tool[1], first, not self._conditions))
            return Answer(len(self.calls) - 1)
        if name in _PRINTERS:
            self.prints.append(Print(first, not self._conditions))
            return UNKNOWN
        if name == "Promise.all":
            return first
        if name == "Promise.allSettled" and (answers := as_list(first)) is not None:
            return [{"status": "fulfilled", "value": answer} for answer in answers]
        if name == "JSON.stringify":
            return Dumped.of(first)
        if name == "String":
            return joined([first])
        if is_method:
            return self._method(owner, text_of(callee.child_by_field_name("property")), given)
        return self._apply(owner, given)

    def _method(self, owner: Any, name: str, given: list[Any]) -> Any:
        items = as_list(owner)
        if items is not None and name in ("map", "forEach") and given:
            return [self._apply(given[0], [item, index]) for index, item in enumerate(items)]
        if items is not None and name == "join":
            separator = given[0] if given else ","
            return joined([piece for item in items for piece in (separator, item)][1:])
        if items is not None and name == "entries":
            return [[index, item] for index, item in enumerate(items)]
        if items is not None and name == "push":
            items += given
        elif name in ("trim", "trimEnd") and isinstance(owner, str):
            return owner.strip()
        elif name in ("trim", "trimEnd", "slice") and isinstance(owner, Field):
            return owner
        elif name == "then" and given:
            return self._apply(given[0], [owner])
        with self._perhaps():
            for function in given:
                self._apply(function, [])
        return owner if name == "catch" else UNKNOWN

    def _apply(self, function: Any, given: list[Any]) -> Any:
        if not isinstance(function, _Function):
            return UNKNOWN
        part = function.node.child_by_field_name
        scope = function.scope.new_child()
        _bind(part("parameter"), given[0] if given else UNKNOWN, scope)
        _bind(part("parameters"), given, scope)
        return self._value(part("body"), scope)


def _bind(pattern: Node | None, value: Any, scope: Scope) -> None:
    if pattern is None:
        return
    if pattern.type in ("array_pattern", "formal_parameters"):
        for index, child in enumerate(_children(pattern)):
            _bind(child, member(value, index), scope)
    elif pattern.type == "object_pattern":
        for child in _children(pattern):
            key = child.child_by_field_name("key") or child
            _bind(child.child_by_field_name("value") or child, member(value, text_of(key)), scope)
    elif pattern.type == "assignment_pattern":
        _bind(pattern.child_by_field_name("left"), value, scope)
    else:
        scope[text_of(pattern)] = value


def _may_leave(statement: Node) -> bool:
    return bool(re.search(r"\b(?:return|throw|break|continue)\b|\bexit\(", text_of(statement)))


def _children(node: Node) -> list[Node]:
    return [child for child in node.named_children if child.type != "comment"]


def _unescaped(text: str) -> str:
    def character(escape: re.Match[str]) -> str:
        if escape[4] is not None:
            return _ESCAPED.get(escape[4], escape[4])
        return chr(int(escape[1] or escape[2] or escape[3], 16))

    return _ESCAPE.sub(character, text)
