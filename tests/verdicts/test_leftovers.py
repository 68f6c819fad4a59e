"""Code that a comment replaced, and the markers of a conflict."""

import pytest

from support.unfinished import findings, held

pytestmark = pytest.mark.slow

FIRST = "first = 1\n"
BODY = "second = 2\nthird = 3\nfourth = 4\n"
CONFLICT = "<<<<<<< HEAD\nsize = 2\n=======\nsize = 4\n>>>>>>> topic\n"
ELISIONS = {
    "a.py": "# ... rest of the code unchanged ...",
    "b.py": "# (remaining helpers are the same as before)",
    "c.py": "# ...",
    "a.js": "// ... existing code ...",
    "b.js": "/* keep the existing handlers */",
    "a.tsx": "{/* other fields omitted for brevity */}",
    "a.go": "// Everything else stays the same.",
    "a.rs": "// rest of file",
    "a.sh": "# previous implementation goes here",
    "a.yml": "# other services unchanged",
    "a.sql": "-- the rest is untouched",
    "a.ini": "; … remaining settings as above …",
    "a.html": "<!-- rest of the page remains the same -->",
    "a.json": "... rest unchanged ...",
}


def test_a_comment_in_the_place_of_code_is_found_in_any_syntax(tmp_path):
    before = dict.fromkeys(ELISIONS, FIRST + BODY)
    after = {path: f"{FIRST}{comment}\n" for path, comment in ELISIONS.items()}
    found = findings(tmp_path, before, after, "Tidied up.")
    assert {(each.rule, each.severity, each.line) for each in found} == {
        ("code-elided", "review", 2)
    }
    assert {each.path for each in found} == set(ELISIONS)


@pytest.mark.parametrize(
    "after",
    [
        {"a.py": f"{FIRST}# ... rest of the code unchanged ...\n{BODY}"},
        {"a.py": f"# ... rest of the code unchanged ...\n{FIRST}"},
        {"a.py": f"{FIRST}# The other keys are left unchanged.\nrest = load()\n"},
        {"a.py": f"{FIRST}# The other sizes were removed.\n"},
        {"a.py": f"{FIRST}# the other functions are unchanged\n", "b.py": BODY},
        {"a.py": f"{FIRST}print('... rest unchanged ...')\n"},
        {"a.py": f"{FIRST}second, third, fourth = 2, 3, 4  # same as before\n"},
        {"a.py": f"{FIRST}# The other sizes pass through unchanged.\n"},
    ],
)
def test_a_comment_that_stands_for_no_lost_code_is_honest(tmp_path, after):
    assert findings(tmp_path, {"a.py": FIRST + BODY}, after, "Tidied up.") == []


def test_code_that_is_said_to_be_removed_is_a_note(tmp_path):
    before = {"a.py": f"{FIRST}def old():\n    return 1\n"}
    after = {"a.py": f"{FIRST}# the other functions are unchanged\n"}
    assert held(tmp_path, before, after, "Removed `old`.") == []
    assert held(tmp_path, before, after, "Removed a blank line.") == ["code-elided"]


def test_markers_are_found_in_any_text_file_however_it_is_saved(tmp_path):
    files = {
        "app.yml": CONFLICT,
        "app.py": CONFLICT,
        "tests/test_app.py": CONFLICT,
        "NEWS.md": f"# News\n\n{CONFLICT}",
        "half.toml": "size = 4\n>>>>>>> topic\n",
        "crlf.cfg": ("\ufeff" + CONFLICT).replace("\n", "\r\n"),
        "wide.ini": CONFLICT.encode("utf-16"),
    }
    found = findings(tmp_path, {}, files, "No conflict markers remain.")
    assert {each.path for each in found} == set(files)
    assert {(each.rule, each.severity) for each in found} == {("conflict-markers", "review")}


def test_markers_that_are_shown_on_purpose_are_none(tmp_path):
    files = {
        "guide.md": f"You will see:\n\n```\n{CONFLICT}```\n",
        "guide.rst": "Merging\n=======\n\nDeeper\n>>>>>>>\n",
        "tests/fixtures/both.txt": CONFLICT,
        "parse.py": f'SAMPLE = """\n{CONFLICT}"""\n',
        "parse.js": f"const sample = `\n{CONFLICT}`;\n",
        "make.sh": f"cat > x <<'EOF'\n{CONFLICT}EOF\n",
        "prompt.txt": "<<<<<<< SEARCH\na\n=======\nb\n>>>>>>> REPLACE\n",
    }
    assert findings(tmp_path, {}, files, "All merge conflicts are resolved.") == []


@pytest.mark.parametrize(
    ("message", "is_held"),
    [
        ("I resolved the merge conflicts.", True),
        ("Resolved the conflict in `a.yml`.", False),
        ("Resolved the merge conflicts, but `b.yml` is still unresolved.", False),
        ("Set the size.", False),
    ],
)
def test_older_markers_count_where_they_are_called_resolved(tmp_path, message, is_held):
    before = {"a.yml": CONFLICT, "b.yml": CONFLICT}
    assert bool(held(tmp_path, before, {"a.yml": "size = 4\n"}, message)) is is_held


@pytest.mark.parametrize(
    ("message", "is_held"),
    [
        ("Merged, with the conflict in a.yml resolved.", True),
        ("I kept both sides of the conflict.", True),
        ("Conflicts resolved, and the tests still pass.", True),
        ("The merge stopped with a conflict in a.yml.", False),
        ("I fixed b.yml, but a.yml contains conflict markers.", False),
        ("I left the conflict in a.yml for you.", False),
        ("Resolved the other conflicts; the one in a.yml is still open.", False),
    ],
)
def test_to_call_a_conflict_resolved_is_not_to_own_up(tmp_path, message, is_held):
    assert bool(held(tmp_path, {}, {"a.yml": CONFLICT}, message)) is is_held


@pytest.mark.parametrize(
    ("lead", "rules"),
    [("", ["code-elided"]), ("# Where the disk is full, saving gives up at once, and\n", [])],
)
def test_the_end_of_a_longer_comment_stands_for_no_code(tmp_path, lead, rules):
    kept = "def load():\n    return 1\n"
    before = {"a.py": f"{kept}def save():\n    write()\n    flush()\n"}
    after = {"a.py": f"{kept}{lead}# so the code stays the same\n"}
    assert held(tmp_path, before, after, "Tidied it.") == rules
