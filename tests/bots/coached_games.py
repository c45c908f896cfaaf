"""Games at every level and under every reading, in which to check the coach."""

import random

from bzzz import Game, Ruleset
from bzzz.bots.training.variants import variant
from bzzz.coach.analysis import Positions, alike, best_move, chances_at, rough_loss
from bzzz.coach.review import review
from bzzz.game.convert import from_core
from tests.bots.claims import check_reason, check_words
from tests.bots.playing import finished
from tests.bots.review_claims import check_contrast, check_summaries
from tests.data import READINGS
from tests.readings import other_readings

BOTS = ("random", "easy", "hard:30", *(f"level:{number}" for number in range(1, 8)))
_BUDGET = 16  # a quarter of the search for the coach's move


def coached_game(seed, bots=BOTS):
    """Short, so that many positions are near an end, which comes by the season or by the limit."""
    rng = random.Random(seed)
    ruleset, players = variant(rng)
    if seed % 4 < 2:
        ruleset, players = (other_readings(), Ruleset.load(READINGS))[seed % 4], rng.randint(3, 5)
    whole = ruleset.to_json()
    whole["season"]["in_play"] = min(ruleset.season.in_play, ruleset.season.face_up + rng.randint(0, 3))
    whole["game"]["max_rounds"] = rng.randint(1, 6)
    return finished(Game.new(players, Ruleset.from_json(whole), seed), rng.choices(bots, k=players), seed)


def check_review(game, seed):
    """Checks a whole review, now and then of a game that was broken off, and returns the keys of its summaries."""
    game = game if seed % 5 else list(game.history())[len(game.moves) * 2 // 3]
    return check_summaries(game, review(game))


def check_game(game, every=1):
    """Gives, for each position that it checked, the keys of the clauses about the move played and the coach's."""
    positions = Positions(game, 0)
    positions.budget = _BUDGET
    for at in filter(positions.is_decision, range(len(game.moves) % every, len(game.moves), every)):
        moment, played, best = positions.moments[at], positions.core_moves[at], best_move(positions, at)
        check_words(moment, played.seat)
        chance = chances_at(positions, at)[played.seat]
        assert best == played or 0 <= rough_loss(positions, at, chance, best, played).chance <= chance
        keys = {key for move in {played, best} for key in check_reason(moment, from_core(game.ruleset, move))}
        if not alike(positions, at, best, played):
            keys |= check_contrast(positions, at, from_core(game.ruleset, best))
        yield keys
