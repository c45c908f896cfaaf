"""The policy in the share-out: ask for as much as will get past the others."""

from typing import Final

from bzzz.bots.hard.share_values import ShareValues, group_value, part_value
from bzzz.rules import Rng, RuleConfig, State, bitset, jitable, token_group
from bzzz.rules.constants import COLOURS, CUT, RESPOND, TOKENS
from bzzz.rules.rng import bits
from bzzz.rules.share_out import challengers, later_answerers
from bzzz.rules.turn_order import not_done

_NEVER: Final = -1e9
_PENALTY: Final = 2.5  # for each trip by which a group tempts another seat
_VALUE_NOISE: Final = 0.25  # how far, in trips, another seat may see a group otherwise
TRIES: Final = 40


@jitable
def noise(rng: Rng) -> float:
    """From -1 to 1, and most often near 0."""
    both = bits(rng)
    return ((both & 0xFFFFFF) - (both >> 38)) / 0xFFFFFF


@jitable
def _rival_gain(state: State, shares: ShareValues, rivals: int, group: int) -> float:
    """What the keenest rival would gain by taking this pile, or by trimming this group."""
    greatest = _NEVER
    while rivals:
        rival = bitset.nth(rivals, 0)
        rivals &= rivals - 1
        if state.step == CUT:
            return (group_value(shares, rival, group) - group_value(shares, rival, state.sky - group)) / 2
        whole, change = 0.0, _NEVER
        for token in range(TOKENS):
            count = token_group.count(group, token)
            value = part_value(shares, rival, token, count)
            whole += value
            change = max(change, part_value(shares, rival, token, count - 1) - value if count else _NEVER)
        greatest = max(greatest, whole + change)
    return greatest


@jitable
def proposal_score(state: State, shares: ShareValues, rivals: int, group: int, risk: float) -> float:
    """What it seems worth to ask for this group."""
    value = group_value(shares, state.turn, group)
    rival_gain = _rival_gain(state, shares, rivals, group)
    if state.step != CUT:
        # A rival also gains by keeping it from its owner.
        rival_gain += min(value, 1.0) / (bitset.size(not_done(state)) - 1) / 2
    return value - _PENALTY * max(0.0, rival_gain + 0.1 - risk)


@jitable
def ask_for(config: RuleConfig, state: State, shares: ShareValues, risk: float, tries: int, rng: Rng) -> int:
    """Climbs from a fair group by swapping tokens. A greater `risk` risks more."""
    bounds, rivals = state.offer if state.step == RESPOND else state.sky, challengers(config, state)
    waiting, group, draw = 1 if state.step == RESPOND else bitset.size(not_done(state)), 0, bits(rng)
    for token in range(TOKENS):
        there, byte = token_group.count(bounds, token), (draw >> 8 * token) & 0xFF
        whole_colour = there if byte * waiting < 256 else 0
        group += token_group.of(token, whole_colour if token < COLOURS else (there * 256 // waiting + byte) >> 8)
    most = _NEVER if state.step == RESPOND else proposal_score(state, shares, rivals, group, risk)
    for _ in range(tries):
        draw = bits(rng)
        given, taken = ((draw & 0xFFF) * (TOKENS + 1)) >> 12, (((draw >> 12) & 0xFFF) * (TOKENS + 1)) >> 12
        fewer, more = (draw >> 24) & 0xFF, (draw >> 32) & 0xFF
        tried = group - token_group.of(given, _some(token_group.count(group, given), fewer))
        tried += token_group.of(taken, _some(token_group.count(bounds - tried, taken), more))
        if tried != group and (state.step != RESPOND or tried != bounds):
            value = proposal_score(state, shares, rivals, tried, risk)
            if value > most:
                group, most = tried, value
    return group


@jitable
def _some(there: int, byte: int) -> int:
    """Most often one."""
    return min(there, 1 + (byte * byte * byte * there >> 24))


@jitable
def passing_value(config: RuleConfig, state: State, shares: ShareValues) -> float:
    owners = group_value(shares, state.owner, state.offer)
    if _rival_gain(state, shares, later_answerers(config, state), state.offer) > 0:
        owners = min(owners, 0.2)
    return -owners / (bitset.size(not_done(state)) - 1)


@jitable
def respond(config: RuleConfig, state: State, shares: ShareValues, rng: Rng) -> int:
    """What to leave of the proposal: all of it, to pass."""
    passing = passing_value(config, state, shares) + _VALUE_NOISE * noise(rng)
    best, most = state.offer, passing
    for token in range(TOKENS):
        if token_group.count(state.offer, token):
            value = group_value(shares, state.turn, state.offer - token_group.of(token, 1))
            if value > most:
                best, most = state.offer - token_group.of(token, 1), value
    if best != state.offer and _rival_gain(state, shares, challengers(config, state), best) > 0:
        return ask_for(config, state, shares, 0.0, TRIES // 2, rng)
    return best


@jitable
def pick_pile(state: State, shares: ShareValues, rng: Rng) -> int:
    first, second = (
        group_value(shares, state.turn, state.offer),
        group_value(shares, state.turn, state.sky - state.offer),
    )
    return int(second + 2 * _VALUE_NOISE * noise(rng) > first)
