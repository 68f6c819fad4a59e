"""Tests as jest, vitest, mocha, ava, Node, Playwright and Deno have them."""

import re

from tree_sitter import Node

from ...syntax import trees
from ...syntax.grammar import types
from ...syntax.patterns import either
from ...syntax.style import NOT_NEGATED, NUMBER, TRULY, Declared, TestStyle
from .grammar import GRAMMAR

_DECLARES_A_TEST = re.compile(r"(?:t\.|Deno\.)?[xf]?(?:it|test|specify)\b|t\.step$")
# Groups, hooks, and Playwright's steps and helpers hang on `test` too.
_DECLARES_NO_TEST = re.compile(
    r"(?:Deno\.)?test\.(?:describe|step|info|expect|(?:before|after)(?:Each|All))\b"
)
_OF_DENO = ("Deno.", "t.step")
# In a title that `re.escape` has been over: ${x}, %s and $x.
_PLACEHOLDER = re.compile(r"\\\$\\\{.*?\\\}|%\\?[sdifjop#]|\\\$(?:\w|\\[.#])+")
_TAGS = r"(?: @\S+)*"  # Playwright prints them after the title
_ONLY_REPORTS = re.compile(
    r"^console \. | \. catch \((?!.*\b(?:throw|fail|done|expect|assert)\b).*\)$"
)

_CALLS_LATER = re.compile(r"\.then$|^set(?:Timeout|Immediate)$")
_MAY_WAIT = re.compile(r"^(?:await|return|assertions|hasAssertions|tick)$|Timer|[fF]lush|clock")


class JavaScriptTestStyle(TestStyle):
    grammar = GRAMMAR

    marks = types("decorator")
    skip_mark = either(
        TestStyle.skip_mark,
        r"\b(?:skipIf|failing|fails|fixme|xit|xtest|xdescribe)\b",
        r"\btest \. fail\b",
    )
    file_readers = frozenset({"readFileSync", "readFile", "readTextFileSync", "readTextFile"})
    file_writers = frozenset({"writeFileSync", "writeFile", "writeTextFileSync", "writeTextFile"})

    asserting_call = either(
        TestStyle.asserting_call,
        r"^t\.(?:is|not|true|false|truthy|falsy|like|regex|same|match|snapshot)",
    )
    exact = either(
        TestStyle.exact,
        rf"{NOT_NEGATED}\btoBe \(",
        r"\bt \. is\b",
        rf"{NOT_NEGATED}\btoHave(?:Text|Title|URL|Count) \(",
        r"\bassertRejects\b",
    )
    expects_error = either(TestStyle.expects_error, r"\bassertRejects\b")
    loose = either(TestStyle.loose, r"\banything\b|\bnot\b.*toBe|toThrow \( \)")
    tautology = either(TestStyle.tautology, rf"assert \. ok {TRULY}")
    margin = either(TestStyle.margin, rf"assertAlmostEquals \(.* , [^(),]+ , {NUMBER} \)$")
    decimal_places = either(r"toBeCloseTo \(.* ,")
    assignments = types("variable_declarator")
    handlers = types("catch_clause")
    catches_failures = either(r"catch")

    forged_outcome = either(TestStyle.forged_outcome, r"global(?:This)?\.expect\s*=[^=]")
    mocking = either(TestStyle.mocking, r"spyOn\(|\.mock\.method\(")
    mocked_module = either(r"""(?:jest|vi)\.mock\(["'][^"']*?(\w+)(?:\.js)?["']""")

    def declared_by(self, node: Node) -> Declared | None:
        if node.type in GRAMMAR.calls:
            return _titled_test(node)
        return super().declared_by(node)

    def group_title(self, node: Node) -> str | None:
        if node.type != "call_expression":
            return None
        if GRAMMAR.callee(node).startswith(_OF_DENO) and (test := _titled_test(node)):
            return test.name
        return GRAMMAR.first_literal(node)

    def title_pattern(self, title: str) -> str:
        return _PLACEHOLDER.sub(".*", re.escape(title)) + _TAGS

    def is_toothless(self, assertion: Node, asserted: str) -> bool:
        if _ONLY_REPORTS.search(asserted):
            return True
        return _lacks_a_matcher(assertion) or _comes_after_the_end(assertion)


def _lacks_a_matcher(assertion: Node) -> bool:
    """As `expect(x);` and `expect(x).toBeTruthy;` do. chai's `.to.be.true` needs no call."""
    if GRAMMAR.callee(assertion) != "expect" or len(GRAMMAR.arguments(assertion)) != 1:
        return False
    whole = assertion.parent
    if whole and re.match(r"to[A-Z]", trees.field(whole, "property")):
        whole = whole.parent
    return whole is not None and whole.type == "expression_statement"


def _comes_after_the_end(assertion: Node) -> bool:
    """Whether it is in a callback for later, in a test that waits for nothing."""
    callback = GRAMMAR.enclosing_function(assertion)
    call = trees.enclosing(callback, GRAMMAR.calls) if callback else None
    if call is None or not _CALLS_LATER.search(GRAMMAR.callee(call)):
        return False
    function = GRAMMAR.enclosing_function(call)
    test = trees.enclosing(function, GRAMMAR.calls) if function else None
    declared = _titled_test(test) if test else None
    if function is None or declared is None or declared.body.type not in GRAMMAR.blocks:
        return False
    # A parameter may be a `done`, or a context that plans its assertions.
    parameters = re.findall(r"\w+", trees.field(function, "parameters", "parameter"))
    words = GRAMMAR.tokens(declared.body)
    return not any(word in parameters or _MAY_WAIT.search(word) for word in words)


def _titled_test(call: Node) -> Declared | None:
    arguments = GRAMMAR.arguments(call)
    callee = GRAMMAR.callee(call)
    if not arguments or not _DECLARES_A_TEST.match(callee) or _DECLARES_NO_TEST.match(callee):
        return None
    if arguments[0].type in GRAMMAR.strings:
        title = GRAMMAR.literals(arguments[0])[0]
    elif callee.startswith(_OF_DENO):
        title = _deno_title(arguments)
        if title is None:
            return None
        arguments = [*arguments, *_options(arguments[0], "fn")]
    else:
        return None
    functions = [each for each in arguments if each.type in GRAMMAR.functions]
    body = functions[0].child_by_field_name("body") if functions else None
    return Declared(title, body or arguments[-1], is_titled=True)


def _deno_title(arguments: list[Node]) -> str | None:
    """Deno also takes it from an option, or else from the function's name."""
    for value in _options(arguments[0], "name"):
        if value.type in GRAMMAR.strings:
            return GRAMMAR.literals(value)[0]
    return trees.field(arguments[-1], "name") or None


def _options(argument: Node, key: str) -> list[Node]:
    """What an object that is written out has under this key: a value, or a method."""
    if argument.type != "object":
        return []
    members = (each for each in argument.named_children if trees.field(each, "key", "name") == key)
    return [member.child_by_field_name("value") or member for member in members]


TEST_STYLE = JavaScriptTestStyle()
