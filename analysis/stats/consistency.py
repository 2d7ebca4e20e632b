"""Error consistency: whether two players fail on the same trials more than chance would have it.

A pair's kappa is (observed - expected agreement) / (1 - expected), on the decisions that both
faced. With n of those, a and b right answers and c right in both, that is
2 (nc - ab) / (na + nb - 2ab).
"""

from collections.abc import Iterator
from dataclasses import dataclass
from math import fsum

import numpy as np

from analysis.stats.scores import Floats, starts

CROWD = 40
"""From this many players who faced the same decisions, pooling them beats taking each pair."""
PAIRS_AT_ONCE = 250_000

Tally = tuple[float, float]
"""A sum of kappas, and the number of pairs in it."""


@dataclass(frozen=True)
class Consistency:
    kappa: float | None = None
    """The mean over pairs."""
    pairs: int = 0
    note: str | None = None


class Outcomes:
    """A group's results: a row per player, a column per decision, and 1, 0 or NaN (not faced)."""

    def __init__(self, table: Floats) -> None:
        faced, right = ~np.isnan(table), table == 1
        patterns = np.packbits(faced, axis=1)
        # Sorted by content, so that the order of the players cannot change the rounding.
        keys = np.hstack([patterns, np.packbits(right, axis=1)])
        order = np.lexsort(keys.T[::-1]) if keys.size else np.arange(0)
        changes = (patterns[order][1:] != patterns[order][:-1]).any(axis=1)
        coded = np.where(faced, right, -1).astype(np.int8)[order]
        alike = np.split(coded, np.flatnonzero(changes) + 1)
        self.blocks = [_Block(rows, crowd=True) for rows in alike if len(rows) >= CROWD]
        if rest := [rows for rows in alike if 0 < len(rows) < CROWD]:
            self.blocks.append(_Block(np.vstack(rest), crowd=False))


class _Block:
    def __init__(self, rows: np.typing.NDArray[np.int8], *, crowd: bool) -> None:
        # Single precision holds these counts exactly, and multiplies twice as fast.
        self.right = (rows == 1).astype(np.float32)
        self.faced = (rows[:1] >= 0 if crowd else rows >= 0).astype(np.float32)
        """A crowd's one row stands for all of its players."""
        self.crowd = crowd


def within(group: Outcomes) -> Consistency:
    """The mean kappa over all pairs of different players in the group."""
    tallies = []
    for place, block in enumerate(group.blocks):
        # A block against itself holds each pair twice, and each player with itself at kappa 1.
        right, faced = block.right.sum(axis=1), block.faced.sum(axis=1)
        selves = int(((right > 0) & (right < faced)).sum())
        tallies += [(total / 2, pairs / 2) for total, pairs in _tallies(block, block)]
        tallies.append((-selves / 2, -selves / 2))
        for other in group.blocks[:place]:
            tallies += _tallies(block, other)
    return _average(tallies)


def between(first: Outcomes, second: Outcomes) -> Consistency:
    """The mean kappa over all pairs of one player from each group."""
    return _average([t for a in first.blocks for b in second.blocks for t in _tallies(a, b)])


def _average(tallies: list[Tally]) -> Consistency:
    pairs = round(fsum(pairs for _, pairs in tallies))
    if not pairs:
        return Consistency(
            note="This needs a pair who share at least two decisions, "
            "and who are not both always right or both always wrong."
        )
    return Consistency(fsum(total for total, _ in tallies) / pairs, pairs)


def _tallies(first: _Block, second: _Block) -> Iterator[Tally]:
    if first.crowd and second.crowd:
        yield _pooled(first, second)
        return
    step = max(1, PAIRS_AT_ONCE // len(second.right))
    for start in range(0, len(first.right), step):
        right = first.right[start : start + step]
        faced = first.faced if first.crowd else first.faced[start : start + step]
        n, a, b, c = (
            (left @ other.T).astype(np.float64)
            for left, other in [
                (faced, second.faced),
                (right, second.faced),
                (faced, second.right),
                (right, second.right),
            ]
        )
        yield _tally(n, a, b, c, np.ones(c.shape))


def _pooled(first: _Block, second: _Block) -> Tally:
    """Kappa is linear in c, so all pairs with the same a and b can be summed in one step.

    That makes the cost grow with the number of players and not with its square.
    """
    shared = (first.faced[0] * second.faced[0]) > 0
    if not shared.any():
        return 0.0, 0.0
    a, a_players, a_sums = _by_total(first.right[:, shared])
    b, b_players, b_sums = _by_total(second.right[:, shared])
    pairs = np.outer(a_players, b_players)
    n = np.asarray(shared.sum(), dtype=np.float64)
    return _tally(n, a[:, None], b[None, :], a_sums @ b_sums.T / pairs, pairs)


def _by_total(right: np.typing.NDArray[np.float32]) -> tuple[Floats, Floats, Floats]:
    """Each total that occurs, how many players have it, and the sum of their rows."""
    each = right.sum(axis=1, dtype=np.float64)
    totals, players = np.unique(each, return_counts=True)
    sums = np.add.reduceat(right[np.argsort(each)], starts(players), dtype=np.float64)
    return totals, players.astype(np.float64), sums


def _tally(n: Floats, a: Floats, b: Floats, c: Floats, pairs: Floats) -> Tally:
    room = n * (a + b) - 2 * a * b
    defined = (room > 0) & (n > 1)
    kappa = 2 * (n * c - a * b)[defined] / room[defined]
    return float((kappa * pairs[defined]).sum()), float(pairs[defined].sum())
