"""What linters and type checkers have in common."""

from .run import Run


def report(run: Run, path: str, line: object, code: str, message: str) -> str:
    """Record one error, and return its id."""
    id = f"{path.removeprefix('./')}:{line}: {f'{code} {message}'.strip()}"
    run.opened = True
    run.fail(id)
    return id
