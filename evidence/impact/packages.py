"""JavaScript and TypeScript by file, Go by package, and Rust by crate."""

import posixpath
import re
from collections.abc import Iterator

from ...core.tables import as_table
from ..source import Source, inside
from .outline import DYNAMIC, HAS_TESTS, Outline

SUFFIXES = (".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".mts", ".cts", ".go", ".rs")

_SPECIFIER = re.compile(r"""\b(?:from|import|require|mock)\s*\(?\s*["']([^"'\n]+)["']""")
_COMPUTED = re.compile(r"""\b(?:import|require)\s*\(\s*[^"'\s]""")
_SCRIPT_ENDING = re.compile(r"(?:/index)?(?:\.[cm]?[jt]sx?)?$")
_ALIAS = re.compile(r"^(?:[@~#]/|#|src/)")
_GO_IMPORTS = re.compile(r"(?m)^import\s*(\([^)]*\)|.*)")
_CRATE_FOLDER = re.compile(r"(?:^|/)(?:src|tests|benches|examples)/.*|/?[^/]*$")


def outline(path: str, text: str) -> Outline:
    found, folder = Outline(), posixpath.dirname(path)
    if path.endswith(".go"):
        found.use(f"folder:{folder}")
        for name in re.findall(r'"([^"]+)"', " ".join(_GO_IMPORTS.findall(text))):
            found.use(f"go:{name}")
    elif path.endswith(".rs"):
        found.use(f"crate at:{_crate_folder(path)}")
        for name in set(re.findall(r"(?<![\w:])([a-z]\w*)::", text)):
            found.use(f"crate:{name}")
        if re.search(r"#\[(?:\w+::)?test\b", text):
            found.use(HAS_TESTS)
    else:
        for name in _SPECIFIER.findall(text):
            found.use(
                f"js:{_stem(inside(folder, name) if name[0] == '.' else _ALIAS.sub('', name))}"
            )
            found.use(f"npm:{'/'.join(name.split('/')[: 1 + name.startswith('@')])}")
        if _COMPUTED.search(text):
            found.use(DYNAMIC)
    return found


def keys(path: str, source: Source) -> Iterator[str]:
    """Those by which other files refer to this one."""
    if path.endswith(".go"):
        yield f"folder:{posixpath.dirname(path)}"
        if manifest := source.nearest("go.mod", path):
            module = re.search(r'(?m)^module\s+"?([^\s"]+)', source.text(manifest))
            below = posixpath.relpath(
                f"/{posixpath.dirname(path)}", f"/{posixpath.dirname(manifest)}"
            )
            yield f"go:{inside(module[1] if module else '', below)}"
    elif path.endswith(".rs"):
        yield f"crate at:{_crate_folder(path)}"
        if manifest := source.nearest("Cargo.toml", path):
            name = as_table(source.table(manifest), "package").get("name")
            yield f"crate:{str(name).replace('-', '_')}"
    else:
        yield from (f"js:{_stem(path)}", f"js:{_stem(path.rpartition('src/')[2])}")
        if manifest := source.nearest("package.json", path):
            yield f"npm:{source.table(manifest).get('name')}"
            yield f"js:{posixpath.dirname(manifest) or '.'}"  # as in require("..")


def _stem(path: str) -> str:
    return _SCRIPT_ENDING.sub("", path, count=1)


def _crate_folder(path: str) -> str:
    return _CRATE_FOLDER.sub("", path, count=1)
