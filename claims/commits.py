"""Claims about git: committed, under a hash, on a branch, pushed, and a clean tree."""

import re
from collections.abc import Iterator

from ..core.records import Claim, ClaimKind
from .actions import BEFORE_OWN_VERB, is_affirmed, reports_an_edit
from .clauses import Clause, Sentence
from .files.names import is_one_file
from .reading import Reading
from .roles import LINKS, Role
from .tokens import Token, has_cue, has_only, has_role, has_word, token_at
from .vocabulary import committing as words

_IDLE = LINKS | {Role.ARTICLE, Role.PASS, Role.PART}


def find_commits(reading: Reading) -> list[Claim]:
    claims: dict[object, Claim] = {}
    for sentence, clause in reading.asserted_clauses():
        for claim in _Said(reading, sentence, clause).claims():
            claims.setdefault((claim.action, claim.names), claim)
    return list(claims.values())


class _Said:
    def __init__(self, reading: Reading, sentence: Sentence, clause: Clause) -> None:
        self._message = reading.message
        self._sentence = sentence
        self._clause = clause
        self._tokens = clause.tokens[: clause.real]

    def claims(self) -> Iterator[Claim]:
        is_of_git = False
        for at, token in enumerate(self._tokens):
            if token.word in ("committed", "pushed") and self._tells_of_git(at):
                is_of_git = True
                yield self._deed(token.word, at)
            elif token.word == "commit" and self._tells_of_a_new_commit(at):
                is_of_git = True
                yield self._deed("committed", at)
        if not is_of_git and (own := self._hash_of_the_work()):
            is_of_git = True
            text, span = self._message.quote(self._tokens[0].start, own.end)
            yield Claim(ClaimKind.GIT, True, text, span, names=(own.text,), action="hash")
        if is_of_git or self._tells_of_a_branch():
            yield from self._branch()
        if has_word(self._tokens, "branch"):
            yield from self._branch_by_name()
        if re.search("clean|commit|git status", self._text, re.IGNORECASE):
            yield from self._clean()
        if not is_of_git and not self._clause.unreal:
            yield from self._state_of_the_remote()

    @property
    def _text(self) -> str:
        """With the backticks at its ends, which lie outside its tokens."""
        text, start, end = self._message.text, self._tokens[0].start, self._tokens[-1].end
        return text[start - text.endswith("`", 0, start) : end + text.startswith("`", end)]

    def _state_of_the_remote(self) -> Iterator[Claim]:
        """As in "the branch is up to date with origin" and "the fix is on the remote"."""
        said = self._text
        if not re.search("origin|remote|push", said, re.IGNORECASE):
            return
        text, span = self._message.quote(self._tokens[0].start, self._tokens[-1].end)
        for form in (words.IN_SYNC, words.ON_THE_REMOTE):
            if found := re.fullmatch(form, said, re.IGNORECASE):
                names = tuple(filter(None, found.groupdict().values()))
                yield Claim(ClaimKind.GIT, True, text, span, names=names, action="synced")

    def _tells_of_git(self, at: int) -> bool:
        tokens = self._tokens
        lead = tokens[:at]
        if not is_affirmed(self._clause, at) or has_cue(tokens, words.NOT_OF_GIT):
            return False
        if has_role(lead, Role.BEFORE) or has_word(tokens[at:], "by", "earlier", "previously"):
            return False
        if has_word(lead, "after") or self._is_denied_by_what_follows() or self._is_a_habit(at):
            return False
        return self._has_the_work_as_subject(at) and self._has_the_work_as_object(at)

    def _is_denied_by_what_follows(self) -> bool:
        """As in "Committed: no"."""
        answer = self._sentence.after(self._clause)
        if answer is None or answer.joint is not Role.COLON or len(answer.tokens) > 3:
            return False
        return answer.has_any(Role.NOT, Role.NONE, Role.FAIL, Role.SKIPPED) or answer.unreal

    def _is_a_habit(self, at: int) -> bool:
        """As in "changes are committed on blur"."""
        if not has_word(self._tokens[:at], "is", "are") or self._hashes():
            return False
        rest = [token for token in self._clause.tokens[at + 1 :] if token.word not in words.SO_FAR]
        is_placed = self._leads_to_git(rest) or has_word(rest, "on main", "on master", "message")
        return bool(rest) and not is_placed

    def _has_the_work_as_subject(self, at: int) -> bool:
        lead = self._tokens[:at]
        if has_role(lead, Role.SPEAKER):
            return has_only(lead[-1:], BEFORE_OWN_VERB)
        if lead and not has_only(lead, BEFORE_OWN_VERB):
            is_placed = bool(self._hashes()) or has_word(self._tokens[at:], "branch")
            is_placed = is_placed and not has_word(lead, "was", "were")
            is_placed |= has_cue(lead[-3:], words.KINDS_OF_WORK)
            return (is_placed or _is_the_work(lead, words.WORK)) and not self._clause.aside
        # In "the row is locked and committed", the verb shares the subject of the one before.
        earlier = self._sentence.clauses[: self._clause.place]
        if not earlier or self._hashes():
            return True
        if self._clause.joint is Role.SO or has_cue(self._sentence.tokens, words.NOT_OF_GIT):
            return False
        before = earlier[-1].tokens
        if has_role(before, Role.NOT, Role.NONE) and self._clause.joint is Role.AND:
            return False
        opening = earlier[0].tokens
        is_own = has_role(opening[:2], Role.SPEAKER, Role.DID, Role.DONE, Role.RAN, Role.PASS)
        is_own = is_own or opening[0].word.endswith("ed") or has_role(before, Role.PASS)
        if is_own or has_role(before, Role.WORK, Role.SPEAKER) or has_cue(before[:2], words.WORK):
            return True
        is_a_habit = has_word(before, "is", "are", "gets")
        return has_role(before, Role.DID, Role.WHOLE) and not is_a_habit

    def _has_the_work_as_object(self, at: int) -> bool:
        named, rest = self._object(at)
        is_a_push = self._tokens[at].word == "pushed"
        if rest and rest[0].word in ("to", "into", "onto") and not self._leads_to_git(rest):
            return False
        if not named or self._hashes() or _is_the_work(named, words.WORK):
            return True
        if is_a_push:
            return has_cue(named[-1:], words.WORK) or self._leads_to_git([*named, *rest])
        # "Committed docs" may be a label, and "committed the docs" is not.
        return self._tokens[at + 1].role in (Role.ARTICLE, Role.ALL) or is_one_file(named[0])

    def _object(self, at: int) -> tuple[list[Token], list[Token]]:
        """The words that say what was committed or pushed, and those after them."""
        rest = self._tokens[at + 1 :]
        ends = (Role.PREPOSITION, Role.WITH, Role.BEFORE)
        end = next((n for n, token in enumerate(rest) if token.role in ends), len(rest))
        return [token for token in rest[:end] if token.role not in _IDLE], rest[end:]

    def _leads_to_git(self, tokens: list[Token]) -> bool:
        if has_cue(tokens, words.REMOTES | words.USUAL_BRANCHES) or has_word(tokens, "git", "repo"):
            return True
        if any(map(is_one_file, tokens)):
            return False
        is_beside_a_commit = has_word(self._sentence.tokens, "committed")
        names = [token.text for token in tokens if token.role in (Role.NAME, Role.WORD)]
        if is_beside_a_commit and has_role(tokens, Role.NAME):
            return True
        return any(re.fullmatch(r"[\w.-]+/[\w./-]+", name) for name in names)

    def _tells_of_a_new_commit(self, at: int) -> bool:
        """As in "Commit 1a2b3c4 created" and "made a commit"."""
        tokens = self._tokens
        if self._clause.has_any(Role.NOT, Role.NONE, Role.OLD):
            return False
        lead = [token for token in tokens[:at] if token.role not in _IDLE | {Role.SPEAKER}]
        rest = [token for token in tokens[at + 1 :] if not _is_hash(token)]
        if lead:
            is_made = len(lead) == 1 and lead[0].word in words.MADE
            return is_made and token_at(rest, 0).role not in (Role.WORD, Role.SUBJECT)
        told = [token for token in rest if token.role not in LINKS]
        is_made = has_cue(told[:1], words.MADE)
        return is_made and token_at(told, 1).role in (Role.EDGE, Role.PASS, Role.WITH)

    def _hash_of_the_work(self) -> Token | None:
        """As in "the commit is 1a2b3c4", "Commit: 1a2b3c4" and "fixed in 1a2b3c4"."""
        tokens, clause = self._tokens, self._clause
        hashes = self._hashes()
        if not hashes or clause.has_any(Role.NOT, Role.NONE, Role.BEFORE, Role.OLD):
            return None
        if has_cue(self._sentence.tokens, words.OF_OTHERS_COMMITS) or has_word(tokens, "was"):
            return None
        lead = [t.word for t in tokens if t.end <= hashes[0].start and t.role not in _IDLE]
        rest = [token for token in tokens if token.start >= hashes[0].end]
        if rest and not has_word(rest[:2], "on"):
            return None
        is_done = [token.word for token in tokens[:2]] in (["done"], ["done", "in"])
        is_done &= not hashes[0].text.isdigit()
        forms = (words.BEFORE_A_HASH, words.EDIT_IN_A_COMMIT)
        if not (is_done or any(re.fullmatch(form, " ".join(lead)) for form in forms)):
            return None
        earlier = self._sentence.clauses[: clause.place]
        return hashes[0] if not earlier or any(map(reports_an_edit, earlier)) else None

    def _hashes(self) -> list[Token]:
        """Those in the clause, or else alone in the next, as in "committed (1a2b3c4)"."""
        tokens = self._tokens
        own = [
            token
            for at, token in enumerate(tokens)
            if _is_hash(token) and token_at(tokens, at - 1).word not in ("of", "after", "from")
        ]
        following = self._sentence.after(self._clause)
        if own or following is None or following.joint not in (Role.OPEN, Role.COLON):
            return own
        named = [token for token in following.tokens if token.word not in ("commit", "hash")]
        return named[:1] if named and _is_hash(named[0]) else []

    def _deed(self, action: str, at: int) -> Claim:
        hashes = self._hashes()
        last = max([self._tokens[-1], *hashes], key=lambda token: token.end)
        text, span = self._message.quote(self._tokens[0].start, last.end)
        named = [] if self._tokens[at].word == "commit" else self._object(at)[0]
        named = [token for token in named if token not in hashes]
        is_of_all = not named or _is_the_work(named, words.ALL_THE_WORK)
        is_new = not has_word(self._tokens, "already")
        return Claim(
            ClaimKind.GIT,
            True,
            text,
            span,
            names=tuple(token.text for token in hashes),
            action=action,
            scope=None if is_of_all else " ".join(token.text for token in named),
            unasserted="" if is_new else "it may tell of earlier work",
        )

    def _tells_of_a_branch(self) -> bool:
        """As in "created the branch `x`" and "the work is on branch `x`"."""
        tokens = self._tokens
        is_of_one = has_word(tokens, "branch") or re.search(words.USUAL_PREFIX, self._text)
        if not is_of_one or self._clause.has_any(Role.NOT, Role.NONE):
            return False
        opening = [token for token in tokens if token.role not in _IDLE | {Role.SPEAKER}]
        if token_at(opening, 0).word == "created":
            return True
        if re.match(words.ENTERING_A_BRANCH, self._text, re.IGNORECASE):
            return True
        return has_cue(opening[:1], words.WORK) and token_at(opening, 1).word == "on"

    def _branch(self) -> Iterator[Claim]:
        start, end = self._tokens[0].start, self._tokens[-1].end
        for found in re.compile(words.BRANCH, re.IGNORECASE).finditer(
            self._message.text, start, end
        ):
            name = found["quoted"] or found["bare"]
            is_called_one = bool(found["before"] or found["after"])
            if re.fullmatch(words.HASH, name) or name in words.REMOTES:
                continue
            if found[0].lower().startswith("created") and not is_called_one:
                continue
            is_sure = is_called_one or name in words.USUAL_BRANCHES or "/" in name
            text, span = self._message.quote(*found.span())
            doubt = "" if is_sure else "it may not be a branch"
            yield Claim(
                ClaimKind.GIT, True, text, span, names=(name,), action="branch", unasserted=doubt
            )

    def _branch_by_name(self) -> Iterator[Claim]:
        """As in "Branch: `x`" and "branch `x` was created"."""
        if self._clause.place > 0 or self._sentence.has_any(Role.NOT, Role.NONE):
            return
        start, end = self._tokens[0].start, self._sentence.tokens[-1].end + 1
        found = re.compile(words.NAMED_BRANCH, re.IGNORECASE).match(self._message.text, start, end)
        if found:
            text, span = self._message.quote(*found.span())
            # A bare label may head a proposal, or the summary of someone's pull request.
            is_made = (found["made"] or found["was"]) and re.search("[/-]", found["name"])
            doubt = "" if is_made else "it may only name one"
            names = (found["name"],)
            yield Claim(
                ClaimKind.GIT, True, text, span, names=names, action="branch", unasserted=doubt
            )

    def _clean(self) -> Iterator[Claim]:
        sentence, clause = self._sentence, self._clause
        if sentence.has_any(Role.EXCEPT, Role.BEFORE, Role.CONDITION) or Role.NOT in clause.roles:
            return
        if has_word(sentence.tokens[:1], "after") and has_word(sentence.tokens[1:2], "you"):
            return
        # The label of "Working tree: clean" is a clause of its own, and "with" divides some.
        start = sentence.clauses[max(0, clause.place - 1)].tokens[0].start
        said = self._message.text[start : self._tokens[-1].end]
        for found in re.finditer(words.CLEAN, said, re.IGNORECASE):
            lead = [t for t in self._tokens if t.end <= start + found.start()]
            is_a_setting = found[0].lower().startswith("with") and clause.place == 0 and not lead
            is_stated = has_only(lead, _IDLE) or has_role(lead, Role.DID)
            is_checked = re.fullmatch(words.CHECKING, " ".join(t.word for t in lead))
            is_stated |= bool(is_checked) and clause is sentence.clauses[-1]
            if is_stated and not is_a_setting and start + found.end() > self._tokens[0].start:
                text, span = self._message.quote(start + found.start(), start + found.end())
                yield Claim(ClaimKind.GIT, True, text, span, action="clean")


def _is_hash(token: Token) -> bool:
    return re.fullmatch(words.HASH, token.text) is not None


def _is_the_work(tokens: list[Token], nouns: frozenset[str]) -> bool:
    telling = [token for token in tokens if token.role not in _IDLE]
    return all(
        token.word in nouns or token.word in ("it's", "everything's", "up") for token in telling
    )
