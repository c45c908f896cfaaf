"""Holds rough measures of a ruleset and a position, which `easy`, `hard` and the coach share."""

from bzzz.rules import RuleConfig, State, bitset, jitable
from bzzz.rules.branch import branch_prize
from bzzz.rules.constants import MAX_FACES
from bzzz.rules.majority import bees_among, prize_total
from bzzz.rules.rounds import harvests_left, is_last_round
from bzzz.rules.yields import usual_yield


@jitable
def comb_rate(config: RuleConfig, players: int, comb: int) -> float:
    """Returns what a comb of the series pays for each bee."""
    cells = config.cells[comb]
    return prize_total(config.comb_prizes[comb], 0, min(players, cells)) / max(1, cells)


@jitable
def paid_unfinished(config: RuleConfig, rounds: float) -> float:
    """Estimates the chance that the end of the game pays the comb as it stands, when so many rounds will follow."""
    return 0.8 / (1 + rounds) if config.unfinished_pays else 0.0


@jitable
def _majority_stake(config: RuleConfig, state: State, rounds: float, seat: int, more: int) -> float:
    """Returns the seat's part in the branch's prizes with `more` bees there.

    The ranks count for more as they settle.
    """
    if not config.branch_prizes or not config.spaces:
        return 0.0
    settled = max((state.on_branch + more) / config.spaces, 0.8 / (1 + rounds / 2))
    rate = prize_total(config.branch_prizes, 0, min(state.players, config.spaces)) / config.spaces
    bees = bees_among(state.branch, state.on_branch, seat) + more
    return settled * branch_prize(config, state, seat, more) + (1 - settled) * rate * bees


@jitable
def branch_gain(config: RuleConfig, state: State, rounds: float, seat: int) -> float:
    """Returns what the seat can expect of one more bee on the branch, or 0 if it is full."""
    if state.on_branch == config.spaces:
        return 0.0
    before = _majority_stake(config, state, rounds, seat, 0)
    return config.space[state.on_branch] + _majority_stake(config, state, rounds, seat, 1) - before


@jitable
def trip_value(config: RuleConfig, players: int) -> float:
    """Estimates what one bee's trip brings: the unit in which a bot's judgement carries over to any ruleset."""
    total = 0.0
    for flower in range(config.fixed + config.cards):
        total += usual_yield(config, flower) * (1.0 if flower < config.fixed else config.face_up / config.cards)
    combs = 0.0
    for comb in range(config.combs):
        combs += comb_rate(config, players, comb)
    return max(total / (config.fixed + config.face_up), combs / config.combs, 1.0)


@jitable
def mean_face(config: RuleConfig) -> float:
    total = 0.0
    for die in range(2):
        for side in range(config.sides[die]):
            total += config.faces[die * MAX_FACES + side] / config.sides[die]
    return total / 2


@jitable
def rounds_after(config: RuleConfig, state: State) -> float:
    """Estimates how many rounds will follow this one."""
    if is_last_round(config, state):
        return 0.0
    harvested = config.in_play - config.face_up - state.deck
    pace = (harvested + 2.0 * config.face_up) / (state.round + 3)
    return min(float(config.max_rounds - state.round), max(0.5, harvests_left(state) / pace - 0.7))


@jitable
def bees_of(state: State, seat: int) -> int:
    """Counts the seat's bees that are not in the comb or on the branch."""
    return state.hive[seat] + state.puddle[seat] + bitset.size(state.flowers[seat])


@jitable
def approx_exp(power: float) -> float:
    """Approximates `exp` for a power up to 0. Unlike the system's, it gives the same bits on every machine."""
    value = max(0.0, 1.0 + power / 256)
    for _ in range(8):
        value *= value
    return value
