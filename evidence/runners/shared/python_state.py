"""Runs inside the project's Python, 3.8 or newer: what one test can leave behind for the next.

That is all that the project's own modules and the shared fixtures can reach, the names in every
other module and its classes, and the settings of the process.
"""

from __future__ import annotations

import gc
import io
import itertools
import locale
import operator
import os
import random
import socket
import sys
import sysconfig
import threading
import types
import weakref
from collections.abc import Callable, Collection, Iterable
from contextlib import suppress
from typing import Any

# ruff: noqa: PTH109, PTH120 (a test may have put a fake in pathlib's place)

_MOST_OBJECTS = 300_000
_MOST_BYTES = 4 << 20
_ATOMS = (str, bytes, int, float, bool, type(None))
_NOT_ENTERED = (types.ModuleType, types.CodeType, types.FrameType, types.BuiltinFunctionType)
_MACHINERY = ("_pytest", "pluggy", "logging", "_abc", "os", "typing")  # busy during every test
# Python and the runners write these as they go.
_BOOKKEEPING = {
    "__builtins__", "__loader__", "__spec__", "__warningregistry__", "__annotations__",
    "__slotnames__", "_classSetupFailed", "_class_cleanups", "tearDown_exceptions",
}  # fmt: skip
# The runners swap these for the time of each test.
_SWAPPED = {
    "sys": ("stdin", "stdout", "stderr", "unraisablehook", "last_value", "last_traceback"),
    "threading": ("excepthook",),
    "warnings": ("filters", "showwarning", "_showwarnmsg_impl"),
}
_LIBRARIES = (sysconfig.get_path("stdlib"), os.path.dirname(__file__))


class Unseen(Exception):
    """Some state cannot be compared."""


def names_in(holder: Any) -> dict[str, Any]:
    """Without running any code of its own, as a lazy module or a proxy would."""
    try:
        return object.__getattribute__(holder, "__dict__")
    except (AttributeError, TypeError):
        return {}


def _names_of(holder: Any) -> dict[str, Any]:
    """Of a module or a class."""
    if _is_a(holder, type):
        return vars(type)["__dict__"].__get__(holder)
    return names_in(holder)


def _is_a(value: object, kind: type) -> bool:
    """Unlike `isinstance`, it does not wake a proxy."""
    return issubclass(type(value), kind)


class State:
    """Each thing is remembered as it was when it was first noted."""

    def __init__(self, own_packages: Collection[str], is_new_file: Callable[[str], bool]) -> None:
        self._own_packages = own_packages
        self._is_new_file = is_new_file
        self._modules: dict[str, Any] = {}
        self._own: set[str] = set()
        self._objects: dict[int, tuple[Any, list[Any], str]] = {}
        self._namespaces: dict[int, tuple[Any, dict[str, Any]]] = {}
        self._settings = _settings()

    def note_modules(self, names: Iterable[str]) -> None:
        own: list[Any] = []
        for name in names:
            module = self._modules[name] = sys.modules.get(name)
            file = str(names_in(module).get("__file__") or "")
            if not self.is_own(name, file):
                self._note_library(module)
            elif not self._is_new_file(file):  # no old test reads what that keeps to itself
                self._own.add(name)
                own.append(module)
        for module in own:
            parts = _entries(module)
            self._objects[id(module)] = module, parts, f"the module {module.__name__}"
            for name, value in zip(parts[::2], parts[1::2]):  # noqa: B905 (new in Python 3.10)
                self.note([value], f"{module.__name__}.{name}")

    def is_own(self, name: str, file: str) -> bool:
        if "-packages" in file:
            return name.partition(".")[0] in self._own_packages
        return bool(file) and not file.startswith(_LIBRARIES)

    def unnoted_modules(self) -> list[str]:
        return [name for name in list(sys.modules) if name not in self._modules]

    def note(self, values: Iterable[Any], label: str = "a shared fixture") -> None:
        waiting = list(values)
        while waiting:
            value = waiting.pop()
            if id(value) in self._objects or not self._is_entered(value):
                continue
            if len(self._objects) > _MOST_OBJECTS:
                raise Unseen("there is too much state to compare")
            parts = self._parts_of(value)
            self._objects[id(value)] = value, parts, label
            waiting += parts

    def difference(self, still_loading: Collection[str] = ()) -> str | None:
        """In a few words, something that is no longer as it was."""
        if _settings() != self._settings:
            return "a setting of the process"
        for name, module in self._modules.items():
            if sys.modules.get(name) is not module:
                return f"the module {name}"
        for name in self.unnoted_modules():
            if name not in still_loading:
                return f"the module {name}"
        for holder, before in self._namespaces.values():
            if name := _rebound(holder, before):
                return f"{holder.__name__}.{name}"
        for value, before, label in self._objects.values():
            now = self._parts_of(value)
            if len(now) != len(before) or not all(map(_is_same, before, now)):
                return label
        return None

    def _parts_of(self, value: Any) -> list[Any]:
        if not _is_a(value, weakref.WeakKeyDictionary):
            return _parts(value)
        # No old test can ask for what is kept under an object of the new one.
        return [part for pair in value.items() if id(pair[0]) in self._objects for part in pair]

    def _is_entered(self, value: Any) -> bool:
        kind: Any = type(value)  # pyright: ignore[reportUnknownVariableType]
        if kind in _ATOMS or issubclass(kind, _NOT_ENTERED):
            return False
        if issubclass(kind, type):
            return _names_of(value).get("__module__") in self._own
        is_busy = value is sys.modules or value is sys.path
        return not is_busy and str(kind.__module__).partition(".")[0] not in _MACHINERY

    def _note_library(self, module: Any) -> None:
        if not _is_a(module, types.ModuleType):
            return
        names = names_in(module).copy()
        self._namespaces[id(module)] = module, names
        for value in names.values():
            is_a_new_class = _is_a(value, type) and id(value) not in self._namespaces
            if is_a_new_class and _names_of(value):  # one in C has none before its first use
                self._namespaces[id(value)] = value, _names_of(value).copy()


def _is_same(before: object, now: object) -> bool:
    return before is now or (type(before) in _ATOMS and type(now) is type(before) and now == before)


def _entries(holder: Any) -> list[Any]:
    """The names and values of a module or class. Importing a submodule changes nothing here."""
    entries: list[Any] = []
    for name, value in list(_names_of(holder).items()):
        is_submodule = value is not None and value is sys.modules.get(f"{holder.__name__}.{name}")
        if name not in _BOOKKEEPING and not is_submodule:
            entries += name, value
    return entries


def _parts(value: Any) -> list[Any]:
    kind: Any = type(value)  # pyright: ignore[reportUnknownVariableType]
    if issubclass(kind, (type, types.ModuleType)):
        return _entries(value)
    if kind is types.FunctionType:
        defaults = value.__defaults__, value.__kwdefaults__
        return [value.__code__, *defaults, value.__closure__, vars(value)]
    if kind is dict:
        return [*value, *value.values()]
    if kind in (list, tuple):
        return list(value)
    if issubclass(kind, socket.socket) or hasattr(kind, "commit"):
        raise Unseen("the tests share a connection")
    names_in(value)  # or else the first look at its `__dict__` would pass for a change
    keys: list[Any] = list(dict.keys(value)) if issubclass(kind, dict) else []  # pyright: ignore
    return [*gc.get_referents(value), *keys, _content(value, kind)]


def _content(value: Any, kind: Any) -> Any:
    """What the garbage collector does not see."""
    if kind in (io.StringIO, io.BytesIO):
        return value.closed or value.getvalue()
    if kind is random.Random:
        return hash(value.getstate())
    if kind is itertools.count:
        return repr(value)
    if hasattr(kind, "__length_hint__"):
        return operator.length_hint(value)
    with suppress(TypeError, ValueError), memoryview(value) as view:
        if view.nbytes > _MOST_BYTES:
            raise Unseen("there is too much state to compare")
        return view.tobytes()
    return None


def _rebound(holder: Any, before: dict[str, Any]) -> str | None:
    """A library fills in its private and empty names as it goes. Nothing else may change."""
    is_class = _is_a(holder, type)
    now = _names_of(holder)
    if len(now) == len(before) and all(map(operator.is_, before.values(), now.values())):
        return None
    for name in {*before, *now}:
        old, new = before.get(name), now.get(name)
        if old is new or name in _BOOKKEEPING or name in _SWAPPED.get(holder.__name__, ()):
            continue
        if old is None and (is_class or holder.__name__ == "builtins") and callable(new):
            return name
        if callable(old) or (old is not None and not name.startswith("_")):
            return name
    return None


def _settings() -> list[Any]:
    variables = {k: v for k, v in os.environ.items() if k != "PYTEST_CURRENT_TEST"}
    process = [variables, os.getcwd(), locale.setlocale(locale.LC_ALL), threading.active_count()]
    python = [sys.getrecursionlimit(), list(sys.meta_path), list(sys.argv), random.getstate()]
    return [*process, *python, _decimal_context()]


def _decimal_context() -> Any:
    """None while it is the default, so that importing the module changes nothing."""
    decimal: Any = sys.modules.get("decimal")
    if decimal is None:
        return None
    now, usual = ((c.prec, c.rounding) for c in (decimal.getcontext(), decimal.DefaultContext))
    return None if now == usual else now
