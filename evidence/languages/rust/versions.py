"""The cargo and rustc that a command used. rustup's proxies are never asked: they may download."""

import re
import tomllib
from collections.abc import Iterator
from pathlib import Path

from ....core.tables import as_table
from ..calls import Call, Unknown


def versions_in(call: Call) -> Iterator[tuple[str, str]]:
    if call.program not in ("cargo", "rustc") or call.launcher:
        return
    found = call.find(call.step.path)
    yield call.program, call.version(_behind_proxy(call, found))
    if call.program == "rustc" or _names_a_compiler(call):
        return
    if chosen := call.variable("RUSTC") or call.variable("CARGO_BUILD_RUSTC"):
        compiler = call.find(chosen)
    else:
        compiler = call.find("rustc")
        # Whether rustup puts its own folder first on PATH depends on its version.
        if _is_a_proxy(found) and not _is_a_proxy(compiler):
            return
    yield "rustc", call.version(_behind_proxy(call, compiler))


def _names_a_compiler(call: Call) -> bool:
    home = Path(call.variable("CARGO_HOME") or call.home / ".cargo")
    folders = [home, *(folder / ".cargo" for folder in call.folders_upward())]
    configs = [call.text(folder / name) for folder in folders for name in ("config.toml", "config")]
    return any(re.search(r"\brustc\s*=", text) for text in (*configs, *call.step.arguments))


def _is_a_proxy(program: Path) -> bool:
    """It is a link to rustup, of either kind, or else a copy of it."""
    rustup = program.with_name("rustup")
    is_alike = rustup.exists() and rustup.stat().st_size == program.stat().st_size
    return is_alike or program.resolve().name.startswith("rustup")


def _behind_proxy(call: Call, program: Path) -> Path:
    if not _is_a_proxy(program):
        return program
    home = Path(call.variable("RUSTUP_HOME") or call.home / ".rustup")
    settings = tomllib.loads(call.text(home / "settings.toml"))
    name = _toolchain(call, as_table(settings, "overrides")) or settings.get("default_toolchain")
    # Its folder's name ends in the host, which starts with a letter, as a date does not.
    host = re.escape(str(settings.get("default_host_triple", ""))) or "[a-z].*"
    pattern = rf"{re.escape(str(name))}(?:-{host})?"
    fitting = [each for each in (home / "toolchains").iterdir() if re.fullmatch(pattern, each.name)]
    if len(fitting) != 1:
        raise Unknown(name)
    return fitting[0] / "bin" / program.name


def _toolchain(call: Call, overrides: dict[str, object]) -> str:
    """In rustup's order. Empty for the default."""
    first = "".join(call.step.arguments[:1])
    if first.startswith("+"):
        return first[1:]
    if chosen := call.variable("RUSTUP_TOOLCHAIN"):
        return chosen
    for folder in call.folders_upward():
        if str(folder) in overrides:
            return str(overrides[str(folder)])
        text = call.text(folder / "rust-toolchain") or call.text(folder / "rust-toolchain.toml")
        if len(text.split()) == 1 and "[" not in text:
            return text.strip()
        if text:
            toolchain = as_table(tomllib.loads(text), "toolchain")
            if "path" in toolchain:
                raise Unknown("a toolchain that the project brings")
            return str(toolchain.get("channel", ""))
    return ""
