"""Have an examiner write an exam, once for each request and base."""

import hashlib
import json
from dataclasses import dataclass

from ...core.project import Project
from ...core.records import Cost
from ..request import Output


@dataclass(frozen=True)
class Order:
    examiner: str  # an agent's name, or a shell line
    request: str
    base: str
    seconds: float
    tokens: int
    earlier: str | None = None  # the key of the order that this one amends

    @property
    def key(self) -> str:
        spelled = json.dumps([self.examiner, self.request, self.base])
        return hashlib.sha256(spelled.encode()).hexdigest()


@dataclass(frozen=True)
class Delivery:
    digest: str | None = None  # of the files; None where it wrote none
    failure: str | None = None  # a sentence with the cause and the way out
    cost: Cost | None = None  # given once, to the first who collects it


def place(project: Project, order: Order) -> None:
    """Start the examiner and return at once, unless the exam is kept or is being written."""
    raise NotImplementedError


def is_ready(project: Project, order: Order) -> bool:
    """Whether `collect` would not wait."""
    raise NotImplementedError


def collect(project: Project, order: Order, on_output: Output) -> Delivery:
    """Wait for it. `on_output` gets b"" meanwhile, and may raise to end the wait."""
    raise NotImplementedError


def withdraw(project: Project, order: Order) -> None:
    """End the examiner, if it is still at work."""
    raise NotImplementedError


def discard(project: Project, order: Order) -> None:
    raise NotImplementedError
