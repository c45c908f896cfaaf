"""Computes the network's inputs for a position.

Seats are rows, from the one to move, and colours are never named. A flower is described only by what it would pay, so
that any kind of flower is understood.
"""

from dataclasses import dataclass
from typing import Final

from bzzz.bots.easy.heuristics import bees_of, comb_rate, rounds_after
from bzzz.bots.hard.forecast import SWEEPS, Forecast, forecast_fists, pollen_of
from bzzz.bots.hard.scales import Scales
from bzzz.bots.runtime.layers import Floats, tensor, write
from bzzz.bots.runtime.structs import floats
from bzzz.rules import RuleConfig, State, bitset, jitable, token_group
from bzzz.rules.branch import branch_prize, space_points
from bzzz.rules.comb import bees_in_comb, comb_after, comb_prize, free_cells, present_comb
from bzzz.rules.constants import (
    ALL_COLOURS,
    ASSIGN,
    CHOOSE,
    COLOURS,
    FIST,
    FLOWER_PLACES,
    HONEY,
    LEAVE,
    MAX_PLAYERS,
    NO_CARD,
    NOBODY,
    PROPOSE,
    WORK,
    WORKERS,
)
from bzzz.rules.majority import bees_among, prize_at, top_prize
from bzzz.rules.rounds import ends_this_round, harvests_left
from bzzz.rules.turn_order import not_done
from bzzz.rules.yields import (
    depends_on,
    flower_at,
    tokens_wanted,
    total_of,
    usual_yield,
    yield_at,
    yield_bounds,
    yield_of,
)

ROWS: Final = MAX_PLAYERS + MAX_PLAYERS % 2  # see `dense`
BOARD_INPUTS: Final = 46
SEAT_INPUTS: Final = 38
FLOWER_INPUTS: Final = 28
# The first of a flower's inputs also say which summaries it joins.
PRESENT: Final = 0
OWN: Final = 1
OPEN: Final = 2


@dataclass(slots=True)
class Inputs:
    board: Floats = tensor(2, BOARD_INPUTS)
    seats: Floats = tensor(ROWS, SEAT_INPUTS)
    flowers: Floats = tensor(MAX_PLAYERS, FLOWER_PLACES, FLOWER_INPUTS)  # each as each seat sees it
    banked: list[float] = floats(MAX_PLAYERS)  # what a seat can count on, in trips, less the seats' mean


@jitable
def first_seat(state: State) -> int:
    """Returns the seat of the first row.

    An offer on the table is no input, so its answers share the proposer's inputs.
    """
    if PROPOSE <= state.step <= CHOOSE:
        return state.proposer
    return state.queen if state.step == FIST else state.turn


@jitable
def seat_of(state: State, row: int) -> int:
    seat = first_seat(state) + row
    return seat - state.players if seat >= state.players else seat


@jitable
def trips_left(state: State, seat: int) -> int:
    """Counts the bees that the seat could still send in this phase or, before work, with the workers that it has."""
    if state.step == LEAVE:
        return bitset.size(state.flowers[seat] & ~state.paying)
    if state.step == FIST or (state.step == WORK and bitset.has(state.done, seat)):
        return 0
    return min(state.hive[seat], state.workers[seat]) + state.puddle[seat]


@jitable
def write_position(config: RuleConfig, state: State, scales: Scales, forecast: Forecast, inputs: Inputs) -> None:
    forecast_fists(config, state, scales, forecast)
    write_flowers(config, state, scales, forecast, inputs)
    mean, trips, harvests, players, last = 0.0, 0, 0, state.players, ends_this_round(config, state)
    for row in range(players):
        seat = seat_of(state, row)
        points = state.score[seat] + token_group.count(state.hand[seat], HONEY) + space_points(config, state, seat)
        if last:
            points += branch_prize(config, state, seat, 0) + config.unfinished_pays * comb_prize(config, state, seat, 0)
        places = state.flowers[seat] & state.paying if state.step == LEAVE else 0
        harvests += bitset.size(places >> config.fixed)
        while places:
            points += yield_at(config, state, bitset.nth(places, 0), state.played)
            places &= places - 1
        inputs.banked[row] = points * scales.point
        mean, trips = mean + inputs.banked[row] / players, trips + trips_left(state, seat)
    for row in range(players):
        inputs.banked[row] -= mean
    rounds = 0.0 if last else rounds_after(config, state)
    _write_board(config, state, scales, inputs, rounds, trips, harvests_left(state) - harvests)
    _write_seats(config, state, scales, forecast, inputs, rounds)


@jitable
def _write_board(
    config: RuleConfig, state: State, scales: Scales, inputs: Inputs, rounds: float, trips: int, harvests: int
) -> None:
    point, players, step, sharing = scales.point, state.players, state.step, ASSIGN < state.step < WORK
    room, comb, spaces = free_cells(config, state), present_comb(config, state), config.spaces - state.on_branch
    prizes, waiting = config.comb_prizes[comb], bitset.size(not_done(state)) if sharing else 0
    column = write(
        inputs.board[0],
        0,
        (
            1.0,
            step <= ASSIGN,
            waiting > 2,
            waiting == 2,
            step == WORK,
            step == FIST,
            step == LEAVE,
            waiting / players,
            (players - 4) / 2,
            players == 2,
            rounds == 0,
            2 / (1 + rounds),
            rounds / 5,
            1 / (1 + config.max_rounds - state.round),
            max(0, harvests) / config.face_up / 3,
            harvests == 1,
            0 < harvests <= config.face_up,
            config.face_up / 2 - 1,
            scales.card,
            scales.card_for_none,
            scales.card_for_all / 2,
            scales.face / players,
            scales.face_gap / players,
            scales.face / (config.fixed + config.face_up),
            config.bees[players] / 4,
            4 * point,
            6 * scales.token,
        ),
    )
    write(
        inputs.board[0],
        column,
        (
            trips / 4,
            token_group.count(state.sky, HONEY) * point,
            token_group.count(state.sky, WORKERS) / players,
            total_of(state.sky, ALL_COLOURS) * scales.token,
            config.until_all_pass * sharing,
            config.after_taker * sharing,
            1 / room if room else 0.0,
            room / 4,
            0 < room <= trips,
            prize_at(prizes, 0) * point,
            prize_at(prizes, 1) * point,
            comb_rate(config, players, comb) * point,
            comb_rate(config, players, comb_after(config, state.combs_finished + 1)) * point,
            comb_rate(config, players, comb_after(config, state.combs_finished + 2)) * point,
            config.unfinished_pays,
            spaces / players,
            config.space[state.on_branch] * point if spaces else 0.0,
            config.space[state.on_branch + 1] * point if spaces > 1 else 0.0,
            top_prize(config.branch_prizes) * point / 2,
        ),
    )


@jitable
def _write_seats(
    config: RuleConfig, state: State, scales: Scales, forecast: Forecast, inputs: Inputs, rounds: float
) -> None:
    point, players, room, earlier = scales.point, state.players, free_cells(config, state), 0
    for row in range(players):
        seat, rival, pollen = seat_of(state, row), -1e9, 0
        hand, trips, hive, workers = state.hand[seat], trips_left(state, seat), state.hive[seat], state.workers[seat]
        in_comb, waiting = bees_in_comb(state, seat), ASSIGN < state.step < WORK and not bitset.has(state.done, seat)
        bees, most, squares = bees_of(state, seat) + in_comb, 0.0, 0.0
        for other in range(players):
            rival = max(rival, -1e9 if other == row else inputs.banked[other])
        for colour in range(COLOURS):
            share = token_group.count(hand, colour) / max(1, token_group.count(config.tokens, colour))
            most, squares = max(most, share), squares + share * share
        for sweep in range(SWEEPS):
            pollen += pollen_of(config, forecast, seat, forecast.played[sweep])[0]
        after_queen = -1 if state.queen == NOBODY else (seat - state.queen + players) % players
        column = write(
            inputs.seats[row],
            0,
            (
                inputs.banked[row] / 3,
                (inputs.banked[row] - rival) / (1 + rounds) / 2,
                row == 0,
                row == 1,
                row / players,
                waiting,
                after_queen == 0,
                after_queen == 1,
                (after_queen + 1) / players,
                min(earlier, 3) / 2 * (trips > 0),
                trips / 2,
                trips == 0,
                trips == 1,
                hive / 3,
                workers / 3,
                max(0, workers - hive) / 2,
                state.puddle[seat] / 2,
                bitset.size(state.flowers[seat]) / 2,
                bees / 4,
                2 / (1 + bees),
                rounds / (1 + bees) / 2,
            ),
        )
        write(
            inputs.seats[row],
            column,
            (
                in_comb / 2,
                0 < room <= trips,
                comb_prize(config, state, seat, 0) * point,
                comb_prize(config, state, seat, 1) * point,
                comb_prize(config, state, seat, min(room, max(trips, 2))) * point,
                bees_among(state.branch, state.on_branch, seat) / 2,
                branch_prize(config, state, seat, 0) * point if config.branch_prizes else 0.0,
                branch_prize(config, state, seat, 1) * point if config.branch_prizes else 0.0,
                total_of(hand, ALL_COLOURS) * scales.token,
                2 * most,
                2 * squares,
                2 * total_of(forecast.wanted[seat], ALL_COLOURS) * scales.token,
                2 * total_of(forecast.fist[seat], ALL_COLOURS) * scales.token,
                pollen * point / SWEEPS,
                pollen_of(config, forecast, seat, forecast.plan)[0] * point,
                scales.searcher == seat,
                scales.searcher != seat and scales.searcher != NOBODY,
            ),
        )
        earlier += trips > 0


@jitable
def _spoilers(
    config: RuleConfig, state: State, forecast: Forecast, seat: int, flower: int, played: int
) -> tuple[int, int, float]:
    """Returns how many rivals could stop it by adding tokens, how many of them would lose no pollen, and how easily."""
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
