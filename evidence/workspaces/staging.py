"""Stage a change in a copy's own repository, as it was when its commit hooks ran."""

import os
import re
from collections.abc import Sequence

from ..snapshots.store import joined
from ..source import Source

# `--git-dir` keeps git from finding a repository around a copy that has none.
_LINES = """\
staged() {{ git --git-dir=.git --work-tree=. "$@"; }}
test -d .git/objects/info && staged fast-import --quiet --force < "{folder}/base" \\
  && staged reset -q refs/holdsup/base \\
  && staged update-index --add --remove --replace -z --stdin < "{folder}/staged" || exit 127"""
_COMMIT = b"commit refs/holdsup/base\ncommitter holdsup <> 0 +0000\ndata 0\nfrom HEAD^0\n"


def staging(base: Source, paths: Sequence[str], folder: str) -> tuple[str, dict[str, bytes]]:
    """The lines for a shell, and the files that they read from the folder.

    The work may be committed already, so HEAD is first given the base's state of these paths.
    """
    stream = [_COMMIT]
    for path in paths:
        content = base.snapshots.read(base.digest, path) if path in base else None
        if content is None:
            stream.append(b"D %s\n" % _quoted(path))
        else:
            stream.append(
                b"M 644 inline %s\ndata %d\n%s\n" % (_quoted(path), len(content), content)
            )
    listed = joined(map(os.fsencode, paths))
    return _LINES.format(folder=folder), {"base": b"".join(stream), "staged": listed}


def _quoted(path: str) -> bytes:
    return b'"%s"' % re.sub(rb'["\\\n]', lambda found: b"\\%03o" % found[0][0], os.fsencode(path))
