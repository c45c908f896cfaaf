"""Values groups in the share-out, lists the moves worth weighing, and guesses where each leads.

A group's worth is in trips. It is a sum over the kinds of token, where 0 is what the seat could expect.
"""

from dataclasses import dataclass
from typing import Final

import numpy as np

from bzzz.bots.easy.heuristics import approx_exp
from bzzz.bots.hard.inputs import seat_of
from bzzz.bots.hard.network import Network
from bzzz.bots.hard.scales import COUNTS, Scales
from bzzz.bots.runtime.layers import LINEAR, RELU, Floats, dense, write
from bzzz.bots.runtime.move_list import ScoredMoves, add_new, keep_best
from bzzz.bots.runtime.structs import floats
from bzzz.rules import Move, Rng, RuleConfig, State, bitset, jitable, token_group
from bzzz.rules.constants import CHOOSE, COLOURS, CUT, HONEY, MAX_PLAYERS, PASS, QUEEN, RESPOND, TOKENS, WORKERS
from bzzz.rules.legal import group_move
from bzzz.rules.rng import bits, uniform
from bzzz.rules.share_out import challengers, later_answerers
from bzzz.rules.turn_order import first_from, not_done

_DOUBT: Final = 0.1  # trips: how far a rival may see a choice otherwise
# Of what a trim would gain beyond a small edge, so much is left once others have answered it in turn.
_EDGE: Final = 0.1
_LEFT: Final = 0.25
_TRIES: Final = 20
# The more two piles differ, the further out a guess at them may be, and the chooser takes whichever it underrated.
_MISJUDGED: Final = 0.08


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
    """Fills in the groups' values for the position that the network has just evaluated."""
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
    """Returns the group's value, and the least that the seat would lose by removing one token."""
    value, least = 0.0, 1e9
    for token in range(TOKENS):
        count = token_group.count(group, token)
        index = ((seat * TOKENS + token) * COUNTS + count) & 0xFFFF  # the mask spares a test for a negative index
        value += shares.value[index]
        if count:
            least = min(least, shares.value[index] - shares.value[index - 1])
    return value, least


@jitable
def _pile_values(shares: ShareValues, seat: int, one: int, other: int) -> tuple[float, float, float]:
    """Returns the two piles' values, and the sum of their differences in each kind of token."""
    first = second = uneven = 0.0
    for token in range(TOKENS):
        row = (seat * TOKENS + token) * COUNTS
        in_one = shares.value[(row + token_group.count(one, token)) & 0xFFFF]
        in_other = shares.value[(row + token_group.count(other, token)) & 0xFFFF]
        first, second, uneven = first + in_one, second + in_other, uneven + abs(in_one - in_other)
    return first, second, uneven


@dataclass(slots=True)
class Guess:
    gain: list[float] = floats(MAX_PLAYERS)  # by seat, in trips
    value: list[float] = floats(MAX_PLAYERS)
    trimmed: list[float] = floats(MAX_PLAYERS)


@jitable
def _chance_of_choosing(advantage: float) -> float:
    odds = approx_exp(-abs(advantage) / _DOUBT)
    return (1.0 if advantage > 0 else odds) / (1 + odds)


@jitable
def guess_answer(config: RuleConfig, state: State, shares: ShareValues, group: int, risk: float, guess: Guess) -> float:
    """Sets what each seat gains if the one to move answers with this group, and gives its own gain.

    At CHOOSE the group is the pile that it takes. With a `risk` above 0, the rivals are thought slower to want it.
    """
    seat, waiting = state.turn, not_done(state)
    for other in range(state.players):
        guess.gain[other] = 0.0
    if state.step == CUT or state.step == CHOOSE:
        other = first_from(seat + 1, waiting)
        own, own_rest, _ = _pile_values(shares, seat, group, state.sky - group)
        theirs, their_rest, uneven = _pile_values(shares, other, group, state.sky - group)
        kept = 1.0 if state.step == CHOOSE else _chance_of_choosing((their_rest - theirs) / 2 + risk)
        misjudged = 0.0 if state.step == CHOOSE else _MISJUDGED * uneven
        guess.gain[seat] = kept * own + (1 - kept) * own_rest - misjudged
        guess.gain[other] = kept * their_rest + (1 - kept) * theirs + misjudged
        return guess.gain[seat]
    for other in range(state.players):
        if bitset.has(waiting, other):
            value, least_loss = group_value(shares, other, group)
            guess.value[other], guess.trimmed[other] = value, value - least_loss
    passes = state.step == RESPOND and group == state.offer
    owner = state.owner if passes else seat
    answerers = later_answerers(config, state) if passes else challengers(config, state)
    # What a taker gains, the others who wait lose between them: by the mean of its view of the group and their own.
    borne, untrimmed, taker = 0.5 / (bitset.size(waiting) - 1), 1.0, seat
    while untrimmed > 0:
        if answerers and group:
            taker = first_from(taker + 1, answerers)
            answerers -= bitset.only(taker)
            gain = guess.trimmed[taker]
            if gain > _EDGE and (answerers or config.until_all_pass):
                gain = _EDGE + _LEFT * (gain - _EDGE)
            chance = untrimmed * _chance_of_choosing(gain + borne * (guess.value[taker] + guess.value[owner]) - risk)
        else:
            taker, gain, chance = owner, guess.value[owner], untrimmed
        for other in range(state.players):
            if other == taker:
                guess.gain[other] += chance * gain
            elif bitset.has(waiting, other):
                guess.gain[other] -= chance * borne * (2 * gain + guess.value[other] - guess.value[taker])
        untrimmed -= chance
    return guess.gain[seat]


@jitable
def group_of(state: State, move: Move) -> int:
    """Returns what `guess_answer` takes for this move."""
    if state.step == CHOOSE:
        return state.sky - state.offer if move.pile else state.offer
    return state.offer if move.kind == PASS else move.group


@jitable
def _some(there: int, byte: int) -> int:
    """Turns a random byte into a number of the tokens that are there, which is most often one."""
    return min(there, 1 + (byte * byte * byte * there >> 24))


@jitable
def _climb(config: RuleConfig, state: State, shares: ShareValues, tries: int, rng: Rng, guess: Guess) -> int:
    """Climbs from a fair group to a better one, by swapping tokens. Each climb takes another view of the risk."""
    bounds, risk = state.offer if state.step == RESPOND else state.sky, 0.4 * (uniform(rng) - 0.4)
    waiting, tried, draw = 1 if state.step == RESPOND else bitset.size(not_done(state)), 0, bits(rng)
    halves = state.step == CUT and (draw >> 8 * TOKENS) % 2 == 1  # every other cut begins with each colour halved
    for token in range(TOKENS):
        there, byte = token_group.count(bounds, token), (draw >> 8 * token) & 0xFF
        whole_colour, fair_part = there if byte * waiting < 256 else 0, (there * 256 // waiting + byte) >> 8
        tried += token_group.of(token, whole_colour if token < COLOURS and not halves else fair_part)
    group, most = tried, -1e9
    for _ in range(tries):
        if (tried != group or most == -1e9) and (state.step != RESPOND or tried != bounds):
            gain = guess_answer(config, state, shares, tried, risk, guess)
            if gain > most:
                group, most = tried, gain
        draw = bits(rng)
        given, taken = ((draw & 0xFFF) * (TOKENS + 1)) >> 12, (((draw >> 12) & 0xFFF) * (TOKENS + 1)) >> 12
        tried = group - token_group.of(given, _some(token_group.count(group, given), (draw >> 24) & 0xFF))
        tried += token_group.of(taken, _some(token_group.count(bounds - tried, taken), (draw >> 32) & 0xFF))
    return group


@jitable
def _add_group(
    config: RuleConfig, state: State, shares: ShareValues, group: int, guess: Guess, moves: ScoredMoves
) -> None:
    if state.step == CUT:
        group = min(group, state.sky - group)
    add_new(moves, group_move(state, state.turn, group), guess_answer(config, state, shares, group, 0.0, guess))


@jitable
def list_share_moves(
    config: RuleConfig, state: State, shares: ShareValues, width: int, rng: Rng, guess: Guess, moves: ScoredMoves
) -> None:
    """Lists at most `width` moves, and a pass."""
    moves.size, step = 0, state.step
    if step == CHOOSE:
        for pile in range(2):
            group = state.sky - state.offer if pile else state.offer
            add_new(moves, Move(CHOOSE, state.turn, pile, 0), guess_answer(config, state, shares, group, 0.0, guess))
        return
    climbs, tries, centre = width, _TRIES + 2 * width, state.offer
    if step == RESPOND:
        value, least_loss = group_value(shares, state.turn, state.offer)
        # A trim of one token is the best there is, unless others will answer and it still tempts them.
        climbs = (1 + width // 3) * (challengers(config, state) != 0 and value - least_loss > 0)
    for _ in range(climbs):
        group = _climb(config, state, shares, tries, rng, guess)
        if step != RESPOND or group != state.offer:
            _add_group(config, state, shares, group, guess, moves)
    keep_best(moves, width)
    if step != RESPOND:
        centre = moves.first[0]
    for token in range(TOKENS):
        count, one = token_group.count(centre, token), token_group.of(token, 1)
        if count:
            _add_group(config, state, shares, centre - one, guess, moves)
        if step != RESPOND and count < token_group.count(state.sky, token):
            _add_group(config, state, shares, centre + one, guess, moves)
    keep_best(moves, (1 + width) // 2 if step == RESPOND else width)
    if step == RESPOND:
        _add_group(config, state, shares, state.offer, guess, moves)
