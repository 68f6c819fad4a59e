"""The API gives the words, and the screen or the exit still gives the end of a turn.

An agent may apply its model's edits only after the reply, so a reply alone ends nothing.
"""

import json
import os
import socket
import subprocess
import sys
from functools import partial
from pathlib import Path

from ...core.records import Json
from ..agents.launch import Launch
from ..channel import Call, Channel
from ..command import Command
from ..events import TurnSeen
from ..followers.screen import ScreenFollower, makes_a_claim
from ..transcripts.reader import AgentTurn
from ..turns import Turns
from ..view import View
from .replies import Reply
from .routes import routes_for


def launch_tapped(command: Command, channel: Channel, root: Path) -> Launch:
    dotenvs = (folder / ".env" for folder in (Path.cwd(), root))
    dotenv = next(filter(Path.is_file, dotenvs), Path(".env"))
    # It listens from now on, so the agent need not wait for the proxy to load.
    with socket.create_server(("127.0.0.1", 0)) as listener:
        routes = routes_for(listener.getsockname()[1], os.environ, dotenv)
        setup = {
            "origins": routes.origins,
            "channel": channel.address,
            "relay": os.getppid(),
            "listener": listener.fileno(),
        }
        proxy = subprocess.Popen(
            [sys.executable, "-P", "-m", f"{__package__}.proxy"],
            stdin=subprocess.PIPE,
            pass_fds=[listener.fileno()],
        )
        assert proxy.stdin
        with proxy.stdin as pipe:
            pipe.write(json.dumps(setup).encode())
    return Launch(command.argv, routes.env, follower=partial(Tap, proxy=proxy))


class Tap(ScreenFollower):
    def __init__(self, turns: Turns, view: View, proxy: subprocess.Popen[bytes]) -> None:
        super().__init__(turns, view)
        self.heard = True  # it reads the screen itself where it must
        self._proxy = proxy
        self._said = AgentTurn(has_commands=False)
        self._uses_tools = False
        self._had_traffic = False

    def on_hook(self, call: Call) -> None:
        self._had_traffic = True
        if request := call.payload.get("request"):
            self._hear_request(request)
        else:
            self._hear_reply(Reply(**call.payload["reply"]), call.payload["offers_tools"])
        call.answer()

    def on_exit(self) -> None:
        self._proxy.kill()
        self._proxy.wait()
        if not self._had_traffic:
            self.turns.tell_user("no API call came through --tap, so the screen was read.")
        if self._said.answered:
            self._working = True
        super().on_exit()

    def _hear_request(self, request: Json) -> None:
        """An agent that goes on after a claim has begun its next task."""
        if request["offers_tools"]:
            self._uses_tools = True
        if not self._is_aside(request["offers_tools"]) and makes_a_claim(self._said.message):
            self._end_turn(surely=True)
        self._working = True

    def _hear_reply(self, reply: Reply, offers_tools: bool) -> None:
        if reply.tokens_in or reply.tokens_out:
            self._said.used(reply.tokens_in or 0, reply.tokens_out or 0)
        if not self._is_aside(offers_tools):
            self._said.message = "" if reply.calls_tool else reply.text
            self._said.model = reply.model or self._said.model

    def _is_aside(self, offers_tools: bool) -> bool:
        """Such as a request for a title or a commit message."""
        return self._uses_tools and not offers_tools

    def _end_turn(self, surely: bool) -> None:
        if not (self._said.message or self._said.model):
            super()._end_turn(surely)
            return
        said = self._said
        self._said = AgentTurn(has_commands=False)
        self.turns.send(TurnSeen(said))
        self._rest()
