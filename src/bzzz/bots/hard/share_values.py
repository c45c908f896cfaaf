"""What a seat gains by taking a group now, in trips: a sum over the kinds of token, where 0 is what it could expect."""

from dataclasses import dataclass

import numpy as np

from bzzz.bots.hard.inputs import seat_of
from bzzz.bots.hard.network import Network
from bzzz.bots.hard.scales import COUNTS, Scales
from bzzz.bots.runtime.layers import LINEAR, RELU, Floats, dense, write
from bzzz.bots.runtime.records import floats
from bzzz.rules import RuleConfig, State, bitset, jitable, token_group
from bzzz.rules.constants import COLOURS, HONEY, MAX_PLAYERS, QUEEN, TOKENS, WORKERS
from bzzz.rules.turn_order import not_done


@dataclass(slots=True)
class ShareValues:
    value: list[float] = floats(MAX_PLAYERS * TOKENS * COUNTS)  # by seat, kind and count


@jitable
def write_tokens(
    config: RuleConfig, state: State, scales: Scales, seat: int, token: int, count: int, row: Floats
) -> None:
    there, waiting = token_group.count(state.sky, token), bitset.size(not_done(state))
    extra = count - there / waiting
    if token < COLOURS:
        held, share = token_group.count(state.hand[seat], token), 2 / max(1, token_group.count(config.tokens, token))
        rival = settled = 0
        for other in range(state.players):
            if bitset.has(state.done, other):
                settled = max(settled, token_group.count(state.hand[other], token))
            elif other != seat:
                rival = max(rival, token_group.count(state.hand[other], token))
        before = token * COUNTS + held
        own, theirs = before + count, token * COUNTS + rival + there - count
        write(
            row,
            0,
            (
                1.0,
                3 * extra * scales.token,
                count == there,
                held * share,
                there * share,
                (held + count) * share,
                (rival + there - count) * share,
                rival * share,
                settled * share,
                held + count == 0,
                scales.fixed[own],
                scales.fixed[own] - scales.fixed[before],
                scales.sure[own],
                scales.sure[before + there],
                scales.seasonal[own] - scales.seasonal[token * COUNTS],
                scales.fixed[theirs],
                scales.sure[theirs],
                scales.seasonal[theirs] - scales.seasonal[token * COUNTS],
            ),
        )
    else:
        workers, idle = 1.0 * (token == WORKERS), max(0, state.hive[seat] - state.workers[seat])
        trips = min(state.hive[seat], state.workers[seat] + count) + state.puddle[seat]
        write(
            row,
            0,
            (
                token == HONEY,
                workers,
                token == QUEEN,
                2 * extra * scales.point * (token == HONEY),
                extra * (token == QUEEN),
                workers * extra / 2,
                workers * there / waiting / 2,
                workers * (min(count, idle) - min(there / waiting, idle)) / 2,
                workers * max(0, count - idle) / 2,
                workers * (trips == 0),
                workers * (trips == 1),
                workers * (count == there),
            ),
        )


@jitable
def fill_share_values(config: RuleConfig, state: State, net: Network, shares: ShareValues) -> None:
    """Of the position that the network has just evaluated."""
    weights = net.weights
    dense(net.context, net.zero, net.seats, weights.share_seat, LINEAR, state.players)
    for row in range(state.players):
        seat = seat_of(state, row)
        for token in range(0 if bitset.has(state.done, seat) else TOKENS):
            counts = token_group.count(state.sky, token) + 1
            for count in range(counts):
                write_tokens(config, state, net.scales, seat, token, count, net.tokens[count])
            if token < COLOURS:
                dense(net.hidden, net.context[row], net.tokens, weights.share_colour, RELU, counts)
            else:
                dense(net.hidden, net.context[row], net.tokens, weights.share_other, RELU, counts)
            dense(net.gains, net.zero, net.hidden, weights.share_output, LINEAR, counts)
            for count in range(counts):
                shares.value[(seat * TOKENS + token) * COUNTS + count] = np.float64(net.gains[count, 0])


@jitable
def group_value(shares: ShareValues, seat: int, group: int) -> tuple[float, float]:
    """Its value, and the least that the seat would lose by removing one token."""
    value, least = 0.0, 1e9
    for token in range(TOKENS):
        count = token_group.count(group, token)
        index = ((seat * TOKENS + token) * COUNTS + count) & 0xFFFF  # the mask spares a test for a negative index
        value += shares.value[index]
        if count:
            least = min(least, shares.value[index] - shares.value[index - 1])
    return value, least
