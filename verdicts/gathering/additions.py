"""Watch the tests that a change adds during the real run, which can spare the replay."""

from dataclasses import dataclass

from ...core.records import CheckKind, Json
from ...evidence.change import Change
from ...evidence.checks import Check
from ...evidence.checks.context import Instrument, RunContext
from ...evidence.replay_source import reversal
from ...evidence.workspaces import Workspace
from .parts import only_test_runner

_UNWATCHED = "the run could not be watched"


@dataclass
class AdditionsWatch(Instrument):
    base: str  # the digest that they were added to
    additions: Json
    trace: str | None = _UNWATCHED  # None: the old tests ran just as in a replay

    def before(self, context: RunContext) -> None:
        context.additions = self.additions
        self.trace = _UNWATCHED

    def after(self, context: RunContext, workspace: Workspace) -> None:
        reports = list(context.written("*.watched"))
        # What the last test leaves outside its process can reach only another process.
        is_alone = len(reports) == 1 and context.expansion.is_one_program
        traces = [each["trace"] for each in reports]
        if not is_alone:
            traces += [each["outside"] for each in reports]
        if reports:
            self.trace = next((each for each in traces if each), None)


def watch_for(check: Check, change: Change) -> AdditionsWatch | None:
    """None unless all that a replay would take back is added tests."""
    back = reversal(change, check, CheckKind.TESTS)
    runner = only_test_runner(check, change.new)
    if runner is None or back.contents or not back.paths:
        return None
    additions = runner.reach.additions(change, back.paths)
    return AdditionsWatch(change.base.digest, additions) if additions else None
