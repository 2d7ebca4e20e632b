"""Seeded chance that is the same on every machine and every version of Python."""

import random
from collections.abc import Iterable, Sequence
from typing import TypeVar

T = TypeVar("T")


class Dice:
    """Draws built on `Random.random` alone, the one method whose sequence Python guarantees."""

    def __init__(self, *seed: str | int) -> None:
        self.random = random.Random("/".join(map(str, seed))).random

    def integer(self, low: int, high: int) -> int:
        """A whole number from `low` to `high`, both included."""
        return low + int(self.random() * (high - low + 1))

    def choice(self, among: Sequence[T]) -> T:
        return among[self.integer(0, len(among) - 1)]

    def shuffled(self, things: Iterable[T]) -> list[T]:
        return sorted(things, key=lambda _: self.random())

    def sample(self, among: Iterable[T], count: int) -> list[T]:
        shuffled = self.shuffled(among)
        if count > len(shuffled):
            raise ValueError(f"cannot draw {count} from {len(shuffled)}")
        return shuffled[:count]
