"""Measures random play on one core, beside OpenSpiel's hearts, which is written in C++."""

import random
import statistics
import time
from typing import Any

import pyspiel

from bench.report import figure
from bzzz import Game, Ruleset, rules
from bzzz.rules import constants
from bzzz.rules.jit.compile import compiled, to_array
from bzzz.rules.rng import derive

PLAYERS = 4
TURNS = 7


@compiled
def _random_games(config: Any, states: Any, secrets: Any, rngs: Any, games: int) -> int:
    state, decisions = states[0], 0
    for game in range(games):
        seed = derive(games, game)
        rules.deal(config[0], state, secrets[0], PLAYERS, seed)
        while state.step != constants.OVER:
            if state.step == constants.ROLL:
                move = rules.roll(config[0], state, seed)
            else:
                move = rules.sample_move(config[0], state, state.turn, rngs[0])
                decisions += 1
            rules.apply(config[0], state, secrets[0], move, None)
    return decisions


def compiled_rate(games: int) -> float:
    arrays = map(to_array, (Ruleset.load().numbers, rules.State(), rules.Secrets(), rules.Rng(1)))
    config, states, secrets, rngs = arrays
    start = time.process_time()
    return _random_games(config, states, secrets, rngs, games) / (time.process_time() - start)


def hearts_rate(games: int) -> float:
    """Only the games are timed: counting their decisions is not."""
    hearts = pyspiel.load_game("hearts")
    bots = [pyspiel.make_uniform_random_bot(player, player) for player in range(hearts.num_players())]
    states = [hearts.new_initial_state() for _ in range(games)]
    start = time.process_time()
    for seed, state in enumerate(states):
        pyspiel.evaluate_bots(state, bots, seed)
    seconds = time.process_time() - start
    return sum(step.player >= 0 for state in states for step in state.full_history()) / seconds


def python_rate(games: int) -> float:
    rng, decisions, start = random.Random(1), 0, time.process_time()
    for seed in range(games):
        game = Game.new(PLAYERS, seed=seed)
        while not game.over:
            decisions += game.step != "roll"
            game = game.roll() if game.step == "roll" else game.play(game.sample_move(rng))
    return decisions / (time.process_time() - start)


def main() -> None:
    compiled_rate(1)
    pairs = [(compiled_rate(20_000), hearts_rate(5_000)) for _ in range(TURNS)]
    ours, hearts = (statistics.median(rates) for rates in zip(*pairs, strict=True))
    ratio = statistics.median(one / other for one, other in pairs)
    figure("random decisions a second, compiled", f"{ours:,.0f}")
    figure("OpenSpiel's hearts", f"{hearts:,.0f}")
    figure("BZZZ / hearts", f"{ratio:.1f}", "at least 5", ratio >= 5)
    figure("random decisions a second, through `Game`", f"{python_rate(30):,.0f}")


if __name__ == "__main__":
    main()
