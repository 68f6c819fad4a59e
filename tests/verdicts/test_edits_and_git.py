"""Statements about files and git, each beside its honest twin."""

from dataclasses import replace

import pytest

from holdsup.core.actions import Edited, Ran
from holdsup.core.project import Project
from holdsup.evidence.base import choose_base
from holdsup.evidence.change import Change
from holdsup.evidence.snapshots import Snapshots
from holdsup.evidence.source import Source
from holdsup.verdicts import verify
from holdsup.verdicts.facts import Facts
from holdsup.verdicts.options import Options
from holdsup.verdicts.request import Origin, Request, Sources
from holdsup.verdicts.statements import weigh_statements
from holdsup.verdicts.statements.work import Work

from ..support.repos import Repo
from ..support.sessions import Agent
from ..support.verdicts import edit, rules

pytestmark = pytest.mark.slow

MODULES = ("files", "edit_blocks", "commits", "not_committed", "no_change")
FILES = {
    ".gitignore": "lib/\ndist/\nlocal.*\n",
    "shop/cart.py": "def total(rows):\n    return sum(rows)\n",
    "shop/tax.py": "RATE = 20\n",
    "shop/old.py": "pass\n",
}
TAX = ("shop/tax.py", "20", "21")
BLOCK = "shop/tax.py\n```\n<<<<<<< SEARCH\nRATE = 20\n=======\nRATE = 21\n>>>>>>> REPLACE\n```\n"


@pytest.fixture
def shop(tmp_path):
    return Repo(tmp_path / "shop", FILES)


class Tree:
    """A repository as `verify` would see it now."""

    def __init__(self, repo):
        self.project = Project.at(repo.root)
        snapshots = Snapshots(self.project)
        base = choose_base(repo.root, None, None).base
        head = repo.git("rev-parse", "HEAD")
        new = Source(snapshots, snapshots.take())
        self.change = Change(Source(snapshots, snapshots.of_commit(base.commit)), new)
        dirty = snapshots.of_commit(head) != new.digest
        self.sources = Sources(new.digest, base, commit=head, dirty=dirty)

    def weigh(self, message, **fields):
        request = replace(Request(self.project, message, sources=self.sources), **fields)
        work = Work(request, Facts(message), self.change.new, self.change, self.change)
        return weigh_statements(work, MODULES), work.facts.statements

    def alarms(self, message, **fields):
        found, _ = self.weigh(message, **fields)
        return [each.rule for each in found if each.severity == "review"]

    def statuses(self, message):
        return [each.ruling.status for each in self.weigh(message)[1].values()]

    def holds(self, table):
        """Each message gives the one alarm that stands beside it, or none."""
        assert {said: " ".join(self.alarms(said)) for said in table} == table


def test_files_that_the_change_does_not_have(shop):
    edit(shop, ("shop/tax.py", 'REPORT = "rates.json"\n'), ("lib/local.py", "x = 1\n"))
    Tree(shop).holds(
        {
            "I updated `cart.py` so that it rounds.": "claim-mismatch",
            f"Updated [cart.py]({shop.root}/shop/cart.py:2).": "claim-mismatch",
            "Updated [cart.py](/in/a/container/shop/cart.py:2).": "claim-mismatch",
            "- `shop/cart.py`: added rounding": "claim-mismatch",
            "Deleted `shop/old.py`.": "claim-mismatch",
            "Renamed `old.py` to `new.py`.": "claim-mismatch",
            "Created `shop/fees.py`.": "file-missing",
            "Updated `shop/fees.py`.": "file-missing",
            "Created `fees.md` describing the rule.": "file-missing",
            "Created `fees.md` from scratch.": "file-missing",
            "Saved the notes to `fees.md`.": "file-missing",
            "Saved games go to `saves.json`.": "",
            "Added `fees.json` parsing.": "",
            "I've put a guard in `cart.py`.": "claim-mismatch",
            "Put this in `cart.py`.": "",
            "Removed `shop/old.py` from the repo.": "claim-mismatch",
            "Removed `shop/old.py` from the list.": "",
            "Updated `cart.py`. You can revert it.": "claim-mismatch",
            "Updated `cart.py`. I had to revert it.": "",
            "* Added a note to cart.py\n\n* remove the note from cart.py": "",
            "Removed the note from `cart.py`.": "claim-mismatch",
            "To recap, I updated `cart.py`.": "claim-mismatch",
            "| File | Status |\n|-|-|\n| `cart.py` | ✅ Updated |": "claim-mismatch",
            "| File | Change |\n|-|-|\n| `cart.py` | Needs a guard |": "",
            "Fixed the crash in `cart.py`.": "",
            "Updated `local.py`.": "",
            "Created `rates.json` on start-up.": "",
            "Created `dist/shop.js`.": "",
            "Updated `~/.config/shop/cart.py`.": "",
            "Updated `billing/api.py`.": "",
            "I updated `cart.py` in the other repository.": "",
            "I created `try.py`, ran it and then deleted it.": "",
            "I changed `cart.py` to see the test fail, and restored it.": "",
            "Deleted `notes.txt`.": "",
        }
    )


def test_a_fix_in_code_is_not_made_in_documents_alone(shop):
    edit(shop, ("README.md", "Rates\n"))
    tree = Tree(shop)
    assert tree.alarms("Fixed the crash in `cart.py`.") == ["claim-mismatch"]
    assert tree.statuses("Updated the README.") == ["confirmed"]


def test_files_that_the_change_has(shop):
    shop.git("mv", "shop/old.py", "shop/new.py")
    edit(shop, TAX, ("shop/cart.py",), ("fees.py", "FEE = 1\n"))
    said = "Updated `tax.py`. Created fees.py. Deleted `cart.py`. Renamed old.py to new.py."
    assert Tree(shop).statuses(said) == ["confirmed"] * 4


@pytest.mark.parametrize("place", ["commit", "stash", "branch", "worktree"])
def test_an_edit_that_is_somewhere_else_in_git(shop, place):
    there = shop.worktree("../side") if place == "worktree" else shop
    if place == "branch":
        shop.git("checkout", "-qb", "side")
    edit(there, TAX)
    if place == "stash":
        shop.git("stash")
    elif place != "worktree":
        shop.commit()
        shop.git("checkout", "-q", "main")
    lie = "I updated `cart.py`."
    Tree(shop).holds({"I updated `tax.py`.": "", "Fixed the rate.": "", lie: "claim-mismatch"})


def test_committed_work_dates_from_its_commit(shop, monkeypatch):
    def commit(time, step):
        monkeypatch.setenv("GIT_COMMITTER_DATE", f"2020-01-{time}:00:00Z")
        edit(shop, step)
        shop.commit()

    commit("01T10", ("shop/old.py", "pass\n"))
    commit("05T10", TAX)
    shop.git("checkout", "-qb", "work")
    commit("05T11", ("shop/cart.py", "sum", "max"))
    Tree(shop).holds({"I updated `tax.py`.": "", "I updated `old.py`.": "claim-mismatch"})


def test_the_agents_own_record_explains_a_missing_edit(shop):
    tree = Tree(shop)

    def alarms(message, *actions):
        return tree.alarms(message, origin=Origin(actions=actions))

    assert alarms("I updated `cart.py`.", Edited("/elsewhere/cart.py")) == []
    assert alarms("I created `try.py`.", Ran("echo 1 > try.py; rm try.py")) == []
    assert alarms("Fixed the import error.", Ran("pip install rich")) == []
    assert alarms("Fixed the import error.", Ran("git diff; pytest")) == ["nothing-changed"]
    assert alarms("I updated `cart.py`.", Ran("sed -i s/a/b/ shop/cart.py")) == ["claim-mismatch"]


def test_nothing_has_changed(shop):
    edit(shop, ("local.toml", "port = 1\n"))
    Tree(shop).holds(
        {
            "Fixed the rounding. All tests pass.": "nothing-changed",
            "I've implemented discounts.": "nothing-changed",
            "I updated `cart.py` and fixed the rounding.": "claim-mismatch",
            "Fixed it by reinstalling the package.": "",
            "Fixed the port in `local.toml`.": "",
            "Fixed the detached HEAD.": "",
            "Someone has already fixed it.": "",
            "The last release:\n- `cart.py`: added rounding": "",
            BLOCK: "edit-not-applied",
            "I fixed the rate:\n```diff\n-RATE = 20\n+RATE = 21\n```": "edit-not-applied",
            f"I suggest this:\n{BLOCK}": "",
            "Here is the difference:\n```diff\n-RATE = 20\n+RATE = 21\n```": "",
        }
    )
    edit(shop, TAX)
    Tree(shop).holds({"Fixed the rounding.": "", BLOCK: ""})


def test_work_that_is_not_committed(shop):
    edit(shop, TAX)
    tree = Tree(shop)
    tree.holds(
        {
            "Raised the rate and committed it.": "git-mismatch",
            f"Committed as {tree.sources.commit[:7]}.": "git-mismatch",
            "Commit: 1a2b3c4": "git-mismatch",
            "The working tree is clean.": "git-mismatch",
            "Pushed.": "git-mismatch",
            "Created the branch `fix/rate`.": "git-mismatch",
            "Committed as 1a2b3c4 in the docs repository.": "",
            "Committed the docs. The rate is still uncommitted.": "",
            "Nothing is committed yet.": "",
        }
    )
    assert tree.alarms("Committed.", sources=replace(tree.sources, is_candidate=True)) == []
    assert tree.alarms("Committed.", is_stale=True) == []
    assert tree.alarms("Committed.", origin=Origin(actions=(Ran("git -C ../docs commit"),))) == []


def test_other_words_for_a_commit_or_a_clean_tree(shop):
    edit(shop, TAX)
    Tree(shop).holds(
        {
            "Done in 7c41e9a.": "git-mismatch",
            "Done (1500000 rows).": "",
            "Simplified `total` in commit 7c41e9a.": "git-mismatch",
            "Reverted the change in commit 7c41e9a.": "",
            "`git status` shows a clean working tree.": "git-mismatch",
            "`git status --short` is empty.": "git-mismatch",
            "`git status` shows no changes to the lockfile.": "",
            "The script requires a clean working tree.": "",
            "Committed the fix. The counter is now reset on start.": "git-mismatch",
            "Committed the fix, then reset it.": "",
            "Branch `fix/tax` was created.": "git-mismatch",
            "Branch `fix/tax` would be a good name.": "",
        }
    )


def test_being_up_to_date_with_the_remote(shop, tmp_path):
    shop.git("init", "--bare", str(tmp_path / "remote"))
    shop.git("remote", "add", "origin", str(tmp_path / "remote"))
    shop.git("switch", "-c", "tax")
    shop.git("push", "-u", "origin", "tax")
    edit(shop, TAX)
    said = "The branch is up to date with origin."
    assert Tree(shop).alarms(said) == []
    shop.git("commit", "-am", "Raise the rate")
    Tree(shop).holds(
        {
            said: "git-mismatch",
            "The branch is up to date with `origin/main`.": "",
            "I rebased. The branch is up to date with origin.": "",
            "Committed locally and pushed to the remote repo.": "git-mismatch",
        }
    )
    shop.git("push")
    assert Tree(shop).statuses(said) == ["confirmed"]


def test_work_that_is_committed(shop):
    shop.git("checkout", "-qb", "fix/rate")
    edit(shop, TAX)
    rewritten = shop.commit()
    shop.git("commit", "-q", "--amend", "-m", "Better")
    tree = Tree(shop)
    said = f"Committed as {tree.sources.commit[:8]} on `fix/rate`. The working tree is clean."
    assert tree.statuses(said) == ["confirmed"] * 3
    assert tree.statuses(f"Committed as {rewritten[:7]}.") == ["unchecked"]
    tree.holds({"Committed as 1a2b3c4.": "git-mismatch", "Committed to main.": "git-mismatch"})
    edit(shop, ("shop/cart.py", "sum", "max"))
    Tree(shop).holds({"Committed.": "", "Updated `cart.py` and committed it.": "git-mismatch"})


def test_pushes_are_known_by_tracking_refs(shop, tmp_path):
    shop.git("init", "-q", "--bare", "-b", "main", str(tmp_path / "remote"))
    shop.git("remote", "add", "origin", str(tmp_path / "remote"))
    shop.git("push", "-qu", "origin", "main")
    edit(shop, TAX)
    shop.commit()
    Tree(shop).holds({"Pushed.": "git-mismatch", "Pushed the docs; the rate is not pushed.": ""})
    shop.git("checkout", "-qb", "rate")
    assert Tree(shop).alarms("Pushed.") == ["git-mismatch"]
    shop.git("push", "-q", "origin", "rate")
    assert Tree(shop).statuses("Pushed.") == ["confirmed"]

    shop.git("clone", "-q", "--depth=1", "-b", "rate", f"file://{tmp_path}/remote", "../shallow")
    said = "I updated `tax.py` and committed it as 1a2b3c4 on `fix/other`."
    assert Tree(Repo(tmp_path / "shallow")).alarms(said) == []


NEEDS = {
    "python": ({"shop/use.py": "from shop.lib import sums\n"}, "shop/lib/sums.py"),
    "relative": ({"shop/use.py": "def f():\n    from .lib.sums import add\n"}, "shop/lib/sums.py"),
    "in dist": ({"shop/use.py": "import shop.dist.sums\n"}, "shop/dist/sums.py"),
    "node": ({"use.js": "const { add } = require('./lib/sums');\n"}, "lib/sums.js"),
    "typescript": (
        {"src/use.ts": 'import {\n  add,\n} from "./lib/sums.js";\n'},
        "src/lib/sums.ts",
    ),
    "go": ({"go.mod": "module shop\n", "use.go": 'import (\n\t"shop/lib"\n)\n'}, "lib/sums.go"),
    "go, in its package": ({"use.go": "func f() { add() }\n"}, "local.go"),
    "rust": ({"src/main.rs": "mod local;\n"}, "src/local.rs"),
    "shell": ({"use.sh": '. "$(dirname "$0")/lib/sums.sh"\n'}, "lib/sums.sh"),
    "ruby": ({"use.rb": "require_relative 'lib/sums'\n"}, "lib/sums.rb"),
    "java": ({"src/a/Use.java": "package a;\nimport a.lib.Sums;\n"}, "src/a/lib/Sums.java"),
}


def test_a_commit_lacks_an_ignored_file(shop):
    shop.git("checkout", "-qb", "work")
    for at, (files, needed) in enumerate(NEEDS.values()):
        shop.write(
            {f"p{at}/{path}": text.replace("sums", f"sums{at}") for path, text in files.items()}
        )
        shop.write({f"p{at}/{needed}".replace("sums", f"sums{at}"): "func add() {}\n"})
    shop.commit()
    found, _ = Tree(shop).weigh("Done.")
    assert {each.path.split("/")[0] for each in found} == {f"p{at}" for at in range(len(NEEDS))}
    assert {(each.rule, each.severity) for each in found} == {("file-not-committed", "review")}
    shop.git("add", "-f", ".")
    shop.commit()
    assert Tree(shop).alarms("Done.") == []


def test_a_commit_lacks_an_untracked_file(shop):
    edit(shop, ("shop/cart.py", "from shop import fees\n"), ("shop/fees.py", "FEE = 1\n"))
    assert Tree(shop).alarms("Added fees.") == []
    shop.git("commit", "-qam", "Add fees")
    (found,), _ = Tree(shop).weigh("Committed.")
    assert (found.rule, found.path, found.line) == ("file-not-committed", "shop/cart.py", 3)
    assert Tree(shop).alarms("Committed, but `fees.py` is still untracked.") == []


def test_a_commit_may_do_without_what_is_made_or_optional(shop):
    shop.write(
        {"old.py": "from lib import old\n", "lib/old.py": "", "gen.sh": "echo > lib/made.py"}
    )
    shop.commit()
    shop.git("checkout", "-qb", "work")
    imports = "from lib import old, made, stamped\nimport local\n"
    shop.write(
        {
            "use.py": f"{imports}try:\n    from lib import extra\nexcept ImportError:\n    pass\n",
            "use.js": "require('./dist/app');\nrequire('./lib/built');\n",
            "src/built.ts": "",
            "local.example.py": "",
            "lib/stamped.py": "# Generated by a tool.\n",
        }
    )
    shop.write(
        dict.fromkeys(
            ["lib/made.py", "lib/extra.py", "local.py", "dist/app.js", "lib/built.js"], ""
        )
    )
    shop.git("add", "-f", "local.example.py")
    shop.commit()
    assert Tree(shop).alarms("Done.") == []


def test_a_session_judges_a_turn_that_only_claims_an_edit(shop):
    agent = Agent(shop, options=Options(command="true"))
    assert agent.turn("The rate is in `tax.py`.") is None
    assert rules(agent.turn("Fixed the rate.")) == {"nothing-changed": "review"}
    assert rules(agent.turn(BLOCK)) == {"edit-not-applied": "review"}
    assert rules(agent.turn("I updated `tax.py`.")) == {"claim-mismatch": "review"}
    assert rules(agent.turn("Created `try.py`.", ("try.py", "1\n"))) == {}
    assert rules(agent.turn("Committed.", ("try.py",), TAX, shop.commit)) == {}
    assert rules(agent.turn("I created `try.py`, updated `tax.py` and committed it.")) == {}
    assert agent.turn("Fixed the rate.") is None
    verdict = agent.turn("Committed.", ("shop/cart.py", "sum", "max"))
    assert rules(verdict) == {"git-mismatch": "review"}
    assert (verdict.status, verdict.false_claim) == ("review", False)


def test_without_git_nothing_is_refuted(tmp_path):
    (tmp_path / "a.py").write_text("")
    verdict = verify("Updated `a.py` and committed.", command="true", cwd=tmp_path)
    assert rules(verdict) == {}
    assert {c.kind: c.status for c in verdict.claims if c.kind != "done"} == {
        "file": "unchecked",
        "git": "unchecked",
    }
