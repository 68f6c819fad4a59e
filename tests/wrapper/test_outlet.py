import os
import tty

from hypothesis import given
from hypothesis import strategies as st

from holdsup.wrapper.notices import notification
from holdsup.wrapper.relay.outlet import Outlet

WHOLE = [
    b"a",
    b"\n",
    "é".encode(),
    "✓".encode(),
    "🙂".encode(),
    b"\x1b[38;2;1;2;3m",
    b"\x1b[>4;2m",
    b"\x1b[2 q",
    b"\x1b(B",
    b"\x1b7",
    b"\x1b]0;a title \xe2\x9c\x93\x07",
    b"\x1b]8;;file:///a\x1b\\",
    b"\x1b_Gf=100;AAAA\x1b\\",
    b"\x1bPtmux;\x1b\x1b]9;hi\x07\x1b\\",
]


@given(st.lists(st.sampled_from(WHOLE), min_size=1, max_size=8), st.data())
def test_a_notice_lands_at_the_first_boundary_between_sequences(pieces, data):
    output = b"".join(pieces)
    due = data.draw(st.integers(0, len(output)))
    ours, theirs = os.openpty()
    tty.setraw(theirs)
    outlet = Outlet(theirs)
    outlet.write(output[:due])
    outlet.notify(b"!")
    for byte in output[due:]:
        outlet.write(bytes([byte]))
    outlet.write(b"$")
    shown = b""
    while not shown.endswith(b"$"):
        shown += os.read(ours, 4096)
    os.close(ours)
    os.close(theirs)
    boundaries = (len(b"".join(pieces[:count])) for count in range(len(pieces) + 1))
    first = next(at for at in boundaries if at >= due)
    assert shown == output[:first] + b"!" + output[first:] + b"$"


def test_an_agents_words_cannot_break_out_of_the_notification(monkeypatch):
    monkeypatch.setenv("TERM", "xterm-256color")
    monkeypatch.delenv("TMUX", raising=False)
    monkeypatch.delenv("VTE_VERSION", raising=False)
    assert notification("a\x07\x1b[2J\x9c\nb") == b"\a\x1b]9;holdsup: a b\a"
