"""An agent's message as Markdown, with its claims marked. No link or HTML in it is live."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode
from rich import box
from rich.console import Console, ConsoleOptions, Group, RenderableType, RenderResult
from rich.segment import Segment
from rich.table import Table
from rich.text import Text

from ..core.records import Claim, ClaimStatus
from ..core.text import counted, one_line, printable
from .marks import FAINT, mark, plain

_MOST_CHARACTERS = 20_000
_MOST_LINES = 300
_MOST_COLUMNS = 8
_DEEPEST = 16
_CODE = "cyan"
_STYLES = {"strong": "bold", "em": "italic", "s": "strike", "code_inline": _CODE}
# Unicode's noncharacters carry each claim's edges through the parser. No entity can spell one.
_OPENS = dict(zip(ClaimStatus, "\ufdd0\ufdd1\ufdd2", strict=True))
_CLOSES = dict(zip(ClaimStatus, "\ufdd3\ufdd4\ufdd5", strict=True))
_STATUSES = {edge: status for edges in (_OPENS, _CLOSES) for status, edge in edges.items()}
_EDGE = re.compile(f"([{''.join(_STATUSES)}])")
# An edge goes inside the markup around a claim, where it does not change how that is parsed.
_LEADING_MARKUP = re.compile(r"(?>[\s*_~`|#>+-]|\d+[.)]\s)*")
_TRAILING_MARKUP = " \t\r\n*_~`|"


def render_message(message: str, claims: Sequence[Claim] = ()) -> RenderableType:
    """Each claim is underlined, and followed by the sign of its status."""
    source = printable(_with_edges(message, claims))
    if len(source) <= _MOST_CHARACTERS and source.count("\n") <= _MOST_LINES:
        return _Document(source).rendered()
    half = min(_MOST_CHARACTERS, len(source)) // 2
    head = "".join(source[:half].splitlines(keepends=True)[: _MOST_LINES // 2])
    tail = "".join(source[-half:].splitlines(keepends=True)[-_MOST_LINES // 2 :])
    gap = plain(f"… {counted(len(source) - len(head) - len(tail), 'character')} left out …", FAINT)
    return Group(_Document(head).rendered(), gap, _Document(tail).rendered())


def opening_words(message: str) -> str:
    """Its first line of prose, without markup. Headings and code count only for want of one."""
    tree = _parsed(_EDGE.sub("", printable(message)))
    document = _Document("")
    lines = [
        (node.type == "heading", line)
        for node in tree.walk()
        if node.type in ("paragraph", "heading")
        for line in document.inline(node).plain.split("\n")
        if re.search(r"\w", line)
    ]
    # "Summary:" and "Here is what changed:" only announce what follows.
    prose = (line for is_heading, line in lines if not is_heading and not _is_a_title(line))
    return one_line(next(prose, lines[0][1] if lines else ""))


def _is_a_title(line: str) -> bool:
    return line.rstrip().endswith(":") or line.strip().isalpha()


def _parsed(source: str) -> SyntaxTreeNode:
    """Nesting that is too deep to draw, or to walk, is left as it was written."""
    tokens = _parser().parse(source)
    if any(each.level > _DEEPEST for token in tokens for each in (token, *(token.children or ()))):
        tokens = MarkdownIt("zero").parse(source)
    return SyntaxTreeNode(tokens)


@cache
def _parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"])
    # These would hide or change what the agent wrote.
    return parser.disable(["entity", "reference", "autolink"])


def _with_edges(message: str, claims: Sequence[Claim]) -> str:
    message = _EDGE.sub("\ufffd", message)
    parts: list[str] = []
    position = 0
    for (start, end), status in sorted((_locate(claim, message), claim.status) for claim in claims):
        if start == end:
            continue
        leading = _LEADING_MARKUP.match(message, start, end)
        start = max(position, leading.end() if leading else start)
        words = message[start:end].rstrip(_TRAILING_MARKUP)
        if not words and parts[-1:] == [_CLOSES[status]]:
            continue  # it lies inside another, which has its sign
        parts += [message[position:start], _OPENS[status], words, _CLOSES[status]]
        position = start + len(words)
    return "".join([*parts, message[position:]])


def _locate(claim: Claim, message: str) -> tuple[int, int]:
    """Redaction can shift a message under its spans, so a span must still hold the claim."""
    start, end = claim.span
    if start < end and message[start:end] == claim.text:
        return start, end
    if (found := message.find(claim.text)) >= 0:
        return found, found + len(claim.text)
    return (start, end) if 0 <= start < end <= len(message) else (0, 0)


@dataclass
class _Hanging:
    """Blocks behind a bullet or a bar."""

    first: str
    rest: str
    blocks: list[RenderableType]

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        inner = options.update(width=max(1, options.max_width - len(self.first)), height=None)
        lines = console.render_lines(Group(*self.blocks), inner, pad=False)
        for number, line in enumerate(lines or [[]]):
            yield Segment(self.rest if number else self.first, console.get_style(FAINT))
            yield from line
            yield Segment.line()


class _Document:
    """Is read once, from its start, since a claim may run on into the next block."""

    def __init__(self, source: str) -> None:
        self._source = source
        self._claim_style = ""

    def rendered(self) -> RenderableType:
        return Group(*self._blocks(_parsed(self._source)))

    def inline(self, parent: SyntaxTreeNode) -> Text:
        text = Text()
        for node in parent.children:
            text.append_text(self._span(node))
        return text

    def _blocks(self, parent: SyntaxTreeNode) -> Iterator[RenderableType]:
        for node in parent.children:
            before = node.previous_sibling
            if before and before.type != "heading" and parent.type != "list_item":
                yield Text()
            yield self._block(node)

    def _block(self, node: SyntaxTreeNode) -> RenderableType:
        match node.type:
            case "heading":
                return Text.assemble(self.inline(node), style="bold")
            case "bullet_list" | "ordered_list":
                return Group(*map(self._item, node.children))
            case "blockquote":
                return _Hanging("▎ ", "▎ ", list(self._blocks(node)))
            case "fence" | "code_block":
                return _Hanging("  ", "  ", [self._words(node.content.rstrip("\n"), _CODE)])
            case "table":
                return self._table(node)
            case "hr":
                return plain("─" * 20, FAINT)
            case _:
                return self.inline(node)

    def _item(self, node: SyntaxTreeNode) -> RenderableType:
        bullet = f"{node.info}{node.markup} " if node.info else "• "
        return _Hanging(bullet, " " * len(bullet), list(self._blocks(node)))

    def _table(self, node: SyntaxTreeNode) -> RenderableType:
        rows = (row for part in node.children for row in part.children)
        header, *body = ([self.inline(cell) for cell in row.children] for row in rows)
        if len(header) > _MOST_COLUMNS:
            filled = ([cell for cell in row if cell] for row in (header, *body))
            return Group(*(Text(" │ ").join(row) for row in filled))
        table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, border_style=FAINT)
        for cell in header:
            table.add_column(cell, overflow="fold")
        for row in body:
            table.add_row(*row)
        return table

    def _span(self, node: SyntaxTreeNode) -> Text:
        if node.type in ("softbreak", "hardbreak"):
            return Text("\n")
        if node.type in ("link", "image"):
            text = self.inline(node)
            address = str(node.attrs.get("href") or node.attrs.get("src") or "")
            return text if address in ("", text.plain) else text + plain(f" ({address})", FAINT)
        if not node.children:
            return self._words(node.content, _STYLES.get(node.type, ""))
        text = self.inline(node)
        if node.markup == "__" and text.plain.isidentifier():  # as in __init__.py
            return Text.assemble("__", text, "__")
        return Text.assemble(text, style=_STYLES.get(node.type, ""))

    def _words(self, content: str, style: str) -> Text:
        text = Text(style=style)
        for piece in _EDGE.split(content):
            if piece not in _STATUSES:
                text.append(piece.expandtabs(4), self._claim_style)
                continue
            status = mark(_STATUSES[piece])
            if piece in _OPENS.values():
                self._claim_style = f"underline {status.colour}"
            else:
                self._claim_style = ""
                text.append(f" {status.sign}", f"bold {status.colour}")
        return text
