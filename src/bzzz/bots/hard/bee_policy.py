"""Where a bee should go, as the fitted policy sees it. Only the differences between its figures mean anything."""

from typing import Final

from bzzz.bots.hard.fist_forecast import FistForecast, forecast_total, kept_value
from bzzz.bots.hard.network import Net, forward, set_context, soft_clip
from bzzz.bots.hard.yield_table import YieldTable, outcome_of, pollen_at
from bzzz.bots.heuristics import bees_of, branch_gain, comb_room, comb_size, paid_unfinished
from bzzz.rules import RuleConfig, State, bitset, jitable, token_group
from bzzz.rules.comb import bees_in_comb, comb_prize, present_comb
from bzzz.rules.constants import BRANCH, COLOURS, COMB, FIST, FLOWER_PLACES, HIVE, LEAVE, NOWHERE, PUDDLE, WORK

_FLOWER_INPUTS: Final = 22  # inputs


@jitable
def _trips_left(state: State, seat: int) -> int:
    """How many bees the seat could still send somewhere in this phase."""
    if state.step == WORK:
        return 0 if bitset.has(state.done, seat) else min(state.hive[seat], state.workers[seat]) + state.puddle[seat]
    return bitset.size(state.flowers[seat] & ~state.paying) if state.step == LEAVE else 0


@jitable
def set_bee_context(config: RuleConfig, state: State, table: YieldTable, net: Net, seat: int) -> None:
    others = most = held = 0
    for other in range(state.players):
        if other != seat:
            others, most = others + _trips_left(state, other), max(most, _trips_left(state, other))
    for colour in range(COLOURS):
        held += token_group.count(state.hand[seat], colour)
    trips, bees = 1 if state.step == FIST else _trips_left(state, seat), bees_of(state, seat)
    context = (
        2 / state.players,
        1 / (1 + table.rounds),
        soft_clip(table.rounds / 4),
        1.0 * (state.step != WORK),
        soft_clip(table.workers / 2),
        soft_clip(trips / 2),
        1.0 * (trips == 1),
        soft_clip(others / 4),
        1.0 * (others == 0),
        1.0 * (most >= comb_room(config, state) - 1),
        soft_clip(bees / 3),
        soft_clip((state.workers[seat] - state.hive[seat]) / 3),
        3 * held / table.tokens,
        soft_clip(bitset.size(state.flowers[seat]) / 2),
        1 / comb_room(config, state),
        soft_clip(table.comb_rate[present_comb(config, state)]),
        soft_clip(table.consolation),
        soft_clip(branch_gain(config, state, table.rounds, seat) * table.point),
    )
    set_context(net, context)


@jitable
def target_value(
    config: RuleConfig, state: State, table: YieldTable, forecast: FistForecast, net: Net, seat: int, target: int
) -> float:
    """NOWHERE is a pass, and HIVE is going home with nothing: the measure of what a bee without pollen still gains."""
    if target < FLOWER_PLACES:
        return _flower_value(config, state, table, forecast, net, seat, target)
    if target == COMB:
        return _comb_value(config, state, table, net, seat)
    branch, bees = 1.0 * (target == BRANCH), bees_of(state, seat) + bees_in_comb(state, seat)
    space = branch_gain(config, state, table.rounds, seat) * table.point if target == BRANCH else 0.0
    after = config.space[state.on_branch + 1] if target == BRANCH and state.on_branch + 1 < config.spaces else 0
    option = (
        branch,
        soft_clip(space),
        soft_clip(after * table.point),
        branch * soft_clip(table.rounds / bees),
        branch * soft_clip(table.rounds * table.workers / (bees * bees)),
        1.0 * (target == PUDDLE),
        1.0 * (target == HIVE),
        1.0 * (target == NOWHERE),
        soft_clip(_trips_left(state, seat) / 2) * (target == NOWHERE),
    )
    return forward(net, _FLOWER_INPUTS, option)


@jitable
def _comb_value(config: RuleConfig, state: State, table: YieldTable, net: Net, seat: int) -> float:
    room, trips = comb_room(config, state), max(1, _trips_left(state, seat))
    theirs, top, threat = 0, 0, 0
    for other in range(state.players):
        if other != seat:
            theirs, top = theirs + comb_prize(config, state, other, 0), max(top, bees_in_comb(state, other))
            more = min(room - 1, _trips_left(state, other))
            threat = max(threat, bees_in_comb(state, other) + more)
    own = bees_in_comb(state, seat)
    option = (
        1.0,
        1.0 * (room == 1),
        1.0 * (room <= trips),
        state.in_comb / comb_size(config, state),
        soft_clip(comb_prize(config, state, seat, 0) * table.point),
        soft_clip(comb_prize(config, state, seat, 1) * table.point),
        soft_clip(comb_prize(config, state, seat, min(room, trips)) * table.point),
        soft_clip(theirs * table.point / (state.players - 1)),
        soft_clip((own + 1 - top) / 2),
        soft_clip((own + min(room, trips) - threat) / 2),
        2 * own / comb_size(config, state),
        soft_clip(table.rounds * table.workers * state.players / room / 4),
    )
    value = forward(net, _FLOWER_INPUTS + 9, option)
    if config.unfinished_pays and room > 1:
        # No input tells the network of this reading.
        gain = comb_prize(config, state, seat, 1) - comb_prize(config, state, seat, 0)
        value += paid_unfinished(config, table.rounds) * gain * table.point
    return value


@jitable
def _flower_value(
    config: RuleConfig, state: State, table: YieldTable, forecast: FistForecast, net: Net, seat: int, place: int
) -> float:
    reachable, hand = bitset.has(forecast.reachable[seat], place), state.hand[seat]
    fist = forecast.fist_for[place] if reachable else forecast.fist[seat]
    played = forecast_total(state, forecast) - forecast.fist[seat] + fist
    outcome = outcome_of(table, played)
    pollen, pays = pollen_at(table, place, outcome), table.pays[outcome]
    # Each other seat may turn the flower, from paying or to it, by playing more of a colour or holding it back.
    ease = adders = holders = torn = keen = 0.0
    for other in range(state.players):
        if other == seat:
            continue
        keen += _trips_left(state, other) > 0 and bitset.has(forecast.reachable[other], place)
        for colour in range(COLOURS):
            if not bitset.has(table.watched[colour], place):
                continue
            meant, stride = token_group.count(forecast.fist[other], colour), table.stride[colour]
            for more in range(1, token_group.count(state.hand[other], colour) - meant + 1):
                turned = pays ^ table.pays[outcome + more * stride]
                if bitset.has(turned, place):
                    if turned & pays & state.flowers[other]:
                        torn += 1
                    else:
                        ease, adders = max(ease, 1 / (1 + more * 6 / table.tokens)), adders + 1
                    break
            turned = pays ^ table.pays[outcome - meant * stride]
            if bitset.has(turned, place):
                if turned & pays & state.flowers[other]:
                    torn += 1
                else:
                    holders += 1
    everything = outcome_of(table, config.tokens - hand + fist)
    seasonal = 1.0 * (place >= config.fixed)
    option = (
        1.0 * reachable,
        1.0 * (not reachable),
        soft_clip(forecast.gain[place]) if reachable else 0.0,
        soft_clip(pollen),
        soft_clip(kept_value(table, hand - forecast.fist[seat]) - kept_value(table, hand - fist)),
        1.0 * (fist == forecast.fist[seat]),
        ease * reachable,
        ease * (not reachable),
        soft_clip(ease * pollen),
        soft_clip(adders / 2),
        soft_clip(holders),
        soft_clip(torn),
        soft_clip(keen / 2),
        soft_clip(keen * pollen / 2),
        soft_clip(pollen_at(table, place, everything)),
        soft_clip(pollen_at(table, place, outcome_of(table, fist))),
        soft_clip(pollen_at(table, place, outcome_of(table, config.tokens - hand))),
        soft_clip(pollen_at(table, place, outcome_of(table, played - fist + hand))),
        soft_clip(pollen_at(table, place, outcome_of(table, played - fist))),
        soft_clip(bitset.size(pays & ~table.pays[outcome_of(table, forecast_total(state, forecast))] & state.free) / 2),
        seasonal,
        seasonal * (state.deck < config.face_up),
    )
    return forward(net, 0, option)
