"""Small sets of scores, written as a row for each player."""

import numpy as np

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
