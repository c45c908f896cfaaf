"""What groups are worth in the share-out. A group's value is a sum over its kinds of token, and 0 is a fair share."""

from dataclasses import dataclass
from typing import Final

from bzzz.bots.hard.network import Net, forward, set_context, soft_clip
from bzzz.bots.hard.yield_table import COUNTS, YieldTable
from bzzz.bots.heuristics import bees_of, branch_gain, comb_room
from bzzz.bots.runtime.records import floats, nested
from bzzz.rules import RuleConfig, State, bitset, jitable, token_group
from bzzz.rules.comb import comb_prize
from bzzz.rules.constants import COLOURS, HONEY, MAX_PLAYERS, QUEEN, TOKENS, WORKERS
from bzzz.rules.state import zeros
from bzzz.rules.turn_order import not_done

_CAPACITY: Final = 1 << 15
_KEYS: Final = (MAX_PLAYERS << MAX_PLAYERS) * TOKENS * COUNTS
_COLOUR_INPUTS: Final = 17  # inputs


@dataclass(slots=True)
class ShareValues:
    net: Net = nested(Net)
    # A row is what 0, 1, 2... tokens of a kind are worth to a seat. It is worked out when first wanted.
    value: list[float] = floats(_CAPACITY)
    used: int = 0
    found: list[int] = zeros(_KEYS)  # where each row starts, counted on from search to search
    cleared: int = 0  # rows found up to here are of an earlier search
    row: list[int] = zeros(MAX_PLAYERS * TOKENS)  # for the sky as it is


@jitable
def clear_cache(shares: ShareValues) -> None:
    shares.cleared += _CAPACITY
    shares.used = 0


@jitable
def find_rows(config: RuleConfig, state: State, table: YieldTable, shares: ShareValues) -> None:
    if shares.used > _CAPACITY - MAX_PLAYERS * TOKENS * COUNTS:
        clear_cache(shares)
    for seat in range(state.players):
        if bitset.has(state.done, seat):
            continue
        for token in range(TOKENS):
            there = token_group.count(state.sky, token)
            key = (((seat << MAX_PLAYERS) + state.done) * TOKENS + token) * COUNTS + there
            if shares.found[key] < shares.cleared:
                shares.found[key] = shares.cleared + shares.used
                set_share_context(config, state, table, shares.net, seat)
                for count in range(there + 1):
                    shares.value[shares.used] = tokens_value(config, state, table, shares.net, seat, token, count)
                    shares.used += 1
            shares.row[seat * TOKENS + token] = shares.found[key] - shares.cleared


@jitable
def part_value(shares: ShareValues, seat: int, token: int, count: int) -> float:
    return shares.value[(shares.row[(seat * TOKENS + token) & 0xFF] + count) & (_CAPACITY - 1)]


@jitable
def group_value(shares: ShareValues, seat: int, group: int) -> float:
    value = 0.0
    for token in range(TOKENS):
        value += part_value(shares, seat, token, token_group.count(group, token))
    return value


@jitable
def set_share_context(config: RuleConfig, state: State, table: YieldTable, net: Net, seat: int) -> None:
    """Only what the row's key fixes may be told here: nothing of what the seats that are done have taken."""
    waiting = bitset.size(not_done(state))
    best = held = idle = 0.0
    for colour in range(COLOURS):
        best = max(best, table.sure[colour * COUNTS + token_group.count(state.hand[seat], colour)])
        held += token_group.count(state.hand[seat], colour)
    for other in range(state.players):
        if other != seat and not bitset.has(state.done, other):
            idle += max(0, state.hive[other] - state.workers[other]) / (waiting - 1)
    ready = min(state.hive[seat], state.workers[seat]) + state.puddle[seat]
    context = (
        2 / state.players,
        2 / waiting,
        1 / (1 + table.rounds),
        1.0 * (state.deck < config.face_up),
        soft_clip(table.workers / 2),
        soft_clip(table.workers * state.players / (config.fixed + config.face_up)),
        soft_clip(table.tokens / 20),
        soft_clip(ready / 2),
        1.0 * (ready == 0),
        soft_clip(bees_of(state, seat) / 3),
        soft_clip(idle / 3),
        soft_clip(best),
        3 * held / table.tokens,
        soft_clip(comb_prize(config, state, seat, 1) * table.point / comb_room(config, state)),
        1 / comb_room(config, state),
        soft_clip(branch_gain(config, state, table.rounds, seat) * table.point),
    )
    set_context(net, context)


@jitable
def tokens_value(
    config: RuleConfig, state: State, table: YieldTable, net: Net, seat: int, token: int, count: int
) -> float:
    there, waiting = token_group.count(state.sky, token), bitset.size(not_done(state))
    extra = count - there / waiting
    if token < COLOURS:
        held, total = token_group.count(state.hand[seat], token), max(1, token_group.count(config.tokens, token))
        rival, row = 0, token * COUNTS
        for other in range(state.players):
            if other != seat and not bitset.has(state.done, other):
                rival = max(rival, token_group.count(state.hand[other], token))
        own, theirs, all_of_it = row + held + count, row + rival + there - count, row + held + there
        colour = (
            1.0,
            6 * extra / table.tokens,
            held / total,
            there / total,
            (held + count) / total,
            (rival + there - count) / total,
            rival / total,
            1.0 * (held + count == 0),
            soft_clip(table.reach[own]),
            soft_clip(table.sure[own]),
            soft_clip(table.seasonal[own] - table.seasonal[row]),
            soft_clip(table.kept[own]),
            soft_clip(table.reach[theirs]),
            soft_clip(table.sure[theirs]),
            soft_clip(table.seasonal[theirs] - table.seasonal[row]),
            soft_clip(table.sure[row + max(held, rival) + there]),
            soft_clip(table.sure[all_of_it] - table.sure[row + held]),
        )
        return forward(net, 0, colour)
    is_worker, idle = 1.0 * (token == WORKERS), max(0, state.hive[seat] - state.workers[seat])
    other_token = (
        1.0 * (token == HONEY),
        is_worker,
        1.0 * (token == QUEEN),
        extra * (token == QUEEN),
        is_worker * soft_clip(extra / 2),
        is_worker * soft_clip(there / waiting / 2),
        is_worker * soft_clip((min(count, idle) - min(there / waiting, idle)) / 2),
        is_worker * soft_clip(max(0, count - idle) / 2),
        is_worker * (min(state.hive[seat], state.workers[seat] + count) + state.puddle[seat] == 0),
        is_worker * (min(idle, count) >= comb_room(config, state)),
    )
    # A seat's honey is that many points, and as many fewer for the others.
    honey = extra * table.point * state.players / (state.players - 1) if token == HONEY else 0.0
    return forward(net, _COLOUR_INPUTS, other_token) + honey
