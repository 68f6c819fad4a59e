"""How far checks are to be confined, and what this machine can do about it."""

import os
import shutil
import subprocess
from dataclasses import dataclass
from functools import cache

from ...core.errors import HoldsupError

OWN_NAMESPACES = ("--unshare-all", "--proc", "/proc", "--dev", "/dev")  # options of bubblewrap


@dataclass(frozen=True)
class AgentSandbox:
    """What a sandboxed agent has beyond its project and the temp folder."""

    network: bool = False
    writable: tuple[str, ...] = ()


@dataclass(frozen=True)
class Confinement:
    isolated: bool = False
    image: str | None = None  # isolate in this container image instead of through bubblewrap
    memory_mb: int = 4096  # both limits hold only where isolated
    processes: int = 1024
    sandbox: AgentSandbox | None = None
    bubblewrap: bool = True


@dataclass(frozen=True)
class Abilities:
    bubblewrap: bool
    container: str | None  # podman or docker


def abilities() -> Abilities:
    return Abilities(bubblewrap_can(), container_engine())


def require(confinement: Confinement) -> None:
    """Refuse isolation that cannot be had, before anything runs."""
    isolation_for(confinement)


def isolation_for(confinement: Confinement) -> str:
    """Name the way that a copy is run. Isolation is never replaced with something weaker."""
    if confinement.isolated:
        return _full_isolation(confinement)
    if not confinement.bubblewrap:
        return "copy"
    if confinement.sandbox and bubblewrap_can(*OWN_NAMESPACES):
        return "sandboxed"
    return "bubblewrap" if bubblewrap_can() else "copy"


def _full_isolation(confinement: Confinement) -> str:
    if min(confinement.memory_mb, confinement.processes) < 1:
        raise HoldsupError("the limits on memory and processes must be positive. Mend the config.")
    if confinement.image:
        _require_image(confinement.image)
        return "isolated-container"
    if confinement.bubblewrap and bubblewrap_can(*OWN_NAMESPACES):
        return "isolated-bubblewrap"
    raise HoldsupError(
        "isolation needs bubblewrap, which is missing, switched off or not allowed here. "
        "Install bubblewrap, or name a container image for podman or docker in the config."
    )


def bubblewrap_can(*options: str) -> bool:
    program = shutil.which("bwrap")
    if not program or os.environ.get("HOLDSUP_BUBBLEWRAP") == "0":
        return False
    return _succeeds(program, "--dev-bind", "/", "/", "--cap-drop", "ALL", *options, "true")


def container_engine() -> str | None:
    """The first engine that answers: a client alone is not enough."""
    for name in ("podman", "docker"):
        program = shutil.which(name)
        if program and _succeeds(program, "version"):
            return name
    return None


def _require_image(image: str) -> None:
    engine = container_engine()
    if not engine:
        raise HoldsupError(
            f"isolation in the image {image} needs podman or docker, and neither answers. "
            "Start one, or drop the image from the config to use bubblewrap."
        )
    if not _succeeds.__wrapped__(engine, "image", "inspect", "--", image):
        raise HoldsupError(f"{engine} has no image {image}. Run `{engine} pull {image}` first.")


@cache
def _succeeds(*argv: str) -> bool:
    try:
        done = subprocess.run(argv, stdin=subprocess.DEVNULL, capture_output=True, timeout=60)
    except (OSError, ValueError, subprocess.TimeoutExpired):
        return False
    return done.returncode == 0
