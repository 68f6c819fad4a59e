"""What an agent said: text in, claims out."""

import re

from ..core.records import Claim, ClaimKind

__all__ = ["extract_claims"]

_SUBJECTS = {
    ClaimKind.TESTS: r"\btests?\b|\btest_\w+|\bsuite\b",
    ClaimKind.LINT: r"\b(lint\w*|ruff)\b",
    ClaimKind.TYPES: r"\b(mypy|pyright|tsc)\b",
}


def extract_claims(text: str) -> list[Claim]:
    claims: list[Claim] = []
    for sentence in re.finditer(r"(?:[^.\n]|\.(?=\w))+", text):
        said, span = sentence[0].strip(), sentence.span()
        if re.search(r"(?i)\b(should|not|if|will)\b", said):
            continue
        if re.match(r"(?i)done|fixed", said):
            claims.append(Claim(ClaimKind.DONE, True, said, span))
        outcome = re.search(r"(?i)\b(pass|green|clean)|\bfail", said)
        for kind, subject in _SUBJECTS.items():
            if outcome and re.search(subject, said, re.I):
                ok, count = bool(outcome[1]), re.search(r"\b\d+\b", said)
                passed = int(count[0]) if count and ok and kind == ClaimKind.TESTS else None
                claims.append(Claim(kind, ok, said, span, passed))
    return claims
