"""The files of an exam, frozen under their digest.

They are kept packed, so that no runner collects them and no search for text shows them.
"""

import hashlib
import io
import os
import posixpath
import re
import zipfile
from collections.abc import Iterator, Mapping
from pathlib import Path

from ...core.errors import HoldsupError
from ...core.project import Project, write_private
from ...evidence.layout import is_code

Files = Mapping[str, bytes]  # by their paths from the project's root

_MOST_FILES = 2000
_MOST_BYTES = 50 << 20
_LITTER = (".git", "__pycache__", ".pytest_cache", "node_modules", ".DS_Store", "__MACOSX")
_NAMED_AS_A_TEST = re.compile(r"(?i)test|spec|exam(?!ple)")


def read_folder(folder: Path) -> Files:
    """Links are followed, since a copy has nothing for them to lead to."""
    files: dict[str, bytes] = {}
    size = 0
    try:
        for file in _files_in(folder):
            size += file.stat().st_size
            if len(files) == _MOST_FILES or size > _MOST_BYTES:
                limits = f"{_MOST_FILES:,} files or {_MOST_BYTES >> 20} MB"
                raise HoldsupError(f"{folder} holds over {limits}. Keep only the tests in it.")
            files[file.relative_to(folder).as_posix()] = file.read_bytes()
    except OSError as error:
        raise HoldsupError(
            f"cannot read {error.filename}: {error.strerror}. Check its path and rights."
        ) from None
    return files


def _files_in(folder: Path) -> Iterator[Path]:
    for name in sorted(os.listdir(folder)):  # noqa: PTH208
        path = folder / name
        if name in _LITTER or name.startswith("._"):
            continue
        if path.is_dir():
            yield from _files_in(path)
        elif path.is_file():
            yield path


def may_serve_tests(path: str) -> bool:
    """Of a file that the project lacks, and that lies outside its tests."""
    return not is_code(path) or bool(_NAMED_AS_A_TEST.search(posixpath.basename(path)))


def digest_of(files: Files) -> str:
    """The SHA-256 of what `sha256sum` prints for them, in the order of their paths' bytes."""
    lines = (
        hashlib.sha256(files[path]).hexdigest().encode() + b"  " + os.fsencode(path) + b"\n"
        for path in sorted(files, key=os.fsencode)
    )
    return hashlib.sha256(b"".join(lines)).hexdigest()


def freeze(project: Project, files: Files) -> str:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for path, content in files.items():
            archive.writestr(path, content)
    digest = digest_of(files)
    write_private(_path(project, digest), packed.getvalue())
    return digest


def frozen(project: Project, digest: str) -> Files | None:
    """None where they are gone, or are no longer what was frozen."""
    try:
        with zipfile.ZipFile(_path(project, digest)) as archive:
            files = {path: archive.read(path) for path in archive.namelist()}
    except Exception:  # a damaged archive raises errors of many kinds
        return None
    return files if digest_of(files) == digest else None


def _path(project: Project, digest: str) -> Path:
    return project.state / "exams" / "papers" / f"{digest}.zip"
