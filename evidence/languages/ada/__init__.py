"""Ada and SPARK."""

from typing import TYPE_CHECKING

from ..language import Language

if TYPE_CHECKING:
    from ..environments import Environment
    from ..packaging import Packaging


class Ada(Language):
    name = "ada"
    suffixes = (".ads", ".adb", ".ada")
    test_files = r"(?:test_.*|(?:.*-|run_)?tests?)\.ad[abs]"
    generated = (
        r"(?:^|/)(?:b(?:__|~)[^/]+\.ad[bs]|config/\w+_config\.(?:ads|gpr|h))$"
        r"|(?:^|/)alire/(?:cache|tmp|build)/|\.(?:ali|[bl]exch|cswi|ad[bs]\.std(?:out|err))$"
    )

    def packaging(self) -> "type[Packaging]":
        from .workspace import AdaPackaging

        return AdaPackaging

    def environment(self) -> "Environment":
        from .environment import AdaEnvironment

        return AdaEnvironment()
