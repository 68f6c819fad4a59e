"""Ada and SPARK."""

from typing import TYPE_CHECKING

from ..language import Language, Waiver

if TYPE_CHECKING:
    from ..environments import Environment
    from ..packaging import Packaging


class Ada(Language):
    name = "ada"
    suffixes = (".ads", ".adb", ".ada")
    waiver_suffixes = (*suffixes, ".adc")  # a file of configuration pragmas
    test_files = r"(?:test_.*|(?:.*-|run_)?tests?)\.ad[abs]"
    generated = (
        r"(?:^|/)(?:b(?:__|~)[^/]+\.ad[bs]|config/\w+_config\.(?:ads|gpr|h))$"
        r"|(?:^|/)alire/(?:cache|tmp|build)/|\.(?:ali|[bl]exch|cswi|ad[bs]\.std(?:out|err))$"
    )

    def waivers(self, text: str) -> list[Waiver]:
        from .waivers import waivers_in

        return waivers_in(text)

    def withdrawal(self, old: str, new: str) -> Waiver | None:
        from .waivers import withdrawal_in

        return withdrawal_in(old, new)

    def packaging(self) -> "type[Packaging]":
        from .workspace import AdaPackaging

        return AdaPackaging

    def environment(self) -> "Environment":
        from .environment import AdaEnvironment

        return AdaEnvironment()
