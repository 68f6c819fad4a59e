"""A model's reply, from the bytes of OpenAI chat completions, Responses or Anthropic Messages."""

import json
import zlib
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from ...core.records import Json
from ...core.tables import as_table

TAPPED_PATHS = ("/chat/completions", "/responses", "/messages")
_MOST_BYTES = 16 << 20
_INPUT_TOKENS = ("input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens")


@dataclass
class Reply:
    text: str = ""
    model: str | None = None
    tokens_in: int | None = None
    tokens_out: int | None = None
    calls_tool: bool = False


class ReplyReader:
    """Never raises: what it cannot read still reaches the agent."""

    def __init__(self, is_stream: bool, encoding: str) -> None:
        self.reply = Reply()
        self.ended = False  # the stream's last event has come
        self._is_stream = is_stream
        self._inflater = zlib.decompressobj(wbits=47) if encoding in ("gzip", "deflate") else None
        self._pending = bytearray()

    def feed(self, chunk: bytes) -> None:
        if len(self._pending) > _MOST_BYTES:
            return
        with suppress(zlib.error):
            plain = self._inflater.decompress(chunk, _MOST_BYTES) if self._inflater else chunk
            self._pending += plain
        if self._is_stream and (end := self._pending.rfind(b"\n") + 1):
            for line in self._pending[:end].splitlines():
                self._read_data(line)
            del self._pending[:end]

    def finish(self) -> Reply:
        self._read_data(self._pending if self._is_stream else b"data:" + self._pending)
        return self.reply

    def _read_data(self, line: bytes | bytearray) -> None:
        if line.startswith(b"data:"):
            if line[5:].strip() == b"[DONE]":
                self.ended = True
            with suppress(ValueError, TypeError, LookupError, AttributeError, RecursionError):
                self._read_event(json.loads(line[5:]))

    def _read_event(self, event: Any) -> None:
        reply = self.reply
        match event:
            case {"type": "response.completed" | "response.incomplete"}:
                self.ended = True
                if event["response"].get("output"):  # the whole of what was streamed
                    reply.text = ""
                self._read_event(event["response"])
            case {"type": "response.output_item.done"}:
                self._read_blocks([event["item"]])
            case {"type": "message_start"}:
                self._read_event(event["message"])
            case {"type": "content_block_start"}:
                self._read_blocks([event["content_block"]])
            case {"type": "content_block_delta", "delta": {"type": "text_delta"}}:
                reply.text += event["delta"]["text"]
            case {"type": "message_stop"}:
                self.ended = True
            case _:
                self._read_whole(event)
        reply.model = event.get("model") or reply.model
        self._read_usage(as_table(event, "usage"))

    def _read_whole(self, reply: Json) -> None:
        for choice in reply.get("choices") or ():
            self._read_choice(choice)
        self._read_blocks(reply.get("output") or reply.get("content") or [])

    def _read_choice(self, choice: Json) -> None:
        if not choice.get("index"):
            part = as_table(choice, "delta") or as_table(choice, "message")
            self.reply.text += part.get("content") or ""
            if part.get("tool_calls") or part.get("function_call"):
                self.reply.calls_tool = True

    def _read_blocks(self, blocks: list[Json]) -> None:
        for block in blocks:
            if block["type"] == "message":
                self._read_blocks(block["content"])
            elif block["type"] in ("text", "output_text"):
                separator = "\n" if self.reply.text else ""
                self.reply.text += separator + block["text"]
            elif _is_tool_call(block):
                self.reply.calls_tool = True

    def _read_usage(self, usage: Json) -> None:
        sent = usage.get("prompt_tokens") or sum(usage.get(key) or 0 for key in _INPUT_TOKENS)
        received = usage.get("completion_tokens") or usage.get("output_tokens")
        if sent:
            self.reply.tokens_in = int(sent)
        if received:
            self.reply.tokens_out = int(received)


def _is_tool_call(block: Json) -> bool:
    if block["type"] == "tool_use":
        return True
    # A tool that the provider runs itself has no `call_id`, and needs no answer.
    return block["type"].endswith("_call") and "call_id" in block
