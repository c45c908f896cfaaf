"""Makes a quick guess at the fists, by a few sweeps of fictitious play. The network takes it as one more input."""

from dataclasses import dataclass
from typing import Final

from bzzz.bots.hard.scales import COUNTS, Scales
from bzzz.bots.runtime.structs import floats
from bzzz.rules import RuleConfig, State, bitset, jitable, token_group
from bzzz.rules.constants import COLOURS, FLOWER_PLACES, LEAVE, MAX_PLAYERS
from bzzz.rules.rounds import is_last_round
from bzzz.rules.state import zeros
from bzzz.rules.yields import depends_on, flower_at, tokens_wanted, yield_of

SWEEPS: Final = 5
CONSOLATION: Final = 0.3  # trips, for a bee that finds no pollen
_KEPT: Final = 0.7  # trips, for all the tokens of a colour


@dataclass(slots=True)
class Forecast:
    # The bees whose pollen is still to be decided.
    bees: int = 0
    flower: list[int] = zeros(FLOWER_PLACES)
    owner: list[int] = zeros(FLOWER_PLACES)
    wanted: list[int] = zeros(MAX_PLAYERS)  # what each seat's own bees ask of it
    plan: int = 0  # the sum of those
    fist: list[int] = zeros(MAX_PLAYERS)  # after the last sweep
    played: list[int] = zeros(SWEEPS)  # after each
    earned: list[float] = floats(MAX_PLAYERS * COLOURS * COUNTS)


@jitable
def pollen_of(config: RuleConfig, forecast: Forecast, seat: int, played: int) -> tuple[int, int]:
    """Returns the seat's pollen, and that of all the others together."""
    own = others = 0
    for bee in range(forecast.bees):
        points = yield_of(config, forecast.flower[bee], played)
        own += points * (forecast.owner[bee] == seat)
        others += points
    return own, others - own


@jitable
def forecast_fists(config: RuleConfig, state: State, scales: Scales, forecast: Forecast) -> None:
    forecast.bees = played = 0
    for seat in range(state.players):
        fist, places = 0, 0 if state.step == LEAVE else state.flowers[seat]
        while places:
            flower = flower_at(config, state, bitset.nth(places, 0))
            places &= places - 1
            forecast.flower[forecast.bees], forecast.owner[forecast.bees] = flower, seat
            forecast.bees += 1
            fist += tokens_wanted(config, flower, fist, state.hand[seat] - fist)
        forecast.wanted[seat] = forecast.fist[seat] = fist
        played += fist
    forecast.plan = played
    cost = 0.001 if is_last_round(config, state) else _KEPT * scales.token
    for sweep in range(SWEEPS):
        for seat in range(state.players if forecast.bees else 0):
            for colour in range(COLOURS):
                held, row = token_group.count(state.hand[seat], colour), (seat * COLOURS + colour) * COUNTS
                if held == 0:
                    continue
                before = token_group.of(colour, token_group.count(forecast.fist[seat], colour))
                for count in range(held + 1):
                    forecast.earned[row + count] = (forecast.earned[row + count] * 0.7 if sweep else 0.0) - cost * count
                for bee in range(forecast.bees):
                    flower = forecast.flower[bee]
                    stake = 1.0 if forecast.owner[bee] == seat else -1 / (state.players - 1)
                    for count in range(held + 1 if bitset.has(depends_on(config, flower), colour) else 0):
                        points = yield_of(config, flower, played - before + token_group.of(colour, count))
                        forecast.earned[row + count] += stake * (points * scales.point - CONSOLATION * (points > 0))
                best = 0
                for count in range(held + 1):
                    if forecast.earned[row + count] > forecast.earned[row + best]:
                        best = count
                forecast.fist[seat] += token_group.of(colour, best) - before
                played += token_group.of(colour, best) - before
        forecast.played[sweep] = played
