"""A bank row as an item."""

import hashlib
from dataclasses import dataclass, field
from functools import cached_property

from experiment.tasks.base import Item, Row
from experiment.tasks.escaip.puzzle import OTHER, Order, Puzzle, parse


@dataclass(frozen=True)
class Problem(Item):
    text: str = field(repr=False)
    answer: str = field(repr=False)
    order: Order

    @cached_property
    def puzzle(self) -> Puzzle:
        return parse(self.text)

    @cached_property
    def other_answers(self) -> frozenset[str]:
        """The wrong answers that come of working from the other end."""
        return frozenset(self.puzzle.answers(OTHER[self.order]) - {self.answer})


def content_id(puzzle: Puzzle, answer: str) -> str:
    """An id that survives reordering a bank, and that no other seed's bank gives another puzzle."""
    return "escaip-" + hashlib.sha256(f"{puzzle.text()}\n{answer}".encode()).hexdigest()[:10]


def read(row: Row) -> Problem:
    length = row["target_ops_count"]
    return Problem(
        id=row["id"],
        row=row,
        split=row["split"],
        difficulty="easy" if length <= 3 else "medium" if length == 4 else "hard",
        facet=f"{length} operation{'' if length == 1 else 's'}",
        text=row["problem"],
        answer=row["answer"],
        order=row["evaluation_order"],
    )
