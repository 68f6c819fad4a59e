"""Which of the main checkout's environments a linked worktree goes by, for lack of its own."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Protocol

from ...core.worktrees import main_checkout


class Lending(Protocol):
    """What holdsup asks of a language in order to lend its environment."""

    names: tuple[str, ...]  # of an environment's folder, with the usual one first
    program_folder: str  # inside it
    ecosystem: str  # as its runners have it
    programs: str  # a pattern for those that use an environment, and need not lie in it
    manifests: str  # a pattern for the ends of their paths
    installers: Mapping[str, str]  # for each lock file's name, the command that installs from it
    # The names of files that an install writes into the source and that hold no logic.
    version_files: tuple[str, ...] = ()

    def installed_in(self, folder: Path) -> Path | None:
        """The environment of this very folder."""
        ...

    def activated_for(self, checkout: Path) -> Path | None:
        """The environment that our own variables name, if it is this checkout's."""
        return None

    def declared(self, name: str, text: str) -> set[str]:
        """What a manifest asks to have installed, in a form that its layout does not change."""
        ...

    def installer_without_lock(self, folder: Path) -> str: ...

    def copied_package(self, environment: Path, folder: Path, checkout: Path) -> str | None:
        """A package of the checkout that is installed as a copy of its source, and no link."""
        ...


def lender_of(root: Path) -> Path | None:
    """The main checkout, where this is a linked worktree."""
    main = main_checkout(root)
    return None if main == root else main


def on_loan(lending: Lending, root: Path, main: Path | None, folder: Path) -> Path | None:
    """The main checkout's environment for a folder of the worktree, whatever the lock files say."""
    if main is None:
        return None
    theirs = lending.installed_in(main / folder)
    if not theirs and folder == Path():
        theirs = lending.activated_for(main)
    return theirs if theirs and not has_its_own(lending, root, main, folder) else None


def has_its_own(lending: Lending, root: Path, main: Path | None, folder: Path) -> bool:
    """In the folder or its workspace. A link to the main checkout's is not its own."""
    if lending.activated_for(root):
        return True
    for each in (folder, *folder.parents):
        if own := lending.installed_in(root / each):
            theirs = main and lending.installed_in(main / each)
            return not theirs or own.resolve() != theirs.resolve()
        if lock_files_in(lending, root / each):
            break
    return False


def folders_with_tools(lending: Lending | None, root: Path, cwd: str) -> list[Path]:
    """From a check's folder to the root, with the main checkout's where those have the tools."""
    folders: list[Path] = []
    main = lender_of(root) if lending else None
    for each in (Path(cwd), *Path(cwd).parents):
        is_lent = lending and on_loan(lending, root, main, each)
        folders.append((main if main and is_lent else root) / each)
    return folders


def lock_files_in(lending: Lending, folder: Path) -> list[str]:
    return [name for name in lending.installers if os.access(folder / name, os.R_OK)]
