"""Patches as people and agents hand them over, applied to a snapshot and never to the disk."""

from .envelope import Patch, read_patch
from .patching import Patcher

__all__ = ["Patch", "Patcher", "read_patch"]
