"""Each flower as each seat sees it. It is told only by what it would pay, so that any kind of flower is understood."""

from bzzz.bots.hard.forecast import SWEEPS, Forecast, pollen_of
from bzzz.bots.hard.inputs import FLOWER_INPUTS, Inputs, seat_of, trips_left
from bzzz.bots.hard.scales import Scales
from bzzz.bots.runtime.layers import write
from bzzz.rules import RuleConfig, State, bitset, jitable, token_group
from bzzz.rules.constants import ALL_COLOURS, COLOURS, LEAVE, NO_CARD, WORK
from bzzz.rules.yields import depends_on, flower_at, tokens_wanted, total_of, usual_yield, yield_bounds, yield_of


@jitable
def _spoilers(
    config: RuleConfig, state: State, forecast: Forecast, seat: int, flower: int, played: int
) -> tuple[int, int, float]:
    """How many rivals could stop it by adding tokens, how many of them would lose no pollen, and how easily."""
    able = willing = 0
    ease, watched = 0.0, depends_on(config, flower)
    for rival in range(state.players):
        spare = 0 if rival == seat else state.hand[rival] - forecast.wanted[rival]
        if total_of(spare, watched) == 0 or yield_bounds(config, flower, played, played + spare)[0] > 0:
            continue
        able += 1
        fewest, spoilt = token_group.MAX_COUNT, played + spare
        for colour in range(COLOURS):
            for more in range(1, 1 + token_group.count(spare, colour) if bitset.has(watched, colour) else 0):
                if more < fewest and yield_of(config, flower, played + token_group.of(colour, more)) == 0:
                    fewest, spoilt = more, played + token_group.of(colour, more)
        if pollen_of(config, forecast, rival, spoilt)[0] >= pollen_of(config, forecast, rival, played)[0]:
            willing, ease = willing + 1, max(ease, 1 / fewest)
    return able, willing, ease


@jitable
def write_flowers(config: RuleConfig, state: State, scales: Scales, forecast: Forecast, inputs: Inputs) -> None:
    point, plan, sky = scales.point, forecast.plan, state.sky & token_group.FLOWER_TOKENS
    held, occupied = config.tokens - sky, 0
    for seat in range(state.players):
        occupied |= state.flowers[seat]
    for place in range(config.fixed + config.face_up):
        flower, seasonal = flower_at(config, state, place), place >= config.fixed
        if flower == NO_CARD or (state.step == LEAVE and seasonal and bitset.has(occupied & state.paying, place)):
            for row in range(state.players):
                for index in range(FLOWER_INPUTS):
                    inputs.flowers[row, place, index] = 0.0
            continue
        watched, likely, paying = depends_on(config, flower), 0, 0
        share, usual = 1 / max(1, total_of(config.tokens, watched)), usual_yield(config, flower) * point
        taken = state.step != LEAVE and bitset.has(occupied, place)
        for sweep in range(SWEEPS):
            points = yield_of(config, flower, forecast.played[sweep])
            likely, paying = likely + points, paying + (points > 0)
        for row in range(state.players):
            seat = seat_of(state, row)
            hand = state.hand[seat] & token_group.FLOWER_TOKENS
            own = taken and bitset.has(state.flowers[seat], place)
            is_open = not taken and (state.step < WORK or state.step == LEAVE or trips_left(state, seat) > 0)
            # By its own tokens alone, now and if it had the sky's too.
            fist, greatest = tokens_wanted(config, flower, 0, hand), 0
            sure, best = yield_bounds(config, flower, fist, fist + held - hand)
            alone = yield_of(config, flower, fist)
            sure_later, alone_with_sky, sure_with_sky = sure, alone, sure
            if total_of(sky, watched):
                richer = tokens_wanted(config, flower, 0, hand + sky)
                sure_later = yield_bounds(config, flower, fist, fist + config.tokens - hand)[0]
                alone_with_sky = yield_of(config, flower, richer)
                sure_with_sky = yield_bounds(config, flower, richer, richer + held - hand)[0]
            for rival in range(state.players):
                greatest = max(greatest, 0 if rival == seat else total_of(state.hand[rival], watched))
            # On top of what the bees that are out ask for.
            more = tokens_wanted(config, flower, plan, hand - forecast.wanted[seat])
            planned, own_change, others_change = yield_of(config, flower, plan + more), 0, 0
            able, willing, ease = 0, 0, 0.0
            if planned and (own or is_open):
                able, willing, ease = _spoilers(config, state, forecast, seat, flower, plan + more)
                if more and forecast.bees:
                    own_before, others_before = pollen_of(config, forecast, seat, plan)
                    own_after, others_after = pollen_of(config, forecast, seat, plan + more)
                    own_change, others_change = own_after - own_before, others_after - others_before
            write(
                inputs.flowers[row, place],
                0,
                (
                    1.0,
                    own,
                    is_open,
                    taken and not own,
                    seasonal,
                    seasonal and state.deck < config.face_up,
                    usual,
                    alone * point,
                    sure * point,
                    best * point,
                    2 * total_of(fist, ALL_COLOURS) * scales.token,
                    sure_later * point,
                    alone_with_sky * point,
                    sure_with_sky * point,
                    2 * total_of(hand, watched) * share,
                    2 * total_of(held - hand, watched) * share,
                    2 * total_of(sky, watched) * share,
                    2 * greatest * share,
                    planned * point,
                    planned > 0,
                    2 * total_of(more, ALL_COLOURS) * scales.token,
                    own_change * point,
                    others_change * point,
                    able / 2,
                    willing > 0,
                    ease,
                    likely * point / SWEEPS,
                    paying / SWEEPS,
                ),
            )
