"""Rough measures of a ruleset and a position, which `easy`, `medium` and `hard` share."""

from typing import Final

from bzzz.rules import RuleConfig, State, bitset, jitable
from bzzz.rules.branch import branch_prize, space_points
from bzzz.rules.comb import comb_is_open, free_cells
from bzzz.rules.constants import ALL_COLOURS, MAX_FACES
from bzzz.rules.majority import bees_among, prize_total
from bzzz.rules.rounds import harvests_left, is_last_round
from bzzz.rules.yields import compares_colours, depends_on, usual_yield

_FAR_FROM_FULL: Final = 8  # cells


@jitable
def watched_colours(config: RuleConfig, flower: int) -> int:
    """The set of colours that `easy` weighs for a flower. It is wider than `depends_on`, but `easy` is frozen."""
    return depends_on(config, flower) if compares_colours(config, flower) else ALL_COLOURS


@jitable
def comb_rate(config: RuleConfig, players: int, comb: int) -> float:
    """What a comb of the series pays for each bee."""
    cells = config.cells[comb]
    return prize_total(config.comb_prizes[comb], 0, min(players, cells)) / max(1, cells)


@jitable
def comb_room(config: RuleConfig, state: State) -> int:
    """The free cells, and never 0: a closed comb is weighed as an empty one with no prizes that nobody will finish."""
    return free_cells(config, state) if comb_is_open(config, state) else _FAR_FROM_FULL


@jitable
def comb_size(config: RuleConfig, state: State) -> int:
    return state.in_comb + comb_room(config, state)


@jitable
def paid_unfinished(config: RuleConfig, rounds: float) -> float:
    """About the chance that the end of the game pays the comb as it stands, when so many rounds will follow."""
    return 0.8 / (1 + rounds) if config.unfinished_pays else 0.0


@jitable
def _majority_stake(config: RuleConfig, state: State, rounds: float, seat: int, more: int) -> float:
    """The seat's part in the branch's prizes with `more` bees there. The ranks count for more as they settle."""
    if not config.branch_prizes or not config.spaces:
        return 0.0
    settled = max((state.on_branch + more) / config.spaces, 0.8 / (1 + rounds / 2))
    rate = prize_total(config.branch_prizes, 0, min(state.players, config.spaces)) / config.spaces
    bees = bees_among(state.branch, state.on_branch, seat) + more
    return settled * branch_prize(config, state, seat, more) + (1 - settled) * rate * bees


@jitable
def branch_stake(config: RuleConfig, state: State, rounds: float, seat: int) -> float:
    """What the seat can expect of the bees that it has on the branch."""
    return space_points(config, state, seat) + _majority_stake(config, state, rounds, seat, 0)


@jitable
def branch_gain(config: RuleConfig, state: State, rounds: float, seat: int) -> float:
    """What it can expect of one more, if there is room."""
    if state.on_branch == config.spaces:
        return 0.0
    before = _majority_stake(config, state, rounds, seat, 0)
    return config.space[state.on_branch] + _majority_stake(config, state, rounds, seat, 1) - before


@jitable
def trip_value(config: RuleConfig, players: int) -> float:
    """About what one bee's trip brings: the unit in which a bot's judgement carries over to any ruleset."""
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
    """About how many rounds will follow this one."""
    if is_last_round(config, state):
        return 0.0
    harvested = config.in_play - config.face_up - state.deck
    pace = (harvested + 2.0 * config.face_up) / (state.round + 3)
    return min(float(config.max_rounds - state.round), max(0.5, harvests_left(state) / pace - 0.7))


@jitable
def bees_of(state: State, seat: int) -> int:
    """Those that are not in the comb or on the branch."""
    return state.hive[seat] + state.puddle[seat] + bitset.size(state.flowers[seat])


@jitable
def approx_exp(power: float) -> float:
    """Close to `exp` for a power up to 0, and the same on every machine, which the system's `exp` is not."""
    value = max(0.0, 1.0 + power / 256)
    for _ in range(8):
        value *= value
    return value
