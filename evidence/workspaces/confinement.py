"""How far checks are to be confined, and what this machine can do about it."""

import os
import shutil
import subprocess
from dataclasses import dataclass
from functools import cache

from ...core.errors import HoldsupError
from .sandboxes import system_sandbox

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
    clean: bool = False  # no ignored file, no live package and no network

    @property
    def needs_a_copy(self) -> bool:
        return self.isolated or self.clean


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
    if can_follow_agent(confinement):
        return "sandboxed" if sandboxes_by_mounts(confinement) else "sandboxed-copy"
    return "bubblewrap" if confinement.bubblewrap and bubblewrap_can() else "copy"


def can_follow_agent(confinement: Confinement) -> bool:
    """Whether the agent has a sandbox, and its checks can be given one."""
    return bool(confinement.sandbox and sandbox_name(confinement))


def sandboxes_by_mounts(confinement: Confinement) -> bool:
    return confinement.bubblewrap and bubblewrap_can(*OWN_NAMESPACES)


def can_cut_network(confinement: Confinement) -> bool:
    if confinement.isolated or (confinement.bubblewrap and bubblewrap_can("--unshare-net")):
        return True
    sandbox = system_sandbox()
    if sandbox is None or isolation_for(confinement) == "bubblewrap":
        return False
    without, with_it = (sandbox.gaps(network, in_place=False) for network in (False, True))
    return sandbox.allows_renames and without == with_it


def sandbox_name(confinement: Confinement) -> str | None:
    """What would confine a sandboxed agent's checks here."""
    if sandboxes_by_mounts(confinement):
        return "bubblewrap"
    sandbox = system_sandbox()
    return sandbox.name if sandbox else None


def shortfall(confinement: Confinement, in_place: bool = False) -> str | None:
    """A warning, where a sandboxed agent's checks get more than the agent has."""
    agents = confinement.sandbox
    if not agents or confinement.isolated or sandboxes_by_mounts(confinement):
        return None
    sandbox = system_sandbox()
    if not sandbox:
        return (
            "the agent is sandboxed, but its checks are not confined: no sandbox works here, so "
            "they run with your full rights. `holdsup doctor` says why."
        )
    if gaps := sandbox.gaps(agents.network, in_place):
        return (
            f"the agent is sandboxed, but {sandbox.name} confines its checks only in part here: "
            f"they can {' and '.join(gaps)}. See `holdsup doctor`."
        )
    return None


def _full_isolation(confinement: Confinement) -> str:
    if min(confinement.memory_mb, confinement.processes) < 1:
        raise HoldsupError("the limits on memory and processes must be positive. Fix the config.")
    if confinement.image and confinement.clean:
        raise HoldsupError(
            "--clean installs packages for this machine, and not for the container image in the "
            "config. Drop one of the two."
        )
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
