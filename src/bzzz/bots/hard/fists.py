"""Treats the fists as a game of their own, whose payoffs come from the network."""

from dataclasses import dataclass
from typing import Final

from bzzz.bots.easy.bees import good_fist
from bzzz.bots.hard.bee_policy import list_bee_moves, play_on
from bzzz.bots.hard.expansion import Search
from bzzz.bots.hard.forecast import CONSOLATION
from bzzz.bots.hard.network import evaluate
from bzzz.bots.hard.regret_matching import OUTCOMES, FistGame, draw, expect, solve
from bzzz.bots.hard.scales import COUNTS
from bzzz.bots.hard.tree import NAIVE, key_of
from bzzz.bots.hard.value import Value, add_gain, set_chances, slope, utility
from bzzz.bots.runtime.move_list import best_from, move_at
from bzzz.bots.runtime.structs import copy_into, floats, nested, structs
from bzzz.rules import Rng, RuleConfig, State, bitset, determinize, jitable, token_group
from bzzz.rules.constants import COLOURS, LEAVE, MAX_PLAYERS, NOBODY
from bzzz.rules.fists import resolve_flowers
from bzzz.rules.rng import derive
from bzzz.rules.rounds import ends_this_round, is_last_round
from bzzz.rules.state import zeros
from bzzz.rules.what_if import reopen_fists, suppose_played
from bzzz.rules.yields import yield_at

_CASES: Final = 256
_LEAST_CASES: Final = 6
_EFFORT: Final = 2_000  # for each simulation of the budget
_LEAST_EFFORT: Final = 20_000
_SPARING: Final = 0.001  # trips, so that no token is played for nothing


@dataclass(slots=True)
class Fists:
    game: FistGame = nested(FistGame)
    key: int = 0  # of the position whose payoffs `game` holds
    state: State = nested(State)
    rng: Rng = nested(Rng)
    before: Value = nested(Value)
    after: Value = nested(Value)
    likely: list[int] = zeros(MAX_PLAYERS)
    fist: list[int] = zeros(MAX_PLAYERS)  # for `open_fists`
    kept: list[float] = floats(COLOURS * COUNTS)
    # A case is a set of flowers that pay. One example of each is evaluated, and stands for the rest.
    cases: int = 0
    paying: list[int] = zeros(_CASES)
    example: list[int] = zeros(_CASES)
    value: list[Value] = structs(Value, _CASES)


@jitable
def open_fists(config: RuleConfig, search: Search, fists: Fists, played: int) -> None:
    """Sets the network's value as if `fists.fist` were spent and `played` decided the flowers."""
    state, net = search.state, search.net
    copy_into(state, fists.state)
    for seat in range(state.players):
        suppose_played(state, seat, fists.fist[seat])
    resolve_flowers(config, state, played, None)
    while True:
        evaluate(config, state, net)
        # The game's very end is played out, since it can then be known exactly.
        if state.step != LEAVE or not ends_this_round(config, state):
            return
        list_bee_moves(config, state, net, search.moves)
        play_on(config, state, search.secrets, move_at(search.moves, best_from(search.moves, 0), state.turn))


@jitable
def solve_fists(config: RuleConfig, position: State, search: Search, fists: Fists, budget: int, searcher: int) -> None:
    """Leaves every seat's mixed strategy in `fists.game`."""
    _find_payoffs(config, position, search, fists, budget)
    game, state = fists.game, fists.state
    fists.rng.seed = 0
    for seat in range(state.players):
        share = NAIVE * (searcher != NOBODY and searcher != seat)
        naive = good_fist(config, state, search.heuristic.prices, seat, fists.rng) if share else 0
        game.free[seat] = 1 - share
        for index in range(game.first[seat + 1] - game.first[seat]):
            game.bound[game.first[seat] + index] = share * (token_group.nth_part(state.hand[seat], index) == naive)
    solve(game, _LEAST_EFFORT + _EFFORT * budget)


@jitable
def _find_payoffs(config: RuleConfig, position: State, search: Search, fists: Fists, budget: int) -> None:
    game, state, net, players = fists.game, fists.state, search.net, position.players
    copy_into(state, position)
    reopen_fists(state)
    fists.rng.seed = 0
    determinize(config, state, search.secrets, fists.rng)
    evaluate(config, state, net)
    # The seats of a table ask in turn. The network's value stands in for the ruleset, the round and the cards.
    key = derive(derive(key_of(state), budget), int(net.value.lead[0] * 2**40) + int(net.value.sharpness * 2**40))
    if key == fists.key:
        return
    fists.key = key
    copy_into(fists.before, net.value)
    likely = held = 0
    for seat in range(players):
        fists.likely[seat] = fists.fist[seat] = net.forecast.fist[seat]
        likely, held = likely + fists.likely[seat], held + state.hand[seat]
    open_fists(config, search, fists, likely)
    copy_into(fists.value[0], net.value)
    game.players = players
    for seat in range(players):
        _value_kept_tokens(config, search, fists, seat, likely)
        first, size = game.first[seat], token_group.count_parts(state.hand[seat])
        game.first[seat + 1] = first + size
        for index in range(size):
            fist, outcome, own = token_group.nth_part(state.hand[seat], index), 0, 0.0
            for colour in range(COLOURS - 1, -1, -1):
                count = token_group.count(fist, colour)
                outcome = outcome * (token_group.count(held, colour) + 1) + count
                own += fists.kept[colour * COUNTS + count]
            game.outcome[first + index], game.own[first + index] = outcome, own
    fists.cases, fists.paying[0], fists.example[0] = 1, _paying(config, state, likely), likely
    for outcome in range(token_group.count_parts(held)):
        _value_outcome(config, search, fists, token_group.nth_part(held, outcome), min(_CASES, _LEAST_CASES + budget))
        for seat in range(players):
            game.payoff[seat * OUTCOMES + outcome] = utility(fists.after, seat) / slope(fists.before, seat, players)


@jitable
def _value_kept_tokens(config: RuleConfig, search: Search, fists: Fists, seat: int, likely: int) -> None:
    """Works out what playing so many of a colour costs the seat in later rounds."""
    state, reference = fists.state, fists.value[0]
    for colour in range(COLOURS):
        usual = token_group.count(fists.likely[seat], colour)
        for count in range(token_group.count(state.hand[seat], colour) + 1):
            gain = 0.0
            if count != usual and not is_last_round(config, state):
                fists.fist[seat] = fists.likely[seat] + token_group.of(colour, count - usual)
                open_fists(config, search, fists, likely)
                gain = utility(search.net.value, seat) - utility(reference, seat)
            fists.kept[colour * COUNTS + count] = gain / slope(reference, seat, state.players) - _SPARING * count
    fists.fist[seat] = fists.likely[seat]


@jitable
def _paying(config: RuleConfig, state: State, played: int) -> int:
    paying = 0
    for seat in range(state.players):
        places = state.flowers[seat]
        while places:
            place = bitset.nth(places, 0)
            places &= places - 1
            paying |= (yield_at(config, state, place, played) > 0) << place
    return paying


@jitable
def _value_outcome(config: RuleConfig, search: Search, fists: Fists, played: int, most_cases: int) -> None:
    """Sets `fists.after` from the nearest case, allowing for the difference in pollen."""
    state, after, paying, case = fists.state, fists.after, _paying(config, fists.state, played), 0
    for other in range(fists.cases):
        if bitset.size(fists.paying[other] ^ paying) < bitset.size(fists.paying[case] ^ paying):
            case = other
    if fists.paying[case] != paying and fists.cases < most_cases:
        case, fists.cases = fists.cases, fists.cases + 1
        fists.paying[case], fists.example[case] = paying, played
        open_fists(config, search, fists, played)
        copy_into(fists.value[case], search.net.value)
    copy_into(after, fists.value[case])
    for seat in range(state.players):
        places = state.flowers[seat]
        gain = CONSOLATION * (bitset.size(places & fists.paying[case]) - bitset.size(places & paying))
        while places:
            place = bitset.nth(places, 0)
            places &= places - 1
            more = yield_at(config, state, place, played) - yield_at(config, state, place, fists.example[case])
            gain += more * search.net.scales.point
        after.lead[seat] += gain
        for other in range(state.players):
            after.lead[other] -= gain / state.players
    set_chances(after, state.players)


@jitable
def draw_fists(fists: Fists, rng: Rng) -> int:
    """Sets `fists.fist` from the mixed strategies, and gives their sum."""
    played = 0
    for seat in range(fists.state.players):
        fists.fist[seat] = token_group.nth_part(fists.state.hand[seat], draw(fists.game, seat, rng))
        played += fists.fist[seat]
    return played


@jitable
def value_of_mix(fists: Fists, value: Value) -> None:
    """Works out what the solution is worth to every seat.

    What one saves for later rounds, the others lose between them.
    """
    game, players = fists.game, fists.state.players
    copy_into(value, fists.before)
    for seat in range(players):
        steepness, expected, saved = slope(fists.before, seat, players), 0.0, 0.0
        expect(game, seat, game.mix)
        for fist in range(game.first[seat], game.first[seat + 1]):
            chance = game.bound[fist] + game.free[seat] * game.mix[fist]
            expected, saved = expected + chance * game.expected[fist], saved + chance * game.own[fist]
        add_gain(value, seat, expected - utility(fists.before, seat) / steepness, steepness)
        for other in range(players):
            if other != seat:
                add_gain(value, other, -saved / (players - 1), slope(fists.before, other, players))
