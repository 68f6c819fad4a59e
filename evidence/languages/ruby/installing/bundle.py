"""`--clean` with Bundler: download what the lock file lists, then `bundle install --local`."""

import json
import posixpath
import re
from pathlib import Path

from .....core.text import one_line
from ....bulk import read_bytes
from ....snapshots.checkout import remove
from ....source import Source, inside
from ...installing import CannotInstall, Machine, Site, ToolFailed
from .lock import Lock
from .settings import Settings
from .shipped import OnlyRuby

# What a Gemfile or a gemspec may read.
_READ_BY_GEMFILES = (
    r"(?:.*/)?(?:\.?[^./]+|.*\.(?:rb|gemspec|gemfile|lock|locked|json|ya?ml|txt|md))"
)
_MISMATCH = r"deployment mode|frozen mode|because frozen|lockfile can't be updated"


class Bundle(OnlyRuby):
    tool = "bundler"

    def __init__(self, source: Source, gemfile: str, lock: str, machine: Machine) -> None:
        super().__init__(source, posixpath.dirname(gemfile) or ".", machine)
        self._gemfile = gemfile
        self._lock = Lock(source, lock)
        self._settings = Settings(source, self.folder, machine.root)
        self.locked = {gem.name: gem.version for gem in self._lock.gems}
        beside = (source.by_folder.get(each.removesuffix("."), ()) for each in self._lock.folders)
        gemspecs = [path for paths in beside for path in paths if path.endswith(".gemspec")]
        self.files = [gemfile, lock, *gemspecs]

    def key(self) -> str:
        return json.dumps([self._settings.shaping(), self._committed_gems()])

    def install(self, site: Site) -> None:
        downloads = site.folder / "downloads"
        downloads.mkdir()
        committed = read_bytes(self.source.snapshots, self.source.digest, self._committed_gems())
        for path, content in committed.items():
            (downloads / posixpath.basename(path)).write_bytes(content)
        self._fetch(site, downloads)
        super().install(site)
        self._build(site, downloads)
        for leftover in (downloads, site.tree):
            remove(leftover)

    def _committed_gems(self) -> list[str]:
        paths = self.source.by_folder.get(inside(self.folder, "vendor/cache"), ())
        return [path for path in paths if path.endswith(".gem")]

    def _fetch(self, site: Site, downloads: Path) -> None:
        folder = site.folder / "fetch"
        folder.mkdir()
        (folder / "config").write_text(self._settings.for_fetch(), "utf-8")
        (folder / "Gemfile").touch()
        (folder / "gems.json").write_text(json.dumps(self._lock.gems), "utf-8")
        env = {"BUNDLE_APP_CONFIG": str(folder), "BUNDLE_GEMFILE": str(folder / "Gemfile")}
        argv = ["ruby", self.script(site, "download.rb"), "gems.json", str(downloads)]
        try:
            site.fetch(argv, folder, self.which_ruby | env)
        except ToolFailed as error:
            raise CannotInstall(re.sub("^ruby", "Bundler", str(error))) from None
        remove(folder)  # it may hold credentials

    def _build(self, site: Site, downloads: Path) -> None:
        """Only the Gemfile says which gems are for this system, and here it may run."""
        self._write_source(site)
        config = self._settings.for_build(site.folder / "gems", downloads)
        (site.folder / "settings/config").write_text(config, "utf-8")
        env = self.which_ruby | self.variables(site.folder)
        env["BUNDLE_USER_CACHE"] = str(site.folder / "tmp")
        try:
            site.build(["bundle", "install", "--local", "--no-cache"], site.tree / self.folder, env)
        except ToolFailed as error:
            raise self._plainer(error) from None

    def _write_source(self, site: Site) -> None:
        source = self.source
        paths = [path for path in source.paths if re.fullmatch(_READ_BY_GEMFILES, path)]
        for path, content in read_bytes(source.snapshots, source.digest, paths).items():
            (site.tree / path).parent.mkdir(parents=True, exist_ok=True)
            (site.tree / path).write_bytes(content)
        if any("ls-files" in source.text(path) for path in self.files):  # to find its programs
            site.build(["sh", "-c", "git init -q && git add -f ."], site.tree)

    def _plainer(self, error: ToolFailed) -> CannotInstall:
        gemfile, lock, output = self._gemfile, self._lock.path, error.output
        way_out = "Run `bundle install`, and keep the lock file's change"
        found = re.search(r"added to the Gemfile:\n\* ([\w.-]+)", output)
        if found and found[1] not in self.locked:
            return CannotInstall(f"`{found[1]}` is in {gemfile}, but not in {lock}. {way_out}")
        if re.search(_MISMATCH, output) or "Could not find gem" in output:
            return CannotInstall(f"{lock} does not match {gemfile}. {way_out}")
        if found := re.search(r"An error occurred while installing (\S+)", output):
            return CannotInstall(f"`{found[1]}` does not build: {error}")
        if found := re.search(r"Your (?:bundle only supports|Ruby version is)(?:.+\n?)+", output):
            return CannotInstall(one_line(" ".join(found[0].split()), 300).rstrip("."))
        return error
