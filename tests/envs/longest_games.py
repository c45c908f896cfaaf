"""Plays the longest share-outs there are. A test runs this with Numba's bounds checks on."""

import pickle
import sys
from pathlib import Path

import numba
import numpy as np

from bzzz import Game, Ruleset
from bzzz.envs import bzzz_v0
from bzzz.rules.bounds import most_share_out_moves
from tests.data import STANDARD


def trim_slowly(encoding, observations, masks):
    """Proposes all, and only the last to answer trims, by one token. Elsewhere it takes the first legal action."""
    actions = []
    for observation, mask in zip(observations, masks, strict=True):
        fields, legal = encoding.split(observation), np.flatnonzero(mask)
        waiting = [row for row in fields["seats"][1:] if not row[4]]
        # The last action asks for all of a kind, until the mask of a trim keeps one token back.
        actions.append(legal[-1] if fields["step"][2] or (fields["step"][3] and waiting[0][3]) else legal[0])
    return actions


def main(folder):
    assert numba.config.BOUNDSCHECK
    changes = {
        "share_out": {"answers": "until-all-pass"},
        "tokens": dict.fromkeys(("white", "yellow", "lilac"), 20),
        "dice": [[20], [20]],
        "game": {"max_rounds": 3},
    }
    ruleset = Ruleset.from_json(Ruleset.load(STANDARD).to_json() | changes)
    batch, rng, games = bzzz_v0.batch_env(2, 5, ruleset, records=True), np.random.default_rng(0), []
    step = batch.reset([1, 2])
    while len(games) < 2:
        # The first row plays short games beside the long ones of the last.
        actions = bzzz_v0.sample_actions(step.action_mask, rng)
        actions[1:] = trim_slowly(batch.encoding, step.observation[1:], step.action_mask[1:])
        step = batch.step(actions)
        assert (step.observation <= batch.encoding.high).all()
        if step.terminated[1]:
            batch = pickle.loads(pickle.dumps(batch))
            games.append(Game.from_record(batch.record(1)))
            assert games[-1].over and games[-1].scores == tuple(step.scores[1])
            assert Game.from_record(batch.record(0)).over and batch.record(-1) == batch.record(1)
    first_work = next(index for index, moment in enumerate(games[0].history()) if moment.step == "work")
    # After the roll and the assignment. The bound has one move to spare.
    assert first_work - 2 == most_share_out_moves(ruleset.numbers, 5) - 1
    games[0].save(folder / "long.json")
    assert Game.load(folder / "long.json") == games[0]

    env = bzzz_v0.env(5, ruleset)
    env.reset(seed=2)
    while not env.terminations["player_0"]:
        seen = env.last()[0]
        env.step(trim_slowly(env.encoding, [seen["observation"]], [seen["action_mask"]])[0])
        assert env.game.over == env.terminations["player_0"]
    assert env.game == games[0] and env.state() in env.state_space


if __name__ == "__main__":
    main(Path(sys.argv[1]))
