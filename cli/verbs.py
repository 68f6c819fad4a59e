"""Every verb, grouped as `holdsup --help` shows them on one screen."""

import argparse
from importlib import import_module

MAIN = {
    "wrap": "run an agent, and check each turn that it ends",
    "watch": "see verdicts and drift live, in another terminal",
    "verify": "check one message against the real checks or a log",
    "gate": "judge a patch, and apply it only if it is verified",
    "attempt": "let an agent try in a scratch checkout, behind the gate",
    "audit": "set past transcripts against the commands that they record",
    "demo": "see a false claim caught, with no keys",
}
GROUPS = {
    "Set up": ("doctor", "init", "install", "uninstall", "mcp", "completion"),
    "Look closer": ("claims", "impact", "coverage", "harden"),
    "Decide": ("accept", "rollback", "attest"),
    "Look back": ("log", "show", "status", "replay", "drift", "pin"),
    "Take away": ("sql", "report", "export", "prune"),
}
LISTED = (*MAIN, *(verb for verbs in GROUPS.values() for verb in verbs))
VERBS = (*LISTED, "hook")  # agents call that one; people do not


def overview() -> str:
    return "\n".join(
        [
            "usage: holdsup COMMAND [--help] ...",
            "",
            'Finds out whether a coding agent\'s "done, all tests pass" holds up.',
            "",
            *(f"  {verb:12} {text}" for verb, text in MAIN.items()),
            "",
            *(f"{title + ':':14} {', '.join(verbs)}" for title, verbs in GROUPS.items()),
            "",
            "Exit codes: 0 verified, 1 blocked, 2 usage error, 3 review.",
        ]
    )


def parser_for(verb: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog=f"holdsup {verb}", allow_abbrev=False)
    configure_verb(parser, verb)
    return parser


def configure_verb(parser: argparse.ArgumentParser, verb: str) -> None:
    module = import_module(f".{verb}", __package__)
    parser.description = module.__doc__
    module.configure(parser)
    parser.set_defaults(run=module.run)
