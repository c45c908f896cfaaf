"""Plays games compiled and uncompiled, side by side. It is run in a process that checks every index."""

import random

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from bzzz import Game, rules
from bzzz.game.base import state_of
from bzzz.game.convert import from_core, to_core
from bzzz.game.game import secrets_of
from bzzz.game.moves import parse_move
from bzzz.game.position import position_of
from bzzz.rules import Log, Move, Rng, Secrets, State, bitset, constants
from bzzz.rules.jit.compile import compiled, from_struct, to_array
from tests.data import conformance
from tests.strategies import largest_ruleset, largest_with_readings, rulesets


@compiled
def play(config, states, secrets, logs, move):
    reason = rules.check(config[0], states[0], move)
    if reason == rules.Reason.OK:
        rules.apply(config[0], states[0], secrets[0], move, logs[0])
    return reason


@compiled
def count(config, states):
    state = states[0]
    if state.step == constants.ROLL:
        return rules.count_moves(config[0], state, np.int64(0))
    moves = 0
    for seat in range(state.players):
        if bitset.has(rules.to_move(state), seat):
            moves += rules.count_moves(config[0], state, seat)
    return moves


@compiled
def deal(config, states, secrets, players, seed):
    rules.deal(config[0], states[0], secrets[0], players, seed)


@compiled
def pick(config, states, rngs, seed):
    if states[0].step == constants.ROLL:
        return rules.roll(config[0], states[0], seed)
    return rules.sample_move(config[0], states[0], states[0].turn, rngs[0])


def arrays(game):
    return to_array(game.ruleset.numbers), to_array(state_of(game)), to_array(secrets_of(game)), to_array(Log())


def conformance_games():
    for case in conformance("games"):
        start = Game.from_record(case["record"] | {"moves": []})
        config, states, *rest = arrays(start)
        for made, written in enumerate(case["record"]["moves"], 1):
            assert count(config, states) == case["legal_moves"][made - 1]
            assert not play(config, states, *rest, to_core(start.ruleset, parse_move(written)))
            if expected := case["positions"].get(str(made)):
                position = position_of(start.ruleset, from_struct(State, states[0])).to_json()
                assert {key: position[key] for key in expected} == expected, case["name"]


def illegal_moves():
    refused = 0
    for case in (case for case in conformance("illegal") if case["move"] is not None):
        moves = case["record"]["moves"]
        game = Game.from_record(case["record"] | {"moves": moves[: case["move"]]})
        try:
            move = parse_move(moves[case["move"]])
        except ValueError:
            continue  # malformed, so it never reaches the rules
        core = Move(*(min(number, 2**62) for number in to_core(game.ruleset, move)))
        assert play(*arrays(game), core).name.lower() == game.refusal(move).code, case["name"]
        refused += 1
    assert refused > 40


def same_game(ruleset, players, seed):
    game, rng = Game.new(players, ruleset, seed), Rng(seed)
    config, states, secrets, logs = to_array(ruleset.numbers), to_array(State()), to_array(Secrets()), to_array(Log())
    rngs = to_array(rng)
    deal(config, states, secrets, players, seed)
    while not game.over:
        move, state = pick(config, states, rngs, seed), state_of(game)
        if game.step == "roll":
            game = game.roll()
        else:
            game = game.play(from_core(ruleset, rules.sample_move(ruleset.numbers, state, state.turn, rng)))
        assert from_core(ruleset, move) == game.last_move
        assert not play(config, states, secrets, logs, move)
        assert from_struct(State, states[0]) == state_of(game)
        assert logs[0]["rows"] == len(game.events) - 1


@settings(derandomize=True, database=None, deadline=None, max_examples=30)
@given(rulesets(), st.integers(0, 2**62 - 1))
def random_rulesets(ruleset, seed):
    same_game(ruleset, random.Random(seed).choice(sorted(ruleset.bees)), seed)


if __name__ == "__main__":
    conformance_games()
    illegal_moves()
    random_rulesets()
    same_game(largest_ruleset(), 5, 1)
    same_game(largest_with_readings(), 5, 1)
    print("agreed")
