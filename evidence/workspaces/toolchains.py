"""The folders outside the system that an isolated check must read to run at all."""

import os
from collections.abc import Iterator
from pathlib import Path

from ...core.project import state_home
from .processes import Launch

_INSTALLATION = ("lib", "libexec", "pkg/tool", "pyvenv.cfg")


def variables() -> dict[str, str]:
    """Where toolchains keep their downloads, which they cannot work out from an empty home."""
    home = Path.home()
    go_path = Path(os.environ.get("GOPATH", "").split(":")[0] or home / "go")
    usual = {
        "CARGO_HOME": home / ".cargo",
        "RUSTUP_HOME": home / ".rustup",
        "GOMODCACHE": go_path / "pkg/mod",
    }
    places = {name: Path(os.environ.get(name) or path) for name, path in usual.items()}
    return {name: str(path) for name, path in places.items() if path.is_dir()}


def folders(root: Path, launch: Launch, environments: list[Path]) -> list[Path]:
    """Programs, interpreters and downloaded packages: never all of a home, nor our state."""
    found: set[Path] = set()
    entries = [Path(entry) for entry in launch.env.get("PATH", "").split(":")]
    entries += [environment / "bin" for environment in environments]
    entries += [program.parent for program in launch.programs()]
    names = {"python", Path(launch.argv[0]).name, *(program.name for program in launch.programs())}
    for entry in entries:
        if entry.is_absolute() and os.access(entry, os.R_OK):
            found.update(_installation(entry))
            for program in (entry / name for name in names):
                if os.path.islink(program):  # noqa: PTH114
                    targets = (entry / program.readlink(), Path(os.path.realpath(program)))
                    for folder in (t.parent for t in targets if t.parent.name == "bin"):
                        found.update(_installation(folder))
    for name, path in variables().items():
        parts = ("bin", "registry", "git") if name == "CARGO_HOME" else (".",)  # not its token
        found.update(Path(path, part) for part in parts)
    home, state = Path.home().resolve(), state_home().resolve()
    allowed = {
        folder
        for folder in (Path(os.path.normpath(folder)) for folder in found)
        if not any(kept.is_relative_to(folder.resolve()) for kept in (home, state, root))
        and not any(folder.is_relative_to(top) for top in (root, state, "/proc", "/dev"))
        and folder != Path("/tmp")
    }
    return sorted(folder for folder in allowed if allowed.isdisjoint(folder.parents))


def _installation(programs: Path) -> Iterator[Path]:
    """A folder of programs, with the installation that it is part of."""
    yield programs
    prefix = programs.parent
    if prefix == Path.home() / ".local":  # shared with much private data
        yield prefix / "lib"
    elif any(os.access(prefix / name, os.R_OK) for name in _INSTALLATION):
        yield prefix
        for listing in prefix.glob("lib/python*/site-packages/*.pth"):
            lines = listing.read_text(errors="replace").splitlines()
            paths = (Path(line) for line in lines if line.startswith("/"))
            yield from (path for path in paths if _may_import_from(path.resolve()))


def _may_import_from(folder: Path) -> bool:
    """The agent can write a `.pth` file, so one does not open the home folder."""
    return folder.name == "site-packages" or not folder.is_relative_to(Path.home().resolve())
