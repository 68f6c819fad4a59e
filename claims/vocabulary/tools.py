"""The names of tools, in any language. Formatters are left out: no kind of claim is about them."""

from ...core.records import CheckKind
from ...core.tools import TOOLS


def _names_of(kind: CheckKind) -> str:
    return ", ".join(alias for tool in TOOLS if tool.kind is kind for alias in tool.aliases)


WORDS = {f"tool {kind}": _names_of(kind) for kind in CheckKind if kind is not CheckKind.OTHER}
