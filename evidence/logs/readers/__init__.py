"""Every reader, with the cues that wake it. Only a reader that is woken is imported."""

from importlib import import_module
from typing import NamedTuple

from ..reader import Reader


class Cues(NamedTuple):
    """What shows that a reader may be needed. A false cue costs only time."""

    starts: str  # patterns for the start of a line, after its indentation, parted by semicolons
    words: tuple[str, ...] = ()  # text anywhere in a line: slower to look for


READERS = {
    "pytest": Cues(
        r"==+ (?:test ses|FAILURES|ERRORS|short test|no tests|\d);FAILED ;no tests ran;INTERNALERR"
        r";ERROR:? (?:file or|not found|usage);ImportError while;Test session starts;Results \(;!!!"
        r";\d+ (?:passed|failed|skipped|desel|x[pf]|errors? in|warnings? in|tests? coll)",
        ("%]",),
    ),
    "unittest": Cues(r"Ran \d+ tests? in;test\w*+ \(;={70}$"),
    "jest": Cues("PASS ;FAIL +[^ ]+[.];Test Suites:;Tests:  ;No tests found;● ;Error: Jest:"),
    "vitest": Cues("RUN  v;DEV  v;Test Files ;No test files;⎯"),
    "mocha": Cues(r"✔ ;✓ ;√ ;\d+ (?:passing|failing);Exception during;Error: No test files;1\) ;․"),
    "mocha_stream": Cues(r'\["(?:start|end)",\{'),
    "node": Cues("✔ ;✖ ;▶ ;﹣ ;ℹ tests;Failed tests:"),
    "bun": Cues(r"bun test v;\((?:pass|fail)\) ;Ran \d+ tests? across"),
    "tap": Cues(r"TAP version;1\.\.\d;ok \d;not ok;Bail out!"),
    "go": Cues(r"=== RUN;--- [FPS];ok[ \t]{2};FAIL(?:\t|  |$);\?[ \t]{2}"),
    "go_json": Cues(r'\{"(?:Time|Action|ImportPath)":'),
    "cargo": Cues(r'running \d;test result:;error: (?:could not c|test f);Running [ut];\{ "type'),
    "nextest": Cues(r"Starting \d+ test;Summary \["),
    "ctest": Cues(r"Test project ;\d+(?:% tests|/\d+ Test );No tests were"),
    "maven": Cues(
        r"\[[A-Z]++\] (?:Scanning for|BUILD|--- |Tests run|Failed to ex);Tests run: ;Test set: "
    ),
    "gradle": Cues("> Task :;BUILD [SF];FAILURE: Build"),
    "junit": Cues(r"Thanks for using JU;JUnit vers;Test run fin;\[ +\d+ tests;[├└+']-?[─-] JUnit"),
    "dotnet": Cues(
        "Test run [fs];Test Run ;Test summary;Passed!;Failed!;Skipped!;Build (?:FAILED|failed)",
        ("): error ",),
    ),
    "rspec": Cues(r"Failures:$;Finished in;An error occurred;RSpec is;\d+ examples?,"),
    "minitest": Cues(r"Run options:;Started with run;\d+ (?:runs|tests), \d+ a"),
    "phpunit": Cues(r"PHPUnit \d;OK \(\d;Tests: \d;No tests executed"),
    "prove": Cues(r"Files=\d;Bailout called", (".t ..",)),
    "bats": Cues(r"✓ ;✗ ;\d+ tests?, \d+ f"),
    "junit_xml": Cues(r"<(?:\?xml|testsuite|!DOCTYPE test)"),
    "json_reports": Cues(r'\{(?:"(?:num|stats|version|messages|created|cell|code)|$);\[(?:\{|$)'),
    "ruff": Cues(
        r"Found \d;All checks passed;warning: No Python;--> ;Would reformat;::error "
        r";\d+ files? (?:would|already)"
        r";[^ \n:]++:\d+:(?:\d+: [A-Za-z]| \[)"
    ),
    "mypy": Cues(r'Found \d;Success: no issues;\{"file":', (": error:",)),
    "pyright": Cues(r"\d+ errors?, ", (" - error",)),
    "eslint": Cues(r"\d+:\d+ +error;✖ \d;× \d;Oops! Some;ESLint found"),
    "tsc": Cues(r"error TS", ("): error ", " - error", "Watching for")),
    "coverage": Cues(
        r"TOTAL ;All files;# (?:all files|Error);ℹ (?:all files|Error);Lines *:;total:;Coverage "
        r";Line [Cc]overage;Branch cov;Jest: ;\d[\d.]+% coverage;ERROR: (?:Cov|Unc);FAIL Req"
    ),
    "tox": Cues("nox > ;congratulations;evaluation failed", (": commands", " seconds")),
    "steps": Cues(
        r"##\[(?:error|group\]Run);Node\.js v;pnpm\$;Executing .step;Aborted;> [^ \n]+@"
        r";npm (?:error|ERR);\[?(?:ELIFECYCLE|ERR_PNPM);ERROR(?:  run|: Job|: failed);error[: ]"
        r";Error: Proc;Exited with;Script ;rake aborted;Job's log"
        r";Killed;KeyboardI;signal: int;Terminated;Segmentation"
        r";g?make[\[:];Finished: ;• Running;Tasks: ;\$ cd ;\+ cd ;/?(?:usr/)?(?:bin/)?(?:ba|z)?sh:",
        ("not found", "exited with", "No module named", "is not recognized", ": line "),
    ),
}


def load(name: str) -> type[Reader]:
    return import_module(f"{__name__}.{name}").READER
