import json
import re
import signal
import termios

import pytest
from hypothesis import given
from hypothesis import strategies as st

from holdsup.core.project import write_private
from holdsup.history.artifacts import recording_path
from holdsup.tui.replay.drawing import Drawing
from support.histories import Past
from support.repos import FIXTURES, HOLDSUP
from support.terminals import Terminal

NOT_DRAWING = {
    "clipboard": "\x1b]52;c;aGk=\x07",
    "title": "\x1b]0;title\x1b\\",
    "title in 8 bits": "\x9d0;title\x9c",
    "tmux's window name": "\x1bkname\x1b\\",
    "link": "\x1b]8;;http://a.test\x1b\\",
    "colour query": "\x1b]11;?\x07",
    "position query": "\x1b[6n",
    "position query in 8 bits": "\x9b6n",
    "device queries": "\x1b[c\x1b[>c\x1b[>0q\x1bZ\x05",
    "setting queries": "\x1bP$qm\x1b\\\x1b[?2026$p\x1b[?u\x1b[?4m\x1b[?1;1S",
    "window": "\x1b[21t\x1b[8;1;1t",
    "input modes": "\x1b[?1000;1004;2004h\x1b[>1u\x1b[>4;2m\x1b=",
    "graphics": "\x1b_Ga=q;AAAA\x1b\\",
    "printer": "\x1b[5i",
    "scrollback": "\x1b[3J",
    "bell": "\x07",
}
DRAWING = "\x1b[1;38;2;1;2;3mré\x1b[0m\r\n\t\b\x1b[2;3H\x1b[2K\x1b[?25l\x1b7\x1b[1;5r\x1bM\x1b8"


@pytest.fixture
def past(tmp_path):
    return Past(tmp_path / "shop")


def record(past, *events):
    path = recording_path(past.project.state, session := past.start())
    lines = [
        {"version": 2, "width": 40, "height": 3},
        *([time, "o", text] for time, text in events),
    ]
    write_private(path, "".join(json.dumps(line) + "\n" for line in lines).encode())
    return session


def filtered(*pieces):
    return "".join(map(Drawing().feed, pieces))


@pytest.mark.parametrize("sequence", NOT_DRAWING.values(), ids=NOT_DRAWING)
def test_only_drawing_gets_through_however_it_is_cut(sequence):
    text = f"a{sequence}{DRAWING}"
    assert filtered(*text) == f"a{DRAWING}"
    for cut in range(len(text)):
        assert filtered(text[:cut], text[cut:]) == f"a{DRAWING}"


@given(
    st.lists(st.sampled_from([*"\x1b\x1b[]6nmc?;\\P\x07\x9b\x00\n", "\x1b[", "52;"]), max_size=30)
)
def test_dropping_one_sequence_never_makes_another(pieces):
    for output in (filtered(*pieces), filtered("".join(pieces))):
        rest = re.sub(r"\x1b\[[\d;]*[mPHJr]|\x1b\[\?\d+h|\x1b[78]|\x1b\(B", "", output)
        assert rest.replace("\n", "").isprintable()


def test_a_pipe_gets_the_text_of_a_session_or_of_one_turn(past):
    record(past, (1, "old\r\n"))
    session = record(past, (1, "first\r\n\n\n\n"), (5, "\x1b[31msecond\r\n"), (9, "third"))
    past.end_turn(recording_offset=2)
    turn = past.end_turn(recording_offset=6)
    past.start()  # followed by hooks, so not recorded
    for args in ((), (session[:8],)):
        assert past.holdsup("replay", *args).stdout.split() == ["first", "second", "third"]
    assert past.holdsup("replay", turn.id).stdout.split() == ["second"]


def test_the_sample_recording_plays_even_with_damaged_lines(past, tmp_path):
    sample = (FIXTURES / "recordings" / "toy-v2.cast").read_text()
    (tmp_path / "a.cast").write_text(
        sample + '[NaN,"o","x"]\n[9,"r","0x0"]\n7\n[9,"o","\\ud800"]\n[9,'
    )
    assert "All 2 tests pass." in past.holdsup("replay", tmp_path / "a.cast").stdout


def test_what_cannot_be_played_says_why(past):
    causes = {
        (): "no recorded session",
        (past.start(),): "was pruned",
        ("zzz",): "no session or turn zzz",
        ("./holdsup.toml",): "not asciicast",
        ("--speed", "nan"): "above 0",
    }
    for args, cause in causes.items():
        done = past.holdsup("replay", *args)
        assert (done.returncode, cause in done.stderr) == (2, True)


@pytest.mark.parametrize(
    ("ending", "code"), [(None, 0), (" q", 0), ("\x03", 130), (signal.SIGTERM, 143)]
)
def test_the_terminal_is_put_back_however_the_play_ends(past, ending, code):
    opening = f"\x1b[?1049h\x1b[?25l\x1b[?7l{''.join(NOT_DRAWING.values())}begun"
    record(past, (0, opening), *((2 * n, ".") for n in range(1, 500) if ending))
    with Terminal([HOLDSUP, "replay"], past.project.root) as terminal:
        terminal.until(lambda: b"begun" in terminal.output)
        if isinstance(ending, str):
            terminal.send(ending)
        elif ending:
            terminal.child.kill(ending)
        assert terminal.finish() == code
        _, output_flags, _, local_flags, *_ = termios.tcgetattr(terminal.child.child_fd)
        assert local_flags & termios.ECHO and local_flags & termios.ICANON
        assert output_flags & termios.OPOST
        assert "begun" not in terminal.text
        assert terminal.screen.modes == {1049: False, 25: True, 7: True}
        assert not terminal.screen.title and b"]52" not in terminal.output
