"""Find personal data that can be told by its form."""

import re
from collections.abc import Callable, Iterator

_NOBODY = re.compile(
    r"(?i)^(?:git|no-?reply)@|[@.](?:example\.\w+|noreply\.\w+\.com)$"
    r"|\.(?:test|example|invalid|local|localhost|png|jpe?g|svg|webp|gif|[cm]?js|css)$"
)
_CREDITS = re.compile(
    r"(?i)(?:^|/)(?:(?:authors|contributors|licen[cs]e|codeowners|security|\.mailmap)(?:\.md|\.txt)?"
    r"|package(?:-lock)?\.json|pyproject\.toml|setup\.(?:py|cfg)|Cargo\.toml)$"
)


def _passes_luhn(number: str) -> bool:
    digits = [int(digit) for digit in reversed(number) if digit.isdigit()]
    doubled = (sum(divmod(2 * digit, 10)) for digit in digits[1::2])
    return (sum(digits[::2]) + sum(doubled)) % 10 == 0


def _is_iban(number: str) -> bool:
    plain = number.replace(" ", "")
    return int("".join(str(int(sign, 36)) for sign in plain[4:] + plain[:4])) % 97 == 1


_FORMS: dict[str, tuple[str, Callable[[str], bool]]] = {
    "an email address": (
        r"(?<![\w.+:/-])[\w.+-]{1,64}@[A-Za-z][\w-]*(?:\.[\w-]+)*\.[A-Za-z]{2,}\b(?![(.]\w)",
        lambda address: not _NOBODY.search(address),
    ),
    "a payment card number": (
        r"(?<![\w.-])(?:(?:4\d|5[1-5]|6[05])\d\d(?:[ -]?\d{4}){3}|3[47]\d\d[ -]?\d{6}[ -]?\d{5})\b",
        _passes_luhn,
    ),
    "a bank account number": (r"\b[A-Z]{2}\d\d(?: ?[A-Z0-9]{4}){3,7}(?: ?\d{1,3})?\b", _is_iban),
    "a US social security number": (
        r"(?<![\w-])(?!000|666|9)\d{3}-(?!00)\d\d-(?!0000)\d{4}(?![\w-])",
        bool,
    ),
    "a phone number": (
        r"(?<![\w)\]+])\+[1-9]\d{0,2}[ -]\(?\d{1,4}\)?(?:[ -]?\d){6,9}\b",
        lambda number: not re.search(r"555\D?01\d\d$", number),  # kept for fiction
    ),
}


def find_personal_data(path: str, line: str) -> Iterator[tuple[str, str]]:
    """Each kind and value. Files that name a project's authors are meant to."""
    if _CREDITS.search(path):
        return
    for kind, (form, is_real) in _FORMS.items():
        for value in re.findall(form, line, re.ASCII):
            if is_real(value):
                yield kind, value
