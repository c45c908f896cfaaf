import numpy as np
import pytest

from bench.strength.chances import Sample, fitted
from bzzz.coach.analysis import CHANCE, LEAD, SHARPNESS
from bzzz.coach.calibration import calibrated, error_rates, inputs_of, log_odds


def drawn(generator, players, positions):
    """Findings, scores and error rates, with many that are far beyond those of real games."""
    found = np.zeros((positions, players, 3))
    found[..., CHANCE] = generator.dirichlet([0.5] * players, positions)
    found[..., LEAD] = generator.normal(0, 2, (positions, players))
    found[..., SHARPNESS] = generator.lognormal(0, 1, (positions, 1))
    shortfalls = generator.lognormal(generator.uniform(-5, 0), 1.5, positions - 1)
    rates = error_rates(shortfalls, generator.integers(0, players, positions - 1), players)
    return found, generator.uniform(0, 20, (positions, players)), rates


def test_a_player_whose_moves_are_poor_is_given_less_of_a_chance_in_the_same_position():
    found, moves = np.array([[0.5, 0.0, 1.0]] * 2), np.array([0.4, 0.01] * 30)
    rates = error_rates(moves, [0, 1] * 30, 2)
    assert calibrated(found, [0, 0], rates[0]).tolist() == [0.5, 0.5]
    assert calibrated(found, [0, 0], rates[-1])[0] < 0.25


@pytest.mark.parametrize("players", [2, 3, 4, 5])
@pytest.mark.parametrize("finding", [CHANCE, LEAD])
def test_a_better_position_is_never_given_a_lower_chance(players, finding):
    found, scores, rates = drawn(np.random.default_rng(players), players, 2000)
    before = calibrated(found, scores, rates)
    found[:, 0, finding] += 0.1
    gained = calibrated(found, scores, rates)[:, 0] - before[:, 0]
    assert gained.min() > -1e-12
    assert gained.mean() > 0
    assert before.sum(1) == pytest.approx(1)


def test_the_fit_learns_which_finding_tells_who_wins():
    generator = np.random.default_rng(0)
    found, scores, rates = drawn(generator, 3, 300)
    winners = found[..., CHANCE].argmax(1)
    games = [
        Sample(None, range(1), found[at : at + 1], scores[at : at + 1], rates[at : at + 1], np.eye(3)[winners[at]])
        for at in range(0, 300, 2)
    ]
    guessed = log_odds(fitted(games), inputs_of(found, scores, rates)).argmax(1)
    assert np.mean(guessed[1::2] == winners[1::2]) > 0.85
