"""The small vocabulary that every other part shares."""

from .errors import HoldsupError
from .records import CheckResult, Claim, Finding, Verdict

__all__ = ["CheckResult", "Claim", "Finding", "HoldsupError", "Verdict"]
