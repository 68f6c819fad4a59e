"""Exact source states, kept in a private git store. A digest is the id of a tree in that store."""

from .snapshots import Snapshots

__all__ = ["Snapshots"]
