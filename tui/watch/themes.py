"""The two themes, and what the sixteen terminal colours mean in each."""

from dataclasses import dataclass

from rich.color import parse_rgb_hex
from rich.terminal_theme import TerminalTheme
from textual.theme import Theme


@dataclass(frozen=True)
class Palette:
    dark: bool
    background: str
    panel: str
    border: str
    cursor: str
    text: str
    red: str
    green: str
    yellow: str
    blue: str
    magenta: str
    cyan: str
    added: str  # behind a diff's lines
    removed: str

    @property
    def name(self) -> str:
        return "holdsup-dark" if self.dark else "holdsup-light"

    @property
    def tints(self) -> dict[str, str]:
        return {"+": self.added, "-": self.removed}

    @property
    def theme(self) -> Theme:
        variables = {
            "line": self.border,
            "cursor": self.cursor,
            "footer-background": self.panel,
            "footer-key-foreground": self.blue,
            "scrollbar": self.border,
            "scrollbar-background": self.background,
        }
        return Theme(
            self.name,
            primary=self.blue,
            accent=self.magenta,
            warning=self.yellow,
            error=self.red,
            success=self.green,
            foreground=self.text,
            background=self.background,
            surface=self.background,
            panel=self.panel,
            dark=self.dark,
            variables=variables,
        )

    @property
    def terminal(self) -> TerminalTheme:
        hues = (self.red, self.green, self.yellow, self.blue, self.magenta, self.cyan)
        background, text, *colours = (
            parse_rgb_hex(colour[1:])
            for colour in (self.background, self.text, self.border, *hues, self.text)
        )
        return TerminalTheme(background, text, [*colours])


DARK = Palette(
    dark=True, background="#14171f", panel="#1e2330", border="#3a4256", cursor="#283149",
    text="#d8dee9", red="#ff7a85", green="#7fd88f", yellow="#ebc46c", blue="#7fb0ff",
    magenta="#d49cff", cyan="#66d4e0", added="#17301f", removed="#3a1d24",
)  # fmt: skip
LIGHT = Palette(
    dark=False, background="#fcfcfa", panel="#eceef2", border="#c2c8d4", cursor="#dde7fa",
    text="#161b26", red="#c21f32", green="#15753a", yellow="#8f6100", blue="#1f5bc4",
    magenta="#8a35c2", cyan="#0a7385", added="#e0f5e4", removed="#fde4e6",
)  # fmt: skip
