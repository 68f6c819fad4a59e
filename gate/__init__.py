"""What changes the user's tree on request."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .gating import Decision, gate

__all__ = ["Decision", "gate"]


def __getattr__(name: str) -> Any:
    # Every command imports this package for `recovery`, and must not pay for the rest.
    if name in __all__:
        return getattr(import_module(".gating", __name__), name)
    raise AttributeError(name)
