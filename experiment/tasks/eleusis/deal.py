"""What an item's id fixes: the round's starter, and the mainlines of its prediction test."""

from collections import Counter
from dataclasses import dataclass
from functools import lru_cache

from experiment.dice import Dice
from experiment.tasks.eleusis.behaviour import GUARDED_STATES, Probe, probes, walk
from experiment.tasks.eleusis.deck import Card
from experiment.tasks.eleusis.language import Rule, cached_rule

PREDICTIONS = 4
_LENGTHS = (3, 4, 5, 6, 2, 3, 4, 5)
"""Of the walks that are tried first: short enough to take in at a glance."""


@dataclass(frozen=True)
class Deal:
    rule: Rule
    starter: Card
    test: tuple[Probe, ...]


@lru_cache(maxsize=4096)
def deal(item_id: str, source: str) -> Deal:
    """The first starter, in a seeded order, whose test has more than one answer, if any has."""
    rule, dice = cached_rule(source), Dice("eleusis", item_id)
    dull = []
    for starter in dice.shuffled(rule.deck.cards):
        if test := _test(rule, starter, dice):
            if len({legal for _, legal in test}) > 1:
                return Deal(rule, starter, test)
            dull.append(Deal(rule, starter, test))
    # The guard has found a refused card, so some starter has a test.
    return dull[0]


def _test(rule: Rule, starter: Card, dice: Dice) -> tuple[Probe, ...]:
    def telling(found: list[Probe]) -> list[Probe]:
        return [probe for probe in found if 0 < probe[1] < rule.deck.full]

    offered = telling([list(walk(rule, starter, length, dice))[-1] for length in _LENGTHS])
    if len({legal for _, legal in offered}) < PREDICTIONS:
        offered += telling(list(probes(rule, [starter], rule.memory, GUARDED_STATES)))
    return tuple(dice.shuffled(_varied(offered))) if offered else ()


def _varied(offered: list[Probe]) -> list[Probe]:
    """Prefers a new answer, then a new mainline, then a new last card, then the first offered."""
    chosen: list[Probe] = []
    for _ in range(PREDICTIONS):
        answers = Counter(legal for _, legal in chosen)
        ends = [mainline.last for mainline, _ in chosen]
        ranks = [(each in chosen, answers[each[1]], each[0].last in ends) for each in offered]
        chosen.append(offered[ranks.index(min(ranks))])
    return chosen
