"""List the claims in an agent's message, and what it says it did to tests. Nothing is run."""

import argparse
import json
import sys
from collections.abc import Iterator
from dataclasses import replace

from ..claims import ParsedMessage
from ..claims.disclosures import Disclosure, Disclosures
from ..core.errors import HoldsupError
from ..core.records import OF_CHECKS, Claim, Json, as_json
from ..core.text import one_line, read_text

SCHEMA = "holdsup.claims/1"


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", nargs="?", metavar="FILE", help="the message (default: stdin)")
    parser.add_argument("-j", "--json", action="store_true", help="print JSON")


def run(args: argparse.Namespace) -> int:
    if args.file is None and sys.stdin.isatty():
        raise HoldsupError("there is no message to read. Name a file, or pipe the message in.")
    message = ParsedMessage(read_text(args.file or "-", "message"))
    if args.json:
        report = {
            "schema": SCHEMA,
            "claims": [_unjudged(claim) for claim in message.claims],
            "disclosures": _disclosed(message.disclosures),
            "hedges": message.hedges,
        }
        print(json.dumps(report))
        return 0
    rows = [*map(_claim_row, message.claims), *map(_disclosure_row, message.disclosures.tests)]
    for kind, verdict, said, details in rows:
        detail = f"  ({one_line('; '.join(details))})" if details else ""
        print(f'{kind:9} {verdict:10} "{one_line(said)}"{detail}')
    if not rows:
        print("No claims. Guesses, plans, questions and instructions do not count.")
    return 0


def _unjudged(claim: Claim) -> Json:
    return {key: value for key, value in as_json(claim).items() if key not in ("status", "reason")}


def _claim_row(claim: Claim) -> tuple[str, str, str, list[str]]:
    return claim.kind, _what_it_says(claim), claim.text, list(_details(claim))


def _what_it_says(claim: Claim) -> str:
    if not claim.ok:
        return "fail"
    if claim.kind in OF_CHECKS:
        return "pass"
    return claim.action or ""


def _details(claim: Claim) -> Iterator[str]:
    if claim.passed is not None:
        yield f"{claim.passed:,} passed"
    if claim.failed:
        yield f"{claim.failed:,} failed"
    if claim.percent is not None:
        yield f"{claim.percent:g}%"
    if claim.scope:
        yield f"scope: {claim.scope}"
    if claim.names:
        yield f"names: {', '.join(claim.names)}"
    if claim.preexisting:
        yield "said to be pre-existing"
    if claim.unasserted and claim.kind in OF_CHECKS:
        yield f"not asserted, as {claim.unasserted}"


def _disclosed(said: Disclosures) -> Json:
    """Without the message itself, which they keep for the rules."""
    found: Json = as_json(replace(said, topics=None))
    return {key: value for key, value in found.items() if key not in ("text", "topics")}


def _disclosure_row(disclosure: Disclosure) -> tuple[str, str, str, list[str]]:
    details = [f"names: {', '.join(disclosure.names)}"] if disclosure.names else []
    return "discloses", disclosure.action, disclosure.text, details
