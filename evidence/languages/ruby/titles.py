"""The titles that RSpec and Minitest print for an example."""

import re

from tree_sitter import Node

from ...syntax import trees
from .grammar import GRAMMAR

ANYTHING = "#{}"  # a part that is known only when it runs

_GROUP = re.compile(r"[xf]?(?:describe|context|feature)|example_group")
_SHARED_GROUP = re.compile(r"shared_(?:examples(?:_for)?|context)")
_CONSTANTS = ("constant", "scope_resolution")
_OF_MINITEST = re.compile(r"\b(?:must_|wont_|assert|refute)")


def is_group(node: Node) -> bool:
    method = trees.field(node, "method")
    is_named_so = _GROUP.fullmatch(method) or _SHARED_GROUP.fullmatch(method)
    return bool(is_named_so and node.child_by_field_name("block"))


def description(call: Node) -> list[Node]:
    """The arguments that describe a group or an example, without its metadata."""
    arguments = GRAMMAR.arguments(call)[:2]
    return arguments[:1] + [each for each in arguments[1:] if each.type in GRAMMAR.strings]


def words_of(argument: Node) -> str:
    if argument.type in GRAMMAR.strings:
        return re.sub(r"""\\(["'])""", r"\1", "".join(map(trees.text_of, argument.named_children)))
    if argument.type in (*_CONSTANTS, "simple_symbol"):
        return trees.text_of(argument).lstrip(":")
    return ANYTHING


def full_title(example: Node, name: str) -> str:
    groups = [each for each in trees.ancestors(example) if is_group(each)]
    is_rspec = any(trees.field(group, "receiver") == "RSpec" for group in groups)
    if not is_rspec and _OF_MINITEST.search(trees.text_of(example)):
        return f"{ANYTHING}#test_{ANYTHING}_{name}"
    title = name if description(example) else f"is expected {ANYTHING}"
    for group in groups:
        if _SHARED_GROUP.fullmatch(trees.field(group, "method")):
            return f"{ANYTHING} {title}"
        for argument in reversed(description(group)):
            # "Cart#total", but "Cart adds up".
            is_joined = argument.type in _CONSTANTS and re.match(r"#(?!\{)|\.|::", title)
            title = f"{words_of(argument)}{'' if is_joined else ' '}{title}"
    # A constant is printed with the modules that it is in.
    return ANYTHING + title if trees.enclosing(example, ("module",)) else title
