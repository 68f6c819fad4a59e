"""Keep a config once it is validated: importing pydantic would double an agent's wait at start."""

import hashlib
import pickle
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from ...core.project import state_home, write_private
from ...evidence.checks import check
from .policy import Policy


def remembered(text: str, validate: Callable[[], Policy]) -> Policy:
    # Keyed by our own code too, so that no other version reads the entry.
    code = [*sorted(Path(__file__).parent.glob("*.py")), Path(check.__file__)]
    key = hashlib.sha256(b"".join([*map(Path.read_bytes, code), text.encode(errors="replace")]))
    path = state_home() / "cache" / "configs" / key.hexdigest()[:32]
    with suppress(Exception):  # a damaged pickle raises almost anything
        if isinstance(policy := pickle.loads(path.read_bytes()), Policy):
            return policy
    policy = validate()
    if not policy.limits.test_values:  # which are secrets in all but name
        with suppress(OSError):
            write_private(path, pickle.dumps(policy))
    return policy
