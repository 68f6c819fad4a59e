"""The Alire, GPRbuild, GNAT and GNATprove that a command used."""

import re
from collections.abc import Iterator

from ..calls import Call
from .alire import Settings, locked

_USES = {
    "alr": ("gprbuild", "gnat"),
    "gprbuild": ("gprbuild", "gnat"),
    "gnatmake": ("gnat",),
    "gnatprove": ("gnatprove",),
}
_CHOOSES_A_COMPILER = r"(?i)--(?:target|config|GCC)=|\bfor\s+(?:Target|Driver|Toolchain_\w+)\b"


def versions_in(call: Call) -> Iterator[tuple[str, str]]:
    if call.program not in _USES or call.launcher not in ("", "alr"):
        return
    provided: dict[str, str] = {}
    if "alr" in (call.program, call.launcher):
        yield "alr", call.version(call.find(call.step.path if call.program == "alr" else "alr"))
        provided = _provided_by_alire(call)
    for tool in _USES[call.program]:
        if tool == "gnat" and _chooses_a_compiler(call):
            continue
        # GPRbuild finds a GNAT by its `gnatls`.
        own = call.step.path if call.program in (tool, "gnatmake") else tool
        word = "gnatls" if own == "gnat" else own
        yield tool, provided.get(tool) or call.version(call.find(word))


def _provided_by_alire(call: Call) -> dict[str, str]:
    """A crate's own dependency goes before the user's selection, and that before PATH."""
    crate = next((each for each in call.folders_upward() if call.text(each / "alire.toml")), None)
    if crate is None:
        return {}
    settings = Settings(crate, call.variables)
    selected = {tool: settings.selected(tool) for tool in _USES["alr"]}
    provided = {tool: each[1] for tool, each in selected.items() if each}
    for name, version in locked(crate).items():
        if tool := re.fullmatch(
            r"(gnat)(?:_native|_external|_\w+_elf)?|(gprbuild|gnatprove)", name
        ):
            provided[tool[1] or tool[2]] = version
    return provided


def _chooses_a_compiler(call: Call) -> bool:
    paths = call.source.paths if call.source else ()
    projects = (call.text(call.root / path) for path in paths if path.endswith(".gpr"))
    return any(re.search(_CHOOSES_A_COMPILER, text) for text in (*call.step.arguments, *projects))
