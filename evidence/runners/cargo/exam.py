"""How `cargo test` is given an exam: each file as a target of its own, where it can be one."""

import json
import posixpath
import re
import shlex
from collections.abc import Iterator, Sequence
from contextlib import suppress

from ....core.groups import grouped
from ....core.records import Json
from ....core.tables import as_strings, as_table
from ...exams.finding import Found
from ...exams.laid import Laid
from ...exams.reports import Report, State
from ...exams.running import Examining, Run, shell_words
from ...source import Source, folders_above, inside

_SWITCHES = ("--all-features", "--no-default-features", "--release", "--offline", "--locked")
_STATES = {"ok": State.PASSED, "FAILED": State.FAILED, "ignored": State.SKIPPED}
_WARM_UP = "holdsup_warm_up"


class CargoExamining(Examining):
    endings = (".rs",)
    tools = ("cargo", "nextest")
    manifest = "Cargo.toml"
    also_setup = r"(?:^|/)\.cargo/config(?:\.toml)?$"
    hooks = r"\b(?:runner|harness|rustc-wrapper)\b"

    def batches(self, paths: Sequence[str], source: Laid) -> list[list[str]]:
        return list(grouped(paths, lambda path: _root_of(path, source)).values())

    def warm_up(self, run: Run) -> str | None:
        """An empty test builds all that any test needs."""
        if "package" not in run.package.table("Cargo.toml"):
            return None
        path = inside(run.cwd, f"{_WARM_UP}.rs")
        run.write(path, "")
        return f"{_start(run)} --no-run {shlex.join(_as_a_target(run, path))}"

    def command(self, run: Run) -> str:
        root = _root_of(run.paths[0], run.source)
        names: list[str] = []
        if posixpath.basename(root) != "Cargo.toml":
            target = _as_a_target(run, root)
        else:  # they lie among the crate's own code
            target = _in_the_crate(run)
            names = sorted(map(_filter_for, run.tests)) or [_WARM_UP]  # with none, all would run
        ours = [*target, "--message-format=json", "--", "--test-threads=1", "--color=never", *names]
        run.variables["RUST_TEST_NOCAPTURE"] = "0"
        return f"{_start(run)} {shlex.join(ours)}"

    def read(self, run: Run, output: str) -> list[Report]:
        errors = [each for each in _messages(output) if each.get("level") == "error"]
        if errors:
            return _unbuilt(run, errors)
        if "failed to run custom build command" in output:
            return [Report(path, (), State.UNLOADED, _printed(output)) for path in run.paths]
        return list(_results(run, _printed(output)))


def _module_of(path: str) -> str:
    return posixpath.basename(path.removesuffix("/mod.rs")).removesuffix(".rs")


def _filter_for(test: Found) -> str:
    """The end of its name, which no test of another file is likely to share."""
    module = _module_of(test.question.path)
    modules = [] if module in ("lib", "main") else [re.sub(r"\W", "_", module)]
    return "::".join([*modules, *(each.text for each in test.labels)])


def _start(run: Run) -> str:
    step = run.usage.step
    words = ["test"]
    if step:
        words[:0] = [word for word in step.arguments[:1] if word.startswith("+")]
        words += [flag for flag in _SWITCHES if flag in step.flags]
        words += [f"--features={each}" for each in step.values_of("--features", "-F")]
    run.variables["CARGO_INCREMENTAL"] = "0"
    run.variables["RUSTC_WRAPPER"] = ""  # as sccache, it would keep what it compiled
    is_cargo = step and step.program == "cargo"
    return f"{run.start('cargo') if is_cargo else 'cargo'} {shell_words(words)}"


def _root_of(path: str, source: Source) -> str:
    """The file that a target starts from. For the crate's own code, its manifest."""
    manifest = source.nearest("Cargo.toml", path) or "Cargo.toml"
    crate = posixpath.dirname(manifest)
    if path.startswith(inside(crate, "src") + "/"):
        return manifest
    folder = posixpath.dirname(path)
    if folder == inside(crate, "tests"):
        return path
    for above in folders_above(path):
        main = inside(above, "main.rs")
        if above != crate and main in source and _declares(source.text(main), path, above):
            return main
    return path


def _declares(text: str, path: str, folder: str) -> bool:
    module = path.removeprefix(f"{folder}/").partition("/")[0].removesuffix(".rs")
    return bool(re.search(rf"\bmod {re.escape(module)};", text))


def _as_a_target(run: Run, path: str) -> list[str]:
    """Listed in the manifest, it runs wherever it lies and whatever `autotests` says."""
    manifest = inside(run.cwd, "Cargo.toml")
    relative = run.relative(path).removeprefix("./")
    stem = posixpath.basename(relative.removesuffix("/main.rs")).removesuffix(".rs")
    name = re.sub(r"[^\w-]", "_", stem)
    listed: list[Json] = run.source.table(manifest).get("test", [])
    for target in listed:
        if target.get("path", f"tests/{target.get('name')}.rs") == relative:
            features = ",".join(as_strings(target.get("required-features")))
            return [f"--test={target['name']}", *([f"--features={features}"] if features else [])]
    if any(target.get("name") == name for target in listed):
        name += "_exam"
    entry = f'\n[[test]]\nname = "{name}"\npath = {json.dumps(relative, ensure_ascii=False)}\n'
    run.write(manifest, run.source.text(manifest) + entry)
    return [f"--test={name}"]


def _in_the_crate(run: Run) -> list[str]:
    """A file that no module declares becomes a module of the crate's root."""
    source, folder = run.source, inside(run.cwd, "src")
    library = inside(folder, "lib.rs")
    root = library if library in source else inside(folder, "main.rs")
    code = "\n".join(source.text(path) for path in source.paths if path.startswith(f"{folder}/"))
    for path in run.paths:
        name = _module_of(path)
        place = json.dumps(posixpath.relpath(path, folder), ensure_ascii=False)
        line = f"\n#[cfg(test)] #[path = {place}] mod {re.sub(r'[^a-zA-Z0-9]', '_', name)};\n"
        is_declared = name in ("lib", "main") or re.search(rf"\bmod {re.escape(name)};", code)
        if not is_declared and line not in run.text(root):
            run.write(root, run.text(root) + line)
    return ["--lib" if root == library else "--bins"]


def _messages(output: str) -> Iterator[Json]:
    for line in output.split("\n"):
        if line.startswith('{"reason":"compiler-message"'):
            with suppress(ValueError):
                yield as_table(json.loads(line), "message")


def _printed(output: str) -> str:
    return re.sub(r'(?m)^\{"reason":.*\n', "", output)


def _unbuilt(run: Run, errors: Sequence[Json]) -> list[Report]:
    """An error inside one test stops only that test, once it is taken out."""
    reports: list[Report] = []
    for error in errors:
        spans = [each for each in error["spans"] if each["is_primary"]]
        if not spans:
            continue
        span = spans[0]
        while span.get("expansion"):  # to where the macro is used
            span = span["expansion"]["span"]
        file, line = span["file_name"], span["line_start"]
        # Its paths are from the workspace's root, which may be any folder above.
        places = (inside(each, file) for each in folders_above(inside(run.cwd, "file")))
        path = next((each for each in places if each in run.source), "")
        own = error["message"] if path in run.source.files else ""
        if any(each.question.path == path and line in each.lines for each in run.tests):
            reports.append(Report(path, (), State.UNLOADED, error["rendered"], own, line))
        else:
            reports += [Report(p, (), State.UNLOADED, error["rendered"], own) for p in run.paths]
    said = "\n".join(error["rendered"] for error in errors)
    return reports or [Report(path, (), State.UNLOADED, said) for path in run.paths]


def _results(run: Run, output: str) -> Iterator[Report]:
    """With one thread, libtest prints a test's name before it runs, and its result after."""
    _, found, rest = output.partition("\nrunning ")
    listing, *report = re.split(r"(?m)^(?=failures:$|test result: )", rest, maxsplit=1)
    outputs = dict(re.findall(r"(?ms)^---- (\S+) stdout ----$(.*?)(?=^---- |^failures:$)", rest))
    pieces = re.split(r"(?m)^test (\S+)(?: - should panic)? \.\.\. ", listing)
    names, endings = pieces[1::2], pieces[2::2]
    for number, (name, ending) in enumerate(zip(names, endings, strict=True), 1):
        path, own = _place_of(run, name.split("::"))
        yield Report(path, own, State.STARTED)
        word = re.search(r"(ok|FAILED|ignored)(?:, .*)?\s*\Z", ending)
        if word and (report or number < len(names)):
            yield Report(path, own, _STATES[word[1]], outputs.get(name, ""))
    if not found and "process didn't exit successfully" in output:
        yield from (Report(path, (), State.UNLOADED, output) for path in run.paths)


def _place_of(run: Run, names: list[str]) -> tuple[str, tuple[str, ...]]:
    """A test's file, and its names within that. The first names may be those of modules' files."""
    for path in sorted(run.paths, key=len, reverse=True):
        module = re.sub(r"\W", "_", _module_of(path))
        if module in names[:-1] and path != _root_of(path, run.source):
            return path, tuple(names[names.index(module) + 1 :])
    roots = [each for each in run.paths if each.endswith(("/lib.rs", "/main.rs"))]
    is_alone = _root_of(run.paths[0], run.source) == run.paths[0]
    # With no file of the exam's, it is one of the project's that has a like name.
    return next(iter(roots), run.paths[0] if is_alone else ""), tuple(names)


EXAMINING = CargoExamining()
