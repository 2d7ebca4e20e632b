"""Error consistency: whether two players fail on the same trials more than chance would have it.

A pair's kappa is (observed - expected agreement) / (1 - expected), on the decisions that both
faced. With n of those, a and b right answers and c right in both, that is
2 (nc - ab) / (na + nb - 2ab).
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from math import fsum
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
import scipy
from numpy.typing import NDArray

from analysis.stats.scores import Floats, starts

if TYPE_CHECKING:
    from scipy.sparse import coo_array, csr_array

CROWD = 40
"""From this many players who faced the same decisions, pooling them beats taking each pair."""
PAIRS_AT_ONCE = 250_000
DENSE = 0.1
"""From this share of a table's cells filled, full matrices multiply faster than sparse ones."""
_WRONG, _RIGHT = 1, 2

Tally = tuple[float, float]
"""A sum of kappas, and the number of pairs in it."""


@dataclass(frozen=True)
class Consistency:
    kappa: float | None = None
    """The mean over pairs."""
    pairs: int = 0
    note: str | None = None


class _Crowd(NamedTuple):
    decisions: NDArray[Any]
    right: NDArray[np.bool_]
    """A row for each player, and a column for each of `decisions`."""


class _Rows:
    """Some players' rows. The people's are set against one model's after another, so each form
    of them is made once, and only if it is needed."""

    def __init__(self, coded: csr_array, players: list[int]) -> None:
        self.players, self._coded = players, coded

    @cached_property
    def sparse(self) -> csr_array:
        return self._coded[self.players]

    @cached_property
    def full(self) -> list[Any]:
        return _faced_and_coded(self.sparse, dense=True)


class Outcomes:
    """A group's results: a row per player, a column per decision, and 1, 0 or NaN (not faced).

    A sparse table may also leave out what was not faced. Only the rest is kept, so the cost
    follows the decisions that were made and not the players times the items.
    """

    def __init__(self, table: Floats | coo_array) -> None:
        coded = _coded(table)
        alike: dict[bytes, list[tuple[bytes, int]]] = {}
        for player, (start, end) in enumerate(pairwise(coded.indptr.tolist())):
            if end - start > 1:  # Nobody can share two decisions with a player who made one.
                results = coded.data[start:end].tobytes()
                alike.setdefault(coded.indices[start:end].tobytes(), []).append((results, player))
        # Sorted by content, so that the order of the players cannot change the rounding.
        groups = [[player for _, player in sorted(alike[faced])] for faced in sorted(alike)]
        crowds = [players for players in groups if len(players) >= CROWD]
        self.crowds = [_crowd(coded[players]) for players in crowds]
        self._coded, self._firsts = coded, [players[0] for players in crowds]
        self.crowded = _Rows(coded, [player for players in crowds for player in players])
        self.rest = _Rows(coded, [p for players in groups if len(players) < CROWD for p in players])

    @cached_property
    def patterns(self) -> csr_array:
        """What each crowd faced."""
        return self._coded[self._firsts].sign()


def _coded(table: Floats | coo_array) -> csr_array:
    """`_WRONG` or `_RIGHT` wherever a decision was faced."""
    if isinstance(table, np.ndarray):
        table = scipy.sparse.coo_array(
            (table.ravel(), np.indices(table.shape).reshape(2, -1)), table.shape
        )
    faced = ~np.isnan(table.data)
    # Single precision holds the counts exactly, and multiplies twice as fast.
    codes = np.where(table.data[faced] == 1, _RIGHT, _WRONG).astype(np.float32)
    return scipy.sparse.csr_array((codes, (table.row[faced], table.col[faced])), table.shape)


def _crowd(rows: csr_array) -> _Crowd:
    right = rows.data.reshape(rows.shape[0], -1) == _RIGHT
    return _Crowd(rows.indices[: right.shape[1]], right)


def within(group: Outcomes) -> Consistency:
    """The mean kappa over all pairs of different players in the group."""
    # A group against itself holds each pair twice, and each player with itself at kappa 1.
    selves = _sometimes_right(group.crowded.sparse) + _sometimes_right(group.rest.sparse)
    twice = [*_tallies(group, group), (-selves, -selves)]
    return _average([(total / 2, pairs / 2) for total, pairs in twice])


def _sometimes_right(rows: csr_array) -> int:
    """How many players were neither always right nor always wrong."""
    faced, total = np.diff(rows.indptr), rows.sum(axis=1)
    return int(((total > _WRONG * faced) & (total < _RIGHT * faced)).sum())


def between(first: Outcomes, second: Outcomes) -> Consistency:
    """The mean kappa over all pairs of one player from each group."""
    return _average(list(_tallies(first, second)))


def _average(tallies: list[Tally]) -> Consistency:
    pairs = round(fsum(pairs for _, pairs in tallies))
    if not pairs:
        return Consistency(
            note="This needs a pair who share at least two decisions, "
            "and who are not both always right or both always wrong."
        )
    return Consistency(fsum(total for total, _ in tallies) / pairs, pairs)


def _tallies(first: Outcomes, second: Outcomes) -> Iterator[Tally]:
    if first.crowds and second.crowds:
        for one, other in zip(*(first.patterns @ second.patterns.T > 1).nonzero(), strict=True):
            yield _pooled(first.crowds[one], second.crowds[other])
    yield from _pair_by_pair(first.crowded, second.rest)
    yield from _pair_by_pair(first.rest, second.crowded)
    yield from _pair_by_pair(first.rest, second.rest)


def _pair_by_pair(some: _Rows, others: _Rows) -> Iterator[Tally]:
    """A sparse product has an entry only for a pair who met. No code is 0, so all four products
    have the same entries in the same order."""
    if not (some.players and others.players):
        return
    first, second = some.sparse, others.sparse
    dense = all(rows.nnz >= DENSE * rows.shape[0] * rows.shape[1] for rows in (first, second))
    if dense:
        right = [table.T for table in others.full]
    else:
        right = _faced_and_coded(second.T.tocsr(), dense=False)
    for part in _in_parts(first, second, dense=dense):
        if dense and part is first:
            left = some.full
        else:  # Against a few players, filling in a table for one use costs more than it saves.
            left = _faced_and_coded(part, dense=dense and second.shape[0] >= CROWD)
        products = (rows @ columns for columns in right for rows in left)
        n, n_a, n_b, n_a_b_c = (
            np.asarray(product if dense else product.data, dtype=np.float64) for product in products
        )
        yield _tally(n, n_a - n, n_b - n, n_a_b_c - n_a - n_b + n, np.ones(n.shape))


def _in_parts(first: csr_array, second: csr_array, *, dense: bool) -> Iterator[csr_array]:
    """The rows of `first`, as many at once as make about `PAIRS_AT_ONCE` pairs."""
    if first.shape[0] * second.shape[0] <= PAIRS_AT_ONCE:
        return iter([first])
    partners = np.full(first.shape[0], float(second.shape[0]))
    if not dense:
        partners = np.minimum(partners, first.sign() @ second.sign().sum(axis=0))
    _, firsts = np.unique(partners.cumsum() // PAIRS_AT_ONCE, return_index=True)
    return (first[start:end] for start, end in pairwise([*firsts, first.shape[0]]))


def _faced_and_coded(rows: csr_array, *, dense: bool) -> list[Any]:
    if dense:
        table = rows.toarray()
        return [np.sign(table), table]
    return [
        scipy.sparse.csr_array((np.ones_like(rows.data), rows.indices, rows.indptr), rows.shape),
        rows,
    ]


def _pooled(first: _Crowd, second: _Crowd) -> Tally:
    """Kappa is linear in c, so all pairs with the same a and b can be summed in one step.

    That makes the cost grow with the number of players and not with its square.
    """
    shared, in_first, in_second = np.intersect1d(
        first.decisions, second.decisions, assume_unique=True, return_indices=True
    )
    a, a_players, a_sums = _by_total(first.right[:, in_first])
    b, b_players, b_sums = _by_total(second.right[:, in_second])
    pairs = np.outer(a_players, b_players)
    n = np.asarray(len(shared), dtype=np.float64)
    return _tally(n, a[:, None], b[None, :], a_sums @ b_sums.T / pairs, pairs)


def _by_total(right: NDArray[np.bool_]) -> tuple[Floats, Floats, Floats]:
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
