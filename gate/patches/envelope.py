"""Take a diff out of what it came in: an encoding, a mail or a series of mails."""

import codecs
import re
from dataclasses import dataclass, field

from ...core.errors import HoldsupError
from ...core.text import decode, sniff_encoding
from .sections import Section, SectionReader

_FIRST_HEADER = re.compile(rb"^ *(?:diff --git|\+\+\+) .*", re.MULTILINE)
_MAIL_START = re.compile(rb"^From [0-9a-f]{40,64} Mon Sep 17 00:00:00 2001\n", re.MULTILINE)
_MAIL_HEADERS = re.compile(rb"(?:From .*\n)?(?:[\w-]+: .*\n|[ \t].*\n)*?Subject: ")
_DIFFSTAT = re.compile(rb"^---\n(?:(?!diff --git ).*\n)*? \d+ files? changed.*\n", re.MULTILINE)


@dataclass
class Patch:
    steps: list[list[Section]] = field(default_factory=list[list[Section]])  # one a commit
    message: str = ""  # a mail's subject and body, or the prose around the diff
    author: tuple[str, str] | None = None  # of the first mail: name and address


def read_patch(text: bytes | str) -> Patch:
    """Raises `Refusal` for a malformed diff, and `HoldsupError` where there is none at all."""
    data = _plain(text.encode(errors="surrogateescape") if isinstance(text, str) else text)
    patch = Patch()
    if _MAIL_HEADERS.match(data):
        for mail in filter(None, _MAIL_START.split(data)):
            _add_mail(patch, mail)
    else:
        sections, prose = SectionReader(data).read()
        patch = Patch([sections], decode(prose))
    if not any(patch.steps):
        raise HoldsupError("the patch holds no unified diff. Give what `git diff` prints.")
    patch.message = patch.message.strip()
    return patch


def _plain(data: bytes) -> bytes:
    """Undo what a Windows shell or a mail client did to the whole file."""
    if (encoding := sniff_encoding(data)).startswith("utf-16"):
        data = data.decode(encoding, errors="replace").encode()
    data = data.removeprefix(codecs.BOM_UTF8)
    if (header := _FIRST_HEADER.search(data)) and header[0].endswith(b"\r"):
        data = data.replace(b"\r\n", b"\n")
    return data if data.endswith(b"\n") else data + b"\n"


def _add_mail(patch: Patch, text: bytes) -> None:
    import email.policy
    import email.utils
    from email.headerregistry import HeaderRegistry

    # Every header as plain text: the library's parser of addresses crashes on malformed ones.
    as_text = email.policy.default.clone(header_factory=HeaderRegistry(use_default_map=False))
    mail = email.message_from_bytes(text, policy=as_text)
    parts = (part.get_payload(decode=True) for part in mail.walk())
    body = _plain(b"".join(part for part in parts if isinstance(part, bytes)))
    # A diff that the commit's message only quotes must not be applied.
    if diffstat := _DIFFSTAT.search(body):
        sections, _ = SectionReader(body[diffstat.end() :]).read()
        prose = body[: diffstat.start()]
    else:
        sections, prose = SectionReader(body).read()
        prose = re.split(rb"(?m)^--[- ]$", prose)[0]
    if sections:
        subject = re.sub(r"^(?:\[[^\]]*\]\s*)+", "", str(mail.get("Subject", "")))
        patch.steps.append(sections)
        patch.message += f"{subject}\n\n{decode(prose).strip()}".strip() + "\n\n"
        name, _, address = str(mail.get("From", "")).strip().removesuffix(">").rpartition("<")
        name = email.utils.unquote(name.strip())
        patch.author = patch.author or ((name or address, address) if address else None)
