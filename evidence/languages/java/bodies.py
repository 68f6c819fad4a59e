"""How Java writes a method that does no work."""

from ...syntax.bodies import Bodies
from ...syntax.grammar import types
from ...syntax.patterns import either
from .grammar import GRAMMAR


class JavaBodies(Bodies):
    grammar = GRAMMAR
    owners = types("class_declaration interface_declaration enum_declaration record_declaration")

    nothing = either(r"return;")
    idle = either(nothing, r"(?:System\.(?:out|err)|(?i:log|logger))\.\w+\(.*")
    refusal = either(r"throw new (?:[\w.]+\.)?(?:UnsupportedOperation|NotImplemented)Exception")
    failure = either(r"throw\b")
    empty_values = either(
        Bodies.empty_values,
        r"null|new|ArrayList|HashMap|HashSet|(?:List|Set|Map)\.of|(?:Optional|Collections)\.empty\w*",
    )
    abstract = either(r"\b(?:abstract class|interface) \w")
    parents = either(r"\bextends ([\w.]+)")


BODIES = JavaBodies()
