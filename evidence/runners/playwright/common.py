"""What Playwright's lines and its JSON share: a test's id, and why a run may show nothing."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from ....core.case_ids import CaseId
from ...logs.run import Run

if TYPE_CHECKING:
    pass

# Windows PowerShell garbles what it redirects, by code page 437 or 850.
ARROWS = (" › ", " ΓÇ║ ", " ÔÇ║ ")
ARROW = f"(?:{'|'.join(ARROWS)})"
UNFINISHED = "not every test ran"
NO_BROWSER = r"browserType\.launch\w*: (?:Executable doesn't exist|.* is not found at )"


def id_of(project: str, file: str, titles: str) -> str:
    return CaseId.of_titles(file.replace("\\", "/"), project, *re.split(ARROW, titles)).text


def excuse_missing_browser(run: Run) -> None:
    """A browser that is not installed says nothing about the code."""
    if run.failures and all(re.search(NO_BROWSER, output) for output in run.failures.values()):
        run.drop_failures()
        run.failed = 0
        run.missing = "a browser is not installed; run `playwright install`"
