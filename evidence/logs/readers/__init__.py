"""Every reader, with the line starts that wake it. Only a reader that is woken is imported."""

from importlib import import_module

from ..reader import Reader

# A cue is matched after a line's indentation, and holds no group. Where two cues match one line
# only the first counts, so readers that share a line share the very same cue.
_TICK = "[✔✓√✖✕×▶﹣] "
_OK = r"ok\b"
_FAIL = r"FAIL\b"
_FOUND = r"Found \d"
_DIAGNOSTIC = r"[^ \n:(]++[:(]\d"
_COUNT = r"\d++ (?:pass|fail|skip|desel|x[pf]|error|warn|exampl|runs|tests|file)"

CUES: dict[str, tuple[str, ...]] = {
    "pytest": (
        r"=++ (?:test ses|FAILURES|ERRORS|short test|no tests|\d)",
        r"[.FEsxXRu,-]++ ++\[[ \d]",
        r"[^ \n:]++::",
        "FAILED ",
        "ERROR",
        "no tests ran",
        "ImportError while",
        "INTERNALERROR",
        r"Results \(",
        "Test session starts",
        _COUNT,
    ),
    "unittest": (r"Ran \d", r"test\w*+ \(", "={70}$"),
    "jest": ("PASS ", _FAIL, "Test Suites:", "Tests: ", "No tests found", "● "),
    "vitest": ("RUN  v", "DEV  v", "Test Files ", "No test files"),
    "mocha": (_TICK, _COUNT, "Exception during run", "Error: No test files"),
    "node": (_TICK, "ℹ tests", "Failed tests:"),
    "bun": ("bun test v", r"\((?:pass|fail)\) ", r"Ran \d"),
    "tap": ("TAP version", r"1\.\.\d", _OK, "not ok", "Bail out!"),
    "go": ("=== RUN", "--- [FPS]", _OK, _FAIL, r"\? +\t", r"\? +\S+ +\[no"),
    "go_json": (r'\{"(?:Time|Action|ImportPath)":',),
    "cargo": (r"running \d", "test result:", "error: could not c", r"error\[E", "Finished `?test"),
    "ruff": (
        _DIAGNOSTIC,
        _FOUND,
        "All checks passed",
        "--> ",
        "Would reformat",
        "::error ",
        _COUNT,
    ),
    "mypy": (_DIAGNOSTIC, _FOUND, "Success: no issues", r'\{"file":'),
}


def load(name: str) -> type[Reader]:
    return import_module(f"{__name__}.{name}").READER
