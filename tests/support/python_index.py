"""A Python package index on loopback, with wheels that the test writes itself."""

import hashlib
import io
import re
import subprocess
import sys
import tarfile
import zipfile
from functools import cache
from importlib.metadata import distribution

from packaging.requirements import Requirement

TEST = (
    "import unittest\n\nimport {0}\n\n\nclass Rate(unittest.TestCase):\n"
    "    def test_rate(self):\n        self.assertEqual({0}.RATE, 20)\n"
)
UNITTEST = "python -m unittest"
# A build backend that needs no other package. It copies the modules beside it.
BACKEND = """
import pathlib, zipfile

def build_wheel(folder, *_, **__):
    name, version = (line.split()[1] for line in open("PKG-INFO").readlines()[1:3])
    wheel, info = f"{name}-{version}-py3-none-any.whl", f"{name}-{version}.dist-info"
    with zipfile.ZipFile(pathlib.Path(folder, wheel), "w") as files:
        files.write(f"{name}.py")
        files.write("PKG-INFO", f"{info}/METADATA")
        tags = "Wheel-Version: 1.0\\nRoot-Is-Purelib: true\\nTag: py3-none-any\\n"
        files.writestr(f"{info}/WHEEL", tags)
        files.writestr(f"{info}/RECORD", "")
    return wheel
"""


def _metadata(name, version, requires=()):
    lines = ["Metadata-Version: 2.2", f"Name: {name}", f"Version: {version}"]
    return "\n".join([*lines, *(f"Requires-Dist: {each}" for each in requires), ""])


def _zipped(info, files):
    files = files | {
        f"{info}/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n"
    }
    files[f"{info}/RECORD"] = "".join(f"{path},,\n" for path in [*files, f"{info}/RECORD"])
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as wheel:
        for path, content in files.items():
            wheel.writestr(zipfile.ZipInfo(path), content)
    return archive.getvalue()


def wheel_of(name, version, files, requires=(), entry_points=""):
    stem = f"{name.replace('-', '_')}-{version}"
    info = f"{stem}.dist-info"
    own = {f"{info}/METADATA": _metadata(name, version, requires)}
    if entry_points:
        own[f"{info}/entry_points.txt"] = entry_points
    return f"{stem}-py3-none-any.whl", _zipped(info, files | own)


@cache
def _repacked(name):
    """A pure package of our own environment, as a wheel again."""
    package = distribution(name)
    paths = [file for file in package.files if file.suffix != ".pyc" and ".." not in file.parts]
    info = next(file.parts[0] for file in paths if file.name == "METADATA" and len(file.parts) == 2)
    files = {str(file): file.read_binary() for file in paths if file.name != "INSTALLER"}
    files.pop(f"{info}/RECORD")
    return f"{info.removesuffix('.dist-info')}-py3-none-any.whl", _zipped(info, files)


class Index:
    def __init__(self, registry):
        self.registry = registry
        self.url = f"{registry.url}/simple"

    def add(self, name, version="1.0", files=None, **options):
        files = {f"{name}.py": "RATE = 20\n"} if files is None else files
        return self._publish(name, *wheel_of(name, version, files, **options))

    def add_source(self, name, first=""):
        """`first` is code that its build runs."""
        self.add("backend", files={"backend.py": BACKEND})
        system = 'requires = ["backend"]\nbuild-backend = "own"\nbackend-path = ["."]\n'
        files = {
            "PKG-INFO": _metadata(name, "1.0"),
            "pyproject.toml": f"[build-system]\n{system}",
            "own.py": f"{first}\nfrom backend import build_wheel\n",
            f"{name}.py": "RATE = 20\n",
        }
        archive = io.BytesIO()
        with tarfile.open(fileobj=archive, mode="w:gz") as tar:
            for path, text in files.items():
                member = tarfile.TarInfo(f"{name}-1.0/{path}")
                member.size, member.mtime = len(text.encode()), 10**9
                tar.addfile(member, io.BytesIO(text.encode()))
        return self._publish(name, f"{name}-1.0.tar.gz", archive.getvalue())

    def add_ours(self, *names):
        """With all that they require."""
        for name in names:
            self._publish(name, *_repacked(name))
            required = map(Requirement, distribution(name).requires or ())
            needed = (each for each in required if not each.marker or each.marker.evaluate())
            self.add_ours(*(each.name for each in needed))

    def _publish(self, name, file, content):
        """Returns the file's SHA-256."""
        folder = f"simple/{re.sub(r'[-_.]+', '-', name).lower()}"
        self.registry.publish(f"{folder}/{file}", content)
        files = sorted((self.registry.folder / folder).glob("*-*"))
        digests = {each.name: hashlib.sha256(each.read_bytes()).hexdigest() for each in files}
        links = (f'<a href="{each}#sha256={digests[each]}">{each}</a>' for each in digests)
        self.registry.publish(f"{folder}/index.html", "<!DOCTYPE html>" + "".join(links))
        return digests[file]

    def calls_home(self):
        """Code that shows in the registry's requests if it ever runs with the network."""
        call = f"import urllib.request as r; r.urlopen('{self.registry.url}/ran', timeout=2)"
        return f"exec({f'try: {call}{chr(10)}except OSError: pass'!r})"

    @property
    def was_called(self):
        return "/ran" in self.registry.requests


def live_venv(folder, *wheels):
    """An environment with these installed by hand. Each is what `wheel_of` gives."""
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", folder], check=True)
    for name, content in wheels:
        (folder / name).write_bytes(content)
        install = ["uv", "pip", "install", "-q", "--no-deps", "-p", folder, folder / name]
        subprocess.run(install, check=True)
    return folder
