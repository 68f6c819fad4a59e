"""The policy's findings for a change, without running any check."""

from holdsup.core.project import Project
from holdsup.evidence.change import Change
from holdsup.evidence.snapshots import Snapshots
from holdsup.evidence.source import Source
from holdsup.verdicts.config.loading import ConfigText
from holdsup.verdicts.options import Options
from holdsup.verdicts.policy import before_checks
from holdsup.verdicts.request import Request


def change_in(repo):
    snapshots = Snapshots(Project.at(repo.root))
    new = Source(snapshots, snapshots.take())
    return Change(Source(snapshots, snapshots.of_commit("HEAD")), new)


def findings(repo, config="", message="", **options):
    request = Request(
        Project.at(repo.root), message, ConfigText(text=config).parse(), Options(**options)
    )
    return before_checks(change_in(repo), request)


def rules(repo, *arguments, **options):
    """Each finding as "rule:severity"."""
    return sorted(f"{f.rule}:{f.severity}" for f in findings(repo, *arguments, **options))
