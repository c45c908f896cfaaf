"""Solves the ruleset `tiny` with OpenSpiel's CFR+, and says how exploitable some bots are on it.

    python examples/solve.py random easy hard

Exploitability is what a best response wins on average, over both seats: 0 for perfect play, and 1 at most.
"""

import argparse
import random
from collections import Counter
from typing import Any

import pyspiel
from open_spiel.python.algorithms import gambit

from bzzz import Game
from bzzz.bots import make_bot
from bzzz.envs import bzzz_v0, openspiel

Ways = Counter[tuple[int, ...]]  # how often each run of actions was chosen


def solve(game: Any, iterations: int) -> dict[int, float]:
    """Runs CFR+, and returns the exploitability after 1, 10, 100 and so on of the iterations."""
    # The whole tree is copied into OpenSpiel's own kind of game, so that the solver never calls Python.
    tree = pyspiel.load_efg_game(gambit.export_gambit(game))
    solver = pyspiel.CFRPlusSolver(tree)
    found: dict[int, float] = {}
    for done in range(1, iterations + 1):
        solver.evaluate_and_update_policy()
        if done == 10 ** len(found):
            found[done] = pyspiel.exploitability(tree, solver.average_policy())
    return found


class SampledPolicy:
    """Estimates a bot's policy by asking it many times in each position that it can reach."""

    def __init__(self, game: Any, name: str, samples: int) -> None:
        self.bot, self.samples, self.rng = make_bot(name), samples, random.Random(0)
        self.encoding = bzzz_v0.Encoding(ruleset="tiny")
        self.asked: dict[str, Ways] = {}
        self.table: dict[str, list[tuple[int, float]]] = {}
        for seat in range(game.num_players()):
            self.visit(game.new_initial_state(), seat, Ways(), reached=True)

    def visit(self, state: Any, seat: int, ways: Ways, reached: bool) -> None:
        """Fills the table for a state and those below it. `ways` are the ends of a move that the bot has begun."""
        own = state.current_player() == seat
        if own and reached and not ways:
            ways = self.ask(state, seat)
        odds = []
        for action in state.legal_actions():
            rest = Ways({way[1:]: count for way, count in ways.items() if way[0] == action})
            odds.append((action, rest.total() / ways.total() if ways else 1 / len(state.legal_actions())))
            goes_on = reached and (not own or bool(rest))
            self.visit(state.child(action), seat, Ways() if () in rest else rest, goes_on)
        if own:
            self.table[state.information_state_string()] = odds

    def ask(self, state: Any, seat: int) -> Ways:
        """Samples the bot's moves. It asks about each position once, since the built-in bots remember nothing."""
        if (position := state.observation_string()) not in self.asked:
            view = Game.from_record(state.record()).view(seat)
            moves = [self.bot.choose(view, self.rng) for _ in range(self.samples if view.count_moves() > 1 else 1)]
            self.asked[position] = Ways(tuple(self.encoding.actions_for(view, move)) for move in moves)
        return self.asked[position]


def exploitability(game: Any, name: str, samples: int) -> float:
    return float(pyspiel.exploitability(game, SampledPolicy(game, name, samples).table))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Solve the ruleset tiny, and measure bots against a best response.")
    parser.add_argument("bots", nargs="*", help="such as easy, hard:300 or module:Class")
    parser.add_argument("--iterations", type=int, default=1000)
    parser.add_argument("--samples", type=int, default=50, help="how often a bot is asked in each position")
    arguments, tiny = parser.parse_args(), openspiel.load_game(ruleset="tiny")
    for done, found in solve(tiny, arguments.iterations).items():
        print(f"CFR+ at iteration {done}: {found:.5f}")
    for bot in arguments.bots:
        print(f"{bot}: {exploitability(tiny, bot, arguments.samples):.3f}")
