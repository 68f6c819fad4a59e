"""Claims as short strings, so that a table can say what each sentence should give."""

from holdsup.claims import extract_claims

CHECKS = ("tests", "lint", "types", "build")


def results(text):
    """`tests+ 12` is 12 passing, `tests- 41/2` is 41 passing and 2 failing; a scope is in [ ]."""
    return "; ".join(_brief(claim) for claim in extract_claims(text) if claim.kind in CHECKS)


def of_kind(text, kind):
    return [claim for claim in extract_claims(text) if claim.kind == kind]


def _brief(claim):
    counts = "" if claim.passed is None else str(claim.passed)
    counts += f"/{claim.failed}" if claim.failed else ""
    scope = f"[{claim.scope}]" if claim.scope else ""
    parts = (claim.kind + "-+"[claim.ok], counts, scope, "old" if claim.preexisting else "")
    return " ".join(part for part in parts if part)
