"""Tells when a design spreads its players too thinly over the items.

This depends on who answered what, never on the scores.
"""

from math import fsum
from weakref import WeakKeyDictionary

import numpy as np
import scipy

from analysis.stats.scores import Scores

ENOUGH_RUNS = 8
"""With fewer runs, a result describes those runs and not the model."""
ENOUGH_PER_ITEM = 5
HARMLESS = 1.95
"""Unseen covariance, per unit of independent variance, that leaves the error rate in bounds."""
_known: WeakKeyDictionary[Scores, float] = WeakKeyDictionary()
"""A model is set beside every other, and the answer is the same each time."""


def unseen_share(side: Scores) -> float:
    """The share of the players' covariance that residuals from item means cannot show, or 0 where
    that is too little to matter.

    An item that one player answered shows none of it, and two items on which a player has two
    different partners show half.
    """
    if side not in _known:
        _known[side] = _unseen_share(side)
    return _known[side]


def _unseen_share(side: Scores) -> float:
    # Smaller samples are not calibrated, and their results say so.
    if side.players < ENOUGH_RUNS:
        return 0.0
    alone = fsum((1 / side.per_item).tolist())
    if len(side.items) / alone >= ENOUGH_PER_ITEM:
        return 0.0
    n = side.per_item[side.item_index]
    needed = fsum(side.player_sums(1 / n) ** 2) - alone
    if needed < HARMLESS * alone:
        return 0.0
    unseen = needed - _seen(side)
    # Rounded, so that the order of the players cannot show in the last bits.
    return round(unseen / needed, 6) if unseen >= HARMLESS * alone else 0.0


def _seen(side: Scores) -> float:
    """What the weighted residuals' covariance comes to when players vary with variance 1.

    For a player's two items with m and n answers, k of them from the same players, the product of
    the residuals is expected to be 1 - 1/m - 1/n + k/mn.
    """
    n = side.per_item[side.item_index]
    weight = (n > 1) / np.sqrt(n * np.maximum(n - 1, 1))
    sums = side.player_sums(weight)
    answered = scipy.sparse.csr_array((np.sqrt(weight / n), (side.player_index, side.item_index)))
    if (side.per_player**2).sum() < (side.per_item**2).sum():
        answered = answered.T.tocsr()
    overlap = ((answered @ answered.T).data ** 2).sum()
    same_item = (1 / side.per_item[side.per_item > 1]).sum()
    return float((sums * (sums - 2 * side.player_sums(weight / n))).sum() + overlap - same_item)
