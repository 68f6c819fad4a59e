"""How Rust writes a function that does no work."""

from ...syntax.bodies import Bodies
from ...syntax.grammar import types
from ...syntax.patterns import either
from .grammar import GRAMMAR


class RustBodies(Bodies):
    grammar = GRAMMAR
    owners = types("impl_item trait_item")

    nothing = either(r"\(\)|return;")
    idle = either(nothing, r"(?:\w+::)?(?:e?println|warn|info|debug)!.*|let _ = [\w&(), ]+;")
    refusal = either(r"(?:return |Ok\()?(?:todo|unimplemented)!")
    failure = either(refusal, r"(?:return )?(?:panic!|(?:anyhow::)?bail!|Err\()")
    empty_values = either(
        Bodies.empty_values, r"Ok|Some|None|vec!|\w+::(?:new|default)|String::from|to_string|into"
    )
    abstract = either(r"\btrait \w|-> !")


BODIES = RustBodies()
