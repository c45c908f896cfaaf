"""Rough measures of a ruleset and a position, which every bot that thinks starts from."""

from bzzz.rules import Numbers, State, jitable, sets
from bzzz.rules.rounds import harvests_left, is_last_round
from bzzz.rules.words import MAX_FACES, RANGE, VARIABLE
from bzzz.rules.yields import total_of


@jitable
def usual_yield(numbers: Numbers, flower: int) -> float:
    """What a flower pays when it does."""
    tokens = total_of(numbers.tokens, numbers.colours[flower])
    if numbers.kind[flower] == VARIABLE:
        return tokens / 2
    return 0.0 if numbers.kind[flower] == RANGE and numbers.low[flower] > tokens else float(numbers.points[flower])


@jitable
def comb_rate(numbers: Numbers, players: int) -> float:
    """What the comb pays for each bee."""
    prizes = 0
    for rank in range(min(numbers.prizes, players, numbers.cells)):
        prizes += numbers.prize[rank]
    return prizes / numbers.cells


@jitable
def trip_worth(numbers: Numbers, players: int) -> float:
    """About what one bee's trip brings: the unit in which a bot's judgement carries over to any ruleset."""
    total = 0.0
    for flower in range(numbers.fixed + numbers.cards):
        total += usual_yield(numbers, flower) * (1.0 if flower < numbers.fixed else numbers.face_up / numbers.cards)
    return max(total / (numbers.fixed + numbers.face_up), comb_rate(numbers, players), 1.0)


@jitable
def mean_face(numbers: Numbers) -> float:
    total = 0.0
    for die in range(2):
        for side in range(numbers.sides[die]):
            total += numbers.faces[die * MAX_FACES + side] / numbers.sides[die]
    return total / 2


@jitable
def rounds_after(numbers: Numbers, state: State) -> float:
    """About how many rounds will follow this one."""
    if is_last_round(numbers, state):
        return 0.0
    harvested = numbers.in_play - numbers.face_up - state.deck
    pace = (harvested + 2.0 * numbers.face_up) / (state.round + 3)
    return min(float(numbers.max_rounds - state.round), max(0.5, harvests_left(state) / pace - 0.7))


@jitable
def bees_of(state: State, seat: int) -> int:
    """Those that are not in the comb or on the branch."""
    return state.hive[seat] + state.puddle[seat] + sets.size(state.flowers[seat])


@jitable
def branch_points(numbers: Numbers, state: State, seat: int) -> int:
    points = 0
    for space in range(state.on_branch):
        if state.branch[space] == seat:
            points += numbers.space[space]
    return points


@jitable
def comb_prize(numbers: Numbers, state: State, seat: int, more: int) -> int:
    """What the seat would win if it had `more` bees in the comb, and the comb were then paid."""
    bees = arrived = earlier = 0  # `bees` has a byte for each seat
    for cell in range(state.in_comb):
        bees += 1 << 8 * state.comb[cell]
        arrived |= sets.only(state.comb[cell])
        if not sets.has(arrived, seat):
            earlier = arrived
    own, rank = ((bees >> 8 * seat) & 0xFF) + more, 0
    for other in range(state.players):
        if other != seat and ((bees >> 8 * other) & 0xFF) + ((earlier >> other) & 1) > own:
            rank += 1
    return numbers.prize[rank] if own > 0 and rank < numbers.prizes else 0


@jitable
def growth(power: float) -> float:
    """Close to `exp` for a power up to 0, and the same on every machine, which the system's `exp` is not."""
    value = max(0.0, 1.0 + power / 256)
    for _ in range(8):
        value *= value
    return value
