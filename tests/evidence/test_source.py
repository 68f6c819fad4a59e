import pytest

from holdsup.evidence.source import Source
from support.copies import snapshots_of
from support.repos import Repo


@pytest.mark.parametrize(
    ("name", "text", "table"),
    [
        ("a.jsonc", '{\n  // why\n  "a": [1, /* two */ 2,],\n}', {"a": [1, 2]}),
        ("a.json", '{"a": 1, // last\n}', {"a": 1}),
        (
            "a.json",
            r'{"a": "file://b/*/c,}", "d\\": "\"//"}',
            {"a": "file://b/*/c,}", "d\\": '"//'},
        ),
        ("a.json", '{"a": 1 /* never closed }', {}),
        ("a.json", "[1]", {}),
    ],
)
def test_settings_in_json_may_have_comments_and_trailing_commas(tmp_path, name, text, table):
    snapshots = snapshots_of(Repo(tmp_path / "project", {name: text}).root)
    assert Source(snapshots, snapshots.take()).table(name) == table
