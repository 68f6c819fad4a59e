"""What an examiner is told."""

from pathlib import Path
from string import Template


def prompt_for(request: str, exam: Path) -> str:
    text = Path(__file__).with_name("prompt.md").read_text(encoding="utf-8")
    return Template(text).substitute(request=request, exam=exam)
