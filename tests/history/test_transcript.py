import json

from holdsup.history.transcript import Transcript, transcript


def record(path, *events):
    lines = [{"version": 2, "width": 20, "height": 2}, *events]
    path.write_text("".join(json.dumps(line) + "\n" for line in lines))
    return path


def test_a_turn_is_what_was_on_screen_and_all_that_followed(tmp_path):
    cast = record(
        tmp_path / "a.cast",
        [1, "o", "long ago\r\nlast turn\r\n> "],
        [11, "o", "fix it\r\nworking"],
        [12, "r", "40x2"],
        [13, "o", "\r\x1b[KDone.\r\nAll pass."],
        [30, "o", "\r\nthe next turn"],
    )
    assert transcript(cast, 10, 14) == Transcript(
        ["last turn", "> fix it", "Done.", "All pass."], True
    )


def test_a_full_screen_agent_that_quits_at_once_keeps_its_last_screen(tmp_path):
    cast = record(tmp_path / "a.cast", [1, "o", "\x1b[?1049hDone."], [2.2, "o", "\x1b[?1049l"])
    assert transcript(cast, 0, 2).lines == ["Done."]


def test_a_torn_or_missing_recording_gives_what_there_is(tmp_path):
    cast = record(tmp_path / "a.cast", [1, "o", "hello"], [1, "r", "wide"], {"odd": 1})
    cast.write_text(cast.read_text() + '[2, "o", "cut o')
    assert transcript(cast, 0, 5) == Transcript(["hello"], whole=False)
    assert transcript(tmp_path / "gone.cast", 0, 5) is None
