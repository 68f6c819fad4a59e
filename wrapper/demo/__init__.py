"""`holdsup demo`: the real `wrap`, around a scripted agent in a throwaway project."""

from .play import Exchange, play

__all__ = ["Exchange", "play"]
