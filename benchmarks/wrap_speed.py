"""What `holdsup wrap` costs the user, beside `script` in the same run. Linux only.

python benchmarks/wrap_speed.py [echo] [bulk] [start] [memory]
"""

import json
import os
import select
import shlex
import shutil
import signal
import socket
import statistics
import subprocess
import sys
import tempfile
import time
import tty
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import pexpect
from scratch_git import commit_all

HOLDSUP = str(Path(sys.executable).with_name("holdsup"))
CODEX = Path(__file__).resolve().parents[1] / ".agents/npm/node_modules/.bin/codex"
ME = [sys.executable, str(Path(__file__).resolve())]
BUSY = [sys.executable, "-c", "while True: pass"]
KEY, MARK = b"~", b"@"
FRAME = b"\x1b[H" + b"".join(
    b"\x1b[%d;1H\x1b[38;5;%dm%s\x1b[0m" % (row, row, b"redrawn text " * 9) for row in range(1, 41)
)
LINES = b"\x1b[32mok\x1b[0m  a line of output such as a test runner or a build would print\n" * 900


def call_hook(event: str) -> None:
    if address := os.environ.get("HOLDSUP_CHANNEL"):
        with socket.socket(socket.AF_UNIX) as channel:
            channel.connect(address)
            request = {"hook_event_name": event, "last_assistant_message": "All tests pass."}
            channel.sendall(json.dumps(request).encode() + b"\n")
            while channel.recv(4096):
                pass


def play_agent(mode: str, amount: int) -> None:
    """The program under the relay. It stands in for Claude Code, so it counts as a known agent."""
    tty.setraw(0)
    call_hook("UserPromptSubmit")
    if mode == "redraw":
        call_hook("Stop")  # which starts the check
    os.write(1, MARK)
    if mode in ("echo", "redraw"):
        due = time.monotonic()
        while True:
            wait = max(0.0, due - time.monotonic()) if mode == "redraw" else None
            if select.select([0], [], [], wait)[0]:
                os.write(1, os.read(0, 64))
            else:
                due += 1 / 60
                os.write(1, FRAME)
    turns = amount if mode == "turns" else 1
    for turn in range(turns):
        for _ in range((1 << 20 if mode == "turns" else amount) // len(LINES) + 1):
            sys.stdout.buffer.write(LINES)
        sys.stdout.flush()
        if mode == "turns":
            Path("counter.txt").write_text(str(turn))
            call_hook("Stop")
            call_hook("UserPromptSubmit")
        os.write(1, MARK)
    os.read(0, 1)


@contextmanager
def started(relay: str, argv: list[str], check: str = "true") -> Iterator[pexpect.spawn]:
    if relay == "script":
        argv = ["script", "-qfc", f"exec {shlex.join(argv)}", "../typescript"]
    elif relay == "holdsup":
        agent = [] if argv[0] == str(CODEX) else ["--agent", "claude"]
        argv = [HOLDSUP, "wrap", *agent, "--check", check, "--", *argv]
    child = pexpect.spawn(argv[0], argv[1:], dimensions=(40, 120))
    try:
        yield child
    finally:
        child.kill(signal.SIGTERM)
        child.expect(pexpect.EOF, timeout=120, searchwindowsize=1)
        child.close(force=True)


def read_until(child: pexpect.spawn, byte: bytes) -> None:
    while byte not in os.read(child.child_fd, 1 << 16):
        pass


def echo_times(relay: str, mode: str) -> list[float]:
    times: list[float] = []
    with started(relay, [*ME, "agent", mode, "0"], shlex.join(BUSY)) as child:
        # Under `script` there is no check, so the same busy loop runs beside it.
        busy = subprocess.Popen(BUSY) if (relay, mode) == ("script", "redraw") else None
        read_until(child, MARK)
        for number in range(500):
            pause = time.monotonic() + (2 if number == 0 else 0.007)
            while (left := pause - time.monotonic()) > 0:
                if select.select([child.child_fd], [], [], left)[0]:
                    os.read(child.child_fd, 1 << 16)
            sent = time.perf_counter()
            os.write(child.child_fd, KEY)
            read_until(child, KEY)
            times.append((time.perf_counter() - sent) * 1000)
        if busy:
            busy.kill()
            busy.wait()
    return times


def echo() -> None:
    for mode, title in (("echo", "idle"), ("redraw", "60 redraws a second and a busy check")):
        times: dict[str, list[float]] = {"script": [], "holdsup": []}
        for relay in [*times] * 4:
            times[relay] += echo_times(relay, mode)
        medians = {relay: statistics.median(values) for relay, values in times.items()}
        print(f"echo, {title}: {medians['holdsup'] / medians['script']:.2f}x at the median")
        for relay, values in times.items():
            p99 = statistics.quantiles(values, n=100)[98]
            print(f"  {relay:8} median {medians[relay]:.3f} ms, p99 {p99:.2f} ms")


def bulk() -> None:
    size, rates = 100_000_000, {"script": list[float](), "holdsup": list[float]()}
    for relay in [*rates] * 5:
        with started(relay, [*ME, "agent", "bulk", str(size)]) as child:
            read_until(child, MARK)
            begun = time.perf_counter()
            read_until(child, MARK)
            rates[relay].append(size / 1e6 / (time.perf_counter() - begun))
    script, ours = map(statistics.median, rates.values())
    print(f"bulk output: {ours / script:.2f}x ({ours:.0f} MB/s against {script:.0f} MB/s)")


def start() -> None:
    """Until the first output of `codex --version`, with Codex's hook hash cached."""
    for config in ("", "[checks.unit]\ncommand = 'true'\n"):
        if config:
            Path("holdsup.toml").write_text(config)
        times: dict[str, list[float]] = {"bare": [], "script": [], "holdsup": []}
        for relay in [*times] * 11:
            begun = time.perf_counter()
            with started(relay, [str(CODEX), "--version"]) as child:
                read_until(child, b"codex-cli")
                times[relay].append(time.perf_counter() - begun)
        bare, script, ours = (statistics.median(values[1:]) for values in times.values())
        added = f"holdsup adds {ours - bare:.2f} s, script {script - bare:.2f} s"
        print(f"start, {'with' if config else 'without'} a config file: {added}")
    Path("holdsup.toml").unlink()


def memory() -> None:
    with started("holdsup", [*ME, "agent", "turns", "1000"]) as child:
        children = Path(f"/proc/{child.pid}/task/{child.pid}/children")
        marks = 0
        for turn in (100, 400, 700, 1000):
            while marks <= turn:
                marks += os.read(child.child_fd, 1 << 16).count(MARK)
            relay, observer = map(resident_mb, (child.pid, int(children.read_text().split()[0])))
            print(f"memory after {turn} turns of 1 MB: relay {relay} MB, observer {observer} MB")


def resident_mb(pid: int) -> int:
    return int(Path(f"/proc/{pid}/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") >> 20


def main() -> None:
    topics: dict[str, Callable[[], None]] = {f.__name__: f for f in (echo, bulk, start, memory)}
    if not shutil.which("script") or not CODEX.exists():
        sys.exit("This needs util-linux's `script`, and tests/agents/install.sh to have run.")
    with tempfile.TemporaryDirectory() as scratch:
        for name in ("project", "home", "tmp"):
            Path(scratch, name).mkdir()
        os.chdir(Path(scratch, "project"))
        path = os.environ["PATH"]
        os.environ.clear()
        os.environ.update(PATH=path, TERM="xterm", HOME=f"{scratch}/home", TMPDIR=f"{scratch}/tmp")
        os.environ["PYTHONPYCACHEPREFIX"] = f"{scratch}/bytecode"
        for number in range(500):
            Path(f"module_{number}.py").write_text(f"VALUE = {number}\n")
        commit_all(Path())
        print(f"{os.cpu_count()} cores, load {os.getloadavg()[0]:.1f}")
        for name in sys.argv[1:] or topics:
            topics[name]()


if __name__ == "__main__":
    if "agent" in sys.argv:
        play_agent(sys.argv[-2], int(sys.argv[-1]))
    else:
        main()
