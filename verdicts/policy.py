"""The stages of the policy, under the import path that users know."""

from .rules import after_checks, before_checks, by_programs

__all__ = ["after_checks", "before_checks", "by_programs"]
