"""Cut shell text into simple commands. Nothing is expanded, and no text is refused."""

import re
from typing import NamedTuple

# Patterns stay strings until they are used: judging a log seldom needs them.
_TOKEN = r"""(?x)
    (?P<comment>\#[^\n]*)
  | (?P<redirection>(?:\d{0,2}|&)(?:>>|>&|>\||>|<<<|<&|<))
  | (?P<operator>&&|\|\||\|&|[;&|()`\n])
  | (?P<word>(?:[^\s;&|()<>`'"\\]+|\\.|'[^']*'|"(?:[^"\\]|\\[\s\S])*")+)
"""
_QUOTED = r"""'([^']*)'|"((?:[^"\\]|\\[\s\S])*)"|\\(.)"""
_HERE_DOCUMENT = r"""(?ms)(?<!<)<<-?[ \t]*['"\\]?([A-Za-z_]\w*)['"]?([^\n]*)\n(.*?)(?:^\s*\1$|\Z)"""
_READS_A_SCRIPT = r"(?<![\w.-])(?:ba|z|da)?sh(?: -\w+)* *$"


class SimpleCommand(NamedTuple):
    words: tuple[str, ...]  # without their quotes, and without redirections
    writes: tuple[str, ...] = ()  # the files that its output goes to
    reads: tuple[str, ...] = ()  # the files that its input comes from
    then: str = ""  # what joins it to the next: "&&", "||", "|", "&" or ";"; "" for the last


# `|&` is a pipe that takes the errors too.
_JOINERS = {"&&": "&&", "||": "||", "|": "|", "|&": "|", "&": "&"}


def simple_commands(script: str) -> list[SimpleCommand]:
    text = without_here_documents(script).replace("\\\n", " ")
    found: list[SimpleCommand] = []
    words: list[str] = []
    writes: list[str] = []
    reads: list[str] = []
    redirection = ""
    for token in re.finditer(_TOKEN, text + "\n"):
        if token.lastgroup == "redirection":
            redirection = token[0]
        elif token.lastgroup == "word":
            if not redirection:
                words.append(_unquoted(token[0]))
            elif redirection.endswith((">", ">|")):
                writes.append(_unquoted(token[0]))
            elif redirection in ("<", "0<"):
                reads.append(_unquoted(token[0]))
            redirection = ""
        elif token.lastgroup == "operator":
            if words or writes:
                found.append(SimpleCommand(tuple(words), tuple(writes), tuple(reads), ";"))
            if found and token[0] in _JOINERS:
                found[-1] = found[-1]._replace(then=_JOINERS[token[0]])
            words, writes, reads, redirection = [], [], [], ""
    if found and found[-1].then == ";":
        found[-1] = found[-1]._replace(then="")
    return found


def without_here_documents(script: str) -> str:
    """Their lines are data, unless a shell reads them."""
    if "<<" not in script:
        return script

    def rest_of_line(match: re.Match[str]) -> str:
        before = script[max(0, match.start() - 40) : match.start()]
        if re.search(_READS_A_SCRIPT, before):
            return f"{match[2]}\n{match[3]}"
        return match[2]

    return re.sub(_HERE_DOCUMENT, rest_of_line, script)


def _unquoted(word: str) -> str:
    return re.sub(_QUOTED, _content, word)


def _content(quoted: re.Match[str]) -> str:
    single, double, escaped = quoted.groups()
    if double is not None:
        return re.sub(r"""\\(["\\$`])""", r"\1", double)
    return single or escaped or ""
