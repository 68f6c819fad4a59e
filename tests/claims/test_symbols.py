"""What a message says about names in the code."""

import pytest

from holdsup.claims import ParsedMessage
from support.claims import of_kind


def said(text):
    """A claim that can never be refuted ends in "?"."""
    return "; ".join(
        " ".join([claim.action, *claim.names])
        + (f" @{claim.scope}" if claim.scope else "")
        + ("?" if claim.unasserted else "")
        for claim in of_kind(text, "symbol")
    )


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "Added `mean()` and `mode()` to `stats.py`.",
            "added mean() @stats.py; added mode() @stats.py",
        ),
        ("I've added a `--dry-run` flag.", "added --dry-run"),
        ("Added a --dry-run option to the CLI.", "added --dry-run"),
        ("Implemented parseDate() in src/date.ts.", "added parseDate() @src/date.ts"),
        ("Added two helpers: `lo` and `hi`.", "added lo; added hi"),
        ("Added a helper, `clamp`, for the limits.", "added clamp"),
        ("Introduced the `Cart` class and a `MAX_ITEMS` constant.", "added Cart; added MAX_ITEMS"),
        ("Added `Cart.total(items: list) -> int`.", "added Cart.total()"),
        ("Added the test `test_empty`.", "added test_empty"),
        ("Added `clamp` to keep the value small.", "added clamp"),
        ("`clamp()` has been added.", "added clamp()"),
        ("- **Added** `clamp` — keeps it small", "added clamp"),
        (
            "Done:\n- [x] `mean()`\n- [x] Add `mode()`\n- [ ] `spread()`",
            "listed mean(); added mode()",
        ),
        ("Done:\n- [x] `mean`\n- [x] `--json` flag", "listed mean; listed --json"),
        ("New functions:\n- `mean()`: the average", "added mean()"),
        ("feat: add `mean()`", "added mean()"),
        ("Added `yaml` support.", "added yaml?"),
        ("Created the `fix_login` branch.", "added fix_login?"),
        ("Added `mean()` to the docs.", "added mean()?"),
        ("Added `mean()` in the billing repo.", "added mean()?"),
        ("Added `probe()`. It did not help, so I reverted that.", "added probe()?"),
        (
            "Added a `Cart` class with `add()` and `clear()` methods.",
            "added Cart; added add(); added clear()",
        ),
        ("Added the following functions:\n- `mean()`", "added mean()"),
        ("`lo()` and `hi()` have been added.", "added lo(); added hi()"),
        ("The CLI now accepts `--json`.", "listed --json"),
        ("All references to `lo` have been replaced with `low`.", "unused lo low"),
        ("A grep for `lo` finds nothing.", "gone lo"),
        ("Renamed `lo` to `low` everywhere. Behaviour is unchanged.", "gone lo low"),
        ("Added `clamp`, which `total` now calls.", "added clamp; wired clamp total"),
        ("`total` now checks each row with `clamp()`.", "wired clamp() total"),
        ("- Now uses `clamp()`", "wired clamp()?"),
        ("Added SemVer.", "added SemVer?"),
        ("Removed the unused `lo` and `hi`.", "removed lo; removed hi"),
        ("Deleted the `lo` helper from `a.py`.", "deleted lo @a.py"),
        ("Removed `lo` from `Cart`.", "removed lo?"),
        ("Renamed `lo` to `low`.", "renamed lo low"),
        ("Renamed `lo` → `low` across the codebase.", "gone lo low"),
        ("Renamed OLD_URL to NEW_URL everywhere.", "gone OLD_URL NEW_URL"),
        (
            "Renamed `lo` to `low`. No references to the old name remain.",
            "renamed lo low; gone lo low",
        ),
        ("Renamed `lo` to `low` and updated all references.", "renamed lo low; gone lo low"),
        ("There are no remaining references to `lo`.", "gone lo"),
        ("No calls to `lo` are left in `src/`.", "unused lo @src/"),
        ("Removed all references to `lo`.", "gone lo"),
        ("`lo` is gone from the codebase.", "gone lo"),
        ("`lo` no longer appears anywhere.", "gone lo"),
        ("Nothing references `lo` any more.", "gone lo"),
        ("Replaced every use of `lo` with `low`.", "unused lo low"),
        ("Renamed `lo` to `low` everywhere, but not in the scripts.", "gone lo low?"),
        ("Renamed `lo` to `low` everywhere. I kept an alias.", "gone lo low?"),
        ("Renamed `lo` to `low` everywhere in the parser.", "renamed lo low"),
        ("`total` now calls `clamp`, so it is small.", "wired clamp total"),
        ("The report now uses `clamp()` on each row.", "wired clamp()"),
        ("Wired `clamp` into `cart.py`.", "wired clamp @cart.py"),
        ("Added `clamp` and hooked it into `total`.", "added clamp; wired clamp total"),
        ("Updated `total` to call `clamp`.", "wired clamp total"),
        ("`clamp` is called from `total`.", "called clamp total"),
        ("`clamp()` is now called in `total()`.", "wired clamp() total()"),
    ],
)
def test_a_statement_about_a_name_is_a_claim(text, expected):
    assert said(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "I will add `mean()` next.",
        "Add `mean()` to `stats.py`.",
        "I have not added `mean()`.",
        "Should I have added `mean()`?",
        "If I added `mean()`, it would clash.",
        "Next steps:\n- Added `mean()`",
        "Previously I added `mean()`.",
        "> Added `mean()`.",
        'The ticket says "added `mean()`".',
        "```\nAdded `mean()`\n```",
        "Added a docstring to `mean()`.",
        "Added tests for `mean()`.",
        "Added a test covering `mean()`.",
        "Removed the call to `mean()`.",
        "The check in `mean()` has been removed.",
        "`total` should now call `clamp`.",
        "`total` now fails with `ValueError`.",
        "`clamp` is used to keep it small.",
        "Added `REDACTED` to `a.py`.",
        "`total` no longer calls `clamp`.",
        "`clamp` is not called from `total`.",
        "Make sure no references to `lo` remain.",
        "Checks:\n- [x] `pytest`\n- [x] `mypy`",
        "Removed:\n- [x] `mean()`",
    ],
)
def test_plans_denials_quotations_and_other_objects_claim_nothing(text):
    assert said(text) == ""


def test_each_name_of_a_list_has_its_own_span():
    text = "\ufeffDone.\r\nAdded `a()` and `b()` to x.py."
    assert [text[slice(*claim.span)] for claim in of_kind(text, "symbol")] == [
        "Added `a()`",
        "`b()` to x.py",
    ]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("It rounds in `src/a.py:12`.", [("src/a.py", 12, None)]),
        ("See src/a.py:12-20 and b.go:3:7.", [("src/a.py", 12, None), ("b.go", 3, None)]),
        ("See [the parser](src/a.py#L12).", [("src/a.py", 12, None)]),
        ("See `a.py`, line 12.", [("a.py", 12, None)]),
        ("See `t/a.py::test_x`.", [("t/a.py", None, "test_x")]),
        ("That is `mean()` in `a.py`.", [("a.py", None, "mean()")]),
        ("It is handled by `mean()` in `a.py`.", [("a.py", None, "mean()")]),
        ("`a.py` defines `mean`.", [("a.py", None, "mean")]),
        ("It listens on example.com:8080.", []),
        ("See https://example.com/a.py:12.", []),
        ("Remote: `origin` (`https://example.com/a/b.git`)", []),
        ("There is no `mean()` in `a.py`.", []),
        ("You could put `mean()` in `a.py`.", []),
        ("```\na.py:12: error\n```", []),
    ],
)
def test_citations(text, expected):
    assert list(ParsedMessage(text).citations) == expected
