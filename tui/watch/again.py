"""Run a verdict's checks again, in a process that goes on if `watch` is closed."""

import asyncio
import subprocess
import sys
import tempfile
from pathlib import Path

from ...core.errors import HoldsupError
from ...core.faults import log_fault
from ...core.project import Project
from ...verdicts.standing import run_again

_POLL_SECONDS = 0.2


async def run_apart(project: Project, id: str) -> None:
    """Returns once the verdict is in the journal."""
    with tempfile.TemporaryFile() as said:  # a pipe would break when `watch` is closed
        process = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__, project.root, id],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=said,
            start_new_session=True,
        )
        while process.poll() is None:
            await asyncio.sleep(_POLL_SECONDS)
        if process.returncode:
            said.seek(0)
            cause = said.read().decode(errors="replace").strip() or "their process was killed."
            raise HoldsupError(f"The checks did not run again: {cause}")


if __name__ == "__main__":
    try:
        run_again(Project.at(Path(sys.argv[1])), sys.argv[2])
    except (HoldsupError, OSError) as error:
        sys.exit(str(error))
    except Exception as error:
        sys.exit(f"holdsup itself failed: {log_fault(error)}")
