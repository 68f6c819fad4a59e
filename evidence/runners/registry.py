"""Every runner, launcher and format, with what is needed to know that a log is theirs.

This is plain data, so that a log imports only the modules that it wakes. The order is that of
detection: of several tools that could give a package the same check, the first one does.
"""

from typing import NamedTuple


class Cues(NamedTuple):
    """What shows that a reader may be needed. A false cue costs only time.

    Cues are matched against lines in which every digit is 1.
    """

    starts: str  # patterns for the start of a line, after its indentation, parted by semicolons
    words: tuple[str, ...] = ()  # text anywhere in a line: slower to look for


class FailureText(NamedTuple):
    """How to find the lines that matter in the output of a failure."""

    cause: str = ""  # starts each line that gives the cause
    statement: str = ""  # starts the line that quotes the statement that failed
    traceback: str = ""  # starts an output whose cause comes last
    noise: str = ""  # a pattern for the start of a line that is not worth quoting


class Entry(NamedTuple):
    module: str  # in this package; its `RUNNER` satisfies `protocol.Runner`
    console: Cues | None = None  # for `Output.console`
    events: Cues | None = None  # for `Output.events`
    report_keys: tuple[str, ...] = ()  # the first key of `Output.report`
    failures: FailureText = FailureText()
    read_by: str | None = None  # another runner, whose reader knows this one's output too
    opening: str = ""  # a pattern for the start of a file that `Output.document` may read

    @property
    def is_runner(self) -> bool:
        """False for a launcher or a format, which has no results of its own."""
        return not self.module.startswith(("launchers.", "formats."))


_JEST_KEYS = ("numFailedTestSuites", "numTotalTestSuites")
_SARIF_KEYS = r"(?:\$schema|version|runs|properties|inlineExternalProperties)"
SARIF_OPENING = rf'\{{\s*+"{_SARIF_KEYS}"\s*+:'
_IN_ADA = r"[^ \n:]+\.(?:ad[abs]|gpr):\d"

REGISTRY = {
    # Python
    "unittest": Entry(
        "unittest",
        Cues(r"Ran \d+ tests? in;test\w*+ \(;={70}$"),
        failures=FailureText(traceback="Traceback"),
    ),
    "tox": Entry("tox", Cues("congratulations;evaluation failed", (": commands", " seconds"))),
    "nox": Entry("launchers.nox", Cues("nox > ")),
    "pytest": Entry(
        "pytest",
        Cues(
            r"==+ (?:test ses|FAILURES|ERRORS|short test|no tests|\d);FAILED ;no tests ran"
            r";INTERNALERR;ERROR:? (?:file or|not found|usage);ImportError while"
            r";Test session starts;Results \(;!!!"
            r";\d+ (?:passed|failed|skipped|desel|x[pf]|errors? in|warnings? in|tests? coll)",
            ("%]",),
        ),
        report_keys=("created",),
        failures=FailureText(cause="E ", statement="> "),
    ),
    "ruff": Entry(
        "ruff",
        Cues(
            r"Found \d;All checks passed;warning: No Python;--> ;Would reformat;::error "
            r";\d+ files? (?:would|already);[^ \n:]++:\d+:(?:\d+: [A-Za-z]| \[)"
        ),
        report_keys=("cell", "code"),
    ),
    "flake8": Entry("flake8", read_by="ruff"),
    "pylint": Entry("pylint"),
    "mypy": Entry("mypy", Cues(r'Found \d;Success: no issues;\{"file":', (": error:",))),
    "pyright": Entry("pyright", Cues(r"\d+ errors?, ", (" - error",)), report_keys=("version",)),
    "python": Entry("launchers.python"),
    # JavaScript and TypeScript
    "node": Entry("launchers.node"),
    "npm": Entry("launchers.npm"),
    "jest": Entry(
        "jest",
        Cues("PASS ;FAIL +[^ ]+[.];Test Suites:;Tests:  ;No tests found;● ;Error: Jest:"),
        report_keys=_JEST_KEYS,
    ),
    "vitest": Entry(
        "vitest", Cues("RUN  v;DEV  v;Test Files ;No test files;⎯"), report_keys=_JEST_KEYS
    ),
    "mocha": Entry(
        "mocha",
        Cues(r"✔ ;✓ ;√ ;\d+ (?:passing|failing);Exception during;Error: No test files;1\) ;․"),
        events=Cues(r'\["(?:start|end)",\{'),
        report_keys=("stats",),
    ),
    "node:test": Entry(
        "node_test",
        Cues("✔ ;✖ ;▶ ;﹣ ;ℹ tests;Failed tests:"),
        failures=FailureText(noise=r"\s+at .*(?:node:|node_modules)"),
    ),
    "bun": Entry("bun", Cues(r"bun test v;\((?:pass|fail)\) ;Ran \d+ tests? across")),
    "ava": Entry("ava"),
    "karma": Entry("karma"),
    "eslint": Entry(
        "eslint",
        Cues(r"\d+:\d+ +error;✖ \d;× \d;Oops! Some;ESLint found"),
        report_keys=("filePath",),
    ),
    "biome": Entry("biome"),
    "tsc": Entry("tsc", Cues("error TS", ("): error ", " - error", "Watching for"))),
    "deno": Entry(
        "deno",
        Cues(
            r"running \d+ tests? from;ok \| ;FAILED \| ;\./\S+ => ;Uncaught error from;ERRORS$"
            r";error: (?:Test failed|No test mod|Type checking|SyntaxError|Module not|The module)"
        ),
        failures=FailureText(noise=r"\s+at .*\(ext:"),
    ),
    "playwright": Entry(
        "playwright",
        Cues(
            r"Running \d+ tests? using;\d+ (?:failed$|passed \();Error: No tests found"
            r";at \S+[jt]sx?:\d+$;Error: .*config\.webServer"
        ),
        report_keys=("config",),
    ),
    # Go
    "go": Entry(
        "go",
        Cues(r"=== RUN;--- [FPS];ok[ \t]{2};FAIL(?:\t|  |$);\?[ \t]{2}"),
        events=Cues(r'\{"(?:Time|Action|ImportPath)":'),
    ),
    "golangci-lint": Entry("golangci_lint"),
    # Rust
    "cargo": Entry(
        "cargo",
        Cues(r'running \d;test result:;error: (?:could not c|test f);Running [ut];\{ "type'),
    ),
    "nextest": Entry("nextest", Cues(r"Starting \d+ test;Summary \[")),
    "clippy": Entry("clippy"),
    # Java and .NET
    "maven": Entry(
        "maven",
        Cues(
            r"\[[A-Z]++\] (?:Scanning for|BUILD|--- |Tests run|Failed to ex);Tests run: ;Test set: "
        ),
    ),
    "gradle": Entry("gradle", Cues("> Task :;BUILD [SF];FAILURE: Build")),
    "junit": Entry(
        "junit",
        Cues(r"Thanks for using JU;JUnit vers;Test run fin;\[ +\d+ tests;[├└+']-?[─-] JUnit"),
    ),
    "dotnet": Entry(
        "dotnet",
        Cues(
            "Test run [fs];Test Run ;Test summary;Passed!;Failed!;Skipped!;Build (?:FAILED|failed)",
            ("): error ",),
        ),
    ),
    # Ruby and PHP
    "rspec": Entry(
        "rspec",
        Cues(r"Failures:$;Finished in;An error occurred;RSpec is;\d+ examples?,"),
        report_keys=("version",),
    ),
    "minitest": Entry("minitest", Cues(r"Run options:;Started with run;\d+ (?:runs|tests), \d+ a")),
    "rubocop": Entry("rubocop"),
    "bundler": Entry("launchers.bundler"),
    "composer": Entry("launchers.composer"),
    "phpunit": Entry("phpunit", Cues(r"PHPUnit \d;OK \(\d;Tests: \d;No tests executed")),
    # Fortran and Ada
    "fpm": Entry("fpm", Cues(r"\[ *\d+%\] ;Project is up to;<ERROR>;<INFO> No ;No tests to run$")),
    "alire": Entry(
        "alire",
        Cues(
            r"No actions to run;Note: (?:Running t|Testing l);ⓘ ;\[ (?:PASS|FAIL|SKIP) \] "
            r";(?:Warning:|warn:|⚠) no test runner"
        ),
    ),
    "gprbuild": Entry("gprbuild"),
    "gnat": Entry("formats.gnat", Cues(rf"gpr[a-z]+: ;gnatmake;{_IN_ADA}")),
    "aunit": Entry(
        "formats.aunit",
        Cues(
            r"OK [^(];FAIL [^ .]+(?: |$);ERROR [^ .]+(?: |$);Total Tests Run;<SuccessfulTests"
            rf";test program failed;\d+ tests run: ;{_IN_ADA}"
        ),
    ),
    # C, Perl and shell
    "ctest": Entry("ctest", Cues(r"Test project ;\d+(?:% tests|/\d+ Test );No tests were")),
    "prove": Entry("prove", Cues(r"Files=\d;Bailout called", (".t ..",))),
    "bats": Entry("bats", Cues(r"✓ ;✗ ;\d+ tests?, \d+ f")),
    # Provers
    "gnatprove": Entry(
        "gnatprove",
        Cues(
            r"Phase \d of;\[Ada ;Success: all checks;Summary: \d+/;Summary logged;gnatprove[: ]"
            r";Summary of SPARK;SPARK Analysis;Detailed analysis;warning: no [cb];error: no checks",
            (".adb:", ".ads:", " gnatprove -"),
        ),
    ),
    # Formats that many tools write
    "sarif": Entry(
        "formats.sarif",
        Cues(rf'"\$schema";"runs";\{{ *"{_SARIF_KEYS}"', ('\t"runs"', '\t"$schema"')),
        opening=SARIF_OPENING,
    ),
    "tap": Entry("formats.tap", Cues(r"TAP version;1\.\.\d;ok \d;not ok;Bail out!")),
    "junit-xml": Entry("formats.junit_xml", Cues(r"<(?:\?xml|testsuite|!DOCTYPE test)")),
    "coverage": Entry(
        "formats.coverage_totals",
        Cues(
            r"TOTAL ;All files;# (?:all files|Error);ℹ (?:all files|Error);Lines *:;total:"
            r";Coverage ;Line [Cc]overage;Branch cov;Jest: ;\d[\d.]+% coverage;ERROR: (?:Cov|Unc)"
            r";FAIL Req"
        ),
    ),
    # Launchers of anything. make comes after the runners, since it gives
    # only the checks that no other tool does.
    "step": Entry(
        "launchers.steps",
        Cues(
            r"##\[(?:error|group\]Run);Node\.js v;pnpm\$;Executing .step;Aborted;> [^ \n]+@"
            r";npm (?:error|ERR);\[?(?:ELIFECYCLE|ERR_PNPM);ERROR(?:  run|: Job|: failed);error[: ]"
            r";Error: Proc;Exited with;Script ;rake aborted;Job's log"
            r";Killed;KeyboardI;signal: int;Terminated;Segmentation;g?make[\[:];Finished: "
            r";• Running;Tasks: ;\$ cd ;\+ cd ;/?(?:usr/)?(?:bin/)?(?:ba|z)?sh:",
            ("not found", "exited with", "No module named", "is not recognized", ": line "),
        ),
    ),
    "justfile": Entry("launchers.just"),
    "mise": Entry("launchers.mise"),
    "taskfile": Entry("launchers.taskfile"),
    "poe": Entry("launchers.poe"),
    "hatch": Entry("launchers.hatch"),
    "make": Entry("launchers.make"),
    "shell": Entry("launchers.shell"),
}
