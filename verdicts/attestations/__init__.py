"""Signed statements about a verdict. `docs/attestations.md` says what they prove, and what not."""

from .checking import SUFFIX, Checked, check_attestation
from .keys import public_key_pem
from .statement import attest, sign, statement_for, statement_in

__all__ = [
    "SUFFIX",
    "Checked",
    "attest",
    "check_attestation",
    "public_key_pem",
    "sign",
    "statement_for",
    "statement_in",
]
