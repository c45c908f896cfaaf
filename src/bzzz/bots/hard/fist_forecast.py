"""The fist that each seat means to play, as far as a playout can tell."""

from dataclasses import dataclass
from typing import Final

from bzzz.bots.hard.yield_table import COUNTS, YieldTable, outcome_of, pollen_at
from bzzz.bots.runtime.records import floats
from bzzz.rules import Rng, State, bitset, jitable, token_group
from bzzz.rules.constants import COLOURS, FLOWER_PLACES, MAX_PLAYERS
from bzzz.rules.rng import below
from bzzz.rules.state import zeros

OUT_OF_REACH: Final = -1e9
_SWEEPS: Final = 8


@dataclass(slots=True)
class FistForecast:
    fist: list[int] = zeros(MAX_PLAYERS)
    reachable: list[int] = zeros(MAX_PLAYERS)  # the sets of places that each seat could make pay
    consolation: list[float] = floats(MAX_PLAYERS)
    # For the seat that last planned, by free flower: the fist for a bee there, and what the two would gain.
    fist_for: list[int] = zeros(FLOWER_PLACES)
    gain: list[float] = floats(FLOWER_PLACES)
    earned: list[float] = floats(MAX_PLAYERS * COLOURS * COUNTS)
    history: list[int] = zeros(_SWEEPS * MAX_PLAYERS)


@jitable
def forecast_total(state: State, forecast: FistForecast) -> int:
    """The tokens played if everyone plays as forecast."""
    played = 0
    for seat in range(state.players):
        played += forecast.fist[seat]
    return played


@jitable
def kept_value(table: YieldTable, kept: int) -> float:
    value = 0.0
    for colour in range(COLOURS):
        value += table.kept[colour * COUNTS + token_group.count(kept, colour)]
    return value


@jitable
def _stake(state: State, table: YieldTable, forecast: FistForecast, seat: int, outcome: int) -> float:
    """What the bees on flowers bring this seat, less the mean of what they bring the others."""
    own = total = 0.0
    pays = table.pays[outcome]
    for owner in range(state.players):
        places, gain = state.flowers[owner] & pays, 0.0
        while places:
            gain += pollen_at(table, bitset.nth(places, 0), outcome) - forecast.consolation[owner]
            places &= places - 1
        total += gain
        if owner == seat:
            own = gain
    return own - (total - own) / (state.players - 1)


@jitable
def plan_fist(state: State, table: YieldTable, forecast: FistForecast, seat: int) -> None:
    """Tries every change to one colour of the seat's fist, and then whole colours together."""
    hand, before, places = state.hand[seat], forecast.fist[seat], state.free
    others, most, reachable = forecast_total(state, forecast) - before, OUT_OF_REACH, 0
    for place in range(FLOWER_PLACES):
        forecast.gain[place] = OUT_OF_REACH
    for colour in range(COLOURS + 1):
        for count in range(token_group.count(hand, colour) + 1 if colour < COLOURS else 1 << COLOURS):
            if colour < COLOURS:
                fist = before + token_group.of(colour, count - token_group.count(before, colour))
                if fist == before and colour:
                    continue
            else:
                fist = hand & ((count & 1) * 0xFF + (count & 2) * 0x7F80 + (count & 4) * 0x3FC000)
                if _colours_in(fist) != count or bitset.size(_colours_in(fist ^ before)) < 2:
                    continue
            outcome = outcome_of(table, others + fist)
            value = _stake(state, table, forecast, seat, outcome) + kept_value(table, hand - fist)
            if value > most:
                forecast.fist[seat], most = fist, value
            paying = table.pays[outcome] & places
            reachable |= paying
            while paying:
                place = bitset.nth(paying, 0)
                paying &= paying - 1
                gain = value + pollen_at(table, place, outcome)
                if gain > forecast.gain[place]:
                    forecast.gain[place], forecast.fist_for[place] = gain, fist
    forecast.reachable[seat] = reachable
    for place in range(FLOWER_PLACES):
        forecast.gain[place] -= most


@jitable
def _colours_in(group: int) -> int:
    colours = 0
    for colour in range(COLOURS):
        colours |= (token_group.count(group, colour) > 0) << colour
    return colours


@jitable
def start_forecast(state: State, table: YieldTable, forecast: FistForecast) -> None:
    placed = 0
    for seat in range(state.players):
        forecast.fist[seat], forecast.consolation[seat] = 0, table.consolation
        placed |= state.flowers[seat]
    # Those with bees out plan first, and the rest answer them.
    for sweep in range(0 if placed else 1, 2):
        for seat in range(state.players):
            if sweep or state.flowers[seat]:
                plan_fist(state, table, forecast, seat)


@jitable
def settle_fists(state: State, table: YieldTable, forecast: FistForecast, rng: Rng) -> None:
    """Fictitious play, a colour at a time. Each seat takes its fist from a sweep of its own, so none sees another's."""
    played, occupied = forecast_total(state, forecast), 0
    for seat in range(state.players):
        occupied |= state.flowers[seat]
    steady = True
    for sweep in range(_SWEEPS):
        before = played
        for seat in range(state.players):
            for colour in range(COLOURS):
                held, now = token_group.count(state.hand[seat], colour), token_group.count(forecast.fist[seat], colour)
                if held == 0:
                    continue
                rest, row = outcome_of(table, played) - now * table.stride[colour], (seat * COLOURS + colour) * COUNTS
                best = 0
                for count in range(held + 1 if occupied & table.watched[colour] else 0):
                    earned = _stake(state, table, forecast, seat, rest + count * table.stride[colour])
                    earned += table.kept[colour * COUNTS + held - count]
                    forecast.earned[row + count] = earned + (0.85 * forecast.earned[row + count] if sweep else 0.0)
                    if forecast.earned[row + count] > forecast.earned[row + best]:
                        best = count
                forecast.fist[seat] += token_group.of(colour, best - now)
                played += token_group.of(colour, best - now)
                steady = steady and played == before
            forecast.history[sweep * MAX_PLAYERS + seat] = forecast.fist[seat]
        if steady:
            return
    for seat in range(state.players):
        forecast.fist[seat] = forecast.history[(1 + below(rng, _SWEEPS - 1)) * MAX_PLAYERS + seat]
