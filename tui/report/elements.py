"""HTML and SVG as a tree, so that text is escaped wherever it goes and can never be markup."""

from collections.abc import Iterable, Sequence
from xml.etree.ElementTree import Element

from ...core.text import printable
from ..marks import mark

Child = Element | str | None


def tag(name: str, *children: Child, **attributes: str | float) -> Element:
    """`name` is as in CSS: `p`, `p.faint`. Empty children are left out."""
    name, *classes = name.split(".")
    element = Element(name, {"class": " ".join(classes)} if classes else {})
    for key, value in attributes.items():
        text = printable(value) if isinstance(value, str) else f"{value:.1f}"
        element.set(key.replace("_", "-"), text)
    for child in children:
        if isinstance(child, Element):
            element.append(child)
        elif child and len(element):
            element[-1].tail = (element[-1].tail or "") + printable(child)
        elif child:
            element.text = (element.text or "") + printable(child)
    return element


def badge(state: str) -> Element:
    """A sign and a word, so that a state never rests on colour alone."""
    status = mark(state)
    return tag(f"span.badge.{status.colour}", f"{status.sign} {status.word}")


def table(kind: str, header: Sequence[str], rows: Iterable[Sequence[Child]]) -> Element:
    head = tag("tr", *(tag("th", title, scope="col") for title in header))
    body = (tag("tr", *(tag("td", cell) for cell in row)) for row in rows)
    return tag(f"table.{kind}", tag("thead", head), tag("tbody", *body))
