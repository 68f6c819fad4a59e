"""A package's test files are compiled together, so one error would keep all of them from running.

Whatever does not compile is taken out of the copy, one test at a time where that will do.
"""

import posixpath
import re
import string
from collections.abc import Sequence

from ....core.groups import grouped
from ...exams.finding import tests_in, without
from ...exams.laid import Laid
from ...exams.reports import Report, State
from ...exams.running import Run
from ...languages.go.grammar import GRAMMAR
from ...source import inside
from ...syntax import trees

_UNUSED_IMPORT = re.compile(r'(".*") imported (?:as \w+ )?and not used')
_FUNCTION = re.compile(r"(?m)^func (\w+)\(")
_DECLARED_TWICE = re.compile(r"(\w+) redeclared in this block\n\t(.*?):\d+")


def make_way(run: Run) -> None:
    """The project's test files stay for their helpers, but give up the names that the exam has."""
    folder = posixpath.dirname(run.paths[0])
    own = [path for path in run.source.files if posixpath.dirname(path) == folder]
    taken = {name for path in own for name in _FUNCTION.findall(run.source.text(path))} - {"init"}
    for file in (run.workspace.folder / folder).glob("*_test.go"):
        path = inside(folder, file.name)
        if path not in run.source:  # one that git ignores
            run.write(path, None)
        elif path not in own:
            text = run.text(path)
            freed = _FUNCTION.sub(lambda each: "func _(" if each[1] in taken else each[0], text)
            if freed != text:
                run.write(path, freed)


def mend(run: Run, errors: Sequence[tuple[str, str, str]], text: str) -> list[Report]:
    """Gives the reports of what cannot be mended. Each error has its file, line and words."""
    if _renamed(run, errors):
        run.is_mended = True
        return []
    by_path = grouped(errors, lambda each: inside(run.cwd, each[0]))
    if not all(path.endswith("_test.go") and path in run.source for path in by_path):
        return [Report(path, (), State.UNLOADED, text) for path in run.paths]
    # What the project's own test files lack comes first, since it may be the cause of the rest.
    theirs = {path: by_path[path] for path in by_path if path not in run.source.files}
    reports: list[Report] = []
    for path, found in (theirs or by_path).items():
        unused = [match[1] for *_, error in found if (match := _UNUSED_IMPORT.match(error))]
        others = [(int(line), error) for _, line, error in found if not _UNUSED_IMPORT.match(error)]
        now = Laid(run.source, {path: run.text(path).encode()})
        tests = tests_in(now, path)
        broken = [test for test in tests if any(line in test.lines for line, _ in others)]
        is_local = all(any(line in test.lines for test in broken) for line, _ in others)
        run.is_mended = True
        if not is_local:
            run.write(path, None)
        elif theirs or not others:
            run.write(path, _unimported(without(run.text(path), broken), unused))
        if path in run.paths and is_local:
            reports += [
                Report(path, (), State.UNLOADED, f"{path}:{line}: {error}", error, line)
                for line, error in others
            ]
        elif path in run.paths:
            said = "\n".join(f"{path}:{line}: {error}" for line, error in others)
            reports.append(Report(path, (), State.UNLOADED, said, said))
    return reports


def _unimported(text: str, packages: Sequence[str]) -> str:
    for package in packages:
        pattern = rf"(?m)^(import[ \t]+|[ \t]+)(?:[\w.]+[ \t]+)?(?={re.escape(package)})"
        text = re.sub(pattern, r"\1_ ", text, count=1)
    return text


def _renamed(run: Run, errors: Sequence[tuple[str, str, str]]) -> bool:
    """An exam cannot know the names that the change will give to its own helpers."""
    names: set[str] = set()
    for file, _, error in errors:
        if twice := _DECLARED_TWICE.match(error):
            are_own = {inside(run.cwd, each) in run.source.files for each in (file, twice[2])}
            names |= {twice[1]} if len(are_own) == 2 else set()
    files = run.source.by_folder[posixpath.dirname(run.paths[0])]
    code = [path for path in files if path.endswith(".go")]
    taken = set(re.findall(r"\w+", "\n".join(map(run.text, code))))
    for name in names:
        # As long as the old one, so that each test keeps its place.
        others = (name[:-1] + letter for letter in string.ascii_letters)
        other = next((each for each in others if each not in taken), name)
        taken.add(other)
        for path in filter(run.text, run.source.files.keys() & code):
            run.write(path, _with_name(path, run.text(path), name, other))
    return bool(names)


def _with_name(path: str, text: str, old: str, new: str) -> str:
    data = bytearray(text.encode())
    root = GRAMMAR.parse(path, text)
    for node in trees.find(root, ("identifier", "type_identifier")) if root else ():
        if trees.text_of(node) == old:
            data[node.start_byte : node.end_byte] = new.encode().ljust(len(old.encode()))
    return data.decode()
