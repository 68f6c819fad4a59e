"""Commands that check a project: what they are, and running them."""

from .check import Check, When

__all__ = ["Check", "When"]
