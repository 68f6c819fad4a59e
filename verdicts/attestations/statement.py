"""Make the in-toto statement for a verdict, from the journal or from a file, and sign it."""

import contextlib
import hashlib
import json
import os
from collections.abc import Sequence
from dataclasses import fields, replace
from typing import Any

from ...core.errors import HoldsupError
from ...core.project import Project
from ...core.records import VERDICT_SCHEMA, Json, Verdict, as_json
from ...core.stored import load
from ...core.tables import json_table
from ...evidence.provenance import lock_files
from ...evidence.snapshots import Snapshots
from ...history.decoding import read_verdict
from ...history.joined import find_anywhere
from ...history.journal import Journal
from .envelope import seal
from .keys import signing_key
from .predicate import PREDICATE_TYPE, Link, LockFile, Predicate, evidence_of

STATEMENT_TYPE = "https://in-toto.io/Statement/v1"


def attest(project: Project, verdict_id: str | None = None) -> Json:
    """The signed envelope for a verdict of this project; by default, this worktree's latest."""
    return sign(statement_for(project, verdict_id))


def sign(statement: Json) -> Json:
    return seal(statement, signing_key())


def statement_for(project: Project, verdict_id: str | None = None) -> Json:
    project, record = find_anywhere(project, verdict_id, "verdict")
    journal = Journal(project.state)
    head = journal.head()
    if broken := journal.check()[1]:
        raise HoldsupError(
            f"record {broken.line} of {journal.path} is damaged: {broken.cause}. "
            "holdsup signs nothing from a damaged history. "
            "Move the state folder aside, and verify again."
        )
    predicate = replace(
        _predicate(project, read_verdict(record.data)),
        journal_record=Link(record.seq, record.hash),
        journal_head=Link(head.seq, head.hash) if head.seq else None,
        signed_from="journal",
    )
    return _statement(predicate)


def statement_in(project: Project, text: str, name: str) -> Json:
    """From what `attest --unsigned` or `verify --json` printed, perhaps on another machine.

    The statement is built anew, so that a file cannot get the key to sign anything but a verdict.
    """
    document = json_table(text)
    if document.get("schema") == VERDICT_SCHEMA:
        return _statement(_predicate(project, read_verdict(document)))
    if predicate := predicate_in(document):
        return _statement(replace(predicate, signed_from="file"))
    raise HoldsupError(
        f"{name} holds no verdict that this holdsup can read. "
        "Give what `holdsup attest --unsigned` or `holdsup verify --json` prints."
    )


def predicate_in(statement: Json) -> Predicate | None:
    if (statement.get("_type"), statement.get("predicateType")) == (STATEMENT_TYPE, PREDICATE_TYPE):
        with contextlib.suppress(ValueError):
            return load(Predicate, statement.get("predicate"))
    return None


def _predicate(project: Project, verdict: Verdict) -> Predicate:
    shared = {f.name for f in fields(Predicate)} & {f.name for f in fields(Verdict)}
    facts: dict[str, Any] = {name: getattr(verdict, name) for name in shared}
    # An attestation is handed on, so it holds results but none of what the checks printed.
    facts["checks"] = tuple(
        replace(check, output="", failures=tuple(replace(f, output="") for f in check.failures))
        for check in verdict.checks
    )
    locks = _lock_files(project, verdict)
    return Predicate(
        **facts,
        evidence=evidence_of(verdict),
        lock_files=locks,
        dependency_digest=_dependency_digest(locks or (), verdict),
        journal_record=None,
        journal_head=None,
        signed_from="file",
    )


def _dependency_digest(locks: Sequence[LockFile], verdict: Verdict) -> str | None:
    """Of the lock files, and of the environments that `--clean` made."""
    lines = {f"{each.sha256}  {each.path}\n" for each in locks}
    lines |= {f"{each.environment_digest}\n" for each in verdict.checks if each.environment_digest}
    text = "".join(sorted(lines))
    return hashlib.sha256(os.fsencode(text)).hexdigest() if text else None


def _lock_files(project: Project, verdict: Verdict) -> tuple[LockFile, ...] | None:
    """From the verdict's snapshot. A pruned one comes back if the tree or a commit is the same."""
    if not (digest := verdict.source_digest):
        return None
    snapshots = Snapshots(project)
    ways = (lambda: digest, snapshots.take, lambda: snapshots.of_commit(verdict.commit or "HEAD"))
    for way in ways:
        with contextlib.suppress(HoldsupError, OSError):
            if way() == digest:
                return tuple(LockFile(*each) for each in lock_files(snapshots, digest).items())
    return None


def _statement(predicate: Predicate) -> Json:
    data = as_json(predicate)
    if predicate.source_digest:
        subject = {"name": predicate.project, "digest": {"gitTree": predicate.source_digest}}
    else:  # in-toto demands a subject, and a log is bound to no source
        digest = hashlib.sha256(json.dumps(data["checks"], sort_keys=True).encode()).hexdigest()
        subject = {"name": "checks", "digest": {"sha256": digest}}
    return {
        "_type": STATEMENT_TYPE,
        "subject": [subject],
        "predicateType": PREDICATE_TYPE,
        "predicate": data,
    }
