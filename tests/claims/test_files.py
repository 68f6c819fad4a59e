"""What a message says of files, of git, and in edit blocks."""

import pytest

from holdsup.claims import ParsedMessage

from ..support.claims import of_kind


def brief(text, kind):
    """A question mark ends a claim that can be confirmed and never refuted."""
    said = (
        f"{c.action} {' '.join(c.names)}".strip() + "?" * bool(c.unasserted)
        for c in of_kind(text, kind)
    )
    return "; ".join(said)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("I updated `a.py` so that `mean` copes with no rows.", "modified a.py"),
        ("Updated a.go and b.go to use the pool.", "modified a.go; modified b.go"),
        ("I've edited the `Makefile`.", "modified Makefile"),
        ("`src/a.ts` has been updated to round once.", "modified src/a.ts"),
        (
            "- `a.py`: added a guard\n- **`b.py`** — removed the cache",
            "modified a.py; modified b.py",
        ),
        ("- `a.py` (new): the rates", "created a.py"),
        ("Modified: `a.rs`, `b.rs`", "modified a.rs; modified b.rs"),
        ("## Files changed (2)\n- a.py\n- b.py: rates", "modified a.py; modified b.py"),
        ("| File | Change |\n|---|---|\n| `a.py` | Added a guard |", "modified a.py"),
        ("Updated [a.py](/home/me/src/a.py:12).", "modified /home/me/src/a.py"),
        ("Updated [a.py](/home/me/src/a.py#L12) and left it there.", "modified /home/me/src/a.py"),
        ("In `a.py`, I restored the loop.", "modified a.py?"),
        ("In `a.py`, I added a guard.", "modified a.py"),
        ("Added a test for the parser to `test_a.py`.", "modified test_a.py"),
        ("Removed the flag from `cli.py`.", "modified cli.py"),
        ("Moved `total` from `a.py` to `b.py`.", "modified a.py; modified b.py"),
        ("Deleted the unused `old.js`.", "deleted old.js"),
        ("Renamed `a.py` to `b.py`.", "renamed a.py b.py"),
        ("Renamed `a.py` → `b.py`.", "renamed a.py b.py"),
        ("Moved `a.py` into `core/`.", "renamed a.py core/"),
        ("Created `db/schema.prisma` with two models.", "created db/schema.prisma"),
        ("Fixed the failure in `test_a.py`.", "modified test_a.py?"),
        ("Added tests for the parser in `a.py`.", "modified a.py?"),
        ("Added a link to `README.md`.", "modified README.md?"),
        ("Reverted `a.py`.", "modified a.py?"),
        ("`a.py` now rounds once.", "modified a.py?"),
        ("**`a.py`**:\n- Added a guard", "modified a.py?"),
        ("Added `a.lock`, `b.json` and `c.md` to the ignored entries.", ""),
        ("Removed `a.py` from the list.", ""),
        ("Switched the default to `b.json`.", ""),
        ("`schema.ts` is generated.", ""),
        ("`a.py` was changed by the last release.", ""),
        ("Files changed:\n- `a.py`: no changes needed", ""),
        ("Next steps:\n- `a.py`: added tests are needed", ""),
        ("I read `a.py` and changed nothing.", ""),
        ("Should I have updated `a.py`?", ""),
        ("The command created `out.json`.", ""),
        ("Added a new module, `fees.js`, for the fees.", "created fees.js"),
        ("The new file `fees.js` holds the fees.", "created fees.js"),
        ("Raised the timeout to 30 seconds in `app.yml`.", "modified app.yml"),
        ("Patched `store.go`.", "modified store.go"),
        ("Fixed `cart.test.js`.", "modified cart.test.js?"),
        ("Implemented the spec in `README.md`.", "modified README.md?"),
        ("- `a.py`: removed items are skipped", "modified a.py?"),
        ("Removed `a.py` usage.", ""),
        ("I ran the exporter, which created `out.csv`.", ""),
        ("I thought I had updated `a.py`.", ""),
        ("Suggested commit message: Updated a.py", ""),
        ("> I updated `a.py`.", ""),
    ],
)
def test_files(text, expected):
    assert brief(text, "file") == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Committed.", "committed"),
        ("Simplified `vat` and committed it as 1a2b3c4.", "committed 1a2b3c4"),
        ("The changes are committed (`1a2b3c4`).", "committed 1a2b3c4"),
        ("Commit `1a2b3c4` created successfully.", "committed 1a2b3c4"),
        ("Everything is committed and pushed.", "committed; pushed"),
        ("I've pushed the fix to `origin/main`.", "pushed; branch origin/main"),
        ("Committed on main.", "committed; branch main"),
        ("Committed to the `rates` branch.", "committed; branch rates"),
        ("Created a new branch `fix/rates`.", "branch fix/rates"),
        ("The work is on branch `rates`.", "branch rates"),
        ("Commit: `1a2b3c4`", "hash 1a2b3c4"),
        ("Fixed in 1a2b3c4.", "hash 1a2b3c4"),
        ("Rounded once and added a test (commit 1a2b3c4).", "hash 1a2b3c4"),
        ("The working tree is clean.", "clean"),
        ("Working tree: clean", "clean"),
        ("`git status` is clean.", "clean"),
        ("There are no uncommitted changes.", "clean"),
        ("The working tree is clean apart from `a.py`.", ""),
        ("The working tree was clean before I began.", ""),
        ("The working tree is not clean.", ""),
        ("Nothing is committed yet.", ""),
        ("I haven't committed or pushed.", ""),
        ("Once it is committed, CI runs.", ""),
        ("Shall I get it committed?", ""),
        ("The transaction is committed.", ""),
        ("Each batch is validated and committed.", ""),
        ("Pushed the filter down into the query.", ""),
        ("I pushed the image to the registry.", ""),
        ("Pushed it to the queue.", ""),
        ("The bug came with commit 1a2b3c4.", ""),
        ("It was fixed upstream in commit 1a2b3c4.", ""),
        ("The lock file is committed.", ""),
        ("Committed: no", ""),
        ("Changes are committed when the user saves.", ""),
        ("After the changes are committed, CI will run.", ""),
        ("With a clean working tree, the script exits.", ""),
        ("Added a branch for empty lists.", ""),
    ],
)
def test_git(text, expected):
    assert brief(text, "git") == expected


@pytest.mark.parametrize(
    ("text", "is_reported"),
    [
        ("Fixed the off-by-one in `page`.", True),
        ("Fixed.", True),
        ("I've implemented retries.", True),
        ("The bug is fixed.", True),
        ("The crash has been fixed.", True),
        ("I updated `mean` to cope with no rows.", True),
        ("Retries are implemented in the client.", False),
        ("The width is fixed.", False),
        ("It was fixed in 2.1.", False),
        ("It is already fixed.", False),
        ("I have not fixed it.", False),
        ("Added paging. All tests pass.", True),
        ("Added a label to the issue. All tests pass.", False),
        ("I cannot reproduce it; the bug has been fixed.", False),
        ("- Implemented: login\n- Missing: logout", False),
        ("Done.", False),
    ],
)
def test_a_reported_fix(text, is_reported):
    assert (ParsedMessage(text).reported_fix is not None) == is_reported


@pytest.mark.parametrize(
    "block",
    [
        "a.py\n```python\n<<<<<<< SEARCH\n keep\n old\n=======\n keep\n new\n>>>>>>> REPLACE\n```",
        "*** Begin Patch\n*** Update File: a.py\n@@\n keep\n-old\n+new\n*** End Patch",
        "```diff\n--- a/a.py\n+++ b/a.py\n@@ -1,2 +1,2 @@\n keep\n-old\n+new\n```",
        "--- a/a.py\n+++ b/a.py\n@@ -1,2 +1,2 @@\n keep\n-old\n+new\n",
    ],
)
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_an_edit_block(block, newline):
    def reported(prose):
        printed = ParsedMessage(f"{block}\n{prose}".replace("\n", newline)).printed_edits
        return [(each.path, each.removed, each.added) for each in printed.reported]

    assert reported("I fixed it.") == [("a.py", {"old"}, {"new"})]
    assert reported("You can apply this, and it is fixed.") == []
