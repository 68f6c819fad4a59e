"""`--clean` with npm: `npm ci` with no scripts, then `npm rebuild` with no network."""

import re
import shutil
from pathlib import Path
from urllib.parse import unquote, urlsplit

from .....core.records import Json
from .....core.tables import as_table, json_table
from ....source import inside
from ...installing import CannotInstall, Site, ToolFailed
from ...packaging import below
from .declared import wanted_by
from .installation import NO_COREPACK, PATIENCE, Packages, from_git, not_downloaded

_GIT = r"(?:git\+|git:|git@|github:|gitlab:|bitbucket:|gist:).*|\w[\w.-]*/[\w.-]+(?:#.*)?"
# These overrule the user's own settings, such as `omit` or NODE_ENV.
_WHOLE_PROJECT = (
    *("--include=dev", "--include=optional", "--include=peer", "--global=false"),
    *("--dry-run=false", "--bin-links=true", "--install-links=false", "--package-lock=true"),
    *("--no-audit", "--no-fund", "--no-update-notifier", "--no-color", "--no-progress"),
)
_REQUEST = r"(?m)^\d+ http fetch GET (?:(\d{3}) (\S+)|(\S+) attempt \d+ failed)"


class Npm(Packages):
    tool = "npm"

    def fetch(self, site: Site, top: Path) -> None:
        self._require_a_safe_fetch()
        logs = site.folder / "logs"
        verb = "ci" if self.declared.lock else "install"
        argv = ["npm", verb, *_WHOLE_PROJECT, *PATIENCE, "--package-lock-only=false"]
        argv += ["--loglevel=http", f"--logs-dir={logs}", "--logs-max=10"]
        try:
            site.fetch(argv, top, self._running_nothing())
        except ToolFailed as error:
            if found := re.search(r"(?:Missing|Invalid): .*", error.output):
                how = f"{self.declared.lock} does not match {self.manifest} ({found[0].strip()})"
                raise self.outdated(how) from None
            if found := re.search(r'Refusing to fetch "(@?[^@"]+)@git', error.output):
                raise from_git(self.manifest, found[1]) from None
            raise
        log = "".join(each.read_text("utf-8", "replace") for each in sorted(logs.glob("*.log")))
        shutil.rmtree(logs, ignore_errors=True)
        if missed := _failed_downloads(log, top):
            raise not_downloaded(missed)

    def build(self, site: Site, top: Path, env: dict[str, str]) -> None:
        """`npm install` drops an optional package that does not build, and `rebuild` does not."""
        installed = _packages_in(top / "node_modules/.package-lock.json")
        if not any(_has_a_build(top / path, entry) for path, entry in installed.items()):
            return
        argv = ["npm", "rebuild", *_WHOLE_PROJECT, "--offline", "--foreground-scripts=false"]
        while True:
            try:
                site.build([*argv, "--loglevel=notice"], top, {**NO_COREPACK, **env})
                return
            except ToolFailed as error:
                found = re.search(r"(?m)^npm (?:error|ERR!) path (.+)", error.output)
                path = found[1].removeprefix(f"{top}/") if found else ""
                if path not in installed or (top / path).resolve() != top / path:
                    raise
                if not installed.pop(path).get("optional"):
                    name = path.rpartition("node_modules/")[2]
                    raise CannotInstall(f"`{name}` does not build: {error}") from None
                shutil.rmtree(top / path)

    def _running_nothing(self) -> dict[str, str | None]:
        """As variables, they reach an npm that npm starts, and an old one does not refuse them.

        Before version 11, npm runs `prepare` of a linked folder even with `ignore-scripts`.
        """
        settings = {
            "ignore_scripts": "true",
            "script_shell": shutil.which("true") or "true",
            "git": shutil.which("false") or "false",
            "allow_git": "none",
        }
        own = {f"npm_config_{name}": value for name, value in settings.items()}
        return {**NO_COREPACK, **dict.fromkeys(map(str.upper, own)), **own}

    def _require_a_safe_fetch(self) -> None:
        declared, lock = self.declared, self.declared.lock
        for folder, manifest in declared.manifests.items():
            for name, wanted in wanted_by(manifest).items():
                if re.fullmatch(_GIT, str(wanted)):
                    raise from_git(inside(folder, "package.json"), name)
        if not lock:
            return
        content = json_table(declared.source.text(lock))
        if not content:
            raise self.outdated(f"{lock} is not valid JSON")
        packages = as_table(content, "packages")
        for path, entry in packages.items():
            declared.within(lock, path, self.folder)
            origin = str(as_table(entry).get("resolved", ""))
            if origin.startswith("file:") or as_table(entry).get("link"):
                declared.within(lock, origin.removeprefix("file:"), self.folder)
            elif re.fullmatch(_GIT, origin):
                raise from_git(lock, path.rpartition("node_modules/")[2])
        self._require_all_locked(lock, packages)

    def _require_all_locked(self, lock: str, packages: Json) -> None:
        """npm would ask the registry before it says so."""
        names = {path.rpartition("node_modules/")[2] for path in packages}
        for folder in self.declared.members if packages else ():
            manifest = self.declared.manifests[folder]
            file = inside(folder, "package.json")
            if folder != self.folder and below(self.folder, folder) not in packages:
                raise self.outdated(f"the workspace package {folder} is not in {lock}")
            for group in ("dependencies", "devDependencies"):
                for name in sorted(as_table(manifest, group).keys() - names):
                    raise self.outdated(f"`{name}` is in {file}, but not in {lock}")


def _packages_in(lock: Path) -> dict[str, Json]:
    packages = as_table(json_table(lock.read_bytes()), "packages") if lock.is_file() else {}
    return {path: as_table(entry) for path, entry in packages.items()}


def _has_a_build(folder: Path, entry: Json) -> bool:
    return bool(entry.get("hasInstallScript")) or (folder / "binding.gyp").exists()


def _failed_downloads(log: str, top: Path) -> list[str]:
    """Only npm's log tells them from packages that are meant for another system."""
    answers = {
        unquote(urlsplit(str(answered or tried)).path): status
        for status, answered, tried in re.findall(_REQUEST, log)
    }
    failed = [path for path, status in answers.items() if not "200" <= status < "400"]
    names = [_package_at(path) for path in failed if _package_at(path) != "npm"]
    names += re.findall(r"tarball data for (@?[^@\s]+)@.* seems to be corrupted", log)
    # One that is made for this system, and whose download began, broke off.
    locked = _packages_in(top / "package-lock.json") | _packages_in(top / "npm-shrinkwrap.json")
    begun = {_package_at(path) for path in answers if "/-/" in path}
    for path, entry in locked.items():
        name = path.rpartition("node_modules/")[2]
        if name in begun and entry.get("os") and not (top / path).exists():
            names.append(name)
    installed = _packages_in(top / "node_modules/.package-lock.json")
    have = {path.rpartition("node_modules/")[2] for path in installed}
    return [name for name in names if name not in have]


def _package_at(path: str) -> str:
    found = re.search(r"(?:@[^/]+/)?[^/]+$", path.partition("/-/")[0].rstrip("/"))
    return found[0] if found else path
