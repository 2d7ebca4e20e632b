"""Cards, the deck, and the mainline that accepted cards form."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

MOST_TURNS = 60
"""The longest round that a study may set. The sandbox and the probes are sized for it."""


class Card(NamedTuple):
    color: str
    value: int

    def __str__(self) -> str:
        return f"{self.color}{self.value}"


@dataclass(frozen=True)
class Deck:
    """A set of its cards is a whole number, a mask, with one bit for each card in deck order."""

    colors: tuple[str, ...]
    values: tuple[int, ...]

    @cached_property
    def cards(self) -> tuple[Card, ...]:
        return tuple(Card(color, value) for color in self.colors for value in self.values)

    @cached_property
    def bits(self) -> dict[Card, int]:
        return {card: 1 << place for place, card in enumerate(self.cards)}

    @cached_property
    def full(self) -> int:
        return (1 << len(self.cards)) - 1

    def mask(self, cards: Iterable[Card]) -> int:
        return sum(self.bits[card] for card in set(cards))

    def among(self, mask: int) -> list[Card]:
        return [card for card, bit in self.bits.items() if mask & bit]


SMALL = Deck(("R", "B"), tuple(range(1, 9)))


class Mainline(NamedTuple):
    """The accepted cards, starter first, as the lists that a rule reads. Never changed in place."""

    values: list[int]
    colors: list[str]

    @classmethod
    def of(cls, *cards: Card) -> "Mainline":
        return cls([card.value for card in cards], [card.color for card in cards])

    def then(self, card: Card) -> "Mainline":
        return Mainline([*self.values, card.value], [*self.colors, card.color])

    @property
    def cards(self) -> list[Card]:
        return list(map(Card, self.colors, self.values))

    @property
    def last(self) -> Card:
        return Card(self.colors[-1], self.values[-1])

    def __str__(self) -> str:
        return " ".join(map("{}{}".format, self.colors, self.values))


def spell(cards: Iterable[Card]) -> str:
    """A set of cards as a player would write it."""
    return " ".join(map(str, cards)) or "none"
