"""Where a lock file does not match its manifest."""

from collections.abc import Sequence
from contextlib import suppress

from packaging.utils import canonicalize_name
from packaging.version import InvalidVersion

from .....core.records import Json
from .....core.tables import as_list, as_strings, as_table
from ...installing import CannotInstall
from .manifests import Package, requirement_in

_FROM_AN_INDEX = {"name", "specifier", "marker", "extras", "index"}


def out_of_date(what: str, lock: str) -> CannotInstall:
    tool = lock.rpartition("/")[2].removesuffix(".lock")
    return CannotInstall(f"{what} {lock}. Run `{tool} lock`, and commit the result")


def locked_in(lock: Json) -> list[Json]:
    entries = map(as_table, as_list(lock.get("package")))
    return [each for each in entries if isinstance(each.get("name"), str)]


def check_uv_lock(lock: Json, path: str, members: Sequence[Package]) -> None:
    """`uv lock --check` would build the project, and object to a mirror of the index."""
    locked = locked_in(lock)
    for member in members:
        name = canonicalize_name(member.name)
        entry = next((each for each in locked if each["name"] == name), None)
        if name and entry is None:
            raise out_of_date(f"`{name}` is in {member.manifest}, but not in", path)
        if not member.is_computed:
            record = as_table(entry, "metadata") if name else as_table(lock, "manifest")
            _compare(member, record, lock, path)


def _compare(member: Package, record: Json, lock: Json, path: str) -> None:
    groups = as_table(record, "requires-dev") | as_table(record, "dependency-groups")
    lists = [record.get("requires-dist"), *groups.values()]
    recorded = [as_table(each) for entries in lists for each in as_list(entries)]
    texts = [*member.requires]
    texts += (each for part in (member.extras, member.groups) for v in part.values() for each in v)
    texts += as_strings(as_table(member.settings, "tool", "uv").get("dev-dependencies"))
    wanted = [requirement_in(text, member.manifest) for text in texts]
    own = {canonicalize_name(member.name)}
    overridden = {
        as_table(e).get("name") for e in as_list(as_table(lock, "manifest").get("overrides"))
    }
    for requirement in wanted:
        name = canonicalize_name(requirement.name)
        same = [each for each in recorded if each.get("name") == name]
        if name in own:
            continue
        if not same:
            raise out_of_date(f"`{name}` is in {member.manifest}, but not in", path)
        extras = {extra for each in same for extra in as_strings(each.get("extras"))}
        if not extras.issuperset(map(canonicalize_name, requirement.extras)):
            raise out_of_date(f"`{requirement}` is in {member.manifest}, but not in", path)
        versions = [
            str(e["version"]) for e in locked_in(lock) if e["name"] == name and "version" in e
        ]
        is_from_index = all(each.keys() <= _FROM_AN_INDEX for each in same)
        if versions and is_from_index and name not in overridden and not requirement.marker:
            with suppress(InvalidVersion):
                if not any(requirement.specifier.contains(v, prereleases=True) for v in versions):
                    said = f"{member.manifest} asks for `{requirement}`, but it is {versions[0]} in"
                    raise out_of_date(said, path)
    names = {canonicalize_name(each.name) for each in wanted} | own
    is_dynamic = "optional-dependencies" in str(as_table(member.settings, "project").get("dynamic"))
    for each in recorded:
        if each.get("name") not in names and not is_dynamic:
            raise out_of_date(
                f"`{each.get('name')}` is not in {member.manifest}, but still in", path
            )
