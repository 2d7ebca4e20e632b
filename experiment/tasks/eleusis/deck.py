"""Cards, the two decks, and the mainline that accepted cards form."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

MOST_TURNS = 60
"""The longest round that a study may set. The sandbox and the probes are sized for it."""


COLORS = {"R": "R", "B": "B", "H": "R", "D": "R", "C": "B", "S": "B"}
"""The colour of each suit. The small deck's two suits are just its colours."""
PIPS = {"H": "♥", "D": "♦", "C": "♣", "S": "♠"}
RANKS = dict(enumerate(["A", *map(str, range(2, 11)), "J", "Q", "K"], 1))
_new = tuple.__new__
"""Judging makes many cards and mainlines, and this is quicker than their constructors."""


class Card(NamedTuple):
    suit: str
    value: int

    @property
    def color(self) -> str:
        return COLORS[self.suit]

    def __str__(self) -> str:
        """As in `R3` or `Q♥`."""
        if self.suit in PIPS:
            return RANKS[self.value] + PIPS[self.suit]
        return f"{self.suit}{self.value}"


@dataclass(frozen=True)
class Deck:
    """A set of its cards is a whole number, a mask, with one bit for each card in deck order."""

    suits: tuple[str, ...]
    values: tuple[int, ...]

    @cached_property
    def colors(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(COLORS[suit] for suit in self.suits))

    @property
    def suited(self) -> bool:
        """Whether a suit says more than a colour, so that rules may read it."""
        return self.suits != self.colors

    @cached_property
    def cards(self) -> tuple[Card, ...]:
        return tuple(Card(suit, value) for suit in self.suits for value in self.values)

    @cached_property
    def named(self) -> dict[str, Card]:
        return {str(card): card for card in self.cards}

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
FULL = Deck(tuple(PIPS), tuple(RANKS))


class Mainline(NamedTuple):
    """The accepted cards, starter first, as the lists that a rule reads. Never changed in place."""

    values: list[int]
    suits: list[str]

    @classmethod
    def of(cls, *cards: Card) -> "Mainline":
        return _new(cls, ([card.value for card in cards], [card.suit for card in cards]))

    def then(self, card: Card) -> "Mainline":
        return _new(Mainline, ([*self.values, card.value], [*self.suits, card.suit]))

    @property
    def colors(self) -> list[str]:
        return [COLORS[suit] for suit in self.suits]

    @property
    def cards(self) -> list[Card]:
        return [_new(Card, each) for each in zip(self.suits, self.values, strict=True)]

    @property
    def last(self) -> Card:
        return _new(Card, (self.suits[-1], self.values[-1]))

    def __str__(self) -> str:
        return " ".join(map(str, self.cards))


def spell(cards: Iterable[Card]) -> str:
    """A set of cards as a player would write it."""
    return " ".join(map(str, cards)) or "none"
