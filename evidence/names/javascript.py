"""Gaps in JavaScript and TypeScript, from the syntax tree and the project's files."""

import posixpath
import re
from collections import Counter
from collections.abc import Collection, Iterator
from pathlib import Path

from tree_sitter import Node

from ..bulk import FileEdit
from ..git import git
from ..source import Source
from ..syntax import trees
from ..syntax.modules import Import, exports_of, imports_of
from .javascript_globals import GLOBALS, NODE_MODULES
from .javascript_modules import Modules, target
from .world import Gap, World, entries, folders_above, is_written, lost_lines

_SCRIPTS = r"\.(?:[cm]?[jt]sx?|vue|svelte|html)$"
_BUILT = re.compile(
    r"(?i)(?:^|/)(?:dist|build|out|node_modules|\.\w[^/]*|\+types)(?:/|$)|generated|\.gen\b|\$"
)
_PACKAGE = re.compile(r"(@\w[\w.-]*/[\w.-]+|\w[\w.-]*)(?:/[^!]*)?")
_NAMES = ("identifier", "shorthand_property_identifier")
_OF_EVERY_OBJECT = ("hasOwnProperty", "toString", "constructor", "__esModule")
_EXPECTS_NOTHING = re.compile(
    r"\btypeof\b|[uU]ndefined|[tT]hrows?\(|ThrowError|[rR]ejects|\.catch\("
)
_DECLARING = re.compile(
    r".*(?:pattern|parameters?|_declaration|_specifier|_clause|_signature)|namespace_(?:im|ex)port"
    r"|(?:internal_)?module|import_alias|class|function_expression|generator_function|type_predicate"
    r"|asserts|labeled_statement|jsx_namespace_name"
)


class JavaScriptWorld(World):
    def __init__(self, source: Source, base: Source, root: Path) -> None:
        super().__init__(source, base, root)
        self._modules, self._base_modules = Modules(source), Modules(base)

    def removed_names(self, edit: FileEdit) -> set[str]:
        if edit.old_path not in self.source:
            folder, _, name = edit.old_path.rpartition("/")
            stem = name.partition(".")[0]
            return {stem, posixpath.basename(folder) if stem == "index" else ""} - {""}
        if not lost_lines(edit).strip():
            return set()
        roots = (trees.parse(edit.path, text) for text in (edit.old_text, edit.text))
        before, now = (exports_of(root) if root else None for root in roots)
        if before is None:
            return set()
        gone = before.names - (now.names if now else set())
        stem = posixpath.basename(edit.path).partition(".")[0]
        return gone - {"default"} | ({stem} if "default" in gone else set())

    def gaps(self, edit: FileEdit, removed: Collection[str]) -> Iterator[Gap]:
        root = trees.parse(edit.path, edit.text)
        if root is None or root.has_error:
            return
        imports = list(imports_of(root))
        bound, used = _names(root)
        is_module = imports or any(each.type == "export_statement" for each in root.children)
        if is_module and edit.text != edit.old_text and not edit.path.endswith(".d.ts"):
            yield from self._undefined(edit, [n for n in used if trees.text_of(n) not in bound])

        def is_affected(node: Node) -> bool:
            lines = range(trees.line_of(node), node.end_point[0] + 2)
            words = re.findall(r"[\w$-]+", trees.text_of(node))
            is_added = edit.path != edit.old_path or any(line in edit.added for line in lines)
            return (is_added or any(word in removed for word in words)) and not _is_guarded(node)

        for each in imports:
            statement = (
                each.node.parent if each.names and each.node.type in trees.CALLS else each.node
            )
            if is_affected(statement or each.node):
                yield from self._unresolved(edit.path, each)
            whole = {
                local for local, name in each.names.items() if name == "*" and bound[local] == 1
            }
            for member in _members(whole, used) if each.module.startswith(".") else ():
                if is_affected(member):
                    yield from self._unexported(
                        edit.path, each, trees.field(member, "property"), member
                    )

    def _undefined(self, edit: FileEdit, unbound: list[Node]) -> Iterator[Gap]:
        excused: dict[str, bool] = {}
        for node in unbound:
            name = trees.text_of(node)
            if name not in excused:
                excused[name] = name in GLOBALS or self._may_be_global(name, edit)
            if not excused[name] and not _is_guarded(node):
                yield Gap("name", name, trees.line_of(node), "is not defined", False)

    def _may_be_global(self, name: str, edit: FileEdit) -> bool:
        word = re.escape(name)
        if name.startswith(("_", "$")) or re.search(
            rf"typeof {word}\b|/\* *globals? [^*]*\b{word}\b", edit.text
        ):
            return True
        # A capital may start any class of the web's, unless the project had or has it as its own.
        own = rf"^(?:export )?(?:default )?(?:async )?(?:class|function|const|let|enum) {word}\b"
        if name[0].isupper() and not is_written(self.base, name, own, _SCRIPTS):
            return True
        planted = (
            rf"\b(?:global|globalThis|window|self)\b[^\n.]{{0,12}}\.{word} *=[^=]|Global\(.{word}\b"
            rf"|\bdeclare (?:global\b[\s\S]*\b|\w+ ){word}\b"
        )
        settings = rf"""auto-?import|"nuxt"|["']{word}["']|\b{word}:"""
        return bool(re.search(settings, self._modules.settings)) or is_written(
            self.source, name, planted, _SCRIPTS
        )

    def _unresolved(self, importer: str, imported: Import) -> Iterator[Gap]:
        module, line = imported.module, trees.line_of(imported.node)
        if not module.startswith("."):
            if package := _PACKAGE.fullmatch(module):
                yield from self._missing_package(importer, package[1], line)
        elif self._modules.files(importer, module):
            for name in set(imported.names.values()) - {"*"}:
                yield from self._unexported(importer, imported, name, imported.node)
        elif not self._may_be_built(importer, module):
            # Data may be written before the call that loads it.
            is_late = imported.node.type in trees.CALLS and module.endswith(".json")
            yield Gap("import", module, line, "does not exist", not is_late)

    def _unexported(self, importer: str, imported: Import, name: str, node: Node) -> Iterator[Gap]:
        if name in _OF_EVERY_OBJECT or self._modules.may_export(
            importer, imported.module, name, frozenset()
        ):
            return
        # From `require`, a missing member is only undefined; a bundler may make up a default.
        is_certain = imported.node.type not in trees.CALLS and name != "default"
        problem = f"is not exported by {imported.module}"
        yield Gap("attribute", name, trees.line_of(node), problem, is_certain)

    def _may_be_built(self, importer: str, module: str) -> bool:
        path = target(importer, module)
        if self._base_modules.files(importer, module) and not _BUILT.search(path):
            return False
        folder, _, name = path.rpartition("/")
        if (
            path == "."
            or path.startswith("..")
            or _BUILT.search(path)
            or "rootDirs" in self._modules.settings
        ):
            return True
        if any(
            each.partition(".")[0] == name.partition(".")[0]
            and self.is_unrecorded(posixpath.join(folder, each))
            for each in entries(self.root / folder)
        ):
            return True
        spellings = (path, f"{path}.js", f"{path}.ts", f"{path}/index.js")
        return bool(git(self.root, "check-ignore", "--no-index", "--", *spellings))

    def _missing_package(self, importer: str, name: str, line: int) -> Iterator[Gap]:
        if name in NODE_MODULES or name in self._base_modules.packages:
            return
        folders = [*(self.root / each for each in folders_above(importer)), *self.root.parents]

        def is_installed(package: str) -> bool:
            homes = (f / "node_modules" / kind for f in folders for kind in ("", "@types"))
            return any(entries(home / package) for home in homes)

        quoted = rf"""["'/]{re.escape(name)}["'/@]"""
        manifests = [posixpath.join(each, "package.json") for each in folders_above(importer)]
        required = [each for path in manifests for each in self._base_modules.required(path)]
        if (
            is_installed(name)
            or not any(path in self.source for path in manifests)
            or not all(map(is_installed, required))
            or is_written(self.base, name, rf"(?:from|require|import|module)\W+{quoted}", _SCRIPTS)
            or is_written(self.source, name, rf"(?:^|[\s\"'/]){re.escape(name)}[\"'@:]", r"lock")
        ):
            return
        if name in self._modules.packages:
            if not any(
                self.source.table(p).get("name") == name
                for p in self.source.paths
                if p.endswith("package.json")
            ):
                problem = "is newly declared, and is neither installed nor locked: it may not exist"
                yield Gap("dependency", name, line, problem, False)
            return
        # It may be an alias, or a path from a base folder.
        first = re.escape(name.partition("/")[0])
        is_local = any(re.search(rf"(?:^|/){first}[/.]", path) for path in self.source.paths)
        if not is_local and not re.search(rf"(?<![\w-]){first}(?![\w-])", self._modules.settings):
            yield Gap("import", name, line, "is not in the project, installed or declared", False)


def _names(root: Node) -> tuple[Counter[str], list[Node]]:
    """How often each name is bound, in whatever scope, and the nodes that read one."""
    bound, used = Counter[str](), list[Node]()
    waiting = [root]
    while waiting:
        node = waiting.pop()
        for index, child in enumerate(node.children):
            if child.type in ("shorthand_property_identifier_pattern", "type_identifier"):
                bound[trees.text_of(child)] += 1
            elif child.type not in _NAMES:
                waiting.append(child)
            elif _binds(node, node.field_name_for_child(index)):
                bound[trees.text_of(child)] += 1
            elif not (
                node.type.startswith("jsx_")
                and node.type.endswith("element")
                and trees.text_of(child)[0].islower()
            ):
                used.append(child)
    return bound, used


def _binds(parent: Node, place: str | None) -> bool:
    if parent.type in (
        "variable_declarator",
        "arrow_function",
        "for_in_statement",
        "assignment_expression",
    ):
        return place in ("name", "parameter", "left")
    if place == "right" or (place == "value" and parent.type != "pair_pattern"):
        return False
    return parent.type != "extends_clause" and bool(_DECLARING.fullmatch(parent.type))


def _members(objects: Collection[str], used: list[Node]) -> Iterator[Node]:
    """The reads of these objects' members. None if one is ever written to."""
    holders = (node.parent for node in used if trees.text_of(node) in objects)
    members = [each for each in holders if each and each.type == "member_expression"]
    if not any(
        m.parent and m.parent.child_by_field_name("left") == m and "assignment" in m.parent.type
        for m in members
    ):
        yield from members


def _is_guarded(node: Node) -> bool:
    """Whether the code is prepared to find nothing."""
    around = list(trees.ancestors(node))
    if node.type not in (*_NAMES, "member_expression") and any(
        n.type == "try_statement" for n in around
    ):
        return True
    statement = next((n for n in around if n.type.endswith(("_statement", "_declaration"))), node)
    return bool(_EXPECTS_NOTHING.search(trees.text_of(statement).partition("{")[0]))
