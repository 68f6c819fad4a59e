import json
from pathlib import Path

from holdsup.wrapper.install.entries import Hooks

OURS = "/new/holdsup hook codex"
THEIRS = {"type": "command", "command": "say done"}
HOOKS = Hooks(
    Path("hooks.json"),
    {
        "Stop": [
            {"command": OURS, "timeout": 600, "statusMessage": "checking"},
            {"command": f"{OURS} --news", "asyncRewake": True},
        ],
        "SessionStart": [{"command": OURS}],
    },
)


def settings(**events):
    groups = {event: [{"hooks": handlers}] for event, handlers in events.items()}
    return json.dumps({"hooks": groups})


def handlers(text):
    events = json.loads(text)["hooks"].items()
    return {event: [one for group in groups for one in group["hooks"]] for event, groups in events}


def test_older_entries_gain_what_is_new_and_keep_their_tuning():
    old = {"command": "/old/holdsup hook codex", "timeout": 5}
    text = HOOKS.added_to(settings(Stop=[old, THEIRS], Retired=[old]))
    assert handlers(text) == {
        "Stop": [
            {"command": OURS, "timeout": 5, "statusMessage": "checking"},
            THEIRS,
            {"command": f"{OURS} --news", "asyncRewake": True},
        ],
        "SessionStart": [{"command": OURS}],
    }
    assert HOOKS.added_to(text) == text


def test_all_of_ours_are_removed_whatever_their_event_and_flags():
    ours = [{"command": OURS}, {"command": f"{OURS} --later"}]
    text = settings(Stop=[ours[0], THEIRS, ours[1]], Unknown=ours)
    assert handlers(HOOKS.removed_from(text)) == {"Stop": [THEIRS]}
    assert HOOKS.removed_from(HOOKS.added_to("")) == ""
