"""Works out what things are worth, in points, by rule of thumb."""

from dataclasses import dataclass

from bzzz.bots.easy.heuristics import (
    bees_of,
    branch_gain,
    comb_rate,
    mean_face,
    paid_unfinished,
    rounds_after,
    trip_value,
)
from bzzz.bots.runtime.structs import floats
from bzzz.rules import RuleConfig, State, jitable
from bzzz.rules.comb import bees_in_comb, comb_cells, comb_is_open, comb_prize, free_cells, present_comb
from bzzz.rules.constants import ALL_COLOURS, MAX_COMBS
from bzzz.rules.yields import total_of


@dataclass(slots=True)
class Prices:
    trip: float = 0.0
    rounds: float = 0.0  # after this one
    token: float = 0.0  # in the share-out
    control: float = 0.0  # more for each token of that colour already held
    worker: float = 0.0
    queen: float = 0.0
    kept_token: float = 0.0  # for a later round
    kept_worker: float = 0.0
    bee: float = 0.0  # for the rest of the game, to a seat with just enough of them
    enough_bees: float = 0.0
    cell: list[float] = floats(MAX_COMBS)  # by comb, a bee in it while it is far from finished
    greed: float = 0.0  # the part of an even share to ask for
    content: float = 0.0  # the part of an even share that is worth a trim
    trust: float = 0.0  # the chance that the others play just what their own bees need


@jitable
def set_prices(config: RuleConfig, state: State, prices: Prices) -> None:
    trip, rounds = trip_value(config, state.players), rounds_after(config, state)
    future, tokens = min(1.0, rounds), max(6, total_of(config.tokens, ALL_COLOURS))
    workers = mean_face(config)
    prices.trip, prices.rounds = trip, rounds
    prices.token = 2.6 * trip / tokens
    prices.control = 0.3 * prices.token / tokens
    prices.worker = 0.35 * trip
    prices.queen = 0.06 * trip
    prices.kept_token = 1.25 * prices.token * future
    prices.kept_worker = 0.22 * trip * future
    prices.bee = 0.43 * trip * rounds
    prices.enough_bees = 1.2 + workers / state.players
    for comb in range(config.combs):
        paid = 1.0 if config.unfinished_pays else min(1.0, (rounds + 0.3) * workers / (2 * config.cells[comb]))
        prices.cell[comb] = 0.2 * comb_rate(config, state.players, comb) * paid
    prices.greed, prices.content, prices.trust = 1.1, 1.05, 0.9


@jitable
def bee_price(prices: Prices, bees: int) -> float:
    """Returns the worth of one of so many bees. The fewer are left, the more each is missed."""
    scarcity = prices.enough_bees / max(bees, 1)
    return prices.bee * min(scarcity * scarcity, 10.0)


@jitable
def comb_stake(config: RuleConfig, state: State, prices: Prices, seat: int, more: int) -> float:
    """Returns what the seat's bees in the comb would be worth with `more` of them there."""
    if not comb_is_open(config, state):
        return 0.0
    filled, prize = state.in_comb + more, comb_prize(config, state, seat, more)
    if filled == comb_cells(config, state):
        return float(prize)
    settled = filled / comb_cells(config, state) * (0.45 if prices.rounds else 0.35)
    settled = max(settled, paid_unfinished(config, prices.rounds))
    cell = prices.cell[present_comb(config, state)]
    return settled * prize + (1 - settled) * cell * (bees_in_comb(state, seat) + more)


@jitable
def comb_value(config: RuleConfig, state: State, prices: Prices, seat: int) -> float:
    gain = comb_stake(config, state, prices, seat, 1) - 0.7 * comb_stake(config, state, prices, seat, 0)
    if free_cells(config, state) == 1:
        return gain
    return gain - 0.2 * bee_price(prices, bees_of(state, seat))


@jitable
def branch_value(config: RuleConfig, state: State, prices: Prices, seat: int) -> float:
    return branch_gain(config, state, prices.rounds, seat) - bee_price(prices, bees_of(state, seat))
