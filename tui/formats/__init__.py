"""A verdict in the formats that CI systems read."""

from pathlib import Path

from ...core.records import Verdict
from ..report.markdown import render_markdown
from .junit import render_junit
from .sarif import render_sarif

__all__ = ["render"]


def render(format: str, verdict: Verdict, root: Path) -> str:
    """`format` is markdown, sarif or junit. `root` is the project's."""
    if format == "sarif":
        return render_sarif(verdict, root)
    return render_junit(verdict) if format == "junit" else render_markdown(verdict)
