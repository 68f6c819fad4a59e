"""The versions of compilers are those that a check used, and asking runs nothing of the project."""

import json
import re
import shutil
import subprocess

import pytest

from holdsup.core.project import Project
from holdsup.evidence.checks import Check
from holdsup.evidence.checks.context import RunContext
from holdsup.evidence.checks.environment import project_environment
from holdsup.evidence.checks.expansion import expand
from holdsup.evidence.checks.toolchains import with_toolchains
from holdsup.evidence.workspaces import Workspace
from support.policies import change_in
from support.repos import Repo, needs

pytestmark = pytest.mark.slow


class Counting(Workspace):
    def _run(self, launch, timeout, on_output):
        self.started.append(launch.argv)
        return super()._run(launch, timeout, on_output)


def versions(repo, command, started=None):
    source, root = change_in(repo).new, Project.at(repo.root).root
    expansion = expand(Check("", command), source)
    context = RunContext(root, expansion, project_environment(root, "."), source, root)
    workspace = Counting("in-place", root, root, root)
    workspace.started = [] if started is None else started
    return {tool.name: tool.version for tool in with_toolchains((), context, workspace)}


def said(command):
    done = subprocess.run(command, shell=True, text=True, capture_output=True, check=True)
    return re.findall(r"\d+\.\d[\w.]*", done.stdout + done.stderr)


@pytest.fixture
def shop(tmp_path):
    return Repo(tmp_path / "shop", {"README.md": ""})


def program(path, text="#!/bin/sh\n"):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    path.chmod(0o755)


def first_on_path(monkeypatch, folder):
    monkeypatch.setenv("PATH", str(folder), prepend=":")


@pytest.mark.parametrize(
    ("command", "questions"),
    [
        pytest.param(command, questions, marks=needs(*(q.split()[0] for q in questions.values())))
        for command, questions in {
            "cargo test": {"cargo": "cargo -V", "rustc": "rustc -V"},
            "bundle exec rspec": {"ruby": "ruby -e 'puts RUBY_VERSION'", "bundler": "bundle -v"},
            "rspec": {"ruby": "ruby -e 'puts RUBY_VERSION'"},
            "javac A.java": {"java": "javac -version"},
            "fpm test": {"fpm": "fpm --version", "gfortran": "gfortran -dumpfullversion"},
            "gprbuild -P a.gpr": {"gprbuild": "gprbuild --version", "gnat": "gnatls --version"},
        }.items()
    ],
)
def test_real_tools_are_asked_once(shop, command, questions):
    expected = {tool: said(question)[0] for tool, question in questions.items()}
    assert versions(shop, command) == expected
    started = []
    assert versions(shop, command, started) == expected
    assert started == []


@needs("gfortran")
def test_a_compiler_is_found_through_make_and_a_package_script(shop):
    scripts = json.dumps({"scripts": {"test": "make test"}})
    shop.write({"package.json": scripts, "Makefile": "FC = gfortran\ntest:\n\t$(FC) a.f90\n"})
    assert versions(shop, "npm test") == {"gfortran": said("gfortran -dumpfullversion")[0]}


@pytest.mark.parametrize(
    "command",
    ["PATH=$X cargo test", ". ./env && cargo test", "conda run cargo test", "echo cargo test"],
)
def test_a_tool_that_may_come_from_elsewhere_is_left_out(shop, command):
    assert versions(shop, command) == {}


@pytest.mark.parametrize("command", ["cargo test", "bin/cargo test", "fpm test", "ruby a.rb"])
def test_a_program_of_the_project_is_never_asked(shop, monkeypatch, command):
    (shop.root / "bin").mkdir()
    for name in ("cargo", "fpm", "ruby"):
        shutil.copy(shutil.which("git"), shop.root / "bin" / name)
    first_on_path(monkeypatch, shop.root / "bin")
    started = []
    assert (versions(shop, command, started), started) == ({}, [])


def test_a_script_that_stands_in_for_a_tool_is_never_asked(shop, tmp_path, monkeypatch):
    program(tmp_path / "bin/cargo", "#!/bin/sh\necho cargo 1.0.0\n")
    first_on_path(monkeypatch, tmp_path / "bin")
    started = []
    assert (versions(shop, "cargo test", started), started) == ({}, [])


@pytest.fixture
def rustup(tmp_path, monkeypatch):
    """Its proxies fail. Each toolchain's cargo is some other program, with a version of its own."""
    home = tmp_path / "rustup"
    program(tmp_path / "bin/rustup", "#!/bin/sh\nexit 1\n")
    (tmp_path / "bin/cargo").symlink_to("rustup")
    for toolchain, tool in {"stable": "git", "1.80": "make"}.items():
        folder = home / f"toolchains/{toolchain}-x86_64-linux/bin"
        folder.mkdir(parents=True)
        shutil.copy(shutil.which(tool), folder / "cargo")
    (home / "settings.toml").write_text('default_toolchain = "stable-x86_64-linux"\n')
    monkeypatch.setenv("RUSTUP_HOME", str(home))
    monkeypatch.delenv("RUSTUP_TOOLCHAIN", raising=False)
    first_on_path(monkeypatch, tmp_path / "bin")
    return home


@needs("make")
@pytest.mark.parametrize(
    ("files", "command", "tool"),
    [
        ({}, "cargo test", "git"),
        ({}, "cargo +1.80 test", "make"),
        ({}, "RUSTUP_TOOLCHAIN=1.80 cargo test", "make"),
        ({"rust-toolchain": "1.80\r\n"}, "cargo test", "make"),
        ({"a/rust-toolchain.toml": '[toolchain]\nchannel = "1.80"'}, "cd a && cargo test", "make"),
        ({"rust-toolchain.toml": '[toolchain]\nchannel = "1.99"'}, "cargo test", None),
        ({"rust-toolchain.toml": '[toolchain]\npath = "/a"'}, "cargo test", None),
        ({"rust-toolchain.toml": "[toolchain\n="}, "cargo test", None),
        ({}, "cd $DIR && cargo test", None),
    ],
)
def test_rustups_choice_is_followed_without_running_it(shop, rustup, files, command, tool):
    shop.write(files)
    assert versions(shop, command).get("cargo") == (tool and said(f"{tool} --version")[0])


@needs("make")
def test_a_program_that_was_replaced_is_asked_again(shop, rustup):
    assert versions(shop, "cargo test")["cargo"] == said("git --version")[0]
    shutil.copy(shutil.which("make"), rustup / "toolchains/stable-x86_64-linux/bin/cargo")
    assert versions(shop, "cargo test")["cargo"] == said("make --version")[0]


def jdk(folder, version):
    program(folder / "bin/java")
    (folder / "release").write_text(f'JAVA_VERSION="{version}"\n')
    return folder


def test_a_build_tool_goes_by_java_home_unless_it_chooses_a_jdk(shop, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("JAVA_HOME", str(jdk(tmp_path / "new", "21.0.1")))
    first_on_path(monkeypatch, jdk(tmp_path / "old", "11.0.2") / "bin")
    program(shop.root / "gradlew")
    started = []
    assert versions(shop, "./gradlew test", started) == {"java": "21.0.1"}
    assert versions(shop, "java Main", started) == {"java": "11.0.2"}
    shop.write({"build.gradle": "java { toolchain { languageVersion = 17 } }"})
    assert versions(shop, "./gradlew test", started) == {}
    assert started == []


@pytest.mark.parametrize(
    ("manager", "folder", "file", "text"),
    [
        (".jenv", "versions", ".java-version", "17\n"),
        (".asdf", "installs/java", ".tool-versions", "ruby 3.3\njava 17\n"),
    ],
)
def test_a_shim_is_followed_to_the_projects_version(
    shop, tmp_path, monkeypatch, manager, folder, file, text
):
    monkeypatch.setenv("HOME", str(tmp_path))
    for version in ("17", "21"):
        jdk(tmp_path / manager / folder / version, f"{version}.0.1")
    program(tmp_path / manager / "shims/java")
    first_on_path(monkeypatch, tmp_path / manager / "shims")
    assert versions(shop, "java Main") == {}
    shop.write({file: text})
    assert versions(shop, "java Main") == {"java": "17.0.1"}


@needs("bundle")
def test_bundler_is_the_one_that_the_lock_file_names(shop, tmp_path, monkeypatch):
    gems = tmp_path / "gems/specifications"
    gems.mkdir(parents=True)
    for version in ("1.17.3", "99.1.0"):
        (gems / f"bundler-{version}.gemspec").touch()
    monkeypatch.setenv("GEM_HOME", str(gems.parent))
    assert versions(shop, "bundle exec rake")["bundler"] == "99.1.0"
    shop.write({"Gemfile.lock": "BUNDLED WITH\n   1.17.3\n"})
    assert versions(shop, "bundle exec rake")["bundler"] == "1.17.3"


@needs("alr", "gprbuild")
def test_alires_own_compiler_goes_before_the_one_on_path(shop, tmp_path, monkeypatch):
    program(tmp_path / "alire/settings.toml", '[toolchain.use]\ngnat = "gnat_native=14.2.1"\n')
    monkeypatch.setenv("ALIRE_SETTINGS_DIR", str(tmp_path / "alire"))
    shop.write({"alire.toml": 'name = "shop"\n'})
    found = versions(shop, "alr -n build")
    assert (found["alr"], found["gnat"]) == (said("alr --version")[0], "14.2.1")
