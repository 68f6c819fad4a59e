"""Work out which files would bring an examiner's good tests into the project."""

import posixpath
import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path

from ..core.errors import HoldsupError
from ..core.groups import grouped
from ..core.records import Standing
from ..core.text import decode
from ..evidence.exams.style import exam_style_of
from ..evidence.languages import has_test_name
from ..evidence.layout import belongs_to_tests, is_test_setup
from ..evidence.syntax.cases import Definition
from ..evidence.syntax.cutting import without
from ..evidence.syntax.grammar import grammar_of
from ..evidence.syntax.style import style_of
from ..history.answers import StoredAnswer
from ..verdicts.exams.papers import Files, may_serve_tests
from .disk import Disk

_NOTHING_DONE = "No test was copied."
_NAME = re.compile(r"(.*?)((?:[_-](?:test|spec)s?)?(?:\..*)?)", re.DOTALL)
_WORD = re.compile(r"\w+")
_LAYOUT = frozenset(",;()")  # a formatter adds and drops these


@dataclass
class Adoption:
    files: dict[str, bytes] = field(default_factory=dict[str, bytes])  # none exists yet
    tests: dict[str, int] = field(default_factory=dict[str, int])  # how many each holds
    renamed: dict[str, str] = field(default_factory=dict[str, str])  # the path that it had
    kept: list[str] = field(default_factory=list[str])  # helpers that the project has its own of
    present: int = 0  # good tests that the project has already


def plan_adoption(root: Path, files: Files, answers: Sequence[StoredAnswer]) -> Adoption:
    disk, adoption = Disk(root), Adoption()
    of_file = grouped(answers, lambda each: each.path)
    good: dict[str, int] = {}
    contents = {path: files[path] for path in files if _was_laid_over(disk, path)}
    for path in of_file.keys() & files.keys():
        _check_place(disk, path)
        contents[path], good[path] = _good_part(disk, path, files[path], of_file[path], adoption)
    chosen = sorted(path for path in good if good[path])
    helpers = _helpers_of(chosen, contents, good)
    words = _words_in(*(contents[path] for path in (*chosen, *helpers)))
    for path in chosen:
        free = _free_name(disk, path, contents)
        if free != path:
            _check_that_none_names(path, [each for each in chosen if each != path], contents)
            adoption.renamed[free] = path
        adoption.files[free], adoption.tests[free] = contents[path], good[path]
    for path in helpers:
        _check_place(disk, path)
        item, own = disk.read(path)
        if item is None:
            adoption.files[path] = contents[path]
        elif own != contents[path]:
            _check_that_it_serves(path, own, contents[path], words)
            adoption.kept.append(path)
    for path, content in adoption.files.items():
        _check_names(disk, path, content)
    return adoption


def _was_laid_over(disk: Disk, path: str) -> bool:
    """An examiner's own solution is not."""
    return belongs_to_tests(path) or (may_serve_tests(path) and disk.item(path) is None)


def _check_place(disk: Disk, path: str) -> None:
    if {"", ".", "..", ".git"}.intersection(path.lower().split("/")):
        raise HoldsupError(f"{path} is no place in the project. {_NOTHING_DONE}")
    if link := disk.link_above(path):
        raise HoldsupError(f"{link} is a link, and holdsup writes through none. {_NOTHING_DONE}")


def _good_part(
    disk: Disk, path: str, content: bytes, answers: Sequence[StoredAnswer], adoption: Adoption
) -> tuple[bytes, int]:
    """The file with only those good tests that the project lacks, and their number."""
    text, style = decode(content), exam_style_of(path)
    if style:  # or the project's other tests would stop running
        text = style.unfocused(path, text)
    tests = _tests_in(path, text)
    marked = [(_test_of(answer, tests), answer.status) for answer in answers]
    bad = [test for test, status in marked if status is not Standing.MET]
    good = [test for test, status in marked if status is Standing.MET and test not in bad]
    if not good:
        bad = [test for test in bad if test]
    elif None in (*good, *bad):
        raise HoldsupError(f"the tests in {path} cannot be told apart. {_NOTHING_DONE}")
    known = {_essence(test) for each in _beside(disk, path) for test in _tests_in(*each)}
    present = [test for test in tests if test in good and _essence(test) in known]
    adoption.present += len(present)
    unwanted = [test for test in tests if test in bad or test in present]
    wanted = [test for test in tests if test not in unwanted]
    number = sum(test in good for test in wanted)
    if not unwanted:
        return (content if text == decode(content) else text.encode()), number
    rest = without(text, unwanted, wanted)
    if rest is None and number:
        raise HoldsupError(f"the other tests cannot be cut out of {path}. {_NOTHING_DONE}")
    return (rest or "").encode(), number


def _tests_in(path: str, text: str) -> list[Definition]:
    style = exam_style_of(path)
    root = style.style.grammar.parse(path, text) if style else None
    return list(style.tests_in(path, root)) if style and root else []


def _test_of(answer: StoredAnswer, tests: Sequence[Definition]) -> Definition | None:
    there = [each for each in tests if answer.line in each.lines]
    return max(there, key=lambda each: len(each.name) * (each.name in answer.name), default=None)


def _essence(test: Definition) -> tuple[str, ...]:
    return *test.groups, *(token for token in test.code if token not in _LAYOUT)


def _beside(disk: Disk, path: str) -> Iterator[tuple[str, str]]:
    """The project's files of this kind in this folder, with their texts."""
    for file in sorted((disk.root / path).parent.glob("*")):
        if file.suffix == Path(path).suffix and file.is_file():
            yield file.relative_to(disk.root).as_posix(), decode(file.read_bytes())


def _helpers_of(chosen: Sequence[str], contents: Files, of_tests: Collection[str]) -> list[str]:
    needed = list(chosen)
    for user in needed:  # it grows meanwhile
        words = _words_in(contents[user])
        for path in sorted(contents.keys() - set(needed)):
            if _is_in_one_scope(user, path):  # a file of helpers there may set up all tests
                names = _top_names(path, decode(contents[path]))
                is_needed = path not in of_tests or not words.isdisjoint(names)
            else:
                is_needed = _needs(user, words, path)
            if is_needed:
                needed.append(path)
    return needed[len(chosen) :]


def _is_in_one_scope(one: str, other: str) -> bool:
    grammar = grammar_of(other)
    is_beside = posixpath.dirname(one) == posixpath.dirname(other)
    return is_beside and grammar is not None and grammar.shares_names_in_a_folder


def _needs(user: str, words: set[str], path: str) -> bool:
    folder, name = posixpath.split(path)
    style = style_of(path)
    is_above = user.startswith(f"{folder}/") or not folder
    if style and name in (*style.shared_files, *style.grammar.folder_marks):
        return is_above or posixpath.basename(folder) in words
    if is_test_setup(path):  # it would change how all of the project's tests run
        return False
    if _is_named(name, words) or name.startswith(posixpath.basename(user)):  # as a snapshot does
        return True
    # A folder of data or a module, such as `testdata` or `common/mod.rs`.
    return not (is_above or has_test_name(path)) and _is_named(posixpath.basename(folder), words)


def _is_named(name: str, words: set[str]) -> bool:
    parts = _WORD.findall(posixpath.splitext(name)[0])
    return bool(parts) and words.issuperset(parts)


def _words_in(*contents: bytes) -> set[str]:
    return {word for content in contents for word in _WORD.findall(decode(content))}


def _top_names(path: str, text: str) -> set[str]:
    grammar = grammar_of(path)
    root = grammar.parse(path, text) if grammar else None
    return grammar.top_names(root) if grammar and root else set()


def _free_name(disk: Disk, path: str, taken: Files) -> str:
    """The number goes where a runner still takes the file for one of tests."""
    if disk.item(path) is None:
        return path
    folder, name = posixpath.split(path)
    parts = _NAME.fullmatch(name)
    assert parts
    names = (posixpath.join(folder, f"{parts[1]}_{number}{parts[2]}") for number in count(2))
    free = next(each for each in names if each not in taken and disk.item(each) is None)
    if has_test_name(free) != has_test_name(path):
        raise HoldsupError(f"{path} exists. Move it aside, and try again. {_NOTHING_DONE}")
    return free


def _check_that_none_names(path: str, others: Sequence[str], contents: Files) -> None:
    stem = posixpath.splitext(posixpath.basename(path))[0]
    for other in others:
        if re.search(rf"\b{re.escape(stem)}\b", decode(contents[other])):
            cause = f"{path} exists, and {other} needs the examiner's"
            raise HoldsupError(f"{cause}. Move yours aside, and try again. {_NOTHING_DONE}")


def _check_that_it_serves(path: str, own: bytes, examiners: bytes, words: set[str]) -> None:
    """The project's own helper will do, if it defines all that the tests take from the other."""
    lacking = _top_names(path, decode(examiners)) - _top_names(path, decode(own))
    if grammar_of(path) is None or not lacking.isdisjoint(words):
        cause = f"{path} exists, and the tests need the examiner's, which differs"
        raise HoldsupError(f"{cause}. Move yours aside, and merge the two later. {_NOTHING_DONE}")


def _check_names(disk: Disk, path: str, content: bytes) -> None:
    if not _is_in_one_scope(path, path):
        return
    names = _top_names(path, decode(content))
    for other, text in _beside(disk, path):
        if shared := names & _top_names(other, text):
            cause = f"{other} defines {min(shared)}, as the examiner's tests do"
            raise HoldsupError(f"{cause}. Rename or remove yours, and try again. {_NOTHING_DONE}")
