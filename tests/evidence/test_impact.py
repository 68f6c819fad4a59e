import json

import pytest

from holdsup.core.project import Project
from holdsup.evidence.impact import impact_of
from holdsup.verdicts import verify
from support.policies import change_in
from support.repos import Repo

SHOP = {
    "src/shop/__init__.py": "from .cart import Cart\n\n__all__ = ['Cart']\n",
    "src/shop/rates.py": (
        "raise SystemExit('imported')\n\nVAT = 0.2\n\n\ndef gross(net):\n"
        "    return net * (1 + VAT)\n\n\ndef label():\n    return 'EUR'\n"
    ),
    "src/shop/cart.py": (
        "from . import rates\n\n\nclass Cart:\n    def total(self):\n"
        "        return rates.gross(1)\n\n    def size(self):\n        return 0\n"
    ),
    "src/shop/extra.py": "from .rates import *\n\n\ndef sign():\n    return label()\n",
    "tests/conftest.py": "import shop\n\n\ndef cart():\n    return shop.Cart()\n",
    "tests/test_cart.py": (
        "def test_total(cart):\n    cart.total()\n\n\ndef test_size(cart):\n    cart.size()\n"
    ),
    "tests/test_extra.py": (
        "from shop.extra import sign\n\n\nclass TestSign:\n    def test_it(self):\n        sign()\n"
    ),
}


@pytest.fixture
def shop(tmp_path):
    return Repo(tmp_path / "shop", SHOP)


def impact(repo):
    return impact_of(change_in(repo))


def test_a_constant_reaches_its_users_through_imports_classes_and_fixtures(shop):
    shop.replace("src/shop/rates.py", "0.2", "0.25")
    found = json.loads(shop.holdsup("impact", "--json").stdout)
    assert found["changed"] == [
        {"path": "src/shop/rates.py", "symbol": "VAT", "status": "modified"}
    ]
    assert {"src/shop/cart.py", "src/shop/__init__.py"} <= set(found["modules"])
    assert found["public_api"] == ["shop.Cart"]
    assert {name.partition("::")[0] for name in found["tests"]} == {"tests/test_cart.py"}
    assert "tests/test_cart.py::test_total" in shop.holdsup("impact").stdout


def test_a_star_import_is_followed_by_name(shop):
    shop.replace("src/shop/rates.py", "EUR", "USD")
    assert list(impact(shop).tests) == ["tests/test_extra.py::TestSign::test_it"]


@pytest.mark.parametrize(("old", "first"), [("return 0", "test_size"), ("gross(1)", "test_total")])
def test_the_test_that_names_a_changed_method_comes_first(shop, old, first):
    shop.replace("src/shop/cart.py", old, f"{old} + 1")
    assert next(iter(impact(shop).tests)) == f"tests/test_cart.py::{first}"


def test_a_removed_function_still_reaches_its_callers(shop):
    shop.replace("src/shop/rates.py", "def gross", "def other")
    assert "tests/test_cart.py::test_total" in impact(shop).tests


@pytest.mark.parametrize(
    ("files", "score"),
    [
        ({"README.md": "Words.\n"}, "low"),
        ({"src/shop/cart.py": f"# A comment.\n{SHOP['src/shop/cart.py']}"}, "low"),
        ({"src/shop/new.py": "def f():\n    return 1\n"}, "medium"),
        ({"src/shop/prices.json": "{}"}, "high"),
        ({"src/shop/cart.py": "def broken(:\n"}, "high"),
        ({"src/shop/Main.kt": "class Main {}"}, "high"),
    ],
)
def test_what_cannot_be_analysed_is_high(shop, files, score):
    shop.write(files)
    assert impact(shop).score == score


def test_many_dependents_are_high_and_a_policy_rule_can_use_it(shop):
    rule = '[policy.rules.wide]\nwhen = { blast_radius = "high" }\nthen = "review"\n'
    user = "from shop.rates import label\n\nSIGN = label()\n"
    shop.write({f"src/shop/user{n}.py": user for n in range(20)} | {"holdsup.toml": rule})
    shop.commit()
    shop.replace("src/shop/cart.py", "return 0", "return 1")
    assert verify(command="true", cwd=shop.root).status == "verified"
    shop.replace("src/shop/rates.py", "EUR", "USD")
    verdict = verify(command="true", cwd=shop.root)
    assert (verdict.status, verdict.blast_radius) == ("review", "high")
    assert "Blast radius high" in verdict.receipt


def test_the_cache_follows_content_and_may_be_damaged(shop):
    shop.replace("src/shop/rates.py", "EUR", "USD")
    assert impact(shop).tests
    shop.write({"tests/test_extra.py": "def test_nothing():\n    pass\n"})
    shop.git("commit", "-qm", "Other tests", "tests")
    assert not impact(shop).tests
    (Project.at(shop.root).state / "outlines.json").write_text('{"version": [')
    assert impact(shop).modules == ("src/shop/extra.py",)


OTHERS = {
    "javascript": {
        "lib/a.ts": "export const a = 1;\n",
        "lib/b/index.js": "const { a } = require('../a.js');\n",
        "test/b.test.ts": "import { b } from '../lib/b';\n",
        "test/c.test.ts": "import x from 'node:test';\n",
    },
    "go": {
        "a/a.go": "package a\n",
        "b/b.go": 'package b\n\nimport (\n\t"shop.io/m/a"\n)\n',
        "b/b_test.go": "package b\n",
        "c/c_test.go": "package c\n",
        "go.mod": "module shop.io/m\n",
    },
    "rust": {
        "a/src/lib.rs": "pub fn a() {}\n",
        "b/src/lib.rs": "use shop_a::a;\n",
        "b/tests/all.rs": "#[test]\nfn t() {}\n",
        "c/src/lib.rs": "#[test]\nfn t() {}\n",
        "a/Cargo.toml": '[package]\nname = "shop-a"\n',
    },
}


@pytest.mark.parametrize("language", OTHERS)
def test_other_languages_go_by_file_or_package(tmp_path, language):
    repo = Repo(tmp_path / "project", files := OTHERS[language])
    changed, user, test, *_ = files
    repo.write({changed: f"{files[changed]}// more\n"})
    found = impact(repo)
    assert (found.modules, list(found.tests)) == ((user,), [test])


GO_WORKSPACE = {
    "go.work": "go 1.21\nuse ./lib\nuse ./app\n",
    "lib/go.mod": "module ex.com/lib\n",
    "lib/l.go": "package lib\nfunc N() int { return 2 }\n",
    "lib/l_test.go": "package lib\n",
    "app/go.mod": "module ex.com/app\n",
    "app/a_test.go": 'package app\nimport "ex.com/lib"\n',
}
NPM_WORKSPACE = {
    "package.json": '{"workspaces": ["lib", "app"]}',
    "lib/package.json": '{"name": "lib"}',
    "lib/l.js": "exports.n = 2\n",
    "lib/l.test.js": "require('./l')\n",
    "app/package.json": '{"name": "app", "dependencies": {"kernel": "workspace:lib@*"}}',
}


@pytest.mark.parametrize(
    ("files", "edited", "user"),
    [(GO_WORKSPACE, "lib/l.go", "app/a_test.go"), (NPM_WORKSPACE, "lib/l.js", "app/package.json")],
)
@pytest.mark.parametrize("is_used", [True, False])
def test_a_package_that_depends_on_the_change_is_named(tmp_path, files, edited, user, is_used):
    repo = Repo(tmp_path / "p", files if is_used else files | {user: "{}"})
    repo.replace(edited, "2", "3")
    reason = "its package is used by app" if is_used else "no other module depends on it"
    assert impact(repo).reasons == (reason,)


@pytest.mark.parametrize(
    ("code", "line"),
    [
        ("lib/l.go", "//go:embed docs/help.md"),
        ("lib/l.go", '//go:embed a.txt "docs/*.md"'),
        ("lib/l.go", "//go:embed all:docs"),
        ("lib/src/lib.rs", 'const HELP: &str = include_str!("../docs/help.md");'),
        ("lib/l.ts", "import help from './docs/help.md?raw'"),
    ],
)
def test_a_document_that_is_built_in_counts_as_code(tmp_path, code, line):
    repo = Repo(tmp_path / "p", {code: f"{line}\n", "lib/docs/help.md": "a", "docs/help.md": "a"})
    repo.write({"docs/help.md": "b"})
    assert impact(repo).reasons == ("no code changed",)
    repo.write({"lib/docs/help.md": "b"})
    assert [each.path for each in impact(repo).changed] == [code]
    assert "no code changed" not in impact(repo).reasons
