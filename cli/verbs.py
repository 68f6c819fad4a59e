"""Every verb, with what it is for, grouped as `holdsup --help` shows them."""

import argparse
from importlib import import_module

GROUPS = {
    "Check an agent's work": {
        "wrap": "run an agent, and check its work after each turn",
        "watch": "see verdicts as they come, in another terminal",
        "verify": "check one message by running the tests, or by reading a log",
        "gate": "check a patch, and apply it only if it is verified",
        "attempt": "let an agent try in a scratch copy until its patch is verified",
        "audit": "look for false claims in your agents' past transcripts",
        "demo": "see a false claim caught; needs no agent or API key",
    },
    "Set up": {
        "doctor": "say what can be checked here, and what is missing",
        "init": "write the detected checks to holdsup.toml, for you to edit",
        "install": "add holdsup to an agent's hooks, or to git's pre-commit hook",
        "uninstall": "remove what `install` added",
        "mcp": "let an agent ask for checks itself, as an MCP server",
        "completion": "print a tab-completion script for your shell",
    },
    "Look closer": {
        "claims": "list the claims that holdsup finds in a message",
        "impact": "list the modules and tests that your changes can affect",
        "coverage": "record what each test calls, so likely failures run first",
        "harden": "compare what Python functions do before and after a change",
    },
    "Act on a verdict": {
        "accept": "approve a finding, so that it no longer holds a verdict back",
        "rollback": "undo a patch that `gate` or `attempt` applied",
        "attest": "sign a verdict, or check a signed one",
    },
    "Look back": {
        "log": "list past verdicts",
        "show": "show one verdict in full",
        "status": "show each worktree's latest verdict and open findings",
        "replay": "play back the terminal recording of a session",
        "drift": "say whether an agent is getting less trustworthy",
        "pin": "save a set of verdicts for `drift` to compare with",
    },
    "Use the history": {
        "sql": "query the history with SQL",
        "report": "write a report in Markdown or HTML",
        "export": "write the history as Parquet, CSV or JSONL",
        "prune": "free disk space; verdicts are kept",
    },
}
PURPOSES = {verb: purpose for verbs in GROUPS.values() for verb, purpose in verbs.items()}
LISTED = tuple(PURPOSES)
VERBS = (*LISTED, "hook")  # agents call that one; people do not


def overview() -> str:
    lines = [
        "usage: holdsup COMMAND [--help] ...",
        "",
        'Finds out whether a coding agent\'s "done, all tests pass" holds up.',
    ]
    for title, verbs in GROUPS.items():
        lines += ["", f"{title}:"]
        lines += [f"  {verb:12}{purpose}" for verb, purpose in verbs.items()]
    lines += [
        "",
        "New here? Try `holdsup demo`, then `holdsup doctor` in your project.",
        "Exit codes: 0 verified, 1 blocked, 2 usage error, 3 review (a person must look).",
    ]
    return "\n".join(lines)


def parser_for(verb: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog=f"holdsup {verb}", allow_abbrev=False)
    configure_verb(parser, verb)
    return parser


def configure_verb(parser: argparse.ArgumentParser, verb: str) -> None:
    module = import_module(f".{verb}", __package__)
    parser.description = module.__doc__
    module.configure(parser)
    parser.set_defaults(run=module.run)
