import numpy as np
import pytest

from bench.strength.chances import Sample, batch_log_odds, fitted
from bzzz.coach.calibration import Errors, Evaluation, calibrated, inputs_of, log_odds


def drawn(generator, players, positions):
    """Yields evaluations, scores and errors, with many that are far beyond those of real games."""
    errors, carelessness = [Errors()] * players, generator.uniform(-5, 0)
    for seat in generator.integers(0, players, positions):
        errors[seat] = errors[seat].after(generator.lognormal(carelessness, 1.5))
        chances, leads = generator.dirichlet([0.5] * players), generator.normal(0, 2, players)
        yield Evaluation(chances, leads, generator.lognormal(0, 1)), generator.uniform(0, 20, players), errors.copy()


def test_a_player_whose_moves_are_poor_is_given_less_of_a_chance_in_the_same_position():
    found, poor, good = Evaluation([0.5, 0.5], [0.0, 0.0], 1.0), Errors(), Errors()
    assert calibrated(inputs_of(found, [0, 0], [poor, good])) == (0.5, 0.5)
    for _ in range(30):
        poor, good = poor.after(0.4), good.after(0.01)
    assert calibrated(inputs_of(found, [0, 0], [poor, good]))[0] < 0.25


@pytest.mark.parametrize("players", [2, 3, 4, 5])
@pytest.mark.parametrize("finding", ["chances", "leads"])
def test_a_better_position_is_never_given_a_lower_chance(players, finding):
    gained = []
    for found, *rest in drawn(np.random.default_rng(players), players, 500):
        before = calibrated(inputs_of(found, *rest))
        getattr(found, finding)[0] += 0.1
        gained.append(calibrated(inputs_of(found, *rest))[0] - before[0])
        assert sum(before) == pytest.approx(1)
    assert min(gained) > -1e-12
    assert np.mean(gained) > 0


def test_the_fit_learns_which_finding_tells_who_wins():
    positions = list(drawn(np.random.default_rng(0), 3, 300))
    inputs, winners = [inputs_of(*each) for each in positions], [found.chances.argmax() for found, *_ in positions]
    weights = fitted([Sample([inputs[at]], np.eye(3)[winners[at]]) for at in range(0, 300, 2)])
    odds = np.array([log_odds(weights, each) for each in inputs])
    assert np.mean(odds.argmax(1)[1::2] == winners[1::2]) > 0.85
    assert odds == pytest.approx(batch_log_odds(weights, *map(np.array, zip(*inputs, strict=True))))
