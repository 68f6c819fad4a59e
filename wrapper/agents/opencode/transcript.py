"""opencode's messages and their parts, as its events and its export carry them."""

from ....core.records import Json
from ...transcripts.reader import AgentTurn, Reader

_EDIT_TOOLS = ("write", "edit", "multiedit", "apply_patch")


class OpencodeReader(Reader):
    def _read_row(self, row: Json) -> AgentTurn | None:
        match row:
            case {"role": "user"}:
                return self.take()
            case {"role": "assistant", "modelID": str(model)}:
                self.model = model
                tokens = row["tokens"]
                cached = tokens["cache"]["read"] + tokens["cache"]["write"]
                self.turn.used(tokens["input"] + cached, tokens["output"] + tokens["reasoning"])
                self.turn.interrupted = "error" in row
            case {"type": "text", "text": str(text)} if text:
                self.turn.message = text
            case {"type": "tool", "tool": "bash", "state": {"status": "completed"}}:
                state = row["state"]
                self.turn.ran(state["input"]["command"], state["metadata"].get("exit"))
            case {"type": "tool", "state": {"status": "completed"}} if row["tool"] in _EDIT_TOOLS:
                self.turn.edited(row["state"]["input"].get("filePath") or row["state"]["title"])
            case _:
                pass
        return None
