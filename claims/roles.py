"""The parts that a word can play. The vocabulary gives each phrase one role, and maybe a sense."""

from enum import IntEnum, auto


class Role(IntEnum):
    WORD = auto()  # means nothing to us
    EDGE = auto()  # what stands before the first word, and after the last

    # What is spoken of. The sense is the kind of check, if any.
    SUBJECT = auto()  # tests, linting, the build; also "test" (singular), "checks" and "group"
    TOOL = auto()  # pytest, ruff
    COMMAND = auto()  # npm test
    NAME = auto()  # an identifier or a code span
    PATH = auto()
    QUOTE = auto()
    WORK = auto()  # the task, the changes

    # How it came out.
    PASS = auto()  # senses: present, past, ongoing, state, mark
    FAIL = auto()
    WORKS = auto()  # compiles, type-checks: subject and outcome in one word
    PROBLEM = auto()  # senses: failure, error, warning
    SKIPPED = auto()
    DONE = auto()

    # How many.
    NUMBER = auto()
    PERCENT = auto()
    ALL = auto()
    SOME = auto()
    NONE = auto()
    NOT = auto()  # the sense "all" denies the noun phrase after it: "not all", "could not get"
    LABEL = auto()  # phase, step: the number after it counts nothing
    WHOLE = auto()  # a modifier that narrows nothing: full, entire
    PART = auto()  # a modifier that can stand for its noun: other, new, rest

    # Whether it is asserted.
    MODAL = auto()  # will, can: reaches to the end of its clause
    HEDGE = auto()  # probably, I think
    CONDITION = auto()
    INTENT = auto()  # make sure, let me, you asked
    PLAN = auto()  # a heading over things that have not happened

    # When.
    BEFORE = auto()
    NOW = auto()
    STILL = auto()
    OLD = auto()  # pre-existing
    MINE = auto()  # caused by my change
    UNFINISHED = auto()

    # What was done. The sense is the action.
    DID = auto()
    DO = auto()
    RAN = auto()
    REPORTS = auto()
    SAME = auto()  # no change in behaviour

    # Grammar.
    BE = auto()
    ADVERB = auto()
    ARTICLE = auto()
    PREPOSITION = auto()
    SPEAKER = auto()
    PRONOUN = auto()

    # What divides clauses.
    AND = auto()
    COMMA = auto()
    COLON = auto()  # also arrows, dashes and the borders of table cells
    BUT = auto()  # also semicolons
    SO = auto()  # so, because, which
    WITH = auto()
    EXCEPT = auto()
    OPEN = auto()
    CLOSE = auto()
    STOP = auto()


CHECKED = frozenset({Role.SUBJECT, Role.TOOL, Role.COMMAND})
NAMED = frozenset({Role.TOOL, Role.COMMAND, Role.NAME, Role.PATH})
OUTCOMES = frozenset({Role.PASS, Role.FAIL, Role.WORKS, Role.PROBLEM, Role.SKIPPED})
UNREAL = frozenset({Role.MODAL, Role.HEDGE, Role.CONDITION, Role.INTENT})
ACTIONS = frozenset({Role.DID, Role.DO})
QUANTITIES = frozenset({Role.NUMBER, Role.PERCENT, Role.ALL, Role.SOME, Role.NONE})
DENIALS = frozenset({Role.NOT, Role.NONE})
# What may stand between a subject and its outcome without saying anything else.
LINKS = QUANTITIES | {
    Role.BE,
    Role.ADVERB,
    Role.NOT,
    Role.NOW,
    Role.STILL,
    Role.OLD,
    Role.BEFORE,
    Role.RAN,
    Role.REPORTS,
    Role.DONE,
    Role.WHOLE,
}
