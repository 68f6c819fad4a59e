"""How node:test is given an exam: with a reporter, and with `exam_preload.cjs` in each file."""

import re
import shlex
from pathlib import Path

from ...detection.package import Package
from ...exams.running import Run, shell_words
from ...source import Source, inside
from ..shared import node_exam

_UNWANTED_STARTS = ("--test", "--experimental-test-coverage", "--watch")
_VALUED = ("--experimental-loader", "--env-file", "--conditions", "-C", "--test-concurrency")


class NodeTestExamining(node_exam.NodeExamining):
    tools = ("node:test",)

    def is_named_by(self, text: str, package: Package) -> bool:
        return bool(re.search(r"""["']node:test["']""", text))

    def is_at_hand(self, package: Package) -> bool:
        return False  # it has no globals, so only a file that names it is for it

    def loaded_by_setup(self, base: Source, folder: str) -> list[str]:
        script = base.text(inside(folder, "package.json"))
        names = re.findall(r"(?:--import|--require|--loader|-r)[ =](\.[^\s\"]+)", script)
        return [inside(folder, name) for name in names]

    def command(self, run: Run) -> str:
        here = Path(__file__).parent
        reporter = node_exam.prepare(run, here / "exam_reporter.cjs", "reporter.cjs")
        preload = run.install(here / "exam_preload.cjs", "preload.cjs")
        step = run.usage.step
        flags = [each for each in step.flags if each.startswith(_UNWANTED_STARTS)] if step else []
        options = run.options({*flags} - {"--test-timeout"}, _VALUED)
        is_typed = any(not path.endswith("js") for path in run.paths)
        usual = "tsx" if is_typed and run.package.program("tsx") else "node"
        ours = ["--require", str(preload), "--test", f"--test-reporter={reporter.as_uri()}"]
        ours = [shlex.join(ours), *(_operand(run.relative(path)) for path in run.paths)]
        return f"{node_exam.start(run, usual)} {shell_words(options)} {' '.join(ours)}"


def _operand(path: str) -> str:
    """Since version 21, Node takes it for a glob."""
    glob = re.sub(r"[][(){}*]", "?", path)
    if glob == path:
        return shlex.quote(path)
    script = "process.argv[parseInt(process.versions.node) < 21 ? 1 : 2]"
    return f'"$({shlex.join(["node", "-p", script, path, glob])})"'


EXAMINING = NodeTestExamining()
