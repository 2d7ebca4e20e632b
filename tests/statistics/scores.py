"""Small sets of scores, written as a row for each player."""

import numpy as np
from pytest import approx
from statsmodels.stats.inter_rater import cohens_kappa

from analysis.stats.scores import Scores

GAP = np.nan


def grid(rows, *, people):
    table = np.array(rows, dtype=float)
    player, item = np.indices(table.shape)
    return Scores.of(player.ravel(), item.ravel(), table.ravel(), people=people)


def humans(rows):
    return grid(rows, people=True)


def runs(rows):
    return grid(rows, people=False)


def noisy(seed, players, items, *, missing=0.0, shift=0.0):
    random = np.random.default_rng(seed)
    table = random.normal(shift, 1, (players, items)) + random.normal(size=(players, 1))
    return np.where(random.random(table.shape) < missing, GAP, table)


def cohen(pairs):
    """The mean of statsmodels' kappa over the pairs that have one, and how many those are."""
    kappas = []
    for a, b in pairs:
        counts = np.array([[np.sum((a == x) & (b == y)) for x in (0, 1)] for y in (0, 1)])
        if counts.sum() > 1 and counts.diagonal().max() < counts.sum():
            kappas.append(cohens_kappa(counts, return_results=False))
    return approx((np.mean(kappas), len(kappas)))
