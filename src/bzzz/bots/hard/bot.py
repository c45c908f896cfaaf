"""Sequential halving over the policy's candidates, which all meet the same luck."""

from dataclasses import dataclass
from math import sqrt
from typing import Final

from bzzz.bots.hard.candidates import list_candidates
from bzzz.bots.hard.equilibrium import draw
from bzzz.bots.hard.fists import Stakes, mix_fists
from bzzz.bots.hard.playout import UNFORCED, Playout, play_out, prepare
from bzzz.bots.hard.standing import FOR_POINTS, utility
from bzzz.bots.hard.survey import Survey
from bzzz.bots.hard.weights import bundled, install
from bzzz.bots.memory import overwrite, part, reals
from bzzz.bots.shortlist import Shortlist, halvings, keep_best, move_at
from bzzz.rules import Move, Rng, RuleConfig, State, apply, bitset, determinize, jitable, token_group
from bzzz.rules.constants import FIST, MAX_PLAYERS
from bzzz.rules.rng import bits

_TRUST: Final = 8  # the policy's opinion of a move counts as so many playouts
_USUAL_WORK: Final = 160
# In one playout of so many the others follow rules of thumb: of two sound moves, one often punishes such play more.
_NAIVE_EVERY: Final = 3


@dataclass(slots=True)
class Appraisal:
    """The coach's question: how do the moves in `Mind.moves` compare? Each figure is a sum over the playouts."""

    asked: int = 0
    chance: list[float] = reals(MAX_PLAYERS)  # after the first move
    gain: float = 0.0  # in the mover's chance, of the last move over the first
    gain_squared: float = 0.0


@dataclass(slots=True)
class Mind:
    moves: Shortlist = part(Shortlist)
    appraisal: Appraisal = part(Appraisal)
    playout: Playout = part(Playout)
    stakes: Stakes = part(Stakes)


def equip(mind: Mind) -> None:
    install(bundled(), mind.playout)


def answer(config: RuleConfig, state: State, seat: int, rng: Rng, mind: Mind, budget: int) -> Move:
    moves, playout = mind.moves, mind.playout
    prepare(config, state, playout)
    if state.step == FIST:
        mix_fists(config, state, playout, mind.stakes, budget)
    if mind.appraisal.asked:
        _appraise(config, state, seat, rng, mind, budget)
    elif state.step == FIST:
        return Move(FIST, seat, token_group.nth_part(state.hand[seat], draw(mind.stakes.contest, seat, rng)), 0)
    else:
        budget = _affordable(config, state, playout.survey, budget)
        list_candidates(config, state, playout, moves, min(48, 4 + int(sqrt(budget) / 2)), rng)
        _search(config, state, seat, rng, mind, budget)
    return move_at(moves, 0, seat)


@jitable
def _affordable(config: RuleConfig, state: State, survey: Survey, budget: int) -> int:
    """A playout with many bees and many flowers counts as several simulations."""
    trips = state.players * (1 + min(survey.workers, config.bees[state.players]))
    return int(budget * min(1.0, _USUAL_WORK / (trips * (config.fixed + config.face_up + config.bees[state.players]))))


@jitable
def _search(config: RuleConfig, state: State, seat: int, rng: Rng, mind: Mind, budget: int) -> None:
    moves, playout = mind.moves, mind.playout
    stages, standing = halvings(moves.size), playout.standing
    # Two moves are told apart sooner than twelve.
    budget = min(budget, budget * moves.size // 6)
    # What a trip does for the utility here, so that the policy's opinions and the playouts can be added.
    slope = FOR_POINTS + 0.2 / sqrt(1 + playout.survey.rounds)
    for _ in range(stages):
        laps = budget // (stages * moves.size)
        for lap in range(laps):
            playout.naive = ~bitset.only(seat) if lap % _NAIVE_EVERY == 1 else 0
            determinize(config, state, playout.secrets, rng)
            luck = bits(rng)
            for index in range(moves.size):
                _try(config, state, move_at(moves, index, seat), luck, mind)
                moves.worth[index] += utility(standing, seat) / (slope * _TRUST)
        keep_best(moves, (moves.size + 1) // 2)
    playout.naive = 0


@jitable
def _appraise(config: RuleConfig, state: State, seat: int, rng: Rng, mind: Mind, budget: int) -> None:
    appraisal, standing = mind.appraisal, mind.playout.standing
    for _ in range(budget):
        determinize(config, state, mind.playout.secrets, rng)
        luck, first = bits(rng), 0.0
        for index in range(mind.moves.size):
            _try(config, state, move_at(mind.moves, index, seat), luck, mind)
            if index == 0:
                first = standing.chance[seat]
                for other in range(state.players):
                    appraisal.chance[other] += standing.chance[other]
        gain = standing.chance[seat] - first
        appraisal.gain += gain
        appraisal.gain_squared += gain * gain


@jitable
def _try(config: RuleConfig, state: State, move: Move, luck: int, mind: Mind) -> None:
    playout = mind.playout
    overwrite(playout.state, state)
    if state.step == FIST:
        playout.state.done, playout.luck.seed = 0, luck
        for seat in range(state.players):
            fist = token_group.nth_part(state.hand[seat], draw(mind.stakes.contest, seat, playout.luck))
            if move.kind == FIST and move.seat == seat:
                fist = move.first
            apply(config, playout.state, playout.secrets, Move(FIST, seat, fist, 0), None)
        move = Move(UNFORCED, move.seat, 0, 0)
    play_out(config, playout, move, luck)
