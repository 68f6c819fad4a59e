"""All that pip is to install for a folder, with no path left that pip would build."""

import posixpath
import re
from pathlib import Path
from urllib.parse import unquote

from packaging.requirements import InvalidRequirement, Requirement
from packaging.utils import canonicalize_name

from .....core.redact import redact
from .....core.tables import as_strings, as_table
from ....source import Source, inside, is_under
from ...installing import CannotInstall, outside_the_project
from .choice import extras_for_checks, is_for_checks
from .manager import needs_a_build
from .manifests import MANIFESTS, Package, package_in, requirement_in

_LIST = r"(?:(.*)[-_.])?requirements(?:[-_./](.*))?\.(?:txt|in)"
_MAIN_LISTS = ("", "base", "common", "main", "core", "default", "app", "lock")
_OPTION = r"(--[\w-]+|-\w)[\s=]*(.*)"
_OF_THE_INDEX = (
    "-i --index-url --extra-index-url --no-index --trusted-host --pre --prefer-binary --only-binary"
).split()
_ARCHIVES = (".whl", ".tar.gz", ".zip")
_HATCH_ENVIRONMENTS = ("default", "hatch-test")


class Lists:
    def __init__(self, source: Source, folder: str, root: Path) -> None:
        self.paths: list[str] = []  # of the requirements files that were read
        self.requirements: list[str] = []  # each may end in `--hash` options
        self.constraints: list[str] = []
        self.options: list[str] = []
        self.links: list[str] = []  # the source's folders of archives
        self.wheels: list[str] = []  # the source's files
        self.packages: dict[str, Package] = {}  # by folder
        self._source = source
        self._folder = folder
        self._root = root
        self._taken: set[tuple[str, str]] = set()
        self.top = package_in(source, folder)
        if self.top.name or self.top.manifest.endswith(".py"):
            self.packages[folder] = self.top
        for path in self._for_checks():
            self._read(path, self.requirements)
        is_listed = (folder, "") in self._taken  # as by `-e .`
        self.top.is_optional = inside(folder, "requirements.txt") in source and not is_listed
        self._add_top()
        if "pytest" not in map(name_in, self.requirements):
            self._add_from_tox()

    @property
    def archives(self) -> list[str]:
        linked = (
            path for each in self.links for path in self._source.paths if is_under(path, each)
        )
        return [*self.wheels, *(path for path in linked if path.endswith(_ARCHIVES))]

    def _for_checks(self) -> list[str]:
        """Lists for documentation, or for other versions, often conflict with the rest."""
        found: dict[str, str] = {}
        for inner in (".", "requirements", "tests", "test"):
            for path in self._source.by_folder.get(
                inside(self._folder, inner).removesuffix("."), ()
            ):
                name = posixpath.relpath(path, self._folder)
                listed = re.fullmatch(_LIST, name.replace("s/requirements.", "s-requirements."))
                listed = listed or re.fullmatch(r"(test)/requirements\.txt", name)
                is_compiled = path.endswith(".in") and f"{path[:-3]}.txt" in self._source
                if listed and not is_compiled:
                    found[path] = "-".join(filter(None, listed.groups()))
        chosen = [
            path for path, kind in found.items() if kind in _MAIN_LISTS or is_for_checks(kind)
        ]
        return chosen or ([] if self.top.name else [*found][:1])

    def _add_top(self) -> None:
        top = self.top
        if self._folder in self.packages:
            self._add_package(top, set(extras_for_checks(top.extras, self._source, self._folder)))
        entries = [each for name in top.groups if is_for_checks(name) for each in top.groups[name]]
        entries += as_strings(as_table(top.settings, "tool", "uv").get("dev-dependencies"))
        for name, table in as_table(top.settings, "tool", "hatch", "envs").items():
            if name in _HATCH_ENVIRONMENTS or is_for_checks(name):
                keys = ("dependencies", "extra-dependencies")
                listed = (each for key in keys for each in as_strings(as_table(table).get(key)))
                entries += (each for each in listed if "{" not in each)
                self._add_package(top, set(as_strings(as_table(table).get("features"))))
        for entry in entries:
            self._add(entry, inside(self._folder, "pyproject.toml"))

    def _add_from_tox(self) -> None:
        """Some projects name their test runner only there. Lines with a condition are left out."""
        path = inside(self._folder, "tox.ini")
        section = re.search(r"(?ms)^\[testenv\]\s*$(.*?)(?=^\[|\Z)", self._source.text(path))
        listed = re.search(r"(?m)^deps *=(.*(?:\n[ \t#].*)*)", section[1] if section else "")
        text = re.sub(r"\{tox_?(?:inidir|root)\}/|#.*", "", listed[1] if listed else "")
        for line in map(str.strip, text.splitlines()):
            if option := re.fullmatch(r"(-[rc])\s*([^{]+)", line):
                self._follow(option[1], option[2], path)
            elif re.fullmatch(r"\w[^:{]*", line):
                self._add(line, path)

    def _read(self, path: str, into: list[str]) -> None:
        if (path, str(into is self.constraints)) in self._taken:
            return
        self._taken.add((path, str(into is self.constraints)))
        self.paths.append(path)
        text = re.sub(r"(?m)(?:^|[ \t])#.*", "", self._source.text(path))
        for line in map(str.strip, re.sub(r"\\\r?\n", " ", text).splitlines()):
            if option := re.fullmatch(_OPTION, line):
                self._follow(option[1], option[2].strip("'\""), path)
            elif line and into is self.requirements:
                self._add(line, path)
            elif line:
                into.append(re.sub(r"\s--.*", "", line))

    def _follow(self, option: str, value: str, path: str) -> None:
        if option in ("-r", "--requirement", "-c", "--constraint"):
            included = self._inner(value, posixpath.dirname(path), path)
            if included not in self._source:
                raise _absent(path, value)
            self._read(included, self.constraints if "c" in option else self.requirements)
        elif option in ("-e", "--editable"):
            self._add(value, path)
        elif option in ("-f", "--find-links"):
            places = (inside(each, value) for each in (posixpath.dirname(path), self._folder))
            if folder := next(filter(self._source.has_folder, places), None):
                self.links.append(folder)
            elif ":" in value or value.startswith(("/", "$")):
                self.options.append(f"{option} {value}")
        elif option in _OF_THE_INDEX:
            self.options.append(f"{option} {value}")

    def _add(self, line: str, manifest: str) -> None:
        text = re.sub(r"\s--.*", "", line).strip()
        hashes = re.findall(r"\s--hash[=\s]+(\S+)", line)
        try:
            requirement = (
                None if text.endswith(_ARCHIVES) and "@" not in text else Requirement(text)
            )
        except InvalidRequirement:
            requirement = None
        place = requirement.url if requirement else text.partition(";")[0].strip()
        if requirement and not place:
            if package := self._own(requirement.name):
                self._add_package(package, requirement.extras)
                return
        elif place and not re.match(r"(?!file:)[\w+.-]+:|git@", place):
            if requirement or re.match(r"[./~]|file:|[\w.-]+/|[\w.+-]+$", place):
                self._add_path(place, manifest, requirement.extras if requirement else set())
                return
            if "${" not in text:
                requirement_in(text, manifest)
        elif not re.match(r"https?://[^#?]*\.whl(?:[#?]|$)", place or ""):
            raise needs_a_build(manifest, f"`{requirement.name if requirement else redact(text)}`")
        self.requirements.append(" ".join([text, *(f"--hash={each}" for each in hashes)]))

    def _add_path(self, place: str, manifest: str, extras: set[str]) -> None:
        place, _, listed = place.partition("#")[0].removesuffix("]").partition("[")
        start = posixpath.dirname(manifest) if manifest.endswith(MANIFESTS) else self._folder
        place = re.sub(r"^(?:\{root:uri\}|file:///\$\{PROJECT_ROOT\})", ".", place)
        path = self._inner(unquote(re.sub(r"^file:(?://)?", "", place)), start, manifest)
        if path in self._source and path.endswith(".whl"):
            self.wheels.append(path)
        elif path in self._source:
            raise needs_a_build(manifest, path)
        elif any(inside(path, name) in self._source for name in MANIFESTS):
            package = self.packages.get(path) or package_in(self._source, path)
            self._add_package(package, extras | set(re.findall(r"[\w.-]+", listed)))
        else:
            raise _absent(manifest, place)

    def _add_package(self, package: Package, extras: set[str]) -> None:
        if package.name or package is not self.top:
            self.packages[package.folder] = package
        for extra in ("", *sorted(map(canonicalize_name, extras))):
            if (package.folder, extra) not in self._taken:
                self._taken.add((package.folder, extra))
                for entry in package.extras.get(extra, ()) if extra else package.requires:
                    self._add(entry, package.manifest)

    def _own(self, name: str) -> Package | None:
        wanted = canonicalize_name(name)
        return next(
            (p for p in self.packages.values() if canonicalize_name(p.name) == wanted), None
        )

    def _inner(self, place: str, start: str, manifest: str) -> str:
        if Path(place).is_relative_to(self._root):
            place, start = Path(place).relative_to(self._root).as_posix(), "."
        path = inside(start, place)
        if re.match(r"[/~]|\.\.(?:/|$)|\w+://", place if "://" in place else path):
            raise outside_the_project(manifest, redact(place))
        return path


def name_in(line: str) -> str:
    found = re.match(r"[\w.-]*", line)
    return canonicalize_name(found[0] if found else "")


def _absent(manifest: str, path: str) -> CannotInstall:
    return CannotInstall(f"{manifest} needs {path}, which is missing or ignored by git. Commit it")
