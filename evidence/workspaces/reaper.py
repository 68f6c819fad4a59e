"""Ending a check with all that it started.

As a script, this outlives holdsup: it reads a check's pid, waits for the pipe to close, ends the
check, and runs the command in its arguments. So it imports only the standard library, and little.
"""

import os
import sys

_SIGKILL = 9  # `signal` takes longer to import than all the rest takes to run


def family(leader: int) -> set[int]:
    """The live processes in a leader's session, and their descendants in other sessions."""
    table = _process_table()
    found = {pid for pid, (_, session) in table.items() if session == leader}
    while children := {pid for pid, (parent, _) in table.items() if parent in found} - found:
        found |= children
    return found


def send(pids: set[int], signal: int) -> None:
    for pid in pids:
        try:
            os.kill(pid, signal)
        except OSError:
            continue


def kill_family(leader: int) -> None:
    for _ in range(20):  # a process may fork between the look and the kill
        members = family(leader)
        if not members:
            return
        send(members | {-leader}, _SIGKILL)


def _process_table() -> dict[int, tuple[int, int]]:
    """Each process's parent and session, without zombies."""
    table: dict[int, tuple[int, int]] = {}
    if sys.platform != "linux":
        import subprocess

        listing = subprocess.check_output(["/bin/ps", "-axo", "pid=,ppid=,stat="], text=True)
        for pid, parent, state in map(str.split, listing.splitlines()):
            try:
                if not state.startswith("Z"):
                    table[int(pid)] = (int(parent), os.getsid(int(pid)))
            except OSError:
                continue
        return table
    for name in filter(str.isdigit, os.listdir("/proc")):  # noqa: PTH208
        try:
            with open(f"/proc/{name}/stat", "rb", buffering=0) as file:  # noqa: PTH123
                state, parent, _, session = file.read(512).rpartition(b")")[2].split()[:4]
        except (OSError, ValueError):
            continue
        if state != b"Z":
            table[int(name)] = (int(parent), int(session))
    return table


if __name__ == "__main__":
    if told := sys.stdin.read():
        kill_family(int(told))
        if len(sys.argv) > 1:
            os.execvp(sys.argv[1], sys.argv[1:])
