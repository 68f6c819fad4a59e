"""JavaScript and TypeScript."""

from typing import TYPE_CHECKING

from ..language import Language

if TYPE_CHECKING:
    from ..environments import Environment


class JavaScript(Language):
    name = "javascript"
    suffixes = (".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".mts", ".cts")
    test_files = r"test[_-].*\.[cm]?js|tests?\.[cm]?[jt]s|.*[.-](?:test|spec|test-d)\.[cm]?[jt]sx?"
    unread_suffixes = (".vue", ".svelte")
    declaration_suffixes = (".d.ts",)
    installed_code = r"(?:^|/)(?:node_modules|\.yarn)/|\.min\.[cm]?js$"
    file_suppression = r"// *@ts-nocheck|/\* *eslint-disable *\*/"

    def environment(self) -> "Environment":
        from .environment import NodeEnvironment

        return NodeEnvironment()
