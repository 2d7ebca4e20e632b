"""Deals scenarios into lists, so that domain, scenario and position are not confounded."""

from collections import Counter
from collections.abc import Sequence
from itertools import chain, zip_longest
from typing import TypeVar

from experiment.dice import Dice
from experiment.errors import Refusal
from experiment.tasks.ruleshift.domains import DOMAINS
from experiment.tasks.ruleshift.generator import variant
from experiment.tasks.ruleshift.scenario import Scenario, read_scenario
from experiment.tasks.ruleshift.settings import RuleShiftSettings

T = TypeVar("T")

# Medium leads because easy scenarios can be solved with no shift.
_LEVELS = ("medium", "easy", "hard")


def draw(bank: Sequence[Scenario], settings: RuleShiftSettings, seed: int) -> list[Scenario]:
    """A pool with the same mix of difficulties in every domain, as far as the bank allows."""
    held_out = [item for item in bank if item.split != "train"] or bank
    shuffled = Dice("ruleshift", seed).shuffled(held_out)
    levels = [level for level in _LEVELS if level in settings.difficulty]
    drawn = _in_turn(
        [
            _in_turn([[s for s in shuffled if (s.facet, s.difficulty) == (d, n)] for n in levels])
            for d in DOMAINS
        ]
    )
    # Trials that serve as others' worked examples have been seen with their answers.
    return sorted(drawn, key=lambda item: "lends_examples" in item.row)[: settings.pool]


def arrange(pool: Sequence[Scenario], lists: int, per_list: int) -> list[list[Scenario]]:
    """Each list takes the domains in rounds, and the next list opens with the next domain.

    With equal domains and as many lists as scenarios this is a Latin rectangle: every scenario
    stands once in every position.
    """
    by_domain: dict[str, list[Scenario]] = {}
    for item in pool:
        by_domain.setdefault(item.facet, []).append(item)
    dealt = []
    for number in range(lists):
        # Each domain starts one further on, so that a list mixes the difficulties.
        queues = [
            _rotated(items, number * len(items) // lists + stagger)
            for stagger, items in enumerate(by_domain.values())
        ]
        rounds = [list(turn) for turn in zip_longest(*_rotated(queues, number))]
        for turn in rounds[1::2]:
            if len(turn) > 2:  # or else a domain would always follow the same other one
                turn[:2] = turn[1::-1]
        dealt.append([item for item in chain(*rounds) if item is not None][:per_list])
    return dealt


def vary(dealt: Sequence[Sequence[Scenario]], settings: RuleShiftSettings) -> list[list[Scenario]]:
    """The lists with the study's lengths of phase 1 and its scenarios without a shift."""
    if settings.no_shift >= settings.per_list:
        raise Refusal(
            f"no_shift: {settings.no_shift} leaves none of a list's {settings.per_list} scenarios "
            "with a shift. Lower it, or raise `per_list`."
        )
    steady: Counter[object] = Counter()
    used: Counter[object] = Counter()
    varied = []
    for items in dealt:
        unshifted = _places_without_shift(items, settings.no_shift, steady)
        lengths = _lengths(items, settings.phase1_length, used)
        varied.append(
            [_derive(item, lengths[n], n not in unshifted) for n, item in enumerate(items)]
        )
    return varied


def _places_without_shift(items: Sequence[Scenario], count: int, used: Counter[object]) -> set[int]:
    """The positions, domains and scenarios that have gone without a shift least often."""
    chosen: set[int] = set()
    for _ in range(count):
        free = [place for place in range(1, len(items)) if place not in chosen]
        place = min(free, key=lambda n: (used[n] + used[items[n].facet], used[items[n].id]))
        used.update([place, items[place].facet, items[place].id])
        chosen.add(place)
    return chosen


def _lengths(items: Sequence[Scenario], lengths: Sequence[int], used: Counter[object]) -> list[int]:
    """Each length equally often in a list, and spread over positions and scenarios."""
    chosen: list[int] = []
    for place, item in enumerate(items):
        wear = {n: (chosen.count(n), used[place, n] + used[item.id, n]) for n in lengths}
        length = min(wear, key=wear.__getitem__)
        used.update([(place, length), (item.id, length)])
        chosen.append(length)
    return chosen


def _derive(item: Scenario, length: int, shifts: bool) -> Scenario:
    if (shifts and length == item.lengths[0]) or "derived_from" in item.row:
        return item
    if not item.has_options and (length > item.lengths[0] or not shifts):
        key = "phase1_length" if shifts else "no_shift"
        raise Refusal(
            f"{key}: this needs new trials for {item.id}, which has no tags to make them like. "
            f"Use a bank from `yoked bank make`, or remove `{key}`."
        )
    return read_scenario(variant(item.row, length, shifts))


def _rotated(things: list[T], by: int) -> list[T]:
    by %= len(things)
    return things[by:] + things[:by]


def _in_turn(groups: Sequence[Sequence[Scenario]]) -> list[Scenario]:
    return [item for item in chain(*zip_longest(*groups)) if item is not None]
