"""How Rust code can pass its tests without doing the work."""

from ...syntax.grammar import types
from ...syntax.patterns import either
from ...syntax.shortcuts import Shortcuts
from .grammar import GRAMMAR


class RustShortcuts(Shortcuts):
    grammar = GRAMMAR

    branches = types("if_expression")
    cases = types("match_arm")
    wrappers = Shortcuts.wrappers | {"to_string", "to_owned", "into", "vec"}

    expressions = types(
        "call_expression binary_expression unary_expression macro_invocation attribute_item"
    )
    under_test = either(r"\bcfg ! \( (?:not \( )?test\b", r"^# \[ cfg \( not \( test\b")

    successful_exit = either(Shortcuts.successful_exit, r"(?:std::)?process::exit\(0?\)")


SHORTCUTS = RustShortcuts()
