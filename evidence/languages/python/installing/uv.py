"""uv installs what uv.lock names. It sees only those parts of the manifests that name packages."""

import re
import tomllib
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path

from .....core.records import Json
from .....core.tables import as_list, as_strings, as_table, only_keys
from ....globs import is_listed
from ....source import Source, folders_above, inside, is_outside, is_under, toml_at
from ...installing import CannotInstall, Machine, ToolFailed, outside_the_project
from ...packaging import below
from .building import Workshop
from .choice import extras_for_checks, is_for_checks
from .interpreters import Interpreter
from .locks import check_uv_lock, locked_in, out_of_date
from .manager import Manager, find_tool, needs_a_build, not_installed, not_pinned
from .manifests import Package, package_in, settings_in
from .venv import Venv

# Other keys can name a program to run, or a folder to write.
_OF_THE_INDEX = """index index-url extra-index-url no-index find-links index-strategy native-tls
    system-certs allow-insecure-host exclude-newer exclude-newer-package prerelease resolution
    fork-strategy""".split()
_OF_THE_PROJECT = """sources workspace dev-dependencies default-groups dependency-groups conflicts
    constraint-dependencies override-dependencies exclude-dependencies dependency-metadata
    environments required-environments package""".split()
_UNSET = """UV_FROZEN UV_LOCKED UV_NO_SYNC UV_NO_DEV UV_NO_GROUP UV_NO_DEFAULT_GROUPS UV_NO_BINARY
    UV_NO_BINARY_PACKAGE UV_NO_BUILD UV_PROJECT UV_WORKING_DIR UV_WORKING_DIRECTORY UV_ISOLATED
    UV_SYSTEM_PYTHON UV_MANAGED_PYTHON UV_COMPILE_BYTECODE UV_REQUIRE_HASHES UV_QUIET""".split()
_WITHOUT_A_WHEEL = (
    r"Distribution `([\w.-]+)==(\S+) @ [^`]*` can't be installed because it is marked"
)
# As a `.pth` file, this ends a build before the backend is loaded, and keeps its source.
_TRAP = (
    "import os, shutil; os.path.samefile('.', {start!r}) or"
    " (shutil.copytree('.', {caught!r}, symlinks=True), os._exit(1))\n"
)


def is_for_uv(source: Source, folder: str) -> bool:
    """With no lock file, only settings that pip would not follow call for it."""
    settings = as_table(source.table(inside(folder, "pyproject.toml")), "tool", "uv")
    return any(key in settings for key in ("sources", "workspace", "index"))


def workspace_around(source: Source, folder: str) -> str | None:
    if inside(folder, "pyproject.toml") in source and folder != ".":
        for above in folders_above(folder):
            if is_listed(below(above or ".", folder), _members(source, above or ".")):
                return above or "."
    return None


def _members(source: Source, top: str) -> list[str]:
    settings = as_table(source.table(inside(top, "pyproject.toml")), "tool", "uv", "workspace")
    excluded = [f"!{glob}" for glob in as_strings(settings.get("exclude"))]
    return [*as_strings(settings.get("members")), *excluded]


class Uv(Manager):
    tool = "uv"

    def __init__(self, source: Source, folder: str, machine: Machine) -> None:
        self.folder = folder
        self.manifest = inside(folder, "pyproject.toml")
        self._source = source
        self._machine = machine
        self._lock = inside(folder, "uv.lock")
        globs = _members(source, folder)
        folders = (path.rpartition("/")[0] for path in source.by_name["pyproject.toml"])
        inner = (each for each in folders if each and each != folder and is_under(each, folder))
        members = [folder, *(each for each in inner if is_listed(below(folder, each), globs))]
        self._members = [package_in(source, each) for each in members]
        self._packages = list(self._members)
        for package in self._packages:  # it grows
            known = {each.folder for each in self._packages}
            self._packages += (
                package_in(source, each) for each in set(self._paths(package)) - known
            )
        self.own = list(filter(self._is_installed, self._packages))
        is_locked = self._lock in source
        self.files = [*([self._lock] if is_locked else []), *self._archives()]
        self.notes = [] if is_locked else [not_pinned(self.manifest)]

    def declared(self) -> object:
        own = self._source.table(inside(self.folder, "uv.toml"))
        return [
            [_for_uv(each) for each in self._packages],
            only_keys(own, _OF_THE_INDEX),
            self._selection(),
        ]

    def version(self, python: Interpreter) -> str:
        return self._machine.ask([str(self.program), "--version"]).split()[1]

    def builds_itself(self, package: Package) -> bool:
        return package.backend == "uv_build"

    @cached_property
    def program(self) -> Path:
        if program := find_tool("uv", self._source, self.folder, self._machine):
            return program
        raise not_installed("uv", self._lock if self._lock in self._source else self.manifest)

    def install(self, workshop: Workshop, venv: Venv) -> None:
        lock = self._prepare(workshop, venv)
        locked = locked_in(lock)
        local = {"editable", "virtual", "directory"}
        left_out = [each["name"] for each in locked if local & as_table(each, "source").keys()]
        sources: list[Json] = []
        while True:
            skipped = [f"--no-install-package={name}" for name in left_out]
            try:
                arguments = ["sync", "--frozen", "--no-build", *self._selection(), *skipped]
                self._run(workshop, arguments, venv)
                break
            except ToolFailed as error:
                sources.append(self._to_build(error, locked, left_out))
                left_out.append(sources[-1]["name"])
        for source in [self._fetch_source(workshop, each) for each in sources]:
            venv.add(workshop.wheel_from(source))

    def supply(self, workshop: Workshop, requirements: Sequence[str], venv: Venv) -> None:
        """uv starts the environment's Python, so it gets one in which nothing was fetched."""
        target = ["--prefix", str(venv.folder), "--no-build", "--no-sources"]
        self._run(workshop, ["pip", "install", *target, "--", *requirements], workshop.new_venv())

    def _prepare(self, workshop: Workshop, venv: Venv) -> Json:
        import tomlkit

        tree = workshop.site.tree
        for package in self._packages:
            (tree / package.folder).mkdir(parents=True, exist_ok=True)
            (tree / package.folder / "pyproject.toml").write_text(tomlkit.dumps(_for_uv(package)))  # pyright: ignore[reportUnknownMemberType]
        own = self._own_settings()
        if own:
            (tree / self.folder / "uv.toml").write_text(tomlkit.dumps(own))  # pyright: ignore[reportUnknownMemberType]
        if self._lock not in self._source:
            self._run(workshop, ["lock", "--no-build"], venv)
            return tomllib.loads((tree / self._lock).read_text())
        lock = settings_in(self._source, self._lock)
        check_uv_lock(lock, self._lock, self._members)
        (tree / self._lock).write_text(self._source.text(self._lock))  # without a BOM
        if not self._has_another_index(own):
            return lock
        # A lock file holds the address of each file, so the user's mirror needs a new one.
        self._run(workshop, ["lock", "--no-build"], venv)
        moved = tomllib.loads((tree / self._lock).read_text())
        for name, _ in sorted(_published(moved) - _published(lock)):
            raise out_of_date(f"your index has another version of `{name}` than", self._lock)
        return moved

    def _own_settings(self) -> Json:
        """An ignored uv.toml is the user's own."""
        path = inside(self.folder, "uv.toml")
        settings = settings_in(self._source, path)
        if path not in self._source:
            settings = toml_at(self._machine.root / path)
        return only_keys(settings, _OF_THE_INDEX)

    def _has_another_index(self, own: Json) -> bool:
        variables = self._machine.variables
        home = Path(variables.get("XDG_CONFIG_HOME") or Path.home() / ".config")
        files = [variables.get("UV_CONFIG_FILE") or home / "uv/uv.toml", "/etc/uv/uv.toml"]
        named = [variables.get("UV_DEFAULT_INDEX"), variables.get("UV_INDEX_URL")]
        project = as_table(self._members[0].settings, "tool", "uv")
        for settings in (own, project, *(toml_at(Path(file)) for file in files)):
            indexes = map(as_table, as_list(settings.get("index")))
            named += [each.get("url") for each in indexes if each.get("default")]
            named.append(settings.get("index-url"))
        address = re.sub(r"^\w+=|(?<=//)[^/]*@", "", str(next(filter(None, named), "")))
        return address.rstrip("/") not in self._source.text(self._lock)

    def _selection(self) -> list[str]:
        """Besides the groups that uv installs by default."""
        top = as_table(self._members[0].settings, "tool", "uv")
        rivals = set(re.findall(r"'(?:extra|group)': '([^']+)'", str(top.get("conflicts"))))
        offered = {name for each in self._members for name in each.extras}
        extras = set(extras_for_checks(offered, self._source, self.folder))
        groups = {name for each in self._members for name in each.groups if is_for_checks(name)}
        return [
            "--all-packages",
            *(f"--extra={name}" for name in sorted(extras - rivals)),
            *(f"--group={name}" for name in sorted(groups - rivals)),
        ]

    def _to_build(self, error: ToolFailed, locked: list[Json], left_out: list[str]) -> Json:
        found = re.search(_WITHOUT_A_WHEEL, " ".join(error.output.split()))
        for each in locked:
            is_named = found and (each["name"], each.get("version")) == found.groups()
            if is_named and "sdist" in each and each["name"] not in left_out:
                return each
            if "git" in as_table(each, "source") and f"`{each['name']}" in error.output:
                raise needs_a_build(self._lock, f"`{each['name']}`")
        raise error

    def _fetch_source(self, workshop: Workshop, locked: Json) -> Path:
        """uv has no command to download, so it is let to start a build that goes nowhere."""
        trap, start = workshop.new_venv(), workshop.site.tree / self.folder
        caught = trap.folder / "source"
        code = _TRAP.format(start=str(start), caught=str(caught))
        (trap.packages / "trap.pth").write_text(code)
        archive = as_table(locked, "source") | as_table(locked, "sdist")
        address = (
            archive.get("url") or (start / archive.get("registry", "") / archive["path"]).as_uri()
        )
        checked = f" --hash={archive['hash']}" if "hash" in archive else ""
        listed = trap.folder / "requirements.txt"
        listed.write_text(f"{locked['name']} @ {''.join(address.split())}{checked}")
        arguments = ["pip", "install", "--no-deps", "--no-build-isolation", "--no-cache", "-qq"]
        try:
            self._run(workshop, [*arguments, "-r", str(listed)], trap)
        except ToolFailed:
            if caught.is_dir():
                return caught
            raise
        raise CannotInstall(f"uv gave no source of `{locked['name']}`. Name a version with a wheel")

    def _run(self, workshop: Workshop, arguments: Sequence[str], venv: Venv) -> None:
        variables = {
            **dict.fromkeys(_UNSET),
            "UV_PYTHON": str(venv.python),
            "UV_PROJECT_ENVIRONMENT": str(venv.folder),
            "UV_PYTHON_DOWNLOADS": "never",
            "UV_COMPILE_BYTECODE": "0",  # it would load the `.pth` files that it has just fetched
            "UV_LINK_MODE": "copy",
            "UV_HTTP_RETRIES": self._machine.variables.get("UV_HTTP_RETRIES", "1"),
        }
        argv = [str(self.program), *arguments]
        workshop.site.fetch(argv, workshop.site.tree / self.folder, variables)

    def _paths(self, package: Package) -> Iterator[str]:
        for entries in as_table(package.settings, "tool", "uv", "sources").values():
            for place in filter(None, (as_table(each).get("path") for each in as_list(entries))):
                path = inside(package.folder, str(place))
                if is_outside(path):
                    raise outside_the_project(package.manifest, str(place))
                if self._source.has_folder(path):
                    yield path

    def _is_installed(self, package: Package) -> bool:
        is_package = "build-system" in package.settings or package not in self._members
        said = as_table(package.settings, "tool", "uv").get("package", is_package)
        return bool(package.name and said)

    def _archives(self) -> list[str]:
        archives = [path for path in self._source.paths if path.endswith((".whl", ".tar.gz"))]
        if self._lock not in self._source:
            return archives
        return [
            path for path in archives if path.rpartition("/")[2] in self._source.text(self._lock)
        ]


def _for_uv(package: Package) -> Json:
    """A manifest with nothing in it that only a build could tell."""
    own = as_table(package.settings, "tool", "uv")
    settings = only_keys(package.settings, ["dependency-groups"])
    settings["tool"] = {"uv": only_keys(own, [*_OF_THE_INDEX, *_OF_THE_PROJECT])}
    if "build-system" in package.settings:
        settings["build-system"] = {"requires": []}
    if package.name:
        project = as_table(package.settings, "project")
        settings["project"] = {
            "name": package.name,
            "version": "0",
            "dependencies": package.requires,
            "optional-dependencies": package.extras,
            **only_keys(project, ["version", "requires-python"]),
        }
    return settings


def _published(lock: Json) -> set[tuple[str, str]]:
    published = (each for each in locked_in(lock) if "registry" in as_table(each, "source"))
    return {(each["name"], str(each.get("version"))) for each in published}
