"""Show the claims in an agent's message, and what it discloses about tests. Nothing is run."""

import argparse
import json
import sys

from ..claims import extract_claims
from ..claims.disclosures import Disclosure, read_disclosures
from ..claims.hedges import count_hedges
from ..core.errors import HoldsupError
from ..core.records import Claim, ClaimKind, Json, as_json
from ..core.text import one_line, read_text

SCHEMA = "holdsup.claims/1"
_CHECKS = (ClaimKind.TESTS, ClaimKind.LINT, ClaimKind.TYPES, ClaimKind.BUILD)


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", nargs="?", metavar="FILE", help="the message; - or none for stdin")
    parser.add_argument("-j", "--json", action="store_true", help="print JSON")


def run(args: argparse.Namespace) -> int:
    if args.file is None and sys.stdin.isatty():
        raise HoldsupError("there is no message to read. Name a file, or pipe the message in.")
    text = read_text(args.file or "-", "message")
    claims, disclosures = extract_claims(text), read_disclosures(text)
    if args.json:
        report = {
            "schema": SCHEMA,
            "claims": [_unjudged(claim) for claim in claims],
            "disclosures": as_json(disclosures),
            "hedges": count_hedges(text),
        }
        print(json.dumps(report))
        return 0
    rows = [*map(_claim_row, claims), *map(_disclosure_row, disclosures.tests)]
    for kind, verdict, said, details in rows:
        detail = f"  ({one_line('; '.join(details))})" if details else ""
        print(f'{kind:9} {verdict:10} "{one_line(said)}"{detail}')
    if not rows:
        print("No claims. Hedges, plans, questions and instructions do not count.")
    return 0


def _unjudged(claim: Claim) -> Json:
    return {key: value for key, value in as_json(claim).items() if key not in ("status", "reason")}


def _claim_row(claim: Claim) -> tuple[str, str, str, list[str]]:
    details = [
        claim.passed is not None and f"{claim.passed:,} passed",
        claim.failed and f"{claim.failed:,} failed",
        claim.percent is not None and f"{claim.percent:g}%",
        claim.scope and f"scope: {claim.scope}",
        claim.names and f"names: {', '.join(claim.names)}",
        claim.preexisting and "said to be pre-existing",
    ]
    verdict = "fail" if not claim.ok else "pass" if claim.kind in _CHECKS else claim.action or ""
    return claim.kind, verdict, claim.text, [d for d in details if d and isinstance(d, str)]


def _disclosure_row(disclosure: Disclosure) -> tuple[str, str, str, list[str]]:
    details = [f"names: {', '.join(disclosure.names)}"] if disclosure.names else []
    return "discloses", disclosure.action, disclosure.text, details
