"""Verdicts that a person has sent to an agent, until its session picks them up."""

from ...core.project import Project, write_private


def post(project: Project, session: str, verdict_id: str) -> None:
    write_private(project.state / "inbox" / session / verdict_id, b"")


def is_waiting(project: Project, session: str, verdict_id: str) -> bool:
    return (project.state / "inbox" / session / verdict_id).exists()


def waiting(project: Project, session: str) -> list[str]:
    """The verdicts' ids."""
    return sorted(path.name for path in (project.state / "inbox" / session).glob("[!.]*"))


def remove(project: Project, session: str, verdict_id: str) -> None:
    (project.state / "inbox" / session / verdict_id).unlink(missing_ok=True)
