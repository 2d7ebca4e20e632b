"""Weighted sums of means, whose uncertainty allows for both items and players.

Scores on one item are alike, and so are scores from one person or one conversation. The variance
of the item means covers the first; `_player_part` adds what it misses of the second.
"""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from functools import reduce
from math import nan, sqrt
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
import scipy

from analysis.stats.scores import DUST, Floats, Interval, Ints, Scores, on_shared_items, starts
from analysis.stats.thin import unseen_share


@dataclass(frozen=True)
class Estimate:
    """A mean or a contrast. Without `se` and `df` there is no test, and `note` says why."""

    value: float | None
    items: int = 0
    players: tuple[int, ...] = ()
    """How many players each cell has. In a `difference`, the people come last."""
    se: float | None = None
    df: float | None = None
    note: str | None = None

    def interval(self, level: float = 0.95) -> Interval | None:
        if self.value is None or self.se is None or self.df is None:
            return None
        reach = float(scipy.special.stdtrit(self.df, (1 + level) / 2)) * self.se
        return self.value - reach, self.value + reach

    def t(self, null: float = 0.0) -> float | None:
        return None if self.value is None or self.se is None else (self.value - null) / self.se

    def p(self, null: float = 0.0) -> float | None:
        """Two-sided. With `null`, this is the one-sample test against a quoted figure."""
        if (t := self.t(null)) is None or self.df is None:
            return None
        return float(2 * scipy.special.stdtr(self.df, -abs(t)))

    def p_equivalent(self, margin: float) -> float | None:
        """The larger p of two one-sided tests that the true value lies within the margin of 0."""
        if self.value is None or self.se is None or self.df is None:
            return None
        return float(scipy.special.stdtr(self.df, (abs(self.value) - margin) / self.se))


class Cell(NamedTuple):
    """One group's scores at one level, and their weight in a sum."""

    weight: float
    scores: Scores
    group: Hashable
    """Only the cells of one group can have players in common."""
    drawn: Floats | None = None
    """Values to take in place of the scores' own. Leading axes hold separate data sets, which lets
    a power simulation run the very estimator that the results use."""

    @property
    def values(self) -> Floats:
        return self.scores.value if self.drawn is None else self.drawn

    @property
    def means(self) -> Floats:
        return self.scores.means if self.drawn is None else self.scores.item_means(self.drawn)


Block = Sequence[Cell]
"""Cells that have the same items. A property of the items puts each level in a block of its own."""

_means: WeakKeyDictionary[Scores, Estimate] = WeakKeyDictionary()
"""Most groups have the same scores with and without flagged players."""


def mean(scores: Scores) -> Estimate:
    """The mean over items of the group's mean on each."""
    if not scores.players:
        return Estimate(None, note="There are no scores.")
    if scores not in _means:
        _means[scores] = weighted_sum([[Cell(1, scores, 0)]], "The scores")
    return _means[scores]


def difference(model: Scores, people: Scores) -> Estimate:
    """The mean over shared items of the model's mean less the people's."""
    if not people.players:
        return Estimate(None, note="No person has a score, so there is nobody to compare with.")
    if not model.players:
        return Estimate(None, note="No run has a score.")
    model, people = on_shared_items(model, people)
    if not model.players:
        return Estimate(None, note="The two sides have no item in common.")
    return weighted_sum([[Cell(1, model, 0), Cell(-1, people, 1)]])


def on_common_items(cells: Sequence[Cell]) -> Block:
    """The cells on the items that all of them have, which may be none."""
    common = reduce(Scores.on_items_of, (cell.scores for cell in cells))
    return [cell._replace(scores=cell.scores.on_items_of(common)) for cell in cells]


def weighted_sum(blocks: Sequence[Block], subject: str = "The differences") -> Estimate:
    """The sum of each cell's weight times its mean of item means. No cell may be empty."""
    sides = [cell.scores for block in blocks for cell in block]
    by_item = list(map(_by_item, blocks))
    value = sum(float(sums.sum()) / len(sums) for sums in by_item)
    items = len(reduce(frozenset.union, (block[0].scores.item_key for block in blocks)))
    players = tuple(side.players for side in sides)
    dust = DUST * max(side.scale for side in sides)
    if abs(value) < dust:
        value = 0.0
    few = ["person"] if any(side.people and side.players < 2 for side in sides) else []
    few += ["item"] if min(map(len, by_item)) < 2 else []
    if few:
        lack = " and one ".join(few)
        note = f"Only one {lack} to go on: an interval or a test needs at least two."
        return Estimate(value, items, players, note=note)
    se, df = _plain_error(blocks, by_item) or _error(blocks, by_item)
    if se <= dust:
        note = f"{subject} do not vary from item to item, so their mean has no interval."
        return Estimate(value, items, players, note=note)
    return Estimate(value, items, players, float(se), float(df))


def of_each_draw(blocks: Sequence[Block]) -> tuple[Floats, Floats, Floats]:
    """The weighted sum, its standard error and its degrees of freedom, in each data set."""
    by_item = list(map(_by_item, blocks))
    return np.sum([sums.mean(axis=-1) for sums in by_item], axis=0), *_error(blocks, by_item)


def standard_error(
    by_item: Floats, sides: Sequence[tuple[Scores, Floats]]
) -> tuple[Floats, Floats]:
    """Of a mean or a difference. Each side is a layout and its values."""
    cells = [Cell(sign, side, sign, v) for sign, (side, v) in zip((1, -1), sides, strict=False)]
    return _error([cells], [by_item])


def _by_item(block: Block) -> Floats:
    return reduce(np.add, (cell.weight * cell.means for cell in block))


def _error(blocks: Sequence[Block], by_item: Sequence[Floats]) -> tuple[Floats, Floats]:
    """The standard error, and Satterthwaite's degrees of freedom over all the parts."""
    straying = [sums - sums.sum(axis=-1, keepdims=True) / sums.shape[-1] for sums in by_item]
    layouts = [block[0].scores for block in blocks]
    parts = [
        _item_part([layouts[n] for n in places], [straying[n] for n in places])
        for places in _linked(layouts, lambda a, b: not a.item_key.isdisjoint(b.item_key))
    ]
    cells = [(cell, n) for n, block in enumerate(blocks) for cell in block]
    for places in _linked([cell for cell, _ in cells], _share_players):
        own = [cells[place] for place in places]
        # A block's straying is counted once, however many of its cells these players are in.
        within = [n for _, n in own]
        parts.append(_player_part([(cell, straying[n] / within.count(n)) for cell, n in own]))
    variance = sum(part for part, _ in parts)
    with np.errstate(divide="ignore", invalid="ignore"):
        df = np.reciprocal(sum((part / variance) ** 2 / freedom for part, freedom in parts))
    return np.sqrt(variance), df


def _plain_error(blocks: Sequence[Block], by_item: Sequence[Floats]) -> tuple[float, float] | None:
    """What `_error` comes to for separate groups that each cover one set of items well.

    A report has thousands of these, and NumPy is slow at arithmetic on single numbers.
    """
    cells, sums = blocks[0], by_item[0]
    apart = len({cell.group for cell in cells}) == len(cells)
    if blocks[1:] or not apart or any(c.drawn is not None or unseen_share(c.scores) for c in cells):
        return None
    straying, items = sums - sums.sum() / len(sums), len(sums)
    parts = [(float((straying * straying).sum()) / (items - 1) / items, items - 1)]
    for weight, scores, _, _ in cells:
        parts.append((weight**2 * float(scores.own_covariance), max(scores.players - 1, 1)))
    if not (variance := sum(part for part, _ in parts)):
        return 0.0, nan
    return sqrt(variance), 1 / sum((part / variance) ** 2 / freedom for part, freedom in parts)


def _share_players(a: Cell, b: Cell) -> bool:
    return a.group == b.group and not a.scores.player_key.isdisjoint(b.scores.player_key)


def _linked(things: Sequence[Any], touch: Callable[[Any, Any], bool]) -> list[list[int]]:
    """The places of things that touch, directly or through others."""
    sets: list[list[int]] = []
    for place, thing in enumerate(things):
        met = [own for own in sets if any(touch(thing, things[n]) for n in own)]
        sets = [own for own in sets if own not in met]
        sets.append([*(n for own in met for n in own), place])
    return sets


def _item_part(layouts: Sequence[Scores], straying: Sequence[Floats]) -> tuple[Floats, int]:
    """The variance over items. Where blocks share an item, what it adds to each is summed first."""
    if len(layouts) == 1:
        items = len(layouts[0].items)
        return (straying[0] * straying[0]).sum(axis=-1) / (items - 1) / items, items - 1
    shares = [each / np.sqrt(each.shape[-1] * (each.shape[-1] - 1)) for each in straying]
    _, item = np.unique(np.concatenate([side.items for side in layouts]), return_inverse=True)
    sums = _sums(item, np.concatenate(shares, axis=-1))
    return (sums * sums).sum(axis=-1), sums.shape[-1] - 1


def _player_part(cells: Sequence[tuple[Cell, Floats]]) -> tuple[Floats, int]:
    """The covariance between each player's weighted residuals, summed over one set of players.

    Where few players share an item, its mean absorbs much of what they have in common. The part
    that goes unseen is measured from what the rest of the data predict for the item instead: each
    cell comes with how far the weighted sum on each item lies from that prediction.
    """
    own = [cell for cell, _ in cells]
    players = own[0].scores.players
    if own[1:]:
        players = len(frozenset().union(*(cell.scores.player_key for cell in own)))
    if len(own) == 1 and own[0].drawn is None:
        part = own[0].weight ** 2 * own[0].scores.own_covariance
    else:
        part = _covariance(own, [cell.scores.residuals(cell.values) for cell in own])
    if unseen := max(unseen_share(cell.scores) for cell in own):
        wide = [
            cell.values - (cell.means - straying / cell.weight)[..., cell.scores.item_index]
            for cell, straying in cells
        ]
        part = part + unseen * _covariance(own, wide, players / (players - 1))
    return part, max(players - 1, 1)


def _covariance(cells: Sequence[Cell], residuals: Sequence[Floats], stretch: float = 1.0) -> Floats:
    """A player's signed residuals are summed over the cells before they are squared."""
    if len(cells) == 1:
        return cells[0].weight ** 2 * cells[0].scores.covariance(residuals[0], stretch)
    weighted = [c.weight * c.scores.weighted(r) for c, r in zip(cells, residuals, strict=True)]
    _, player = np.unique(np.concatenate([c.scores.player for c in cells]), return_inverse=True)
    items, item = np.unique(np.concatenate([c.scores.item for c in cells]), return_inverse=True)
    # The items' part already holds what one player's scores on one item have in common.
    pairs, pair = np.unique(player * len(items) + item, return_inverse=True)
    on_item = _sums(pair, np.concatenate(weighted, axis=-1))
    # Sorted, so that renaming the players cannot change the rounding.
    together = stretch * np.sort(_sums(pairs // len(items), on_item) ** 2, axis=-1).sum(axis=-1)
    apart = np.sort(on_item**2, axis=-1).sum(axis=-1)
    return np.where(together - apart > DUST * apart, together - apart, 0.0)


def _sums(index: Ints, values: Floats) -> Floats:
    """Along the last axis, for each of the numbers from 0 up that `index` holds."""
    ordered = values.take(np.argsort(index, kind="stable"), axis=-1)
    return np.add.reduceat(ordered, starts(np.bincount(index)), axis=-1)
