"""Rough measures of a ruleset and a position, which every bot that thinks starts from."""

from bzzz.rules import RuleConfig, State, bitset, jitable
from bzzz.rules.constants import MAX_FACES, RANGE, VARIABLE
from bzzz.rules.rounds import harvests_left, is_last_round
from bzzz.rules.yields import total_of


@jitable
def usual_yield(config: RuleConfig, flower: int) -> float:
    """What a flower pays when it does."""
    tokens = total_of(config.tokens, config.colours[flower])
    if config.kind[flower] == VARIABLE:
        return tokens / 2
    return 0.0 if config.kind[flower] == RANGE and config.low[flower] > tokens else float(config.points[flower])


@jitable
def comb_rate(config: RuleConfig, players: int) -> float:
    """What the comb pays for each bee."""
    prizes = 0
    for rank in range(min(config.prizes, players, config.cells)):
        prizes += config.prize[rank]
    return prizes / config.cells


@jitable
def trip_value(config: RuleConfig, players: int) -> float:
    """About what one bee's trip brings: the unit in which a bot's judgement carries over to any ruleset."""
    total = 0.0
    for flower in range(config.fixed + config.cards):
        total += usual_yield(config, flower) * (1.0 if flower < config.fixed else config.face_up / config.cards)
    return max(total / (config.fixed + config.face_up), comb_rate(config, players), 1.0)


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
def branch_points(config: RuleConfig, state: State, seat: int) -> int:
    points = 0
    for space in range(state.on_branch):
        if state.branch[space] == seat:
            points += config.space[space]
    return points


@jitable
def comb_prize(config: RuleConfig, state: State, seat: int, more: int) -> int:
    """What the seat would win if it had `more` bees in the comb, and the comb were then paid."""
    bees = arrived = earlier = 0  # `bees` has a byte for each seat
    for cell in range(state.in_comb):
        bees += 1 << 8 * state.comb[cell]
        arrived |= bitset.only(state.comb[cell])
        if not bitset.has(arrived, seat):
            earlier = arrived
    own, rank = ((bees >> 8 * seat) & 0xFF) + more, 0
    for other in range(state.players):
        if other != seat and ((bees >> 8 * other) & 0xFF) + ((earlier >> other) & 1) > own:
            rank += 1
    return config.prize[rank] if own > 0 and rank < config.prizes else 0


@jitable
def approx_exp(power: float) -> float:
    """Close to `exp` for a power up to 0, and the same on every machine, which the system's `exp` is not."""
    value = max(0.0, 1.0 + power / 256)
    for _ in range(8):
        value *= value
    return value
