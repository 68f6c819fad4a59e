"""What shells, package managers, task runners and CI systems say of the commands that they run."""

from ....core.records import CheckKind
from ....core.tools import tools_started_by
from ...logs.reader import LineReader, on
from ...logs.run import Role, Run
from .. import has_reader
from ..protocol import Output, Runner

# Like the program of a runner, one of these that is missing means that a check did not run.
_NEEDED = frozenset(
    """npm npx pnpm yarn make python python3 uv poetry nox bundle ruby php composer mvnw gradlew
    nextest""".split()
)


class StepsReader(LineReader):
    runner = "step"
    kind = CheckKind.OTHER
    role = Role.WRAPPER

    def _event(self) -> Run:
        run = self.aside(self.role)
        run.opened = run.closed = True
        return run

    @on(r"> (@?[^ \n@]++)@\S*+ (\S++)")  # npm, pnpm
    def package_script(self, package: str, script: str) -> None:
        heading = self.aside(Role.HEADING)
        heading.place, heading.package = f"{package}:{script}", package

    @on(r"make(?:\[\d+\])?: (Entering) directory (.+)")
    @on(r"(?:\$|\+) (cd) (\S++)")
    @on(r"##\[group\](Run) (.+)")
    def scene(self, package: str, script: str) -> None:
        self.aside(Role.HEADING).place = f"{package}:{script}"

    @on(
        r"##\[error\](Process completed with exit code \d+|Bash exited with code .*|The process .*)"
    )
    @on(r"Error: (Process completed with exit code \d+)")
    @on(r"ERROR: (Job failed(?!: (?:canceled|execution took)).*)")
    @on(r"(Exited with code (?:exit status )?[1-9]\d*)$")
    @on(r"(Finished: (?:FAILURE|UNSTABLE))$")
    @on(r"npm (?:error|ERR!) (Lifecycle script .* failed|Test failed|command failed)")
    @on(r"npm ERR! (code ELIFECYCLE)")
    @on(r" ?\[?(?:ELIFECYCLE|ERR_PNPM_RECURSIVE_\w++)\]? +(.+)")
    @on(r"error (Command failed with exit code \d+)")
    @on(r"error: (script \".*\" exited with code \d+)")
    @on(r" ?ERROR  (run failed.*)")
    @on(r"(g?make(?:\[\d+\])?: \*\*\* .*Error \d+)$")
    @on(r"(error: [Rr]ecipe `.*` failed.*)")
    @on(r"(Script .* returned with error code \d+)")
    @on(r"(rake aborted!)")
    @on(r"ERROR: (failed to (?:build|solve).*)")
    def failed(self, how: str) -> None:
        self._event().red = how

    @on(r"##\[error\](The (?:operation|run) was canceled|.*exceeded the maximum execution time)")
    @on(r"##\[error\](The runner has received a shutdown signal|The action .* has timed out)")
    @on(r"ERROR: (Job failed: .*)")
    @on(r"(Job's log exceeded limit)")
    @on(r"(g?make(?:\[\d+\])?: \*\*\* .*(?:Interrupt|Terminated|Killed))")
    def stopped(self, how: str) -> None:
        self._event().stopped = how

    @on(r"##\[error\](?!.*\w[:(]\d)(.+)")
    def action_failed(self, message: str) -> None:
        run = self._event()
        run.opened, run.red = False, message  # before a run of tests, it did not stop the job

    @on(r"(?:KeyboardInterrupt|signal: interrupt)$")
    def interrupted(self) -> None:
        run = self._event()
        run.opened, run.stopped = False, "interrupted"

    @on(r"(Node\.js) v\d+\.\d+\.\d+$")
    @on(r"(Killed|Terminated|Segmentation fault|Aborted)(?:$|  | \(core|: \d)")
    @on(r"\S++ line \d+: +\d+ (Killed|Terminated|Segmentation fault|Aborted)", needs=(" line ",))
    def died(self, how: str) -> None:
        run = self._event()
        run.opened = False  # before a run of tests, it may be the child of a test
        if how in ("Killed", "Terminated"):
            run.stopped = f"a process was {how.lower()}"
        else:
            run.red = (
                "node ended with an uncaught error" if "Node" in how else f"a process died: {how}"
            )

    @on(r"([\w.-]++) exited with code ([1-9]\d*)", needs=("exited with",))
    def container_failed(self, name: str, code: str) -> None:
        run = self._event()
        run.red = f"{name} exited with code {code}"
        run.unit(name)

    @on(r" *+• Running .* in \d+ packages?")
    def turbo_started(self) -> None:
        self.open().runner = "turbo"

    @on(r"pnpm\$ ")
    @on(r'Executing "step_script" stage')
    def script_started(self) -> None:
        self.open()

    @on(r"(Done|Failed|Job succeeded)$")
    def script_ended(self, how: str) -> None:
        if self.current and self.current.runner != "turbo":
            self.close().red = "a script failed" if how == "Failed" else ""

    @on(r" Tasks: ++(\d+) successful, (\d+) total")
    def turbo_ended(self, successful: str, total: str) -> None:
        run = self.close()
        run.red = "" if successful == total else f"only {successful} of {total} tasks succeeded"

    @on(
        r"(?:\S++ (?:line )?(?:\d+: )?){1,2}(\S+): "
        r"(?:command not found|not found|No such file or directory)$",
        needs=("not found", "No such file"),
    )
    @on(r"zsh:(?:\d+:)? command not found: (\S++)")
    @on(r"bundler: command not found: (\S++)")
    @on(r"\S*python[\d.]*(?:\.exe)?: No module named '?(\w++)", needs=("No module",))
    @on(r"'([\w.-]++)' is not recognized as an internal")
    @on(r"\S++ ?: The term '([\w.-]++)' is not recognized", needs=("The term",))
    @on(r"error: (?:Failed to spawn: `|no such command: `)([\w-]++)")
    def not_found(self, path: str) -> None:
        name = path.rpartition("/")[2].strip("'‘’")
        started = [(tool, words) for tool, words in tools_started_by(name) if has_reader(tool.name)]
        if started or name in _NEEDED:
            run = self._event()
            run.runner = name
            run.missing = f"{name} was not found"
            # What `go` was to check depends on the words after it.
            run.kind = next((tool.kind for tool, words in started if not words), CheckKind.OTHER)

    @on(r"npm (?:error|ERR!) [Mm]issing script: (.+)")
    def no_script(self, name: str) -> None:
        run = self._event()
        run.runner, run.missing = "npm", f"there is no script {name}"


class Steps(Runner):
    name = "step"
    output = Output(StepsReader)


RUNNER = Steps()
