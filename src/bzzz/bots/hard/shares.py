"""The share-out in a playout. A group's worth is a sum over its kinds of token, and 0 is a fair share."""

from dataclasses import dataclass
from typing import Final

from bzzz.bots.gauges import bees_of, comb_prize
from bzzz.bots.hard.net import Net, judge, prime, squashed
from bzzz.bots.hard.survey import COUNTS, Survey
from bzzz.bots.memory import part, reals
from bzzz.rules import RuleConfig, State, bitset, jitable, token_group
from bzzz.rules.constants import COLOURS, HONEY, MAX_PLAYERS, QUEEN, TOKENS, WORKERS
from bzzz.rules.state import zeros
from bzzz.rules.turn_order import not_done

_ROOM: Final = 1 << 15
_KEYS: Final = (MAX_PLAYERS << MAX_PLAYERS) * TOKENS * COUNTS
_FOR_A_COLOUR: Final = 17  # inputs


@dataclass(slots=True)
class Shares:
    net: Net = part(Net)
    # A row is what 0, 1, 2... tokens of a kind are worth to a seat. It is worked out when first wanted.
    worth: list[float] = reals(_ROOM)
    used: int = 0
    found: list[int] = zeros(_KEYS)  # where each row starts, counted on from search to search
    forgotten: int = 0  # rows found up to here are of an earlier search
    row: list[int] = zeros(MAX_PLAYERS * TOKENS)  # for the sky as it is


@jitable
def forget(shares: Shares) -> None:
    shares.forgotten += _ROOM
    shares.used = 0


@jitable
def find_rows(config: RuleConfig, state: State, survey: Survey, shares: Shares) -> None:
    if shares.used > _ROOM - MAX_PLAYERS * TOKENS * COUNTS:
        forget(shares)
    for seat in range(state.players):
        if bitset.has(state.done, seat):
            continue
        for token in range(TOKENS):
            there = token_group.count(state.sky, token)
            key = (((seat << MAX_PLAYERS) + state.done) * TOKENS + token) * COUNTS + there
            if shares.found[key] < shares.forgotten:
                shares.found[key] = shares.forgotten + shares.used
                prime_share(config, state, survey, shares.net, seat)
                for count in range(there + 1):
                    shares.worth[shares.used] = tokens_worth(config, state, survey, shares.net, seat, token, count)
                    shares.used += 1
            shares.row[seat * TOKENS + token] = shares.found[key] - shares.forgotten


@jitable
def part_worth(shares: Shares, seat: int, token: int, count: int) -> float:
    return shares.worth[(shares.row[(seat * TOKENS + token) & 0xFF] + count) & (_ROOM - 1)]


@jitable
def group_worth(shares: Shares, seat: int, group: int) -> float:
    worth = 0.0
    for token in range(TOKENS):
        worth += part_worth(shares, seat, token, token_group.count(group, token))
    return worth


@jitable
def prime_share(config: RuleConfig, state: State, survey: Survey, net: Net, seat: int) -> None:
    """Only what the row's key fixes may be told here: nothing of what the seats that are done have taken."""
    waiting = bitset.size(not_done(state))
    best = held = idle = 0.0
    for colour in range(COLOURS):
        best = max(best, survey.sure[colour * COUNTS + token_group.count(state.hand[seat], colour)])
        held += token_group.count(state.hand[seat], colour)
    for other in range(state.players):
        if other != seat and not bitset.has(state.done, other):
            idle += max(0, state.hive[other] - state.workers[other]) / (waiting - 1)
    ready = min(state.hive[seat], state.workers[seat]) + state.puddle[seat]
    situation = (
        2 / state.players,
        2 / waiting,
        1 / (1 + survey.rounds),
        1.0 * (state.deck < config.face_up),
        squashed(survey.workers / 2),
        squashed(survey.workers * state.players / (config.fixed + config.face_up)),
        squashed(survey.tokens / 20),
        squashed(ready / 2),
        1.0 * (ready == 0),
        squashed(bees_of(state, seat) / 3),
        squashed(idle / 3),
        squashed(best),
        3 * held / survey.tokens,
        squashed(comb_prize(config, state, seat, 1) * survey.point / (config.cells - state.in_comb)),
        1 / (config.cells - state.in_comb),
        squashed(config.space[state.on_branch] * survey.point) if state.on_branch < config.spaces else 0.0,
    )
    prime(net, situation)


@jitable
def tokens_worth(
    config: RuleConfig, state: State, survey: Survey, net: Net, seat: int, token: int, count: int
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
            6 * extra / survey.tokens,
            held / total,
            there / total,
            (held + count) / total,
            (rival + there - count) / total,
            rival / total,
            1.0 * (held + count == 0),
            squashed(survey.reach[own]),
            squashed(survey.sure[own]),
            squashed(survey.seasonal[own] - survey.seasonal[row]),
            squashed(survey.kept[own]),
            squashed(survey.reach[theirs]),
            squashed(survey.sure[theirs]),
            squashed(survey.seasonal[theirs] - survey.seasonal[row]),
            squashed(survey.sure[row + max(held, rival) + there]),
            squashed(survey.sure[all_of_it] - survey.sure[row + held]),
        )
        return judge(net, 0, colour)
    is_worker, idle = 1.0 * (token == WORKERS), max(0, state.hive[seat] - state.workers[seat])
    other_token = (
        1.0 * (token == HONEY),
        is_worker,
        1.0 * (token == QUEEN),
        extra * (token == QUEEN),
        is_worker * squashed(extra / 2),
        is_worker * squashed(there / waiting / 2),
        is_worker * squashed((min(count, idle) - min(there / waiting, idle)) / 2),
        is_worker * squashed(max(0, count - idle) / 2),
        is_worker * (min(state.hive[seat], state.workers[seat] + count) + state.puddle[seat] == 0),
        is_worker * (min(idle, count) >= config.cells - state.in_comb),
    )
    # A seat's honey is that many points, and as many fewer for the others.
    honey = extra * survey.point * state.players / (state.players - 1) if token == HONEY else 0.0
    return judge(net, _FOR_A_COLOUR, other_token) + honey
