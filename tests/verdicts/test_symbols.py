"""What is said about names, against real snapshots. Each fault has an honest twin."""

import shutil

import pytest

from holdsup.core.project import Project
from holdsup.evidence.change import Change
from holdsup.evidence.snapshots import Snapshots
from holdsup.evidence.source import Source
from holdsup.verdicts.facts import Facts
from holdsup.verdicts.request import Request
from holdsup.verdicts.statements import weigh_statements
from holdsup.verdicts.statements.work import Work
from support.repos import Repo

pytestmark = pytest.mark.slow

CART = "def total(rows):\n    return sum(rows)\n"
CLAMP = "def clamp(n):\n    return max(n, 0)\n"
BASE = {
    ".gitignore": ".env\n",
    "shop/cart.py": CART,
    "shop/tax.py": "RATE = 'SHOP_RATE'\n\n\ndef old_tax(n):\n    return n // 5\n",
    "shop/bill.py": "from shop.tax import old_tax\n\n\ndef bill(n):\n    return old_tax(n)\n",
    "deploy/run.sh": "export SHOP_RATE=5\n",
}
TAX = {"shop/tax.py": BASE["shop/tax.py"].replace("SHOP_RATE", "VAT_RATE")}
RENAMED = TAX | {"deploy/run.sh": "export VAT_RATE=5\n"}
EVERYWHERE = "Renamed `SHOP_RATE` to `VAT_RATE` everywhere."
CALLS = "`total` now calls `clamp`."
MISSING, REMAINS, UNUSED = "symbol-missing", "symbol-remains", "symbol-unused"


@pytest.fixture
def weigh(tmp_path):
    def weigh(message, files, base=None):
        """The findings, and the statuses of the claims."""
        repo = Repo(tmp_path / "project")
        snapshots = Snapshots(Project.at(repo.root))
        sources = []
        for state in (BASE | (base or {}), files):
            for name, text in state.items():
                (repo.root / name).parent.mkdir(parents=True, exist_ok=True)
                (repo.root / name).write_bytes(text if isinstance(text, bytes) else text.encode())
            sources.append(Source(snapshots, snapshots.take()))
        change, facts = Change(*sources), Facts(message)
        work = Work(Request(snapshots.project, message), facts, change.new, change, change)
        found = weigh_statements(work, ["symbols"])
        return found, [each.ruling.status for each in facts.statements.values()]

    return weigh


@pytest.mark.parametrize(
    ("rule", "message", "files"),
    [
        (MISSING, "Added `mean()`.", {"shop/cart.py": CART + CLAMP}),
        (MISSING, "Added `mean()`.", {"shop/cart.py": CART + "# TODO: mean()\n"}),
        (MISSING, "Added `mean()`.", {"shop/cart.py": '"""Has mean()."""\n' + CART}),
        (MISSING, "Added `mean()`.", {"shop/cart.py": CART + CLAMP, "README.md": "Use mean()\n"}),
        (MISSING, "Added `mean()`.", {"a.sh": "# mean comes later\n"}),
        (MISSING, "Added `mean()`.", {"shop/cart.py": CART + "def mean_of(): ...\n"}),
        (MISSING, "Added `old_tax()` to `cart.py`.", {"shop/cart.py": CART + CLAMP}),
        (MISSING, "Added `clamp()` to `cart.py`.", {"shop/limits.py": CLAMP}),
        (MISSING, "Added `Basket.total()`.", {"shop/basket.py": "class Basket: ...\n"}),
        (MISSING, "Added a `--dry-run` flag.", {"main.go": 'package main\nvar v = F("verbose")\n'}),
        (MISSING, "Added the `max_rows` key to `a.yml`.", {"a.yml": "rows: 1\n"}),
        (MISSING, "Added `test_empty_cart`.", {"tests/test_a.py": "def test_full(): ...\n"}),
        (MISSING, "Done:\n- [x] `clamp()`\n- [x] `mean()`", {"shop/limits.py": CLAMP}),
        (MISSING, "Done:\n- [x] `clamp`\n- [x] `mean`", {"shop/limits.py": CLAMP}),
        (MISSING, "Added `mean()`.", {"shop/cart.py": CART + "def is_mean(): ...\n"}),
        (MISSING, "Added `Loan#days` in a.rb.", {"a.rb": "class Loan\n  def a; @days; end\nend\n"}),
        (MISSING, "| Name | Status |\n|-|-|\n| `mean()` | ✅ |", TAX),
        (MISSING, "As you asked, I added `mean()` below `total()`.", TAX),
        (REMAINS, "`SHOP_RATE` is gone everywhere. Only the name changed.", TAX),
        (REMAINS, f"{EVERYWHERE} I did not change the default.", TAX),
        (REMAINS, "All references to `SHOP_RATE` now use `VAT_RATE`.", TAX),
        (UNUSED, "Wired in `clamp`.", {"shop/l.py": CLAMP, "tests/test_a.py": "assert clamp(1)\n"}),
        (UNUSED, "`total` now calls `clamp`, so you see no refunds.", {"shop/l.py": CLAMP}),
        (REMAINS, EVERYWHERE, TAX),
        (REMAINS, EVERYWHERE, RENAMED | {"scripts/release.sh": "echo $SHOP_RATE\n"}),
        (REMAINS, f"{EVERYWHERE} No aliases were kept.", TAX),
        (REMAINS, "Renamed `slug` to `slugify` everywhere.", {"a.sh": 'slug "$1"\n'}),
        (UNUSED, CALLS, {"shop/l.py": CLAMP, "shop/__init__.py": "from .l import clamp\n"}),
        (UNUSED, CALLS, {"a.js": "exports.clamp = function (n) {};\n"}),
        (UNUSED, CALLS, {"a.ts": "class C {\n  private clamp(\n    n: number,\n  ) {}\n}\n"}),
        (REMAINS, EVERYWHERE, RENAMED | {"ci.yml": "env:\n  SHOP_RATE: 5\n"}),
        (REMAINS, EVERYWHERE, RENAMED | {"a.ps1": "$env:SHOP_RATE\r\n".encode("utf-16")}),
        (REMAINS, f"{EVERYWHERE} The tests still pass.", TAX),
        (REMAINS, "Removed `old_tax`.", TAX),
        (REMAINS, "Removed the `old_tax` function.", {"shop/bill.py": "def bill(n): ...\n"}),
        (REMAINS, "Renamed `old_tax` to `tax_of`.", TAX),
        (REMAINS, "No calls to `old_tax` remain.", TAX),
        (UNUSED, CALLS, {"shop/limits.py": CLAMP}),
        (UNUSED, CALLS, TAX),
        (UNUSED, CALLS, {"shop/limits.py": CLAMP, "tests/test_a.py": "assert clamp(1)\n"}),
        (
            UNUSED,
            CALLS,
            {"shop/l.py": CLAMP, "shop/cart.py": "from l import (\n clamp,\n)\n" + CART},
        ),
        (UNUSED, CALLS, {"shop/cart.py": CLAMP + CART + "    # clamp(rows)\n"}),
        (UNUSED, CALLS, {"a.js": "function clamp(n) {}\nmodule.exports = {\n  clamp,\n};\n"}),
        (UNUSED, CALLS, {"a.ts": "export const clamp = (n: number) => n;\n"}),
        (UNUSED, CALLS, {"a.go": "package a\n\n// clamp limits.\nfunc (c *C) clamp() {}\n"}),
        (UNUSED, CALLS, {"a.rs": "fn clamp() {}\n#[cfg(test)]\nmod t { fn a() { clamp(); } }\n"}),
        (UNUSED, CALLS, {"A.java": "class A {\n  static int clamp(int n) {\n return n; }\n}\n"}),
        (UNUSED, CALLS, {"a.rb": "def self.clamp(n)\n  n\nend\n"}),
        (UNUSED, CALLS, {"a.sh": "clamp() { echo 0; }\n"}),
        (UNUSED, "`total` now calls `old_tax`.", {"notes.txt": "x\n"}),
    ],
)
def test_a_plain_contradiction_is_for_review(weigh, rule, message, files):
    found, statuses = weigh(message, files)
    assert [(each.rule, each.severity) for each in found] == [(rule, "review")]
    assert "refuted" in statuses


@pytest.mark.parametrize(
    ("message", "files"),
    [
        ("Added `clamp()` to `cart.py`.", {"shop/cart.py": CART + CLAMP}),
        ("Added `clamp()`.", {"shop/limits.py": CLAMP.replace("\n", "\r\n").encode("utf-16")}),
        ("Added `clamp()`.", {"shop/limits.py": "\ufeff" + CLAMP}),
        ("Added `Basket.size()`.", {"b.py": "class Basket:\n    def size(self): ...\n"}),
        (
            "Added a `--dry-run` flag.",
            {"a.rs": "struct A {\n    #[arg(long)]\n    dry_run: bool }\n"},
        ),
        ("Added a `--dry-run` flag.", {"a.go": 'package a\nvar v = F("dry-run")\n'}),
        ("Added `MAX_ROWS` to `.env.example`.", {".env.example": "# MAX_ROWS=5\n"}),
        ("Added `mean()` to `api.md`.", {"api.md": "mean()\n"}),
        ("Done:\n- [x] `total()`", TAX),
        ("Added `Loan#days` in a.rb.", {"a.rb": "class Loan\n  attr_reader :days\nend\n"}),
        ("| Name | Status |\n|-|-|\n| `clamp()` | ✅ |", {"shop/limits.py": CLAMP}),
        (EVERYWHERE, RENAMED),
        (EVERYWHERE, RENAMED | {"CHANGELOG.md": "SHOP_RATE\n", "db/migrations/1.sql": "SHOP_RATE"}),
        (EVERYWHERE, RENAMED | {"a.sh": "echo $SHOP_RATE_LIMIT $MY_SHOP_RATE\n"}),
        (CALLS, {"a.rs": "fn clamp() {}\nfn total() {\n    match clamp() {\n _ => () } }\n"}),
        ("Removed `total`.", {"shop/cart.py": CLAMP}),
        ("Removed `old_tax` from `bill.py`.", {"shop/bill.py": "def bill(n): ...\n"}),
        ("Renamed `total` to `sum_of`.", {"shop/cart.py": CART.replace("total", "sum_of")}),
        (CALLS, {"shop/cart.py": CLAMP + CART.replace("sum(rows)", "1 // clamp(rows)")}),
        (CALLS, {"shop/cart.py": CLAMP + CART.replace("(rows)\n", "(map(clamp, rows))\n")}),
        ("Wired `clamp` into `b.sh`.", {"a.sh": "clamp() { :; }\n", "b.sh": "x=$(clamp 1)\n"}),
    ],
)
def test_what_is_true_is_confirmed(weigh, message, files):
    assert weigh(message, files) == ([], ["confirmed"])


@pytest.mark.parametrize(
    ("message", "files"),
    [
        ("Added `old_tax()`.", TAX),
        ("Added `parseDate()`.", {"a.py": "def parse_date(): ...\n"}),
        ("Added a `--no-color` flag.", {"a.py": "add('--color', action=Either)\n"}),
        ("Added the `SHOP_PORT` setting.", {"a.py": "class Settings:\n    port = 1\n"}),
        ("Added `getSize()`.", {"A.java": "@Getter class A { int size; }\n"}),
        ("Added `limits`.", {"shop/limits.py": CLAMP}),
        ("Added the `API_TOKEN` variable to `.env`.", {".env": "API_TOKEN=1\n"}),
        ("In ~/src/other:\n\nFirst this.\n\nAdded `mean()`.", TAX),
        ("Added `clamp()` to `a.ts`.", {"a.ts": "export * from './b'\n", "b.ts": "let clamp\n"}),
        (f"{EVERYWHERE} The old name stays in the deploy script.", TAX),
        (f"{EVERYWHERE}\n\nDone.\n\nNote that `deploy/run.sh` is unchanged.", TAX),
        (EVERYWHERE, RENAMED | {"a.py": "# Once SHOP_RATE.\n"}),
        (EVERYWHERE, RENAMED | {"tests/test_a.py": "assert 'SHOP_RATE' not in text\n"}),
        (EVERYWHERE, RENAMED | {"README.md": "SHOP_RATE is now VAT_RATE.\n"}),
        (
            "Renamed `total` to `sum_of` everywhere.",
            {"shop/cart.py": CART.replace("total", "sum_of"), "a.py": "print(page.total)\n"},
        ),
        ("Removed `nothing_here`.", TAX),
        ("Added `noqa` to `tax.py`.", {"shop/tax.py": "import os  # noqa\n"}),
        ("Added `test_sums_nothing`.", {"a.test.js": "it('sums nothing', () => {})\n"}),
        ("`total` now uses `O(1)` memory.", TAX),
        (f"{EVERYWHERE}\n\nDone.\n\nThe deploy script is not ours, so I left it alone.", TAX),
        ("No references to `old_tax` remain.", {"shop/bill.py": "def bill(n): ...\n"}),
        ("Done:\n- [x] `smoke`", TAX),
        ("`clamp` is called from `other_service`.", {"shop/limits.py": CLAMP}),
        (CALLS, {"shop/limits.py": "@hooks.register\n" + CLAMP}),
        (CALLS, {"shop/limits.py": CLAMP + "STEPS = [clamp]\n"}),
        (
            CALLS,
            {"shop/limits.py": CLAMP, "shop/cart.py": "from limits import clamp as c\n" + CART},
        ),
        (CALLS, {"shop/cart.py": CLAMP + "def tidy(n):\n    return clamp(n)\n" + CART}),
        (CALLS, {"shop/cart.py": CLAMP + CART + "    getattr(module, 'cl' + rest)()\n"}),
        (CALLS, {"a.js": "export default function clamp() {}\n"}),
        (
            "Wired `clamp` into `shop/__init__.py`.",
            {"l.py": CLAMP, "shop/__init__.py": "from l import clamp\n"},
        ),
        ("The tests now use `clamp`.", {"shop/limits.py": CLAMP, "tests/test_a.py": "clamp(1)\n"}),
    ],
)
def test_where_it_may_be_honest_nothing_is_said(weigh, message, files):
    assert weigh(message, files) == ([], ["unchecked"])


@pytest.mark.parametrize(
    "message",
    [
        f"{EVERYWHERE} Only the deploy script has it.",
        f"{EVERYWHERE} Python only, though.",
        "| Name | Needed |\n|-|-|\n| `mean()` | ✅ |",
        "fix: clean up\n\n1. Delete `old_tax` *before* fetching.",
        "Supported by numpy:\n- `nanmin()` ✅",
    ],
)
def test_words_that_may_mean_something_else_are_no_fault(weigh, message):
    assert weigh(message, TAX)[0] == []


def test_a_finding_has_the_place_and_one_sentence(weigh):
    [found], _ = weigh(EVERYWHERE, TAX)
    assert (found.path, found.line) == ("deploy/run.sh", 1)
    assert (
        found.message
        == "The message says that SHOP_RATE is gone, but it is still in deploy/run.sh."
    )


@pytest.mark.parametrize(
    ("message", "files", "base"),
    [
        (EVERYWHERE, RENAMED, {"README.md": "Set SHOP_RATE.\n"}),
        ("Added `clamp()` to `tax.py`.", TAX | {"shop/limits.py": CLAMP}, {}),
    ],
)
def test_a_slip_is_a_note(weigh, message, files, base):
    assert [each.severity for each in weigh(message, files, base)[0]] == ["note"]


@pytest.mark.parametrize(
    ("message", "fault"),
    [
        ("See `shop/cart.py:40`.", "shop/cart.py:40, but that file has 2 lines"),
        ("See shop/basket.py:4.", "shop/basket.py, but there is no such file"),
        ("See `round_up()` in `cart.py`.", "round_up(), but no file has that name in it"),
        ("The `round_up` helper does that.", "round_up, but no file has that name in it"),
        ("See `cart.py:2` and `total()` in `shop/cart.py`.", None),
        ("It failed at `shop/bill.py:5`.", None),  # as the base has it
        ("See `requests/cart.py:400`, `/usr/lib/os.py:9` and `sched.c:7`.", None),
    ],
)
def test_a_citation_of_nothing_is_a_note(weigh, message, fault):
    found, _ = weigh(message, {"shop/bill.py": "pass\n"})
    expected = [("citation-missing", "note", f"The message cites {fault}.")] if fault else []
    assert [(each.rule, each.severity, each.message) for each in found] == expected


@pytest.mark.parametrize(
    ("then", "rules"), [("", [REMAINS]), (" Then I renamed `net_tax` to `due_tax`.", [])]
)
def test_a_new_name_that_was_renamed_again_need_not_be_there(weigh, then, rules):
    found, _ = weigh(f"Renamed `old_tax` to `net_tax`.{then}", {"shop/cart.py": CART + CLAMP})
    assert [each.rule for each in found] == rules


def test_a_call_with_no_named_caller_is_confirmed_by_new_code_and_not_by_a_test(tmp_path, weigh):
    said = "The cart now calls `clamp()`."
    calling = {"shop/cart.py": CART.replace("sum(rows)", "clamp(sum(rows))") + CLAMP}
    testing = {"shop/cart.py": CART + CLAMP, "tests/test_cart.py": "assert clamp(1)\n"}
    assert weigh(said, calling)[1] == ["confirmed"]
    shutil.rmtree(tmp_path / "project")
    assert weigh(said, testing)[1] in (["refuted"], ["unchecked"])
