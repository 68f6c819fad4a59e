"""Sign a verdict, or check a signed one.

The format is an in-toto statement in a DSSE envelope. The key is made on first use, or comes from
HOLDSUP_SIGNING_KEY.
"""

import argparse
import json
import re
import sys
from collections.abc import Iterator
from pathlib import Path

from ..core.errors import HoldsupError
from ..core.project import Project
from ..core.records import Json, as_json
from ..core.text import one_line, read_text
from ..history.decoding import read_verdict
from ..verdicts import attestations
from ..verdicts.checklist import describe_exam
from .files import write_file
from .terminal import print_receipt

_MAX_BYTES = 32 << 20
_EVIDENCE = {
    "ran": "holdsup ran the checks",
    "log": "holdsup was handed logs, and ran nothing",
    "transcript": "holdsup read a transcript, and ran nothing",
    "none": "no check ran",
}


def configure(parser: argparse.ArgumentParser) -> None:
    one = parser.add_mutually_exclusive_group().add_argument
    one(
        "id",
        nargs="?",
        metavar="ID",
        help="a verdict's id, or its first characters (default: the latest here)",
    )
    one("--from", dest="path", metavar="FILE",
        help="sign what `attest --unsigned` or `verify --json` printed elsewhere")  # fmt: skip
    one("--public-key", action="store_true", help="print the public key as PEM")
    one("--verify", metavar="FILE",
        help="check a signed verdict: exit 0 only if the signature holds, "
        "the verdict is verified, and it is about the files as they are now")  # fmt: skip
    add = parser.add_argument
    add("--key", metavar="PUBLIC_KEY", help="for --verify: the signer's PEM file")
    add("-j", "--json", action="store_true", help="for --verify: print the result as JSON")
    form = parser.add_mutually_exclusive_group().add_argument
    form("--unsigned", action="store_true", help="print the statement without signing it")
    form("-o", "--output", type=Path, metavar="DIR", help="also write it, and a report, to DIR")


def run(args: argparse.Namespace) -> int:
    _check_options(args)
    project = Project.at(Path.cwd())
    if args.public_key:
        print(attestations.public_key_pem(), end="")
        return 0
    if args.verify:
        return _verify(project, args)
    if args.path:
        text = read_text(args.path, "verdict", _MAX_BYTES)
        statement = attestations.statement_in(project, text, args.path)
    else:
        statement = attestations.statement_for(project, args.id)
    if statement["predicate"]["source_digest"] and statement["predicate"]["lock_files"] is None:
        print(
            "holdsup: the verdict's files are not kept here, so no lock files are listed.",
            file=sys.stderr,
        )
    line = json.dumps(statement if args.unsigned else attestations.sign(statement))
    if args.output:
        _write(args.output, statement["predicate"], line)
    print(line)
    return 0


def _check_options(args: argparse.Namespace) -> None:
    if bool(args.verify) != bool(args.key):
        raise HoldsupError("--verify FILE and --key PUBLIC_KEY go together. Give both.")
    if (args.verify or args.public_key) and (args.unsigned or args.output):
        raise HoldsupError("--unsigned and --output are for making an attestation. Leave them out.")


def _write(folder: Path, predicate: Json, envelope: str) -> None:
    from ..tui.report.markdown import render_markdown

    name = re.sub(r"\W", "-", predicate["id"])  # it may come from a file
    signed, report = folder / f"{name}{attestations.SUFFIX}", folder / f"{name}.md"
    how = f"To check it: `holdsup attest --verify {signed.name} --key PUBLIC_KEY`"
    write_file(signed, envelope + "\n")
    write_file(report, f"{render_markdown(read_verdict(predicate))}\n{how}\n")
    print(f"Wrote {signed} and {report}.", file=sys.stderr)


def _verify(project: Project, args: argparse.Namespace) -> int:
    key = read_text(args.key, "public key")
    text = read_text(args.verify, "attestation", _MAX_BYTES)
    checked = attestations.check_attestation(project, text, key, map(Path, (args.verify, args.key)))
    if args.json:
        result = {
            "exit_code": checked.exit_code,
            "signed": checked.predicate is not None,
            "same_source": checked.same_source,
            "predicate": as_json(checked.predicate),
        }
        print(json.dumps(result, indent=2))
    else:
        print_receipt("\n".join(f"{word:8}  {one_line(text)}" for word, text in _findings(checked)))
    return checked.exit_code


def _findings(checked: attestations.Checked) -> Iterator[tuple[str, str]]:
    if (said := checked.predicate) is None:
        yield "fail", "The signature is not valid: the file was changed, or another key signed it."
        return
    yield "ok", f"This key signed verdict {said.id} of {said.project}, made {said.time[:10]}."
    if checked.same_source is None:
        yield "missing", "The verdict is tied to no files, so it says nothing about these."
    elif checked.same_source:
        yield "ok", f"The files here are those that were checked ({said.source_digest:.12})."
    else:
        source = f"{said.source_digest:.12}"
        if said.commit:
            source += f", commit {said.commit:.12}"
            source += " with edits" if said.dirty else ""
        yield (
            "fail",
            f"The files here ({checked.tree:.12}) are not those that were checked ({source}).",
        )
    where = f" ({said.isolation})" if said.isolation else ""
    yield said.status, said.headline
    yield "", f"{_EVIDENCE[said.evidence]}{where}."
    for exam in said.exams:
        yield "", describe_exam(exam)
        if exam.digest:
            yield "", f"  their digest: {exam.digest}"
        if exam.request_digest:
            yield "", f"  the request's: {exam.request_digest}"
