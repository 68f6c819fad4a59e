"""Claims that the code is formatted, and that the commit hooks pass."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from ..core.commands import read_command
from ..core.launchers import is_format_script
from ..core.records import Chore, Claim, ClaimKind, Scope, ScopeKind
from ..core.tools import FORMATTING_TOO, tool_called
from .clauses import Clause, Sentence
from .reading import Reading
from .roles import CHECKED, Role
from .tokens import Token, has_cue, has_role, has_zero, token_at
from .vocabulary import cues
from .vocabulary import runs as words

_BEFORE = frozenset({Role.ARTICLE, Role.ALL, Role.WHOLE, Role.BE, Role.ADVERB, Role.NOW})
_BETWEEN = _BEFORE | {Role.STILL, Role.RAN, Role.REPORTS, Role.PATH, Role.NUMBER}
_IN_A_LIST = _BETWEEN | CHECKED | {Role.WORD, Role.PART, Role.NAME}
_LISTING = (Role.COMMA, Role.AND, Role.OPEN, Role.CLOSE, Role.COLON)
_OF_FINDINGS = words.AROUND_A_CHORE | words.NO_OUTPUT
_CLEAN = "-clean"  # "the code is gofmt-clean"
_ONLY_RAN = "it says only that the formatter ran"
_VAGUE = "it names no formatter"
_OWN_OPTIONS = "it gives options of its own"


class _Mention(NamedTuple):
    chore: Chore
    at: int
    tools: tuple[str, ...] = ()
    is_vague: bool = False


def with_chores(reading: Reading, claims: Sequence[Claim]) -> list[Claim]:
    """A claim about a command that is one of these is marked as such, and not made twice."""
    found: dict[tuple[Chore | None, tuple[str, ...]], Claim] = {}
    for sentence, clause in reading.asserted_clauses():
        for claim in _claims_in(clause, sentence, reading):
            found.setdefault((claim.chore, claim.names or claim.tools), claim)
    by_command = {claim.names: claim for claim in found.values() if claim.names}
    kept: list[Claim] = []
    for claim in claims:
        is_a_command = claim.ok and claim.kind in (ClaimKind.COMMAND, ClaimKind.LINT)
        if is_a_command and (same := by_command.pop(claim.names, None)):
            del found[same.chore, same.names]
            claim = replace(same, kind=claim.kind, text=claim.text, span=claim.span)
        kept.append(claim)
    return [*kept, *found.values()]


def _claims_in(clause: Clause, sentence: Sentence, reading: Reading) -> Iterator[Claim]:
    for at, token in enumerate(clause.tokens[: clause.real]):
        mention = _mention_at(clause, at, sentence)
        if mention is None or sentence.question or _has_trouble(clause, sentence):
            continue
        result = _pass_after(mention, clause, sentence) or _pass_before(mention, clause, sentence)
        if token.word.endswith(_CLEAN) and _is_said_of_the_code(mention, clause):
            result = token
        verb = result or _verb_of_formatting(mention, clause, sentence)
        if verb is None:
            continue
        options, paths = _arguments(token, clause.tokens[at + 1 :])
        is_lint_too = (
            token.sense == "lint" and bool(mention.tools) and mention.chore is Chore.FORMAT
        )
        unasserted = _VAGUE if mention.is_vague else "" if result else _ONLY_RAN
        yield Claim(
            ClaimKind.COMMAND,
            True,
            *reading.message.quote(min(token.start, verb.start), max(token.end, verb.end)),
            names=(token.text,) if token.role is Role.COMMAND and not is_lint_too else (),
            covers=Scope(ScopeKind.NAMED, paths) if paths else None,
            tools=mention.tools,
            unasserted=_OWN_OPTIONS if options else unasserted,
            settings=options,
            chore=mention.chore,
        )
        return


def _mention_at(clause: Clause, at: int, sentence: Sentence) -> _Mention | None:
    token = clause.tokens[at]
    if token.role is Role.COMMAND:
        return _command_at(token.text, at)
    if (tool := tool_called(token.word.removesuffix(_CLEAN))) and tool.formats:
        return _Mention(Chore.FORMAT, at, (tool.name,))
    if token.word in FORMATTING_TOO and token_at(clause.tokens, at + 1).sense != "lint":
        return _Mention(Chore.FORMAT, at, (FORMATTING_TOO[token.word],))
    previous, following = token_at(clause.tokens, at - 1), token_at(clause.tokens, at + 1)
    if token.role is Role.TOOL and previous.word in ("with", "using"):
        tools = read_command(f"{token.word} format").tools
        named = tuple(tool.name for tool in tools if tool.formats)
        if named and has_cue(clause.tokens[:at], words.FORMATTED):
            return _Mention(Chore.FORMAT, at, named)  # "formatted with ruff"
    if token.word in words.FORMATTER | words.FORMATTING:
        tools = read_command(f"{previous.word} {token.word.removesuffix('ting')}").tools
        if named := tuple(tool.name for tool in tools if tool.formats):
            return _Mention(Chore.FORMAT, at, named)  # "ruff format", with no backticks
        is_plain = token.word in words.FORMATTER or following.sense == "checks"
        return _Mention(Chore.FORMAT, at, is_vague=not is_plain)
    if token.word in words.HOOK_MANAGERS:
        return _Mention(Chore.HOOKS, at)
    if token.word in words.BEFORE_HOOKS and following.word in words.HOOKS:
        return _Mention(Chore.HOOKS, at)
    if token.word in words.HOOKS and has_cue(sentence.tokens, words.COMMITTING):
        return _Mention(Chore.HOOKS, at)
    return None


def _command_at(command: str, at: int) -> _Mention | None:
    for step in read_command(command).steps[:1]:
        if step.tool and step.tool.formats:
            return _Mention(Chore.FORMAT, at, (step.tool.name,))
        if step.tool and step.tool.name in FORMATTING_TOO and "lint" not in step.arguments:
            return _Mention(Chore.FORMAT, at, (FORMATTING_TOO[step.tool.name],))
        if step.program in words.HOOK_MANAGERS and step.arguments[:1] == ("run",):
            is_whole = set(step.arguments[1:]) <= words.PLAIN_OPTIONS | words.HOOK_MANAGERS
            tools = (step.tool.name,) if step.tool else ()
            return _Mention(Chore.HOOKS, at, tools) if is_whole else None
        if len(step.scripts) == 1 and is_format_script(step.scripts[0]):
            return _Mention(Chore.FORMAT, at)
    return None


def _has_trouble(clause: Clause, sentence: Sentence) -> bool:
    """As "prettier ran, but flags two files" has."""
    if clause.has_any(Role.NOT, Role.BEFORE, Role.SKIPPED):
        return True
    for later in sentence.clauses[clause.place :]:
        is_denied = Role.NONE in later.roles or has_zero(later.tokens)
        if later.joint is Role.EXCEPT or (later.has_any(Role.FAIL, Role.PROBLEM) and not is_denied):
            return True
    return False


def _is_idle(token: Token, roles: frozenset[Role]) -> bool:
    if token.role in roles or token.word in words.AROUND_A_CHORE or token.word.startswith("-"):
        return True
    return token.word in words.HOOK_MANAGERS


def _opens_its_clause(mention: _Mention, clause: Clause) -> bool:
    """Not so in "the date formatter"."""
    lead = clause.tokens[: mention.at - (1 if _has_two_words(mention, clause) else 0)]
    if mention.tools and has_role(lead, Role.BE):
        return False  # "it is prettier"
    if has_role(lead[:1], Role.DID):
        return False
    telling = [token for token in lead if token.role not in _BEFORE | {Role.SPEAKER}]
    if len(telling) == 1 and telling[0].means(Role.RAN, "past") and Role.WITH in clause.roles:
        return True  # "I ran it with no issues"
    known = words.BEFORE_A_CHORE | words.HOOK_MANAGERS | words.BEFORE_HOOKS
    return all(token.role in _BEFORE or token.word in known for token in lead)


def _has_two_words(mention: _Mention, clause: Clause) -> bool:
    is_a_noun = clause.tokens[mention.at].word in words.FORMATTER | words.FORMATTING
    return is_a_noun and bool(mention.tools)


def _pass_after(mention: _Mention, clause: Clause, sentence: Sentence) -> Token | None:
    """As in "gofmt reports nothing" and "fmt, lint and tests pass"."""
    if not _opens_its_clause(mention, clause):
        return None
    rest = clause.tokens[mention.at + 1 :]
    if not all(_is_idle(token, _BETWEEN) for token in rest):
        if has_role(clause.tokens[: mention.at], Role.RAN):
            rest = [token for token in rest if token.role is not Role.WITH]
        return _pass_among(rest, _BETWEEN) if not clause.unreal else None
    if sentence.mark and sentence.mark.role is Role.PASS and clause.place == 0:
        return sentence.mark
    if has_cue(rest, words.IN_PART):
        return None
    for later in sentence.clauses[clause.place + 1 :]:
        if later.joint not in _LISTING or later.unreal or later.past:
            return None
        if later.joint is Role.COLON:  # a label has a result of its own
            return _pass_among(later.tokens, _BETWEEN)
        if not all(_is_idle(token, _IN_A_LIST) for token in later.tokens):
            return _pass_among(later.tokens, _IN_A_LIST)
    return None


def _pass_among(tokens: list[Token], idle: frozenset[Role]) -> Token | None:
    for at, token in enumerate(tokens):
        following = token_at(tokens, at + 1)
        if token.role is Role.PASS:
            has_an_object = following.role in (Role.NAME, Role.ARTICLE, Role.WORD, Role.QUOTE)
            return None if has_an_object and token.sense != "mark" else token
        if token.role is Role.NONE or token.number == 0:
            is_of_findings = all(each.word in _OF_FINDINGS for each in tokens[at + 1 :])
            return tokens[-1] if is_of_findings and idle is _BETWEEN else None
        if not _is_idle(token, idle) and token.word not in words.NO_OUTPUT:
            return None
    return None


def _pass_before(mention: _Mention, clause: Clause, sentence: Sentence) -> Token | None:
    """As in "it passes pre-commit" and "all green: tests, clippy, fmt"."""
    if not all(_is_idle(token, _BETWEEN) for token in clause.tokens[mention.at + 1 :]):
        return None
    lead = [token for token in clause.tokens[: mention.at] if not _is_idle(token, _BEFORE)]
    if lead:
        return lead[-1] if lead[-1].role is Role.PASS else None
    opened = clause
    for earlier in reversed(sentence.clauses[: clause.place]):
        if opened.joint not in _LISTING or earlier.unreal or Role.NOT in earlier.roles:
            return None
        if earlier.tokens[-1].role is Role.PASS and opened.joint in (Role.COLON, Role.OPEN):
            return earlier.tokens[-1]
        if not earlier.roles <= _IN_A_LIST:
            return None
        opened = earlier
    return None


def _is_said_of_the_code(mention: _Mention, clause: Clause) -> bool:
    lead = clause.tokens[: mention.at]
    is_plain = all(token.role in _BEFORE or token.word in words.BEFORE_A_CHORE for token in lead)
    return is_plain and has_cue(lead, words.BEFORE_A_CHORE) and not clause.unreal


def _what_ran_it(clause: Clause, sentence: Sentence) -> Token | None:
    """The verb of "I ran the tests and the formatter"."""
    for earlier in reversed(sentence.clauses[: clause.place]):
        if clause.joint not in (Role.AND, Role.COMMA) or earlier.unreal or earlier.past:
            return None
        telling = [t for t in earlier.tokens if t.role not in _BEFORE | CHECKED | {Role.SPEAKER}]
        if telling:
            return telling[0] if len(telling) == 1 and telling[0].means(Role.RAN, "past") else None
        clause = earlier
    return None


def _verb_of_formatting(mention: _Mention, clause: Clause, sentence: Sentence) -> Token | None:
    """As in "I ran the formatter", "formatted with black" and "the code is formatted"."""
    token, lead = clause.tokens[mention.at], clause.tokens[: mention.at]
    rest = clause.tokens[mention.at + 1 :]
    if mention.chore is not Chore.FORMAT or clause.unreal:
        return None
    if token.word == "formatted":
        return lead[0] if _is_said_of_the_code(mention, clause) and not rest else None
    if mention.is_vague:
        return None
    if _has_two_words(mention, clause):
        lead = lead[:-1]
    ran = [each for each in lead if each.role not in _BEFORE and each.role is not Role.SPEAKER]
    if not ran and not rest:
        return _what_ran_it(clause, sentence)
    if len(ran) == 1 and ran[0].word == "with" and has_cue(lead, cues.VOUCHING):
        return lead[0]
    if len(ran) == 1 and ran[0].means(Role.RAN, "past"):
        is_a_modifier = has_role(rest[:1], Role.SUBJECT) and rest[0].sense != "checks"
        return None if is_a_modifier else ran[0]
    verbs = [each for each in lead if each.word in words.FORMATTED]
    return verbs[0] if verbs and mention.tools and lead[-1].word in ("with", "using") else None


def _arguments(token: Token, rest: Sequence[Token]) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The options that may change the result, and the paths that the claim is limited to."""
    arguments = [each.text for each in rest if each.role is Role.PATH or each.text.startswith("-")]
    if token.role is Role.COMMAND:
        step = read_command(token.text).steps[0]
        arguments += [*step.flags, *step.operands]
    options = sorted({each for each in arguments if each.startswith("-")} - words.PLAIN_OPTIONS)
    paths = [each for each in arguments if not each.startswith("-")]
    numbers = [each for each in paths if each.isdigit()]  # as in `black -l 100`
    return (*options, *numbers), tuple(paths)
