"""The fist that each seat means to play, as far as a playout can tell."""

from dataclasses import dataclass
from typing import Final

from bzzz.bots.hard.survey import COUNTS, Survey, outcome_of, pollen_at
from bzzz.bots.memory import reals
from bzzz.rules import Rng, State, bitset, jitable, token_group
from bzzz.rules.constants import COLOURS, FLOWER_PLACES, MAX_PLAYERS
from bzzz.rules.rng import below
from bzzz.rules.state import zeros

OUT_OF_REACH: Final = -1e9
_SWEEPS: Final = 8


@dataclass(slots=True)
class Plans:
    fist: list[int] = zeros(MAX_PLAYERS)
    reachable: list[int] = zeros(MAX_PLAYERS)  # the sets of places that each seat could make pay
    consolation: list[float] = reals(MAX_PLAYERS)
    # For the seat that last planned, by free flower: the fist for a bee there, and what the two would gain.
    fist_for: list[int] = zeros(FLOWER_PLACES)
    gain: list[float] = reals(FLOWER_PLACES)
    earned: list[float] = reals(MAX_PLAYERS * COLOURS * COUNTS)
    history: list[int] = zeros(_SWEEPS * MAX_PLAYERS)


@jitable
def planned(state: State, plans: Plans) -> int:
    """The tokens played if everyone keeps to their plan."""
    played = 0
    for seat in range(state.players):
        played += plans.fist[seat]
    return played


@jitable
def kept_worth(survey: Survey, kept: int) -> float:
    worth = 0.0
    for colour in range(COLOURS):
        worth += survey.kept[colour * COUNTS + token_group.count(kept, colour)]
    return worth


@jitable
def _stake(state: State, survey: Survey, plans: Plans, seat: int, outcome: int) -> float:
    """What the bees on flowers bring this seat, less the mean of what they bring the others."""
    own = total = 0.0
    pays = survey.pays[outcome]
    for owner in range(state.players):
        places, gain = state.flowers[owner] & pays, 0.0
        while places:
            gain += pollen_at(survey, bitset.nth(places, 0), outcome) - plans.consolation[owner]
            places &= places - 1
        total += gain
        if owner == seat:
            own = gain
    return own - (total - own) / (state.players - 1)


@jitable
def plan(state: State, survey: Survey, plans: Plans, seat: int) -> None:
    """Tries every change to one colour of the seat's fist, and then whole colours together."""
    hand, before, places = state.hand[seat], plans.fist[seat], state.free
    others, most, reachable = planned(state, plans) - before, OUT_OF_REACH, 0
    for place in range(FLOWER_PLACES):
        plans.gain[place] = OUT_OF_REACH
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
            outcome = outcome_of(survey, others + fist)
            worth = _stake(state, survey, plans, seat, outcome) + kept_worth(survey, hand - fist)
            if worth > most:
                plans.fist[seat], most = fist, worth
            paying = survey.pays[outcome] & places
            reachable |= paying
            while paying:
                place = bitset.nth(paying, 0)
                paying &= paying - 1
                gain = worth + pollen_at(survey, place, outcome)
                if gain > plans.gain[place]:
                    plans.gain[place], plans.fist_for[place] = gain, fist
    plans.reachable[seat] = reachable
    for place in range(FLOWER_PLACES):
        plans.gain[place] -= most


@jitable
def _colours_in(group: int) -> int:
    colours = 0
    for colour in range(COLOURS):
        colours |= (token_group.count(group, colour) > 0) << colour
    return colours


@jitable
def start_plans(state: State, survey: Survey, plans: Plans) -> None:
    placed = 0
    for seat in range(state.players):
        plans.fist[seat], plans.consolation[seat] = 0, survey.consolation
        placed |= state.flowers[seat]
    # Those with bees out plan first, and the rest answer them.
    for sweep in range(0 if placed else 1, 2):
        for seat in range(state.players):
            if sweep or state.flowers[seat]:
                plan(state, survey, plans, seat)


@jitable
def settle_fists(state: State, survey: Survey, plans: Plans, rng: Rng) -> None:
    """Fictitious play, a colour at a time. Each seat takes its fist from a sweep of its own, so none sees another's."""
    played, occupied = planned(state, plans), 0
    for seat in range(state.players):
        occupied |= state.flowers[seat]
    steady = True
    for sweep in range(_SWEEPS):
        before = played
        for seat in range(state.players):
            for colour in range(COLOURS):
                held, now = token_group.count(state.hand[seat], colour), token_group.count(plans.fist[seat], colour)
                if held == 0:
                    continue
                rest, row = outcome_of(survey, played) - now * survey.stride[colour], (seat * COLOURS + colour) * COUNTS
                best = 0
                for count in range(held + 1 if occupied & survey.minds[colour] else 0):
                    earned = _stake(state, survey, plans, seat, rest + count * survey.stride[colour])
                    earned += survey.kept[colour * COUNTS + held - count]
                    plans.earned[row + count] = earned + (0.85 * plans.earned[row + count] if sweep else 0.0)
                    if plans.earned[row + count] > plans.earned[row + best]:
                        best = count
                plans.fist[seat] += token_group.of(colour, best - now)
                played += token_group.of(colour, best - now)
                steady = steady and played == before
            plans.history[sweep * MAX_PLAYERS + seat] = plans.fist[seat]
        if steady:
            return
    for seat in range(state.players):
        plans.fist[seat] = plans.history[(1 + below(rng, _SWEEPS - 1)) * MAX_PLAYERS + seat]
