"""What release 1 did, in a form to compare. Run at that release, this wrote its behaviour.json."""

import hashlib

import numpy as np

from bzzz.envs import bzzz_v0
from tests.data import DUEL, FOLDER, SPRAWL, STANDARD

RELEASE = FOLDER / "releases" / "1"
RULESETS = {
    "standard": RELEASE / "standard.toml",
    "duel": RELEASE / "duel.toml",
    "conformance standard": STANDARD,
    "conformance duel": DUEL,
    "sprawl": SPRAWL,
}
TABLES = [("standard", 3), ("standard", 4), ("standard", 5), ("duel", 2), ("conformance standard", 4), ("sprawl", 4)]


def environment_digest(ruleset, players):
    """Of every array that some whole games give, with actions chosen by a fixed rule."""
    batch, digest = bzzz_v0.batch_env(4, players=players, ruleset=RULESETS[ruleset]), hashlib.sha256()
    step = batch.reset(seed=1)
    for turn in range(1500):
        for array in step:
            digest.update(np.asarray(array, "<f8").tobytes())
        order = (np.arange(step.action_mask.shape[1]) * 7919 + turn * 104_729) % 1009 + 1
        step = batch.step((step.action_mask * order).argmax(1))
    return digest.hexdigest()
