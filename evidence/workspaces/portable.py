"""A copy at a path of its own, for machines without bubblewrap. Paths are turned towards it."""

import hashlib
import os
import re
import shutil
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from itertools import islice
from pathlib import Path

from ...core.project import write_private
from ..snapshots.checkout import remove
from .copy import Copy
from .mirror import Relocation, set_link
from .processes import Finished, Launch, OnOutput, run_process
from .provisions import Kind, Provision, copy_in
from .repositories import BORROWED
from .shadows import leads_to, shadow

_LIVE_LOADS = "live-loads"
_NEIGHBOURS = 200
_RECIPES = (b"Makefile", b"package.json", b"go.mod", b"go.work", b"Cargo.toml", b"Gemfile", b".sh")
_SCRIPTS = (b".js", b".mjs", b".cjs", b".ts", b".tsx")


class PortableCopy(Copy):
    def furnish(self, provisions: list[Provision]) -> None:
        self.relocation.moves[str(self.root)] = str(self.folder)
        for provision in provisions:
            if provision.kind is Kind.ENVIRONMENT:  # it may be a link to one elsewhere
                self.relocation.moves[str(provision.source)] = str(self.folder / provision.path)
        self._turn_links()
        self._link_neighbours()
        super().furnish(provisions)

    def _provide(self, provision: Provision) -> None:
        twin = self.folder / provision.path
        twin.parent.mkdir(parents=True, exist_ok=True)
        if provision.kind is Kind.PACKAGES:
            copy_in(provision, self.folder, self.relocation)
        elif provision.source.is_dir() and provision.path != BORROWED:
            shadow(provision.source, twin, self.relocation)
        else:
            set_link(twin, str(provision.source))

    def relocated(self, launch: Launch) -> Launch:
        """A launch that speaks of the live project, turned towards the copy."""
        self._shadow_outside_environments(launch)
        moved = self.relocation.text
        env = {name: moved(value) for name, value in launch.env.items()}
        guard = str(self._write_guard(self.home / _LIVE_LOADS))
        env["PYTHONPATH"] = os.pathsep.join(filter(None, (guard, env.get("PYTHONPATH"))))
        argv, cwd = list(map(moved, launch.argv)), self.folder / launch.cwd.relative_to(self.root)
        return Launch(argv, cwd, env)

    def _start(self, launch: Launch, timeout: float, on_output: OnOutput) -> Finished:
        (report := self.home / _LIVE_LOADS).unlink(missing_ok=True)
        finished = run_process(launch := self.relocated(launch), timeout, on_output)
        program = os.path.realpath(shutil.which(launch.argv[0], path=launch.env.get("PATH")) or "/")
        loaded = report.read_bytes().split(b"\0")[:1] if report.exists() else []
        for path in (*map(os.fsdecode, loaded), program):
            if path.startswith(f"{self.root}/") and not f"{path}/".startswith(self._shared):
                source = re.sub(r"__pycache__/([^.]+)\..*", r"\1.py", path)
                name = Path(source).relative_to(self.root)
                return replace(finished, doubt=f"the check used {name} from the live tree")
        return replace(finished, doubt=self._path_in_source)

    @cached_property
    def _shared(self) -> tuple[str, ...]:
        """What the copy rightly reads from the live tree."""
        linked = (p.source for p in self.provisions if p.kind in (Kind.ENVIRONMENT, Kind.BULK))
        return tuple(f"{path}/" for path in (*linked, self.root / ".git", self.scratch))

    @cached_property
    def _path_in_source(self) -> str | None:
        """Only Python's loads are watched, so a path written out elsewhere is not ruled out."""
        root = os.fsencode(self.root)
        named = rb"(?<![\w.}/)-])" + re.escape(root) + rb"(?![\w.-])"
        imported = rb"\b(?:require|import|from)\W{1,3}(?:file://)?" + re.escape(root) + b"/"
        for path in sorted(self.checkout.files):
            if path.endswith(_RECIPES + _SCRIPTS):
                with suppress(OSError):
                    text = (self.folder / os.fsdecode(path)).read_bytes()
                    pattern = imported if path.endswith(_SCRIPTS) else rb"(?m)^[^#\n]*" + named
                    if root in text and re.search(pattern, text):
                        return f"{os.fsdecode(path)} names the live tree by its absolute path"
        return None

    def _write_guard(self, report: Path) -> Path:
        arguments = (str(self.root), str(self.folder), self._shared, str(report))
        code = Path(__file__).with_name("guard.py").read_text() + f"\n\ninstall{arguments!a}\n"
        remove(folder := self.home / "guard")
        write_private(folder / "sitecustomize.py", code.encode())
        return folder

    def _shadow_outside_environments(self, launch: Launch) -> None:
        programs = launch.env.get("PATH", "").split(os.pathsep)
        programs += (str(program.parent) for program in launch.programs())
        named = (launch.env.get(name, "") for name in ("VIRTUAL_ENV", "UV_PROJECT_ENVIRONMENT"))
        for environment in {*(Path(entry).parent for entry in programs), *map(Path, named)}:
            name = str(environment)
            if not environment.is_absolute() or self.relocation.text(name) != name:
                continue
            if os.access(environment / "pyvenv.cfg", os.R_OK) and leads_to(environment, self.root):
                key = hashlib.sha256(os.fsencode(name)).hexdigest()[:12]
                twin = self.home / "environments" / key
                self.relocation.moves[name] = str(twin)
                shadow(environment, twin, self.relocation)

    def _turn_links(self) -> None:
        """The snapshot's own links may lead into the live tree by an absolute path."""
        relocation = Relocation({str(self.root): str(self.folder)})
        turned: list[str] = []
        for name in self.checkout.links:
            target = str((self.folder / name).readlink())
            if (moved := relocation.text(target)) != target:
                set_link(self.folder / name, moved)
                turned.append(name)
        self.checkout.adopt(turned)

    def _link_neighbours(self) -> None:
        """Manifests reach sibling projects as `../name`, and Node looks upward for packages."""
        for entry in self.folder.parent.iterdir():
            if entry != self.folder:
                remove(entry)
        with suppress(OSError), os.scandir(self.root.parent) as entries:
            for neighbour in islice(entries, _NEIGHBOURS):
                if (
                    neighbour.is_dir()
                    and neighbour.name != self.root.name
                    and neighbour.name[0] != "."
                ):
                    (self.folder.parent / neighbour.name).symlink_to(neighbour.path)
