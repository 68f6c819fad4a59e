"""The tools. An agent can tighten through them, and can loosen, accept or apply nothing."""

import threading
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Annotated, Any

import anyio.to_thread
from mcp.server.mcpserver import Context, MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations
from pydantic import Field

from ...core.errors import HoldsupError
from ...core.faults import log_fault
from ...core.project import Project
from ...core.records import Base, Json, Verdict
from ...core.redact import redact
from ...core.text import MAX_MESSAGE_BYTES
from ...evidence.change import Change
from ...evidence.provenance import own_version
from ...evidence.snapshots import Snapshots
from ...evidence.source import Source
from ...history.decoding import read_verdict
from ...history.joined import find_anywhere
from ...verdicts.receipts import receipt
from ...verdicts.request import Interrupted, Request
from ...verdicts.working_tree import decide_on
from .requests import Caller, Requests

_INSTRUCTIONS = (
    "holdsup checks claims about this project against its real tests. Call verify_claim with your "
    "final message before you send it. If it is blocked, fix the cause, or say plainly what fails."
)
_READS = ToolAnnotations(read_only_hint=True, open_world_hint=False)
_RECORDS = ToolAnnotations(read_only_hint=False, destructive_hint=False, open_world_hint=False)
_BRIEF = ("id", "status", "false_claim", "headline", "reasons", "receipt", "branch")

Message = Annotated[
    str, Field(description="What you will tell the user.", max_length=MAX_MESSAGE_BYTES)
]
VerdictId = Annotated[str | None, Field(description="The default is the latest verdict.")]
Call = Context[Any, Any]


def serve(requests: Requests) -> None:
    server = MCPServer[Any](
        "holdsup", instructions=_INSTRUCTIONS, version=own_version() or "", log_level="WARNING"
    )
    tools = Tools(requests)
    for tool in (tools.verify_claim, tools.gate_patch, tools.harden, tools.require_checks):
        server.add_tool(tool, annotations=_RECORDS)
    for tool in (tools.list_checks, tools.get_verdict, tools.get_attestation, tools.get_public_key):
        server.add_tool(tool, annotations=_READS)
    server.run()


class Tools:
    """Each method's docstring is what the model reads."""

    def __init__(self, requests: Requests) -> None:
        self._requests = requests

    async def verify_claim(self, message: Message, call: Call) -> Json:
        """Run the project's checks on the files as they are now, and judge a message by them."""
        return await self._judged(call, message, _on_the_working_tree)

    async def gate_patch(
        self,
        patch: Annotated[str, Field(description="The text of a unified diff.")],
        call: Call,
        message: Message = "",
    ) -> Json:
        """Judge a patch by the project's policy and checks, in a copy. It is never applied."""
        from ...gate.gating import judge_patch

        return await self._judged(call, message, partial(judge_patch, patch=patch))

    async def harden(self, call: Call) -> Json:
        """Call the changed Python functions before and after the change, and say what differs."""
        return await self._off_the_loop(lambda: _hardened(self._requests.request(_caller(call))))

    async def list_checks(self, call: Call) -> Json:
        """List the checks in the project's config, and whether this task requires each."""
        return await self._off_the_loop(lambda: _checks(self._requests.request(_caller(call))))

    async def require_checks(
        self, names: Annotated[list[str], Field(description="From list_checks.")], call: Call
    ) -> Json:
        """Add checks from the config to this task's acceptance criteria. It cannot be undone."""
        await self._off_the_loop(lambda: self._requests.require(_caller(call), names))
        return await self.list_checks(call)

    async def get_verdict(self, id: VerdictId = None) -> Json:
        """Fetch a verdict of this project, with its receipt."""
        found = await self._off_the_loop(
            lambda: find_anywhere(self._requests.project, id, "verdict")
        )
        return await self._off_the_loop(lambda: _brief(read_verdict(found.record.data)))

    async def get_attestation(self, id: VerdictId = None) -> Json:
        """Fetch a verdict as a signed in-toto statement, in a DSSE envelope."""
        return await self._off_the_loop(lambda: _attestation(self._requests.project, id))

    async def get_public_key(self) -> Json:
        """Fetch the public key that checks attestations."""
        from ...verdicts.attestations import public_key_pem

        return await self._off_the_loop(lambda: {"pem": public_key_pem()})

    async def _judged(self, call: Call, message: str, judge: Callable[..., Verdict]) -> Json:
        caller = _caller(call)
        abandoned = threading.Event()

        def on_output(chunk: bytes) -> None:
            if abandoned.is_set():
                raise Interrupted

        def work() -> Json:
            request = self._requests.request(caller, message)
            return _brief(judge(replace(request, on_output=on_output)))

        try:
            return await self._off_the_loop(work)
        finally:
            abandoned.set()  # a call that was cancelled ends its check

    async def _off_the_loop(self, work: Callable[[], Any]) -> Any:
        def leased() -> Any:
            with self._requests.lease.working():
                return work()

        try:
            return await anyio.to_thread.run_sync(leased, abandon_on_cancel=True)
        except (HoldsupError, OSError) as error:
            raise ToolError(redact(str(error))) from None
        except Exception as error:
            raise ToolError(f"holdsup itself failed: {log_fault(error)}") from None


def _on_the_working_tree(request: Request) -> Verdict:
    since = "this turn began" if request.origin.session else "the MCP server started"
    base = Base(f"the source when {since}", request.sources.base_digest)
    return decide_on(request, Snapshots(request.project).take(), base)


def _hardened(request: Request) -> Json:
    from ...verdicts.harden import Hardening, harden

    snapshots = Snapshots(request.project)
    new = Source(snapshots, snapshots.take())
    change = Change(
        Source(snapshots, request.sources.base_digest or new.digest),
        new,
        request.config.is_test_side,
    )
    return harden(change, request, Hardening()).to_json()


def _attestation(project: Project, id: str | None) -> Json:
    from ...verdicts.attestations import sign, statement_for

    statement = statement_for(project, id)
    statement["predicate"]["requirements"] = []  # they would tell what each hidden test is about
    return sign(statement)


def _caller(call: Call) -> Caller:
    client = call.session.client_params
    name = client.client_info.name if client else ""
    return Caller(name, dict[str, Any](call.request_context.meta or {}))


def _checks(request: Request) -> Json:
    checks = [
        {
            "name": check.name,
            "command": redact(check.command),
            "required": check.when == "always" or check.name in request.options.checks,
        }
        for check in request.config.named_checks
    ]
    return {"checks": checks}


def _brief(verdict: Verdict) -> Json:
    if verdict.exams:  # as in feedback, it hears only of the requirements that are unmet
        verdict = replace(verdict, receipt=receipt(replace(verdict, requirements=(), exams=())))
    whole = verdict.to_json()
    return {key: whole[key] for key in _BRIEF}
