import pytest

from support.logs import log, parse

STAMP = "2026-03-04T09:15:02.0412371Z"
SAMPLES = ["pytest/v-fail.log", "go/v-fail.log", "mocha/fail.log", "pytest/junit-fail.xml"]
SAMPLES += ["mocha/json-fail.log", "cargo/pass.log"]


def prefixed(prefix, first=""):
    return lambda text: first + "".join(f"{prefix}{line}\n" for line in text.splitlines())


FORMS = {
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "cr": lambda text: text.replace("\n", "\r"),
    "cr cr lf": lambda text: text.replace("\n", "\r\r\n"),
    "padded": lambda text: text.replace("\n", "  \n"),
    "no last newline": str.rstrip,
    "bom": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "utf-16 without a bom": lambda text: text.encode("utf-16-be"),
    "invalid bytes": lambda text: b"caf\xe9 \xff\xc3\n" + text.encode(),
    "colour": prefixed("\x1b[1;32m\x1b(B\x1b[0K"),
    "progress bar": prefixed("[==>  ] 2/3\r"),
    "github": prefixed(f"{STAMP} "),
    "gh run view": prefixed(f"test (3.11)\tRun the tests\t{STAMP} "),
    "gitlab": prefixed(f"{STAMP} 01O "),
    "jenkins": prefixed(f"[{STAMP}] "),
    "compose": prefixed("app-1  | "),
    "compose with a name": prefixed("shop2  | ", "Attaching to db, shop2\n"),
    "docker build": prefixed("#12 3.456 "),
    "turbo": prefixed("@shop/web:test:unit: "),
    "turbo in github": prefixed(f"{STAMP} web:test: "),
    "pnpm": prefixed("packages/api test: "),
    "concurrently": prefixed("[0] "),
}


def facts(results):
    return [(r.runner, r.outcome, r.passed, r.failed, r.skipped, r.cases) for r in results]


@pytest.mark.parametrize("form", FORMS)
def test_the_form_of_a_file_changes_nothing(form):
    for name in SAMPLES:
        if form == "progress bar" and name.startswith(("mocha", "pytest/junit")):
            continue  # nothing draws one inside a report or a title
        clean = log(name)
        assert facts(parse(FORMS[form](clean.decode()))) == facts(parse(clean)), name
