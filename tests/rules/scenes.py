"""Games set down in the middle, so that a test says only what its rule needs."""

import pytest

from bzzz import Fist, Game, Group, IllegalMove, Ruleset, rules
from bzzz.game.base import state_of
from bzzz.game.convert import STEPS, pack, place_number
from bzzz.game.game import secrets_of
from bzzz.game.record import RecordHeader
from tests.data import STANDARD

ANA, LUIS, MARTA, PAU = range(4)
NAMES = ("Ana", "Luis", "Marta", "Pau", "Eva")
DECK = ["direct-3a", "white-over-lilac", "direct-4a", "all-colours", "direct-3b"]
DECK += ["direct-3c", "direct-4b", "total-1-5", "total-2-7", "total-3-8"]


def ruleset(**changes):
    return Ruleset.from_json(Ruleset.load(STANDARD).to_json() | changes)


def begun(players=3, start=ANA, **changes):
    chosen = ruleset(**changes)
    deck = DECK[: chosen.season.in_play]
    record = {"format": 1, "ruleset": chosen.to_json(), "players": NAMES[:players], "start": start, "deck": deck}
    return Game.from_record(record | {"moves": []}, seed=0)


def played(game, *moves):
    for move in moves:
        game = game.play(move)
    return game


def sharing(players=4, start=ANA):
    """The sky holds every flower token, 4 honey, 6 workers and the queen."""
    roll, assign = {"move": "roll", "dice": [4, 6]}, {"move": "assign", "seat": start, "honey": 4, "workers": 6}
    return played(begun(players, start), roll, assign)


def scene(step, *, turn=ANA, queen=ANA, workers=2, hands=(), flowers=(), comb=(), branch=(), puddle=(), under=None):
    """Three players after the share-out of round 1. `under` holds changes to the ruleset."""
    game = begun(**under or {})
    state = rules.copied(state_of(game))
    state.step, state.turn, state.queen, state.sky = STEPS.index(step), turn, queen, 0
    state.workers[:3] = [workers] * 3
    for seat, hand in dict(hands).items():
        state.hand[seat] = pack(hand)
    for flower, seat in dict(flowers).items():
        state.flowers[seat] |= 1 << place_number(game.ruleset, flower)
        state.free &= ~state.flowers[seat]
    state.in_comb, state.comb[: len(comb)] = len(comb), comb
    state.on_branch, state.branch[: len(branch)] = len(branch), branch
    for seat in puddle:
        state.puddle[seat] += 1
    for seat in (*dict(flowers).values(), *comb, *branch, *puddle):
        state.hive[seat] -= 1
    return Game(RecordHeader(game.ruleset, game.players, ANA), state, secrets_of(game), 0)


def at_work(**parts):
    return scene("work", **parts)


def at_fists(**parts):
    return scene("fist", **parts)


def at_end_of_day(fist=None, **parts):
    """Just after the fists open: Ana's held `fist`, and the others' nothing."""
    fist = fist or Group()
    game = at_fists(hands={ANA: fist}, **parts)
    return played(game, Fist(ANA, fist), Fist(LUIS, Group()), Fist(MARTA, Group()))


def refused(game, move):
    """The code with which a move is refused."""
    with pytest.raises(IllegalMove) as refusal:
        game.play(move)
    return refusal.value.code
