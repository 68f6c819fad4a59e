"""The names of tools, in any language. `chores` reads those of formatters."""

from ...core.records import CheckKind
from ...core.tools import FORMATTING_TOO, TOOLS


def _names_of(kind: CheckKind) -> str:
    return ", ".join(alias for tool in TOOLS if tool.kind is kind for alias in tool.aliases)


WORDS = {f"tool {kind}": _names_of(kind) for kind in CheckKind if kind is not CheckKind.OTHER}

_FORMATTERS = [*FORMATTING_TOO, *(name for tool in TOOLS if tool.formats for name in tool.aliases)]
# Without one of these, a message says nothing of a proof.
PROOFS = r"\bproof|\b(?:un|gnat)?prov(?:e[dns]?|able)\b|discharg"
# Without one of these, a message says nothing of a formatter or a commit hook.
CHORES = f"fmt|format|hook|pre-?commit|prek|husky|lint-staged|{'|'.join(_FORMATTERS)}"
