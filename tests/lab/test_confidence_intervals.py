import numpy as np
import pytest
from scipy import stats

from bzzz.lab.measure.confidence_intervals import Estimate, RatioSums, student_quantile
from tests.lab.studies import study_of, variant


@pytest.mark.parametrize("freedom", [1, 2, 3, 4, 9, 29, 30, 100, 10**6])
@pytest.mark.parametrize("chance", [0.975, 1 - 0.025 / 300])
def test_students_quantile_is_scipys(chance, freedom):
    assert student_quantile(chance, freedom) == pytest.approx(stats.t.ppf(chance, freedom), rel=1e-4)


def test_the_interval_of_a_mean_is_students():
    values = np.array([3, 9, 4, 4, 12, 7, 1])
    mean = RatioSums.of(np.array([[values, np.ones_like(values)]])).ratio(0, is_share=False)
    assert mean.interval() == pytest.approx(tuple(stats.ttest_1samp(values, 0).confidence_interval()))


def test_what_never_happened_is_not_said_to_be_impossible():
    low, high = Estimate(0, 0, 100, is_share=True).interval()
    assert low == 0
    assert 0.03 < high < 0.05


def test_intervals_hold_the_truth_95_times_in_100():
    ruleset = variant()
    truth = study_of(ruleset, games=40_000, seeds=[-1]).figures
    held = [
        figure.interval()[0] - 1e-9 <= truth[name].value <= figure.interval()[1] + 1e-9
        for seed in range(60)
        for name, figure in study_of(ruleset, games=200, seeds=[seed]).figures.items()
        if figure.standard_error
    ]
    assert 0.935 < np.mean(held) < 0.97
