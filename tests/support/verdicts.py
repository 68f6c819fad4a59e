"""Edit a repository, and look at the verdict on it."""

from holdsup.verdicts import verify
from holdsup.verdicts.sessions.session import Session


def edit(repo, *steps):
    """(path,) deletes, (path, text) appends or creates, and (path, old, new) replaces."""
    for name, *texts in steps:
        path = repo.root / name
        if not texts:
            path.unlink()
        elif len(texts) == 1:
            repo.write({name: (path.read_text() if path.exists() else "") + texts[0]})
        else:
            repo.replace(name, *texts)


def judged(repo, message, command="pytest -q", **options):
    return verify(message, command=command, cwd=repo.root, **options)


def rules(verdict):
    """The findings that hold the verdict back."""
    return {each.rule: each.severity for each in verdict.findings if each.severity != "note"}


def notes(verdict):
    return {each.rule for each in verdict.findings if each.severity == "note"}


def with_its_runs(repo, message, command="pytest -q"):
    """The verdict, and why each run after the first was made."""
    printed = []
    verdict = judged(repo, message, command, on_output=printed.append)
    starts = [chunk.decode() for chunk in printed if chunk.startswith(b"$ ")]
    return verdict, [line.partition("  # ")[2].strip() for line in starts[1:]]


def turns_in(repo, session=None):
    """A function that plays one turn of a session, and gives its verdict."""
    session = session or Session.start(repo.root, agent="scripted")

    def take(message, *steps, **ending):
        session.begin_turn()
        edit(repo, *steps)
        return session.judge(session.end_turn(message, **ending))

    return take


def ages(verdict):
    return {failure.id: failure.age for check in verdict.checks for failure in check.failures}
