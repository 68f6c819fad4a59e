"""Every verb, grouped as `holdsup --help` shows them."""

GROUPS = {
    "Check an agent": {
        "wrap": "run an agent, and check each turn that it ends",
        "watch": "see verdicts and drift live, in another terminal",
        "verify": "check one message against the real checks or a log",
        "gate": "judge a patch, and apply it only if it is verified",
        "rollback": "undo an applied patch",
        "accept": "record your consent to a finding",
        "claims": "show the claims in a message",
        "audit": "set past transcripts against the commands that they record",
    },
    "Set up": {
        "demo": "see a false claim caught, with no keys",
        "doctor": "say what can be verified here, and what is missing",
        "init": "write the detected checks to holdsup.toml",
        "install": "add the stop hook and the MCP server to an agent",
        "uninstall": "take them out again",
        "mcp": "serve the MCP tools on stdio",
    },
    "Look back": {
        "log": "list this project's verdicts",
        "show": "show one verdict in full",
        "status": "say how the latest turn stands",
        "drift": "compare an agent's record with a baseline",
        "pin": "keep a baseline for drift",
        "sql": "query the history with DuckDB",
        "report": "write a Markdown or HTML report",
        "export": "write the history as Parquet, CSV or JSONL",
        "replay": "play a recorded session",
        "attest": "sign a verdict, or check a signed one",
        "prune": "free old snapshots and recordings",
    },
}
# Agents call these; people do not.
_UNLISTED = {"hook": "answer an agent's hook"}

SUMMARIES = {verb: text for group in (*GROUPS.values(), _UNLISTED) for verb, text in group.items()}


def overview() -> str:
    lines = ["usage: holdsup COMMAND [--help] ..."]
    for title, verbs in GROUPS.items():
        lines += ["", title, *(f"  {verb:10} {text}" for verb, text in verbs.items())]
    return "\n".join([*lines, "", "Exit codes: 0 verified, 1 blocked, 2 usage error, 3 review."])
