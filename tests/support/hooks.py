"""An agent's side of a conversation with its installed hook."""

import json

from holdsup.wrapper.hooks.hook import answer

# As good as a test suite for `add`, and much quicker.
QUICK_CHECK = '[checks.adds]\ncommand = "grep -q + calc.py"\nkind = "tests"\n'


class Conversation:
    def __init__(self, repo, agent="claude-code", **always):
        self.agent = agent
        self.always = {"session_id": "a/../b", "cwd": str(repo.root), **always}

    def call(self, event, **fields):
        payload = {"hook_event_name": event, **self.always, **fields}
        return answer(self.agent, json.dumps(payload).encode())

    def prompt(self, text="Go", **fields):
        return self.call("UserPromptSubmit", prompt=text, **fields)

    def stop(self, message="All tests pass.", **fields):
        return self.call("Stop", last_assistant_message=message, **fields)
