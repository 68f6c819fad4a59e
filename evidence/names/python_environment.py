"""Where a project's Python finds modules. Read from disk: its interpreter is never started."""

import json
import os
import re
import subprocess
import sys
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from types import ModuleType

from ..checks.environment import find_program
from .world import entries, read

# In some supported Python, if not in the one that we run on.
STANDARD = sys.stdlib_module_names | set(
    "__main__ _typeshed test annotationlib compression profiling distutils imp asyncore asynchat "
    "smtpd aifc audioop cgi cgitb chunk crypt imghdr lib2to3 mailcap msilib nis nntplib pipes "
    "ossaudiodev sndhdr spwd sunau telnetlib uu xdrlib".split()
)
# These act when imported, or differ too much from one system or build to the next.
_UNEXAMINED = frozenset(
    "antigravity this idlelib turtledemo turtle tkinter test site __main__ __hello__ __phello__ "
    "sys builtins ctypes curses readline select selectors signal socket fcntl resource termios "
    "mmap errno posix ssl locale distutils dbm encodings".split()
)
_ELSEWHERE = re.compile(  # on another system
    r"_.*|[A-Z0-9_]+|.*(?:Windows|Proactor|Iocp|xattr|chflags|pidfd|_np).*|startfile|add_dll_directory"
    r"|[gs]et_handle_inheritable|list(?:drives|mounts|volumes)|lchmod|sched_\w+|[gs]etres[ug]id|plock"
    r"|posix_\w+|pipe2|fdatasync|getrandom|memfd_create|eventfd\w*|timerfd\w+|splice|copy_file_range"
    r"|waitid\w*|unshare|setns|pthread_\w+"
)
_LIST_MEMBERS = """
import importlib, json, pkgutil, sys
module = importlib.import_module(sys.argv[1])
members = {each.name: each.name for each in pkgutil.iter_modules(getattr(module, "__path__", []))}
members = {name: f"{sys.argv[1]}.{name}" for name in members}
for name, value in vars(module).items():
    members[name] = value.__name__ if isinstance(value, type(sys)) else ""
print(json.dumps(None if "__getattr__" in members else members))
"""


@dataclass(frozen=True)
class Environment:
    library: Path  # the standard one
    sites: tuple[Path, ...]

    @property
    def is_our_version(self) -> bool:
        return self.library.name == f"python{sys.version_info[0]}.{sys.version_info[1]}"

    def has_distribution(self, name: str) -> bool:
        start = re.compile(re.sub(r"[-_.]+", "[-_.]+", name) + r"[-.](?:\d|egg)", re.IGNORECASE)
        return any(start.match(entry) for site in self.sites for entry in entries(site))

    def may_hook(self, module: str) -> bool:
        """Whether a start-up hook, such as an editable install's, names this module."""
        hooks = (
            site / entry
            for site in self.sites
            for entry in entries(site)
            if re.fullmatch(r".*\.pth|_+editable.*\.py", entry)
        )
        return any(re.search(rf"""["']{module}["'.]""", read(hook)) for hook in hooks)


def environment_of(root: Path, folder: str) -> Environment | None:
    """That of the Python which checks in this folder would use. None behind a shim."""
    python = find_program("python3", root, folder or ".")
    if python is None:
        return None
    prefix, real = python.parent.parent, python.resolve()
    settings = dict(re.findall(r"(?m)^([\w-]+) *= *(.*)$", read(prefix / "pyvenv.cfg")))
    home = Path(settings["home"]).resolve().parent if "home" in settings else real.parent.parent
    version = re.match(r"3\.\d+", settings.get("version") or settings.get("version_info") or "")
    name = f"python{version[0]}" if version else real.name
    libraries = (top / lib / name for top in (real.parent.parent, home) for lib in ("lib", "lib64"))
    library = next((each for each in libraries if "os.py" in entries(each)), None)
    if library is None:
        return None
    tops = [prefix]
    if settings.get("include-system-site-packages", "true") == "true":
        tops += [home, home / "local", Path("~/.local").expanduser()]
    patterns = (f"lib*/{name}/*-packages", "lib/python3/dist-packages")
    sites = [site for top in tops for pattern in patterns for site in top.glob(pattern)]
    listed = (
        site / line
        for site in tuple(sites)
        for entry in entries(site)
        if entry.endswith(".pth")
        for line in read(site / entry).splitlines()
        if line and not line.startswith(("#", "import "))
    )
    extra = (root / each for each in os.environ.get("PYTHONPATH", "").split(os.pathsep) if each)
    # The project's own folders are read from the snapshot, and not from disk.
    sites += [each for each in (*listed, *extra) if not each.resolve().is_relative_to(root)]
    return Environment(library, tuple(dict.fromkeys(sites)))


def missing_in_our_library(parts: tuple[str, ...]) -> int | None:
    """The index of the first part that the standard library of our own Python lacks."""
    module = parts[0]
    for index, part in enumerate(parts[1:], 1):
        if _UNEXAMINED & set(module.split(".")) or _ELSEWHERE.fullmatch(part):
            return None
        if loaded := vars(sys.modules[module]).get(part) if module in sys.modules else None:
            module = loaded.__name__ if isinstance(loaded, ModuleType) else ""
        elif (members := _members(module)) is None:
            return None
        elif part not in members:
            return index
        else:
            module = members[part]
        if not module:
            break
    return None


@cache
def _members(module: str) -> dict[str, str] | None:
    """Each member, and its full name if it is a module. Isolated, Python sees only its library."""
    command = [sys.executable, "-I", "-S", "-B", "-W", "ignore", "-c", _LIST_MEMBERS, module]
    try:
        done = subprocess.run(command, cwd="/", input=b"", capture_output=True, timeout=30)
        return json.loads(done.stdout)
    except (OSError, ValueError, subprocess.TimeoutExpired):
        return None
