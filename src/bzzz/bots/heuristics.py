"""Rough measures of a ruleset and a position, which `easy`, `medium` and `hard` share."""

from bzzz.rules import RuleConfig, State, bitset, jitable
from bzzz.rules.constants import ALL_COLOURS, MAX_FACES
from bzzz.rules.rounds import harvests_left, is_last_round
from bzzz.rules.yields import compares_colours, depends_on, usual_yield


@jitable
def watched_colours(config: RuleConfig, flower: int) -> int:
    """The set of colours that bots weigh for a flower. It is wider than `depends_on`, and `hard` was trained on it."""
    return depends_on(config, flower) if compares_colours(config, flower) else ALL_COLOURS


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
def approx_exp(power: float) -> float:
    """Close to `exp` for a power up to 0, and the same on every machine, which the system's `exp` is not."""
    value = max(0.0, 1.0 + power / 256)
    for _ in range(8):
        value *= value
    return value
