"""The board and the seats, as the network is told them."""

from bzzz.bots.hard.flower_inputs import write_flowers
from bzzz.bots.hard.forecast import SWEEPS, Forecast, forecast_fists, pollen_of
from bzzz.bots.hard.inputs import Inputs, seat_of, trips_left
from bzzz.bots.hard.scales import Scales
from bzzz.bots.heuristics import bees_of, comb_rate, rounds_after
from bzzz.bots.runtime.layers import write
from bzzz.rules import RuleConfig, State, bitset, jitable, token_group
from bzzz.rules.branch import branch_prize, space_points
from bzzz.rules.comb import bees_in_comb, comb_after, comb_prize, free_cells, present_comb
from bzzz.rules.constants import ALL_COLOURS, ASSIGN, COLOURS, FIST, HONEY, LEAVE, NOBODY, WORK, WORKERS
from bzzz.rules.majority import bees_among, prize_at, top_prize
from bzzz.rules.rounds import ends_this_round, harvests_left
from bzzz.rules.turn_order import not_done
from bzzz.rules.yields import total_of, yield_at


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
