"""Verdicts that a person has sent to an agent, until its session picks them up."""

from ...core.project import Project, write_private


def post(project: Project, session: str, verdict_id: str) -> None:
    write_private(project.state / "inbox" / session / verdict_id, b"")


def is_waiting(project: Project, session: str, verdict_id: str) -> bool:
    return (project.state / "inbox" / session / verdict_id).exists()


def has_any(project: Project, session: str) -> bool:
    return any((project.state / "inbox" / session).glob("[!.]*"))


def collect(project: Project, session: str) -> list[str]:
    """The verdicts' ids. Each is handed out once."""
    collected: list[str] = []
    for path in sorted((project.state / "inbox" / session).glob("[!.]*")):
        try:
            path.unlink()
        except FileNotFoundError:
            continue  # another hook was quicker
        collected.append(path.name)
    return collected
