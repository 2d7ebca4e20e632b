"""A quick guard on the error rate. benchmarks/calibration.py has the full simulation."""

import numpy as np
import pytest
from pytest import approx

from analysis.stats.power import Assumptions, Design, power
from analysis.stats.thin import unseen_share
from tests.statistics.scores import GAP, humans, noisy, runs


@pytest.mark.parametrize(
    "design",
    [Design(8, 8, 9, 9), Design(24, 9, 9, 6), Design(8, 8, 50, 10), Design(30, 8, 48, 6)],
    ids=str,
)
def test_a_true_null_is_rarely_rejected(design):
    no_difference = Assumptions(
        0, person_sd=1, person_noise_sd=1, run_sd=1, run_noise_sd=1, item_sd=0.5
    )
    assert 0.02 < power(no_difference, design, simulations=4000).power <= 0.075


def test_the_unseen_share_is_what_the_hat_matrix_absorbs():
    table = noisy(1, 10, 60, missing=0.8)
    player, item = np.nonzero(~np.isnan(table))
    same_player, same_item = player[:, None] == player, item[:, None] == item
    n = same_item.sum(axis=1)
    to_residuals = (np.eye(len(n)) - same_item / n) * np.sqrt(n / np.maximum(n - 1, 1))[:, None]
    counted = np.outer(1 / n, 1 / n) * (same_player & ~same_item)
    seen = (counted * (to_residuals @ same_player @ to_residuals.T)).sum()
    assert unseen_share(humans(table)) == approx(1 - seen / counted.sum(), abs=1e-6)


def test_ordinary_designs_and_few_players_get_no_addition():
    lists = [np.roll([1] * 6 + [GAP] * 3, start) for start in range(9)]
    pairs = [np.roll([1] * 2 + [GAP] * 7, start) for start in range(9)]
    for table in (lists, pairs, np.ones((2, 50)), noisy(1, 7, 60, missing=0.8)):
        assert unseen_share(runs(table)) == 0
