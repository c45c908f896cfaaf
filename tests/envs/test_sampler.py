import numpy as np
import pytest
from scipy.special import softmax
from scipy.stats import chisquare

from bzzz.envs.bzzz_v0 import sample_actions


@pytest.mark.parametrize("width", [1, 31, 32, 33, 120, 261])
@pytest.mark.parametrize("with_logits", [False, True])
def test_each_legal_action_comes_as_often_as_it_should_and_no_other(width, with_logits):
    rng = np.random.default_rng(width)
    mask = rng.random(width) < 0.3
    mask[[0, -1]] = True
    logits = np.where(mask, rng.random(width) * 2 + 500, np.nan)
    drawn = sample_actions(np.tile(mask, (20_000, 1)), rng, np.tile(logits, (20_000, 1)) if with_logits else None)
    counts = np.bincount(drawn, minlength=width)
    assert not counts[~mask].any()
    assert width == 1 or chisquare(counts[mask], 20_000 * softmax(logits[mask] * with_logits)).pvalue > 0.001


@pytest.mark.parametrize("kind", [bool, np.int8, np.int64, np.float32])
def test_it_takes_masks_of_any_kind_and_shape(kind):
    masks, rng = np.eye(20, dtype=kind), np.random.default_rng(0)
    assert sample_actions(masks[::-2], rng).tolist() == list(range(19, 0, -2))
    assert sample_actions(masks.reshape(4, 5, 20), rng).tolist() == np.arange(20).reshape(4, 5).tolist()
    assert sample_actions(masks[3].tolist(), rng) == sample_actions(masks[3], rng, np.zeros(20)) == 3


def test_what_cannot_be_sampled_is_explained():
    rng = np.random.default_rng(0)
    for arguments, words in (
        (([[1, 0], [0, 0]], rng), "row 1 has no legal action"),
        (([[1, 0], [0, 0]], rng, np.zeros((2, 2))), "row 1 has no legal action"),
        (([1, 1], rng, [0, np.nan]), "NaN"),
        (([1, 1], rng, [0, np.inf]), "inf"),
        (([1, 0], rng, [-np.inf, 0]), "inf"),
        (([1, 1], rng, [0]), "shape"),
        (({"action_mask": [1]}, rng), "a flag for each"),
        (([1], 0), "default_rng"),
    ):
        with pytest.raises((TypeError, ValueError), match=words):
            sample_actions(*arguments)
