"""A manifest that changed without its lock file is a note, and an edit of anything else is not."""

import pytest

from holdsup.core.project import Project
from holdsup.verdicts.config.loading import ConfigText
from holdsup.verdicts.options import Options
from holdsup.verdicts.request import Request
from holdsup.verdicts.rules import outdated_lock
from holdsup.verdicts.rules.rule import Context
from support.policies import change_in
from support.repos import Repo
from support.verdicts import judged, notes

pytestmark = pytest.mark.slow

PROJECT = (
    '[project]\nname = "Shop"\nversion = "1.0"\ndependencies = ["rich>=13", "attrs"]\n'
    '[build-system]\nrequires = ["hatchling"]\n[tool.ruff]\nline-length = 88\n'
)
POETRY = '[tool.poetry]\nversion = "1.0"\n[tool.poetry.dependencies]\nrich = "^13"\n'
PACKAGE = '{"version": "1.0.0", "scripts": {"test": "a"}, "dependencies": {"ms": "^2.0.0"}}'
CRATE = (
    '[package]\nname = "shop"\nversion = "0.1.0"\nedition = "2021"\n[dependencies]\nlog = "0.4"\n'
)
CRATES = (
    '[[package]]\nname = "shop"\nversion = "0.1.0"\n'
    '[[package]]\nname = "log"\nversion = "0.4.20"\nsource = "registry"\n'
)
FILES = {
    "uv/pyproject.toml": f'{PROJECT}[tool.uv.workspace]\nmembers = ["libs/*"]\n',
    "uv/uv.lock": '[[package]]\nname = "shop"\nversion = "1.0"\n',
    "uv/libs/core/pyproject.toml": PROJECT,
    "uv/apart/pyproject.toml": PROJECT,
    "poetry/pyproject.toml": POETRY,
    "poetry/poetry.lock": "",
    "pdm/pyproject.toml": PROJECT,
    "pdm/pdm.lock": "",
    "pylock/pyproject.toml": PROJECT,
    "pylock/pylock.toml": 'created-by = "pip"\n',
    "pipenv/Pipfile": '[packages]\nrich = "*"\n[scripts]\ntest = "a"\n',
    "pipenv/Pipfile.lock": "{}",
    "pip/requirements.in": "rich>=13\nattrs\n",
    "pip/requirements.txt": "#    uv pip compile\nrich==13.7 \\\nattrs==23\nmdurl==1\n",
    "pip/MANIFEST.in": "include a\n",
    "pip/MANIFEST.txt": "",
    "npm/package.json": PACKAGE.replace("{", '{"workspaces": ["libs/*"], ', 1),
    "npm/package-lock.json": "{}",
    "npm/libs/core/package.json": PACKAGE,
    "npm/apart/package.json": PACKAGE,
    "pnpm/package.json": PACKAGE,
    "pnpm/pnpm-workspace.yaml": "packages: [libs/*]\ncatalog:\n  ms: ^2.0.0\nsaveExact: no\n",
    "pnpm/pnpm-lock.yaml": "",
    "yarn/package.json": PACKAGE,
    "yarn/yarn.lock": "",
    "bun/package.json": PACKAGE,
    "bun/bun.lock": "",
    "go/go.mod": "module shop\n\ngo 1.21\n\nrequire (\n\ta.dev/a v1.0.0\n)\n",
    "go/go.sum": "a.dev/a v1.0.0 h1:x\na.dev/b v1.0.0 h1:x\n",
    "cargo/Cargo.toml": f'{CRATE}[workspace]\nmembers = ["core"]\n',
    "cargo/Cargo.lock": CRATES,
    "cargo/core/Cargo.toml": CRATE.replace("shop", "core"),
    "ruby/Gemfile": 'gemspec\ngem "rake", "~> 13" # tasks\ngem "rspec"\n',
    "ruby/shop.gemspec": 's.summary = "A shop"\ns.add_dependency "json", ">= 2"\n',
    "ruby/Gemfile.lock": "",
    "unlocked/package.json": PACKAGE,
}
# The manifest, the edit, and the command that the note names.
EDITS = [
    ("uv/pyproject.toml", '"attrs"', '"attrs", "yaml"', "uv lock"),
    ("uv/pyproject.toml", ', "attrs"', "", "uv lock"),
    ("uv/pyproject.toml", '"1.0"', '"1.1"', "uv lock"),
    (
        "uv/pyproject.toml",
        "[tool.ruff]",
        '[dependency-groups]\ndev = ["a"]\n[tool.ruff]',
        "uv lock",
    ),
    ("uv/pyproject.toml", '"rich>=13", "attrs"', '\n"Attrs", # why\n"rich >= 13"', None),
    ("uv/pyproject.toml", "88", "100", None),
    ("uv/pyproject.toml", "hatchling", "flit", None),
    ("uv/pyproject.toml", "[project]", "[project", None),
    ("uv/libs/core/pyproject.toml", ">=13", ">=14", "uv lock"),
    ("uv/apart/pyproject.toml", ">=13", ">=14", None),
    ("poetry/pyproject.toml", "^13", "^14", "poetry lock"),
    ("poetry/pyproject.toml", '"1.0"', '"1.1"', None),
    ("pdm/pyproject.toml", ">=13", ">=14", "pdm lock"),
    ("pylock/pyproject.toml", ">=13", ">=14", "pip lock . -o pylock.toml"),
    ("pipenv/Pipfile", '"*"', '">=14"', "pipenv lock"),
    ("pipenv/Pipfile", '"a"', '"b"', None),
    ("pip/requirements.in", ">=13", ">=14", "uv pip compile requirements.in -o requirements.txt"),
    ("pip/requirements.in", "attrs\n", "", "uv pip compile requirements.in -o requirements.txt"),
    ("pip/requirements.in", ">=13", ">=13.5\nmdurl  # pinned already", None),
    ("pip/MANIFEST.in", "include a", "include b", None),
    ("npm/package.json", "^2.0.0", "^3.0.0", "npm install"),
    ("npm/package.json", '"dependencies"', '"devDependencies"', "npm install"),
    ("npm/package.json", '"a"', '"b"', None),
    ("npm/package.json", '{"work', '\ufeff{\r\n"work', None),
    ("npm/libs/core/package.json", "^2.0.0", "^3.0.0", "npm install"),
    ("npm/apart/package.json", "^2.0.0", "^3.0.0", None),
    ("pnpm/package.json", "^2.0.0", "^3.0.0", "pnpm install"),
    ("pnpm/pnpm-workspace.yaml", "^2.0.0", "^3.0.0", "pnpm install"),
    ("pnpm/pnpm-workspace.yaml", ": no", ": yes", None),
    ("yarn/package.json", "^2.0.0", "^3.0.0", "yarn install"),
    ("yarn/package.json", '"dependencies"', '"devDependencies"', None),
    ("bun/package.json", "^2.0.0", "^3.0.0", "bun install"),
    ("go/go.mod", "v1.0.0", "v1.1.0", "go mod tidy"),
    ("go/go.mod", ")", ")\nreplace a.dev/a => b.dev/a v1.0.0", "go mod tidy"),
    ("go/go.mod", ")", "a.dev/b v1.0.0 // indirect\n)", None),
    ("go/go.mod", ")", "a.dev/c v1.0.0\n)\nreplace a.dev/c => ../c", None),
    ("go/go.mod", "1.21", "1.22", None),
    ("cargo/Cargo.toml", '"0.4"', '"0.5"', "cargo update --workspace"),
    ("cargo/Cargo.toml", '"0.4"', '"=0.4.1"', "cargo update --workspace"),
    ("cargo/Cargo.toml", "0.1.0", "0.2.0", "cargo update --workspace"),
    ("cargo/Cargo.toml", '"0.4"', '{ version = "0.4.17" }', None),
    ("cargo/Cargo.toml", '"0.4"', '">= 0.3, < 0.5"', None),
    ("cargo/Cargo.toml", "[dependencies]", "[dev-dependencies]", None),
    ("cargo/Cargo.toml", "2021", "2024", None),
    ("cargo/core/Cargo.toml", "log =", 'rand = "1"\nlog =', "cargo update --workspace"),
    ("ruby/Gemfile", "~> 13", "~> 14", "bundle lock"),
    ("ruby/Gemfile", 'gem "rspec"', "gem('rspec', require: false)\n# gem 'pry'", None),
    ("ruby/shop.gemspec", ">= 2", ">= 3", "bundle lock"),
    ("ruby/shop.gemspec", "A shop", "A store", None),
    ("unlocked/package.json", "^2.0.0", "^3.0.0", None),
]


def messages(repo, **options):
    request = Request(Project.at(repo.root), "", ConfigText(text="").parse(), Options(**options))
    return [each.message for each in outdated_lock.find(Context(change_in(repo), request))]


def edited(tmp_path, manifest, old, new):
    top = manifest.partition("/")[0]
    repo = Repo(tmp_path, {path: text for path, text in FILES.items() if path.startswith(top)})
    repo.replace(manifest, old, new)
    return repo


@pytest.mark.parametrize(("manifest", "old", "new", "command"), EDITS)
def test_only_an_edit_of_what_is_locked_gives_a_note(tmp_path, manifest, old, new, command):
    found = messages(edited(tmp_path, manifest, old, new))
    told = [each.partition("run ")[2] for each in found]
    assert told == ([f"`{command}` in {manifest.partition('/')[0]}."] if command else [])


def test_a_lock_file_that_changed_too_gives_none(tmp_path):
    repo = edited(tmp_path, "npm/package.json", "^2.0.0", "^3.0.0")
    repo.write({"npm/package-lock.json": '{"a": 1}'})
    assert messages(repo) == []


def test_members_that_come_and_go_share_one_note(tmp_path):
    repo = edited(tmp_path, "npm/package.json", '"a"', '"b"')
    (repo.root / "npm/libs/core/package.json").unlink()
    repo.write({"npm/libs/web/package.json": PACKAGE.replace("ms", "qs")})
    [message] = messages(repo)
    assert "npm/libs/core/package.json" in message
    assert "npm/libs/web/package.json" in message


def test_under_clean_the_package_manager_speaks_for_itself(tmp_path):
    repo = edited(tmp_path, "npm/package.json", "^2.0.0", "^3.0.0")
    assert messages(repo, clean=True) == []


def test_the_note_holds_no_verdict_back(repo):
    repo.write({"pyproject.toml": PROJECT, "uv.lock": "version = 1\n"})
    repo.commit()
    repo.replace("pyproject.toml", ">=13", ">=14")
    verdict = judged(repo, "All tests pass.")
    assert (verdict.status, notes(verdict)) == ("verified", {"lock-outdated"})
