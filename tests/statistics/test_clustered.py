import numpy as np
import pytest
import statsmodels.api as sm
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from scipy import stats
from statsmodels.stats.multitest import multipletests
from statsmodels.stats.weightstats import ttost_paired

from analysis.stats.clustered import difference, mean
from analysis.stats.holm import holm
from tests.statistics.scores import GAP, humans, noisy, runs


def test_an_unbalanced_case_worked_on_paper():
    # Item differences 5-2, 7-3, 9-1 = 3, 4, 8: mean 5, variance 7, so the items add 7/3.
    # A residual r on an item with two answers weighs r√2/6, and a lone answer has none.
    # People: ±(1, 1) gives 2 × (4 - 2)/18 = 2/9. Runs: ±(1, 2) gives 2 × (9 - 5)/18 = 4/9.
    people = humans([[1, 2, GAP, 50], [3, 4, GAP, GAP], [GAP, GAP, 1, GAP]])
    found = difference(runs([[4, 5, 9], [6, 9, GAP]]), people)
    df = 3**2 / ((7 / 3) ** 2 / 2 + (2 / 9) ** 2 / 2 + (4 / 9) ** 2 / 1)
    assert (found.value, found.se, found.df) == approx((5, 3**0.5, df))
    assert (found.items, found.players) == (3, (2, 3))
    assert found.interval() == approx(stats.t.interval(0.95, df, 5, 3**0.5))
    assert found.p() == approx(2 * stats.t.sf(5 / 3**0.5, df))


def test_it_is_the_paired_test_on_items_when_players_add_nothing():
    people, model = [[1, 5, 2, 8], [3, 3, 4, 6]], [4, 5, 7, 7.5]
    found, means = difference(runs([model]), humans(people)), np.mean(people, axis=0)
    paired = stats.ttest_rel(model, means)
    assert (found.t(), found.df, found.p()) == approx((paired.statistic, 3, paired.pvalue))
    for margin in (1, 6):
        assert found.p_equivalent(margin) == approx(
            ttost_paired(np.array(model), means, -margin, margin)[0]
        )


def test_it_is_welchs_test_on_players_when_items_add_nothing():
    people, model = np.array([1.0, 2, 4, 7]), np.array([5.0, 9, 10])
    items = np.ones(2000)
    found = difference(runs(np.outer(model, items)), humans(np.outer(people, items)))
    welch = stats.ttest_ind(model, people, equal_var=False)
    assert (found.t(), found.df) == approx((welch.statistic, welch.df), rel=1e-3)


def test_a_mean_has_the_two_way_clustered_error_of_statsmodels():
    table = noisy(1, 200, 150)
    player, item = (index.ravel() for index in np.indices(table.shape))
    fit = sm.OLS(table.ravel(), np.ones(table.size)).fit(
        cov_type="cluster", cov_kwds={"groups": np.column_stack([player, item])}
    )
    found = mean(humans(table))
    assert (found.value, found.se) == approx((fit.params[0], fit.bse[0]), rel=1e-3)


def test_one_run_is_tested_against_a_quoted_figure_over_its_items():
    scores = [3, 1, 4, 1, 5, 9]
    assert mean(runs([scores])).p(1.8) == approx(stats.ttest_1samp(scores, 1.8).pvalue)


@pytest.mark.parametrize(
    ("model", "people", "missing"),
    [
        ([[1, 2], [3, 5]], [[1, 4]], "one person"),
        ([[1], [3]], [[1], [4]], "one item"),
        ([[1, 2, GAP]], [[GAP, GAP, 1], [GAP, GAP, 2]], "no item in common"),
        ([[1, 2]], [[GAP]], "No person"),
        ([[GAP]], [[1, 2], [2, 1]], "No run"),
        ([[1, 1]] * 8, [[0, 0]] * 8, "do not vary"),
        ([[0, 0]] * 8, [[0, 0]] * 8, "do not vary"),
        ([[0.1 + 0.2, 0.4, 0.8]] * 3, [[0.1, 0.2, 0.6]] * 7, "do not vary"),
        ([[0.7, 0.7]], [[0.1, 0.3], [0.3, 0.1], [0.2, 0.2]], "do not vary"),
    ],
)
def test_too_little_data_says_what_is_missing(model, people, missing):
    found = difference(runs(model), humans(people))
    assert (found.p(), found.interval(), found.t(), found.p_equivalent(1)) == (None,) * 4
    assert missing in found.note


tables = st.lists(
    st.lists(st.sampled_from([0, 0.1, 0.3, 1, 10, GAP]), min_size=4, max_size=4), min_size=1
)


@given(tables, tables)
def test_any_scores_give_a_real_interval_or_a_note(model, people):
    found = difference(runs(model), humans(people))
    if found.note is None:
        low, high = found.interval()
        assert high - low > 1e-6
        assert (found.p() < 0.05) == (not low <= 0 <= high)
    else:
        assert found.p() is None


def test_the_order_of_players_changes_no_bit():
    model, people = noisy(2, 9, 12, missing=0.3), noisy(3, 40, 12, missing=0.3)
    forward = difference(runs(model), humans(people))
    assert difference(runs(model[::-1]), humans(people[::-1])) == forward


@pytest.mark.parametrize("ps", [[0.03], [0.04, 0.01, 0.03, 0.005], [0.6, 0.02, 0.02, 0.7]])
def test_holm_agrees_with_statsmodels_and_skips_tests_not_made(ps):
    assert holm([None, *ps]) == [None, *map(approx, multipletests(ps, method="holm")[1])]
