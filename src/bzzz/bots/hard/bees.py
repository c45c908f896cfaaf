"""Where a bee should go, as the fitted policy sees it. Only the differences between its figures mean anything."""

from typing import Final

from bzzz.bots.gauges import bees_of, comb_prize
from bzzz.bots.hard.net import Net, judge, prime, squashed
from bzzz.bots.hard.plans import Plans, kept_worth, planned
from bzzz.bots.hard.survey import Survey, outcome_of, pollen_at
from bzzz.rules import RuleConfig, State, bitset, jitable, token_group
from bzzz.rules.comb import bees_in_comb
from bzzz.rules.constants import BRANCH, COLOURS, COMB, FIST, FLOWER_PLACES, HIVE, LEAVE, NOWHERE, PUDDLE, WORK

_FOR_A_FLOWER: Final = 22  # inputs


@jitable
def _trips_left(state: State, seat: int) -> int:
    """How many bees the seat could still send somewhere in this phase."""
    if state.step == WORK:
        return 0 if bitset.has(state.done, seat) else min(state.hive[seat], state.workers[seat]) + state.puddle[seat]
    return bitset.size(state.flowers[seat] & ~state.paying) if state.step == LEAVE else 0


@jitable
def prime_bees(config: RuleConfig, state: State, survey: Survey, net: Net, seat: int) -> None:
    others = most = held = 0
    for other in range(state.players):
        if other != seat:
            others, most = others + _trips_left(state, other), max(most, _trips_left(state, other))
    for colour in range(COLOURS):
        held += token_group.count(state.hand[seat], colour)
    trips, bees = 1 if state.step == FIST else _trips_left(state, seat), bees_of(state, seat)
    situation = (
        2 / state.players,
        1 / (1 + survey.rounds),
        squashed(survey.rounds / 4),
        1.0 * (state.step != WORK),
        squashed(survey.workers / 2),
        squashed(trips / 2),
        1.0 * (trips == 1),
        squashed(others / 4),
        1.0 * (others == 0),
        1.0 * (most >= config.cells - state.in_comb - 1),
        squashed(bees / 3),
        squashed((state.workers[seat] - state.hive[seat]) / 3),
        3 * held / survey.tokens,
        squashed(bitset.size(state.flowers[seat]) / 2),
        1 / (config.cells - state.in_comb),
        squashed(survey.comb_rate),
        squashed(survey.consolation),
        squashed(config.space[state.on_branch] * survey.point) if state.on_branch < config.spaces else 0.0,
    )
    prime(net, situation)


@jitable
def target_worth(
    config: RuleConfig, state: State, survey: Survey, plans: Plans, net: Net, seat: int, target: int
) -> float:
    """NOWHERE is a pass, and HIVE is going home with nothing: the measure of what a bee without pollen still gains."""
    if target < FLOWER_PLACES:
        return _flower_worth(config, state, survey, plans, net, seat, target)
    if target == COMB:
        return _comb_worth(config, state, survey, net, seat)
    branch, bees = 1.0 * (target == BRANCH), bees_of(state, seat) + bees_in_comb(state, seat)
    space = config.space[state.on_branch] * survey.point if target == BRANCH else 0.0
    after = config.space[state.on_branch + 1] if target == BRANCH and state.on_branch + 1 < config.spaces else 0
    option = (
        branch,
        squashed(space),
        squashed(after * survey.point),
        branch * squashed(survey.rounds / bees),
        branch * squashed(survey.rounds * survey.workers / (bees * bees)),
        1.0 * (target == PUDDLE),
        1.0 * (target == HIVE),
        1.0 * (target == NOWHERE),
        squashed(_trips_left(state, seat) / 2) * (target == NOWHERE),
    )
    return judge(net, _FOR_A_FLOWER, option)


@jitable
def _comb_worth(config: RuleConfig, state: State, survey: Survey, net: Net, seat: int) -> float:
    room, trips = config.cells - state.in_comb, max(1, _trips_left(state, seat))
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
        state.in_comb / config.cells,
        squashed(comb_prize(config, state, seat, 0) * survey.point),
        squashed(comb_prize(config, state, seat, 1) * survey.point),
        squashed(comb_prize(config, state, seat, min(room, trips)) * survey.point),
        squashed(theirs * survey.point / (state.players - 1)),
        squashed((own + 1 - top) / 2),
        squashed((own + min(room, trips) - threat) / 2),
        2 * own / config.cells,
        squashed(survey.rounds * survey.workers * state.players / room / 4),
    )
    return judge(net, _FOR_A_FLOWER + 9, option)


@jitable
def _flower_worth(
    config: RuleConfig, state: State, survey: Survey, plans: Plans, net: Net, seat: int, place: int
) -> float:
    reachable, hand = bitset.has(plans.reachable[seat], place), state.hand[seat]
    fist = plans.fist_for[place] if reachable else plans.fist[seat]
    played = planned(state, plans) - plans.fist[seat] + fist
    outcome = outcome_of(survey, played)
    pollen, pays = pollen_at(survey, place, outcome), survey.pays[outcome]
    # Each other seat may turn the flower, from paying or to it, by playing more of a colour or holding it back.
    ease = adders = holders = torn = keen = 0.0
    for other in range(state.players):
        if other == seat:
            continue
        keen += _trips_left(state, other) > 0 and bitset.has(plans.reachable[other], place)
        for colour in range(COLOURS):
            if not bitset.has(survey.minds[colour], place):
                continue
            meant, stride = token_group.count(plans.fist[other], colour), survey.stride[colour]
            for more in range(1, token_group.count(state.hand[other], colour) - meant + 1):
                turned = pays ^ survey.pays[outcome + more * stride]
                if bitset.has(turned, place):
                    if turned & pays & state.flowers[other]:
                        torn += 1
                    else:
                        ease, adders = max(ease, 1 / (1 + more * 6 / survey.tokens)), adders + 1
                    break
            turned = pays ^ survey.pays[outcome - meant * stride]
            if bitset.has(turned, place):
                if turned & pays & state.flowers[other]:
                    torn += 1
                else:
                    holders += 1
    everything = outcome_of(survey, config.tokens - hand + fist)
    seasonal = 1.0 * (place >= config.fixed)
    option = (
        1.0 * reachable,
        1.0 * (not reachable),
        squashed(plans.gain[place]) if reachable else 0.0,
        squashed(pollen),
        squashed(kept_worth(survey, hand - plans.fist[seat]) - kept_worth(survey, hand - fist)),
        1.0 * (fist == plans.fist[seat]),
        ease * reachable,
        ease * (not reachable),
        squashed(ease * pollen),
        squashed(adders / 2),
        squashed(holders),
        squashed(torn),
        squashed(keen / 2),
        squashed(keen * pollen / 2),
        squashed(pollen_at(survey, place, everything)),
        squashed(pollen_at(survey, place, outcome_of(survey, fist))),
        squashed(pollen_at(survey, place, outcome_of(survey, config.tokens - hand))),
        squashed(pollen_at(survey, place, outcome_of(survey, played - fist + hand))),
        squashed(pollen_at(survey, place, outcome_of(survey, played - fist))),
        squashed(bitset.size(pays & ~survey.pays[outcome_of(survey, planned(state, plans))] & state.free) / 2),
        seasonal,
        seasonal * (state.deck < config.face_up),
    )
    return judge(net, 0, option)
