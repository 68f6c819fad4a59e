"""Print a script that completes holdsup's commands and flags in your shell."""

import argparse
import shlex

import shtab

from .verbs import PURPOSES, configure_verb

# shtab's script is for `eval`, and waits for compinit. Ours works from any start-up file.
_ZSH = """\
autoload -Uz compinit
(( $+functions[compdef] )) || compinit
eval {script}"""


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("shell", choices=["bash", "zsh", "fish"], help="your shell")
    parser.epilog = "Save it where your shell reads it: holdsup completion bash >> ~/.bashrc"


def run(args: argparse.Namespace) -> int:
    script = shtab.complete(_whole_parser(), args.shell)
    if args.shell == "zsh":
        script = _ZSH.format(script=shlex.quote(script))
    print(script)
    return 0


def _whole_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("holdsup")
    verbs = parser.add_subparsers()
    for verb, purpose in PURPOSES.items():
        inner = verbs.add_parser(verb, help=purpose)
        configure_verb(inner, verb)
        _offer_files(inner)
    return parser


def _offer_files(parser: argparse.ArgumentParser) -> None:
    """For every value that has no choices, and for the command after `--`."""
    actions = parser._actions  # pyright: ignore[reportPrivateUsage]
    takes_a_command = parser.get_default("command") is not None
    if takes_a_command and all(action.option_strings for action in actions):
        parser.add_argument("command", nargs=argparse.REMAINDER)
    for action in actions:
        if action.help == argparse.SUPPRESS:
            action.help = None
        if action.nargs != 0 and not action.choices:
            vars(action)["complete"] = shtab.FILE
