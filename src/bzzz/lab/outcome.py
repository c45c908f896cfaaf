"""What is counted once a game is over."""

from dataclasses import dataclass

from bzzz.lab.tally import SOURCES, WIN, Notes, Tally
from bzzz.rules import State, bitset, jitable, leaders
from bzzz.rules.constants import COLOURS, MAX_PLAYERS
from bzzz.rules.state import zeros


@dataclass(slots=True)
class Seating:
    """By seat: its place in the line-up, and which of the line-up's different bots that is."""

    place: list[int] = zeros(MAX_PLAYERS)
    bot: list[int] = zeros(MAX_PLAYERS)


@jitable
def count_outcome(state: State, seating: Seating, tally: Tally, notes: Notes) -> None:
    players, winners = state.players, leaders(state)
    tally.games, tally.whole_wins = 1, WIN
    tally.seats, tally.seat_rounds = players, players * tally.rounds
    tally.at_limit = 1 - state.ran_out
    tally.winners = bitset.size(winners)
    tally.others, tally.shared = players - tally.winners, tally.winners > 1
    tally.best = tally.margin = tally.worst = state.score[bitset.nth(winners, 0)]
    for seat in range(players):
        _count_seat(state, seating, seat, bitset.has(winners, seat), tally)
    if tally.shared:
        tally.margin = 0
    for space in range(state.on_branch):
        tally.space_taken[space], tally.space_whole_wins[space] = 1, WIN
        tally.space_at_once[space] = tally.space_round[space] == 1
        tally.space_won[space] = tally.won[state.branch[space]]
    for colour in range(COLOURS):
        tally.all_played += tally.played[colour]
        tally.all_held += tally.played[colour] + tally.kept[colour]
    _count_leads(winners, tally, notes)


@jitable
def _count_seat(state: State, seating: Seating, seat: int, wins: bool, tally: Tally) -> None:
    score, won = state.score[seat], WIN // tally.winners if wins else 0
    order, bot = (seat + state.players - tally.start) % state.players, seating.bot[seat]
    tally.score[seat] = tally.order_score[order] = score
    tally.won[seat] = tally.order_won[order] = tally.place_won[seating.place[seat]] = won
    tally.bot_seats[bot] += 1
    tally.bot_whole_wins[bot] += WIN
    tally.bot_won[bot] += won
    tally.bot_score[bot] += score
    tally.points += score
    if score < tally.worst:
        tally.worst = score
    if not wins and tally.best - score < tally.margin:
        tally.margin = tally.best - score
    for source in range(SOURCES):
        points = tally.scored[seat * SOURCES + source]
        tally.source[source] += points
        tally.winners_source[source] += points if wins else 0
        tally.others_source[source] += 0 if wins else points


@jitable
def _count_leads(winners: int, tally: Tally, notes: Notes) -> None:
    leader = 0
    for ended in range(1, tally.rounds + 1):
        ahead = notes.ahead[ended]
        if bitset.size(ahead) == 1:
            tally.lead_changes += leader != 0 and ahead != leader
            leader = ahead
    halfway = tally.rounds // 2
    if halfway:
        tally.had_halfway = 1
        tally.comeback = winners & notes.ahead[halfway] == 0
        tally.from_last = tally.comeback and winners & notes.behind[halfway] != 0
