"""Whether a turn is so likely to hold up that nobody should wait for its verdict."""

from ..claims import ParsedMessage
from ..core.records import STATEMENTS, Claim, ClaimKind, FileChange, paths_of
from ..evidence.agent_runs.ledger import Ledger
from ..evidence.languages import has_inline_tests
from ..evidence.layout import belongs_to_tests, is_prose, is_test_file, is_test_setup
from ..evidence.snapshots import Snapshots
from ..evidence.source import Source
from .audit.standing import Standing, is_audited, standing_of
from .replies import EndedTurn
from .transcripts.reader import AgentTurn

_NO_CHECKS = (ClaimKind.DONE, ClaimKind.COMMAND, *STATEMENTS)
# What "done" rests on, where the message names no check.
_TESTS_PASS = "All tests pass."


def is_likely_to_hold(ended: EndedTurn, said: AgentTurn) -> bool:
    session, turn, before = ended
    message = ParsedMessage(turn.message)
    claims = [claim for claim in message.claims if claim.kind not in _NO_CHECKS]
    if not claims and all(is_prose(path) for path in paths_of(turn.changes)):
        return True
    if not said.has_commands or not all(map(is_audited, claims)):
        return False
    ledger = Ledger().follow(said.actions, str(session.project.root))
    if not claims:
        message = ParsedMessage(_TESTS_PASS)
    if not all(_is_backed(claim, message, ledger) for claim in claims or message.claims):
        return False
    snapshots = Snapshots(session.project)
    if snapshots.missing([before]):
        return False
    old, new = Source(snapshots, before), Source(snapshots, turn.source_digest or before)
    return not any(_changes_a_test(change, old, new) for change in turn.changes)


def _is_backed(claim: Claim, message: ParsedMessage, ledger: Ledger) -> bool:
    return standing_of(claim, message, ledger).standing is Standing.BACKED


def _changes_a_test(change: FileChange, old: Source, new: Source) -> bool:
    """New tests may be added, also to a file that has others."""
    path = change.old_path or change.path
    if is_test_setup(change.path):
        return True
    if change.status == "added" or not (belongs_to_tests(path) or has_inline_tests(path)):
        return False
    if belongs_to_tests(path) and not is_test_file(path):
        return True
    from ..evidence.syntax.cases import definitions

    now = {each.full_name: each for each in definitions(new, change.path)}
    for before in definitions(old, path):
        after = now.get(before.full_name)
        is_kept = after and (after.code, after.skip_marks) == (before.code, before.skip_marks)
        if not is_kept and (before.looks_like_a_test or is_test_file(path)):
            return True
    return False
