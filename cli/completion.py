"""Print a script that completes holdsup's commands and flags in your shell."""

import argparse
import re

from ..core.text import strip_ansi
from .verbs import LISTED, parser_for

_ZSH_FIRST = """\
autoload -Uz compinit bashcompinit
(( $+functions[compdef] )) || compinit
bashcompinit"""
_BASH = """\
_holdsup() {
  local word=${COMP_WORDS[COMP_CWORD]} words=
  [[ " ${COMP_WORDS[*]:0:COMP_CWORD} " == *" -- "* ]] && return
  if ((COMP_CWORD == 1)); then
    words="%s"
  elif [[ $word == -* ]]; then
    case ${COMP_WORDS[1]} in
%s
    esac
  fi
  COMPREPLY=($(compgen -W "$words" -- "$word"))
}
complete -o bashdefault -o default -F _holdsup holdsup"""


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("shell", choices=["bash", "zsh", "fish"])
    parser.epilog = "Save it where your shell reads it: holdsup completion bash >> ~/.bashrc"


def run(args: argparse.Namespace) -> int:
    flags = {verb: flags_of(verb) for verb in LISTED}
    if args.shell == "fish":
        print(f"complete -c holdsup -f -n __fish_use_subcommand -a '{' '.join(LISTED)}'")
        for verb, names in flags.items():
            options = " ".join(f"-l {name[2:]}" for name in names)
            print(f"complete -c holdsup -n '__fish_seen_subcommand_from {verb}' {options}")
        return 0
    if args.shell == "zsh":
        print(_ZSH_FIRST)
    cases = (f'      {verb}) words="{" ".join(names)}" ;;' for verb, names in flags.items())
    print(_BASH % (" ".join(LISTED), "\n".join(cases)))
    return 0


def flags_of(verb: str) -> list[str]:
    parser = parser_for(verb)
    listed = re.findall(r"(?m)^  (?:-\w[^,\n]*, )?(--[\w-]+)", strip_ansi(parser.format_help()))
    return sorted(listed)
