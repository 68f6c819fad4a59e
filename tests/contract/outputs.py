"""The keys of each JSON output, the exit codes, and the MCP tools."""

import base64
import json
import os

from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters

from support import transcripts
from support.histories import Past, pattern
from support.repos import CALC, HOLDSUP, Repo

from .pinned import run

# It prints what pytest would, in a hundredth of the time.
_SUITE = """\
if grep -q 'a + b' calc.py; then echo '2 passed in 0.01s'; exit; fi
echo 'FAILED test_calc.py::test_add - assert 17 == 23'
echo '1 failed, 1 passed in 0.01s'
exit 1
"""
PROJECT = CALC | {
    "suite.sh": _SUITE,
    "holdsup.toml": '[checks.unit]\ncommand = "sh suite.sh"\nkind = "tests"\n',
}
CLAIM = "All tests pass."
_VIEWS = ("verdicts", "claims", "checks", "findings", "turns", "sessions", "acceptances")
_CONSTANTS = ("schema", "_type", "predicateType", "payloadType")


def keys(value, path=""):
    """The path of every key. That of a format's name has the name too, which must not change."""
    found = set()
    if isinstance(value, list):
        for item in value:
            found.update(keys(item, f"{path}[]"))
    elif isinstance(value, dict):
        for key, item in value.items():
            inner = f"{path}.{key}".lstrip(".")
            found.add(f"{inner}={item}" if key in _CONSTANTS else inner)
            found.update(keys(item, inner))
    return sorted(found)


def _printed(done):
    return {"exit_code": done.code, "keys": keys(done.json())}


def _printed_lines(done):
    return {"exit_code": done.code, "keys": keys(done.json_lines())}


def _ended(done):
    return {"exit_code": done.code}


def patch_of(repo, old, new):
    """A patch to `calc.py`, which is left as it was."""
    repo.replace("calc.py", old, new)
    patch = repo.git("diff", "calc.py") + "\n"
    repo.git("checkout", "calc.py")
    return patch


def _verify(folder):
    repo = Repo(folder, PROJECT)
    log = folder.with_name("ci.log")
    log.write_text(transcripts.GREEN)
    lcov = folder.with_name("lcov.info")
    lcov.write_text("SF:calc.py\nDA:2,0\nend_of_record\n")
    seen = {
        "verified": _printed(run(folder, "verify", "-j", "-C", CLAIM, "--", "pytest", "-q")),
        "a log": _printed(run(folder, "verify", "-j", "-C", CLAIM, "-e", log)),
        "review": _ended(run(folder, "verify", "-C", CLAIM, "--", "no-such-program")),
        "bad input": _ended(run(folder, "verify", "-e", "no-such.log")),
        "an unknown flag": _ended(run(folder, "verify", "--no-such-flag")),
        "an unknown verb": _ended(run(folder, "no-such-verb")),
        "doctor": _ended(run(folder, "doctor")),
    }
    repo.replace("calc.py", "a + b", "a + b + 0")
    seen["coverage"] = _printed(run(folder, "verify", "-j", "--coverage-file", lcov))
    repo.replace("calc.py", "a + b", "eval(a) - b")
    seen["blocked"] = _printed(run(folder, "verify", "-j", "-C", CLAIM))
    seen["sarif"] = _printed(run(folder, "verify", "--format", "sarif", "-C", CLAIM))
    return seen


def _gate(folder):
    repo = Repo(folder, PROJECT)
    bad = patch_of(repo, "a + b", "a - b")
    good = patch_of(repo, "n / 2", "n * 0.5")
    seen = {
        "blocked": _printed(run(folder, "gate", "-", "-j", "--apply", stdin=bad)),
        "branch": _printed(run(folder, "gate", "-", "-j", "--branch", "fix", stdin=good)),
        "applied": _printed(run(folder, "gate", "-", "-j", "--apply", stdin=good)),
    }
    repo.replace("calc.py", "0.5", "0.50")
    seen["rollback refused"] = _printed(run(folder, "rollback", "-j"))
    repo.replace("calc.py", "0.50", "0.5")
    seen["rollback"] = _printed(run(folder, "rollback", "-j"))
    seen["rollback --list"] = _printed_lines(run(folder, "rollback", "--list", "-j"))
    done = repo.holdsup("attempt", "-j", "--apply", "--", "sh", "-c", "echo 'x = 1' >> calc.py")
    seen["attempt"] = {"exit_code": done.returncode, "keys": keys(json.loads(done.stdout))}
    return seen


def _closer_looks(folder):
    repo = Repo(folder, {"flags.py": "def flipped(on: bool):\n    return not on\n"})
    repo.replace("flags.py", "not on", "on")
    message = "All 3 tests pass. I skipped `test_add`, and changed the behaviour of `flipped`."
    steps = [transcripts.ASK, transcripts.edit(), transcripts.run(), transcripts.say()]
    transcript = folder.with_name("transcript.jsonl")
    transcripts.write(transcript, transcripts.claude_code(folder, steps))
    return {
        "claims": _printed(run(folder, "claims", "-j", stdin=message)),
        "impact": _printed(run(folder, "impact", "-j")),
        "harden": _printed(run(folder, "harden", "-j", "--unconfined")),
        "audit": _printed(run(folder, "audit", "-j", transcript)),
        "doctor": _ended(run(folder, "doctor")),
    }


def _attest(folder):
    Repo(folder, PROJECT | {"uv.lock": "version = 1\n"})
    run(folder, "verify", "-C", CLAIM)
    key = folder.with_name("key.pem")
    key.write_text(run(folder, "attest", "--public-key").out)
    signed = run(folder, "attest")
    envelope = folder.with_name("verdict.intoto.jsonl")
    envelope.write_text(signed.out)
    check = ("attest", "--verify", envelope, "--key", key, "-j")
    seen = {
        "envelope": _printed(signed),
        "payload": keys(json.loads(base64.b64decode(signed.json()["payload"]))),
        "--unsigned": _printed(run(folder, "attest", "--unsigned")),
        "--verify": _printed(run(folder, *check)),
    }
    (folder / "new.py").touch()
    seen["--verify on another tree"] = _printed(run(folder, *check))
    return seen


def _history(folder):
    past = Past(folder)
    seen = {"drift, too little data": _ended(run(folder, "drift"))}
    past.session(pattern("." * 14))
    past.session(pattern("." * 14))
    seen["drift, steady"] = _ended(run(folder, "drift"))
    past.session(pattern("." * 14 + "x" * 8))
    seen["drift"] = _printed(run(folder, "drift", "-j"))
    seen["log"] = _printed_lines(run(folder, "log", "-j"))
    seen["show"] = _printed(run(folder, "show", "-j"))
    seen["export"] = _printed_lines(run(folder, "export"))
    seen["status"] = _ended(run(folder, "status"))
    columns = past.sql("FROM information_schema.columns WHERE table_schema = 'main'")
    seen["views"] = {
        view: [each["column_name"] for each in columns if each["table_name"] == view]
        for view in _VIEWS
    }
    seen["log --check"] = _printed(run(folder, "log", "--check", "-j"))
    past.journal.path.write_text(past.journal.path.read_text().replace("Done", "Gone"))
    seen["log --check, broken"] = _printed(run(folder, "log", "--check", "-j"))
    return seen


def _mcp(folder):
    repo = Repo(folder, PROJECT)
    calls = {
        "verify_claim": {"message": CLAIM},
        "gate_patch": {"patch": patch_of(repo, "a + b", "a - b"), "message": CLAIM},
        "harden": {},
        "list_checks": {},
        "require_checks": {"names": ["unit"]},
        "get_verdict": {},
        "get_attestation": {},
        "get_public_key": {},
    }
    start = StdioServerParameters(command=HOLDSUP, args=["mcp"], cwd=folder, env={**os.environ})
    client = Client(start)
    seen = {}
    with start_blocking_portal() as portal, portal.wrap_async_context_manager(client):
        for tool in portal.call(client.list_tools).tools:
            if tool.name not in calls:
                continue
            result = portal.call(client.call_tool, tool.name, calls[tool.name])
            seen[tool.name] = {
                "arguments": _arguments(tool.input_schema),
                "failed": result.is_error,
                "keys": keys(result.structured_content),
            }
    return seen


def _arguments(schema):
    return {
        name: [choice["type"] for choice in argument.get("anyOf", [argument])]
        for name, argument in schema.get("properties", {}).items()
    }


OUTPUTS = {
    "verify": _verify,
    "gate": _gate,
    "closer looks": _closer_looks,
    "attest": _attest,
    "history": _history,
    "mcp": _mcp,
}
