"""Games between bots."""

import random

from bzzz import Game
from bzzz.bots import make_bot

# Small budgets reach the same code.
QUICK = ("random", "easy", "level:4", "hard:20")


def moments(game, specs, seed=0, pool=None):
    """Every moment from this one to the end. The bots take the seats in turn."""
    bots = [make_bot(specs[seat % len(specs)], pool) for seat in range(len(game.players))]
    rng = random.Random(seed)
    yield game
    while not game.over:
        seats = game.to_move
        game = game.play(bots[seats[0]].choose(game.view(seats[0]), rng)) if seats else game.roll()
        yield game


def finished(game, specs, seed=0, pool=None):
    *_, end = moments(game, specs, seed, pool)
    return end


def wins_of(one, rest, players, ruleset, games, pool=None):
    """Those that one bot wins alone, against a table of the other."""
    specs = [one] + [rest] * (players - 1)
    return sum(finished(Game.new(players, ruleset, seed), specs, seed, pool).winners == (0,) for seed in range(games))


def one_of_each_step(game, specs=("easy",)):
    """For each step, the last moment at which there was a choice."""
    return {each.step: each for each in moments(game, specs) if each.to_move and each.count_moves(each.to_move[0]) > 1}
