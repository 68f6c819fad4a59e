"""What an examiner is told."""

from importlib.resources import files
from pathlib import Path
from string import Template


def prompt_for(request: str, exam: Path) -> str:
    text = files(__package__).joinpath("prompt.md").read_text(encoding="utf-8")
    return Template(text).substitute(request=request, exam=exam)
