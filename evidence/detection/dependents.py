"""Which packages a change can break: those that it touches, and all that depend on them."""

import posixpath
import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cached_property

from ..bulk import lines_with
from ..languages import LANGUAGES, language_of
from ..languages.packaging import Packaging, view_of
from ..layout import belongs_to_tests, is_code, is_prose, is_test_setup
from ..source import Source, folder_of, folders_above, is_under


class PackageGraph:
    """An edge counts if any of the sources has it, so that a change cannot cut one to escape."""

    def __init__(self, sources: Sequence[Source], checked: Collection[str]) -> None:
        """The last source is the newest. `checked` has the folders that checks run."""
        self._sources = sources
        self._checked = set(checked)

    def owners(self, path: str) -> set[str]:
        """The innermost package around a file, and the innermost of the file's own language."""
        around = (folder or "." for folder in folders_above(path))
        innermost = next((folder for folder in around if folder in self.folders), ".")
        language = language_of(path)
        views = self._views.get(language.name, ()) if language else ()
        return {innermost, *filter(None, (view.owner(path) for view in views))}

    def sharing(self, path: str, checked: Collection[str]) -> set[str]:
        """The packages below a file's own that may go by it, as they do by a lock file."""
        top = max(self.owners(path), key=lambda folder: (folder != ".", folder))
        nested = {folder for folder in self.folders if is_under(folder, top)} - {top}
        if not nested or is_prose(path):
            return set()
        if top not in checked:
            return nested
        name = posixpath.basename(path)
        claiming = [view for view in self._all_views if re.fullmatch(view.shared_files, name)]
        if claiming:
            folder = folder_of(path)
            theirs = nested & {each for view in claiming for each in view.folders}
            return {each for each in theirs if is_under(each, folder)}
        is_manifest = any(re.fullmatch(view.manifests, name) for view in self._all_views)
        is_own = is_manifest or is_code(path) or belongs_to_tests(path)
        return nested if is_test_setup(path) or not is_own else set()

    def with_dependents(
        self, folders: Iterable[str], wanted: set[str], *, by_imports: bool
    ) -> set[str]:
        """It looks no further once it has all the folders that are wanted."""
        reached = set(folders)
        unsearched = set(reached)
        while unsearched and not reached >= wanted:
            waiting: list[str] = list(unsearched)
            for folder in waiting:  # it grows as it is walked
                found = self._declared_users.get(folder, set()) - reached
                reached |= found
                waiting += found
            if reached >= wanted or not by_imports:
                break
            unsearched = set(self._importers(waiting, reached))
            reached |= unsearched
        return reached

    def _importers(self, folders: Sequence[str], known: Collection[str]) -> Iterator[str]:
        """Other packages whose code imports one of these."""
        for language, views in self._views.items():
            view = views[-1]
            if view.folders.issubset(known) and "." in known:
                continue
            wanted: dict[str, list[str]] = {}
            for folder in view.folders.intersection(folders):
                for word in view.import_words(folder):
                    wanted.setdefault(word, []).append(folder)
            found = set(known)
            lines = lines_with(view.source, wanted, _suffixes_of(language))
            # The files of one folder have many of their imports in common.
            distinct = {(posixpath.dirname(path), line): path for path, line in lines}
            for (_, line), path in distinct.items():
                owner = view.owner(path) or "."
                if owner in found:
                    continue
                named = {each for word in wanted if word in line for each in wanted[word]}
                if any(view.imports(path, line, each) for each in named):
                    found.add(owner)
                    yield owner

    @cached_property
    def _declared_users(self) -> dict[str, set[str]]:
        users: dict[str, set[str]] = {}
        for view in self._all_views:
            for folder in view.folders:
                for needed in view.needs(folder):
                    users.setdefault(needed, set()).add(folder)
        return users

    @cached_property
    def folders(self) -> set[str]:
        return self._checked.union(*(view.folders for view in self._all_views))

    @cached_property
    def _views(self) -> dict[str, list[Packaging]]:
        """By language, one for each source."""
        kinds = {language.name: language.packaging() for language in LANGUAGES}
        return {
            name: [view_of(kind, source) for source in self._sources]
            for name, kind in kinds.items()
            if kind
        }

    @property
    def _all_views(self) -> list[Packaging]:
        return [view for views in self._views.values() for view in views]


def _suffixes_of(name: str) -> list[str]:
    language = next(each for each in LANGUAGES if each.name == name)
    return [*language.suffixes, *language.unread_suffixes]
