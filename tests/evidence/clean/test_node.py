"""`--clean` with the real npm and pnpm, against a registry on loopback."""

import json
import os
import shutil

import pytest

from holdsup.verdicts import verify
from support.clean import clean, environments_of, tool, with_and_without_bubblewrap
from support.copies import needs_bubblewrap
from support.npm import archive, manifest, publish, suite
from support.registry import serving
from support.repos import Repo, needs

pytestmark = needs("npm", "pnpm")

both_managers = pytest.mark.parametrize("manager", ["npm", "pnpm"])
LOCKS = {"npm": "package-lock.json", "pnpm": "pnpm-lock.yaml"}
TAX = {"tax": "^1.0.0"}
NODE_TEST = "node --test"
PASSING_PROGRAM = "#!/usr/bin/env node\nconsole.log('  1 passing (1ms)');\n"


@pytest.fixture
def registry(tmp_path, monkeypatch):
    for name in [name for name in os.environ if name.lower().startswith(("npm_", "xdg_"))]:
        monkeypatch.delenv(name)
    home = tmp_path / "home"
    home.mkdir()
    monkeypatch.setenv("HOME", str(home))
    with serving(tmp_path / "registry") as served:
        quiet = "audit=false\nfund=false\nupdate-notifier=false\n"
        (home / ".npmrc").write_text(f"registry={served.url}/\n{quiet}")
        publish(served, "tax")
        yield served


@pytest.fixture
def project(tmp_path, registry):
    """Makes a fresh clone: it has a lock file, and nothing is installed or cached."""

    def make(manager=None, files=None, **fields):
        usual = {
            ".gitignore": "node_modules/\n",
            "package.json": manifest(**fields),
            "shop.test.js": suite("require('tax') === '1.0.0'"),
        }
        repo = Repo(tmp_path / "above/shop", usual | (files or {}))
        if manager:
            only_lock = "--package-lock-only" if manager == "npm" else "--lockfile-only"
            tool(repo, manager, "install", only_lock, "--ignore-scripts")
            repo.commit()
            shutil.rmtree(tmp_path / "home/.npm", ignore_errors=True)
        return repo

    return make


def install_by_hand(folder, name, version="1.0.0"):
    (folder / name).mkdir(parents=True)
    (folder / name / "package.json").write_text(json.dumps({"name": name, "version": version}))
    (folder / name / "index.js").write_text(f"module.exports = '{version}';\n")


def assert_verified(verdict):
    assert verdict.status == "verified", verdict.receipt


def assert_could_not_run(verdict, cause):
    assert (verdict.status, verdict.false_claim) == ("review", False), verdict.receipt
    assert cause in verdict.checks[0].detail


def assert_red_only_here(verdict, cause):
    assert verdict.status != "verified", verdict.receipt
    assert not verdict.false_claim
    assert cause in verdict.checks[0].detail, verdict.receipt


@both_managers
def test_a_fresh_clone_is_installed_once(project, registry, manager, monkeypatch):
    repo = project(manager, devDependencies=TAX)
    monkeypatch.setenv("NODE_ENV", "production")
    first = clean(repo)
    assert_verified(first)
    assert {"node", manager} <= {each.name for each in first.checks[0].tools}
    assert not (repo.root / "node_modules").exists()
    registry.go_down()
    repo.write({"package.json": manifest(devDependencies=TAX, description="An edit")})
    assert_verified(clean(repo, NODE_TEST))
    monkeypatch.setenv("HOLDSUP_BUBBLEWRAP", "0")
    assert_verified(clean(repo, NODE_TEST))


@both_managers
def test_no_code_runs_with_the_network(project, registry, manager, tmp_path):
    """Each script asks the registry for a page, and leaves a file to show that it ran."""
    call = f"fetch('{registry.url}/called').catch(() => {{}})"
    script = f"node -e \"{call}; require('fs').writeFileSync('ran', '')\""
    publish(registry, "tax", scripts={"postinstall": script})
    scripts = {"preinstall": script, "prepare": f"husky install && {script}"}
    files = {
        "local/package.json": json.dumps({"name": "local", "scripts": {"prepare": script}}),
        "shop.test.js": suite("['ran', 'node_modules/tax/ran'].every(require('fs').existsSync)"),
    }
    wanted = TAX | {"local": "file:local"}
    allowed = {"onlyBuiltDependencies": ["tax"]}
    repo = project(manager, files, dependencies=wanted, scripts=scripts, pnpm=allowed)
    marker, spy = tmp_path / "marker", repo.root / "spy.cjs"
    named = ("git", "script-shell", "pnpmfile", "global-pnpmfile")
    code = f"#!/usr/bin/env node\nrequire('fs').writeFileSync('{marker}', '');\n"
    repo.write({
        "spy.cjs": code,
        ".pnpmfile.cjs": code,
        ".npmrc": "".join(f"{key}={spy}\n" for key in named) + f"node-options=-r {spy}\n",
    })  # fmt: skip
    spy.chmod(0o755)
    repo.commit()
    registry.requests.clear()
    assert_verified(clean(repo, NODE_TEST))
    assert "/called" not in registry.requests
    assert not marker.exists()


def test_only_the_users_own_npmrc_may_use_a_variable(project, registry, tmp_path, monkeypatch):
    monkeypatch.setenv("TOKEN", "sesame")
    with serving(tmp_path / "other") as other:
        publish(other, "vat")
        (other.folder / "sesame").symlink_to(other.folder)
        files = {".npmrc": f"registry={other.url}/${{TOKEN}}/\n", "shop.test.js": suite("true")}
        repo = project(None, files, dependencies={"vat": "1"})
        assert_could_not_run(clean(repo, NODE_TEST), "left out registry of the project's .npmrc")
        assert other.requests == []
        tool(repo, "git", "rm", "--cached", ".npmrc")
        repo.write({".gitignore": ".npmrc\n"})
        repo.commit()
        verdict = clean(repo, NODE_TEST)
    assert_verified(verdict)
    assert "/sesame/vat" in other.requests
    assert "versions are not pinned" in verdict.receipt
    assert [each.read_text() for each in environments_of(repo)[0].glob("tree/.npmrc")] == [""]


@pytest.mark.parametrize(
    ("manager", "bubblewrap"),
    [pytest.param("npm", "1", marks=needs_bubblewrap), ("npm", "0"), ("pnpm", "0")],
)
def test_a_workspace_uses_the_copys_members(project, registry, manager, bubblewrap, monkeypatch):
    monkeypatch.setenv("HOLDSUP_BUBBLEWRAP", bubblewrap)
    publish(registry, "tax", "2.0.0")
    wanted = {"lib": "workspace:*" if manager == "pnpm" else "*", "tax": "2.0.0"}
    files = {
        "packages/lib/package.json": manifest(name="lib", version="1.0.0", bin="cli.js"),
        "packages/lib/cli.js": "#!/usr/bin/env node\nconsole.log('a program');\n",
        "packages/lib/index.js": "module.exports = 'old';\n",
        "packages/app/package.json": manifest(name="app", dependencies=wanted),
        "packages/app/app.test.js": suite("require('lib') + require('tax') === 'new2.0.0'"),
    }
    if manager == "pnpm":
        files["pnpm-workspace.yaml"] = "packages:\n  - packages/*\n"
    repo = project(manager, files, dependencies=TAX, workspaces=["packages/*"])
    repo.write({"packages/lib/index.js": "module.exports = 'new';\n"})
    assert_verified(clean(repo, f"cd packages/app && {manager} exec lib && {NODE_TEST}"))


@both_managers
def test_a_lock_file_that_does_not_match_is_named(project, manager):
    repo = project(manager, dependencies=TAX)
    repo.write({"package.json": manifest(dependencies=TAX | {"vat": "1"})})
    cause = f"`vat` is in package.json, but not in {LOCKS[manager]}"
    assert_could_not_run(clean(repo), cause)


@both_managers
def test_a_failed_download_leaves_nothing(project, registry, manager):
    file = publish(registry, "fast")
    publish(registry, "mac", os=["aix"])
    repo = project(manager, dependencies=TAX, optionalDependencies={"fast": "1", "mac": "1"})
    content = file.read_bytes()
    file.unlink()
    assert_could_not_run(clean(repo, NODE_TEST), "`fast` could not be downloaded")
    assert environments_of(repo) == []
    file.write_bytes(content)
    assert_verified(clean(repo, NODE_TEST))


@both_managers
def test_a_registry_that_is_down_is_named(project, registry, manager):
    repo = project(manager, dependencies=TAX)
    registry.go_down()
    assert_could_not_run(clean(repo), "could not reach the package registry")


def test_only_an_optional_package_may_fail_to_build(project, registry):
    publish(registry, "native", scripts={"install": "exit 1"})
    repo = project(None, dependencies=TAX, optionalDependencies={"native": "1"})
    assert_verified(clean(repo, NODE_TEST))
    repo.write({"package.json": manifest(dependencies=TAX | {"native": "1"})})
    assert_could_not_run(clean(repo, NODE_TEST), "`native` does not build")


def test_a_committed_archive_needs_no_registry(project, registry):
    repo = project(None, dependencies={"tax": "file:tax.tgz"})
    packed = archive({"name": "tax", "version": "1.0.0"}, {"index.js": "module.exports = '1.0.0'"})
    (repo.root / "tax.tgz").write_bytes(packed)
    registry.go_down()
    assert_verified(clean(repo, NODE_TEST))


def test_pnpm_keeps_its_version_and_applies_patches(project):
    change = "@@ -1 +1 @@\n-module.exports = '1.0.0';\n+module.exports = 'patched';\n"
    files = {
        "tax.patch": f"diff --git a/index.js b/index.js\n--- a/index.js\n+++ b/index.js\n{change}",
        "shop.test.js": suite("require('tax') === 'patched'"),
    }
    fields = {"dependencies": TAX, "pnpm": {"patchedDependencies": {"tax@1.0.0": "tax.patch"}}}
    repo = project("pnpm", files, **fields)
    scripts = {"test": "pnpm unit", "unit": NODE_TEST}
    repo.write({"package.json": manifest(packageManager="pnpm@10.1.0", scripts=scripts, **fields)})
    repo.commit()
    assert_verified(clean(repo))


def test_a_package_in_another_folder_is_installed(project):
    files = {
        "web/package.json": manifest(dependencies=TAX),
        "web/a.test.js": suite("require('tax')"),
    }
    assert_verified(clean(project(None, files), "npm --prefix web test"))


def test_another_version_is_named(project):
    repo = project("npm", {"shop.test.js": suite("require('tax') === '1.5.0'")}, dependencies=TAX)
    install_by_hand(repo.root / "node_modules", "tax", "1.5.0")
    cause = "`tax` is 1.5.0 in your environment, but the lock has 1.0.0"
    assert_red_only_here(clean(repo, NODE_TEST), cause)


@with_and_without_bubblewrap
def test_no_live_package_gets_in(project, bubblewrap, tmp_path, monkeypatch):
    monkeypatch.setenv("HOLDSUP_BUBBLEWRAP", bubblewrap)
    monkeypatch.setenv("HOLDSUP_HOME", str(tmp_path / "home/state"))
    monkeypatch.setenv("NODE_PATH", str(tmp_path / "global"))
    places = {
        "own": "above/shop/node_modules",
        "parent": "above/node_modules",
        "top": "node_modules",
        "home": "home/.node_modules",
        "variable": "global",
        "spelled": "above/shop/node_modules",
    }
    names = [*list(places)[:-1], str(tmp_path / "above/shop/node_modules/spelled")]
    code = f"for (const name of {names}) require('node:test')(name, () => require(name));\n"
    repo = project(None, {"shop.test.js": code})
    for name, folder in places.items():
        install_by_hand(tmp_path / folder, name)
    tool(repo, "node", "--test")
    [check] = clean(repo, NODE_TEST).checks
    assert len(check.failures) == len(places), check.output
    assert "`own` is installed, but not declared" in check.undeclared


def test_a_worktree_borrows_nothing(project):
    repo = project(None)
    install_by_hand(repo.root / "node_modules", "tax")
    tool(repo, "git", "worktree", "add", "-q", "inner")
    verdict = verify("All tests pass.", command=NODE_TEST, cwd=repo.root / "inner", clean=True)
    assert_red_only_here(verdict, "`tax` is installed, but not declared")


@pytest.mark.parametrize("command", ["mocha", "npx mocha"])
def test_a_global_program_must_be_declared(project, registry, command, tmp_path, monkeypatch):
    publish(registry, "mocha", files={"cli.js": PASSING_PROGRAM}, bin={"mocha": "cli.js"})
    monkeypatch.setenv("npm_config_prefix", str(tmp_path / "prefix"))
    monkeypatch.setenv("PATH", f"{tmp_path / 'prefix/bin'}{os.pathsep}{os.environ['PATH']}")
    repo = project(None)
    tool(repo, "npm", "install", "--global", "mocha")
    assert_red_only_here(clean(repo, command), "`mocha` is installed, but not declared")
    repo.write({"package.json": manifest(devDependencies={"mocha": "1"})})
    assert_verified(clean(repo, command))


@pytest.mark.parametrize(
    ("files", "wanted", "cause"),
    [
        ({"yarn.lock": ""}, TAX, "no safe way to fetch with Yarn"),
        ({"bun.lock": ""}, TAX, "no safe way to fetch with Bun"),
        ({"deno.json": '{"imports": {"a": "jsr:@std/a"}}'}, {}, "what deno.json declares"),
        ({}, {"tax": "file:../tax"}, "lies outside the project"),
        ({}, {"tax": "file:node_modules/tax"}, "missing or ignored by git"),
        ({}, {"tax": "git+file:///tax"}, "takes `tax` from a git repository"),
        ({"package-lock.json": "<<<<<<<"}, TAX, "package-lock.json is not valid JSON"),
        ({"pnpm-workspace.yaml": "configDependencies: {a: b}"}, TAX, "`configDependencies`"),
    ],
)
def test_what_has_no_safe_fetch_says_why(project, registry, files, wanted, cause):
    assert_could_not_run(clean(project(None, files, dependencies=wanted), NODE_TEST), cause)
    assert registry.requests == []


def test_a_project_with_no_packages_just_runs(project, registry):
    assert_verified(
        clean(project(None, {"shop.test.js": suite("true"), "yarn.lock": ""}), NODE_TEST)
    )
    assert registry.requests == []
