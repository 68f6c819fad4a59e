"""Why a way to confine checks does not work on this machine, and what would make it work."""

import os
import shutil
import sys
from contextlib import suppress
from pathlib import Path

KERNEL_SETTINGS = Path("/proc/sys")

_UBUNTU = (
    "AppArmor refuses it, as on Ubuntu 24.04. To allow it: "
    "`sudo apt install apparmor-profiles && "
    "sudo cp /usr/share/apparmor/extra-profiles/bwrap-userns-restrict /etc/apparmor.d/ && "
    "sudo apparmor_parser -r /etc/apparmor.d/bwrap-userns-restrict`"
)
_NAMESPACES_OFF = ("kernel/unprivileged_userns_clone", "user/max_user_namespaces")


def why_not_bubblewrap() -> str:
    if os.environ.get("HOLDSUP_BUBBLEWRAP") == "0":
        return "HOLDSUP_BUBBLEWRAP=0 switches it off"
    is_restricted = _setting("kernel/apparmor_restrict_unprivileged_userns") == "1"
    if not shutil.which("bwrap"):
        advice = "install the package `bubblewrap`"
        return f"{advice}. Then {_UBUNTU}" if is_restricted else advice
    if is_restricted:
        return _UBUNTU
    for name in _NAMESPACES_OFF:
        if _setting(name) == "0":
            return f"it needs user namespaces, and the sysctl {name.replace('/', '.')} is 0"
    return "it is not allowed to make namespaces here, as in most containers"


def why_no_sandbox() -> str:
    if sys.platform == "linux":
        return "a sandbox needs bubblewrap, or a kernel with Landlock switched on (5.13 or newer)"
    return "sandbox-exec is missing or refuses to start, as it does inside another sandbox"


def _setting(name: str) -> str | None:
    with suppress(OSError):
        return (KERNEL_SETTINGS / name).read_text().strip()
    return None
