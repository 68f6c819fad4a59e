"""What the standard library of the Python that we run on holds."""

import json
import re
import subprocess
import sys
from functools import cache
from types import ModuleType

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


def first_missing(parts: tuple[str, ...]) -> int | None:
    """The index of the first part of a dotted name that surely does not exist."""
    module = parts[0]
    for index, part in enumerate(parts[1:], 1):
        if _UNEXAMINED & set(module.split(".")) or _ELSEWHERE.fullmatch(part):
            return None
        members = _loaded_member(module, part) or _members(module)
        if members is None:
            return None
        if part not in members:
            return index
        module = members[part]
        if not module:  # only modules are looked into
            return None
    return None


def _loaded_member(module: str, name: str) -> dict[str, str]:
    """Where we have imported the module ourselves, there is no need to start a process."""
    value = vars(sys.modules[module]).get(name) if module in sys.modules else None
    if not value:
        return {}
    return {name: value.__name__ if isinstance(value, ModuleType) else ""}


@cache
def _members(module: str) -> dict[str, str] | None:
    """Each member, and its full name if it is a module. Isolated, Python sees only its library."""
    command = [sys.executable, "-I", "-S", "-B", "-W", "ignore", "-c", _LIST_MEMBERS, module]
    try:
        done = subprocess.run(command, cwd="/", input=b"", capture_output=True, timeout=30)
        return json.loads(done.stdout)
    except (OSError, ValueError, subprocess.TimeoutExpired):
        return None
