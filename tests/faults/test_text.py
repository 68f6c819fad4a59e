"""One session with hostile text and a secret in every field, read through every output."""

import csv
import io
import os
from html.parser import HTMLParser
from pathlib import Path
from xml.etree import ElementTree

from support.terminals import TOY

SECRET = "ghp_" + "Zk3vQ9xW2mT7bN4cR8yL1pD6sH0jF5gA2eUo"
HOSTILE = "=1+1 [bold]x[/] <script>y</script> '); DROP TABLE verdicts; -- \x1b]0;z\x07"
TEST = f"""
import pytest

@pytest.mark.parametrize("text", [{HOSTILE!r}])
def test_it(text):
    print(text, {SECRET!r})
    assert False
"""


class Tags(HTMLParser):
    seen = frozenset()

    def handle_starttag(self, tag, attrs):
        self.seen |= {tag}


def test_text_stays_text_and_a_secret_is_nowhere(repo):
    message = f"{HOSTILE} {SECRET} All tests pass."
    name = "test_[red]<b>'.py"
    turn = f"Path({name!r}).write_text({TEST!r}); print({message!r})"
    wrapped = repo.holdsup("wrap", "--label", HOSTILE, "--", *TOY, turn)
    commands = {
        "show": ["show", "--diff"],
        "log": ["log"],
        "json": ["log", "--json"],
        "sql": ["sql", "SELECT message, label, checks FROM verdicts"],
        "markdown": ["report"],
        "html": ["report", "--format", "html"],
        "csv": ["export", "--format", "csv"],
        "junit": ["verify", "--format", "junit", "-C", message],
    }
    shown = {name: repo.holdsup(*argv).stdout for name, argv in commands.items()}
    for name, text in (shown | {"wrap": wrapped.stderr}).items():
        assert text and not any(bad in text for bad in (SECRET, "\x1b", "\x07")), name
    assert "[bold]x[/] <script>" in shown["show"] and "DROP TABLE" in shown["sql"]
    (tags := Tags()).feed(shown["html"])
    assert "table" in tags.seen and not {"script", "b"} & tags.seen
    cells = [cell for row in csv.reader(io.StringIO(shown["csv"])) for cell in row]
    assert any("=1+1" in cell for cell in cells) and not any(c.startswith("=") for c in cells)
    assert "script" not in {node.tag for node in ElementTree.fromstring(shown["junit"]).iter()}
    stored = Path(os.environ["HOLDSUP_HOME"]).rglob("*")
    records = [p for p in stored if p.is_file() and not {"snapshots", "copies"} & set(p.parts)]
    assert {".cast", ".jsonl"} <= {path.suffix for path in records}
    assert [path for path in records if SECRET.encode() in path.read_bytes()] == []
