"""All that is counted in one game. Like the rules, it runs compiled or as plain Python."""

from dataclasses import dataclass
from typing import Final

from bzzz.rules import Log, Move, RuleConfig, State, bitset, constants, jitable, leaders, token_group
from bzzz.rules.constants import COLOURS, MAX_PLAYERS, MAX_SPACES
from bzzz.rules.state import zeros
from bzzz.rules.yields import flower_at, total_of, yield_of

WIN: Final = 60
"""A whole win, in parts that any number of winners can share exactly."""
MOVES, TOTAL, LONGEST = range(3)
"""The columns of the bots' times. The last two are in nanoseconds."""
SOURCES: Final = 5
_FLOWERS: Final = constants.MAX_FIXED + constants.MAX_CARDS
_ALL_COLOURS: Final = (1 << COLOURS) - 1


@dataclass(slots=True)
class Tally:
    games: int = 0
    whole_wins: int = 0
    seats: int = 0
    start: int = 0
    rounds: int = 0
    seat_rounds: int = 0
    decisions: int = 0
    at_limit: int = 0

    score: list[int] = zeros(MAX_PLAYERS)  # by seat
    won: list[int] = zeros(MAX_PLAYERS)
    scored: list[int] = zeros(MAX_PLAYERS * SOURCES)
    order_score: list[int] = zeros(MAX_PLAYERS)  # by place in the first round's turn order
    order_won: list[int] = zeros(MAX_PLAYERS)
    place_won: list[int] = zeros(MAX_PLAYERS)  # by place in the line-up
    bot_seats: list[int] = zeros(MAX_PLAYERS)  # by bot, however many seats it fills
    bot_whole_wins: list[int] = zeros(MAX_PLAYERS)
    bot_won: list[int] = zeros(MAX_PLAYERS)
    bot_score: list[int] = zeros(MAX_PLAYERS)

    points: int = 0
    best: int = 0
    worst: int = 0
    margin: int = 0
    shared: int = 0
    lead_changes: int = 0
    had_halfway: int = 0
    comeback: int = 0
    from_last: int = 0
    winners: int = 0
    others: int = 0
    source: list[int] = zeros(SOURCES)
    winners_source: list[int] = zeros(SOURCES)
    others_source: list[int] = zeros(SOURCES)

    answers: int = 0
    trims: int = 0
    trimmed: int = 0
    proposals: int = 0
    proposals_kept: int = 0
    round_points: list[int] = zeros(MAX_PLAYERS)  # by place from each round's starter
    honey: list[int] = zeros(MAX_PLAYERS)
    workers: list[int] = zeros(MAX_PLAYERS)
    tokens: list[int] = zeros(MAX_PLAYERS)
    queens: list[int] = zeros(MAX_PLAYERS)

    played: list[int] = zeros(COLOURS)
    kept: list[int] = zeros(COLOURS)
    all_played: int = 0
    all_held: int = 0
    empty_fists: int = 0
    workers_kept: int = 0

    combs: int = 0
    comb_rounds: int = 0
    comb_bees: int = 0
    puddle_bees: int = 0
    space_taken: list[int] = zeros(MAX_SPACES)
    space_round: list[int] = zeros(MAX_SPACES)
    space_at_once: list[int] = zeros(MAX_SPACES)
    space_whole_wins: list[int] = zeros(MAX_SPACES)
    space_won: list[int] = zeros(MAX_SPACES)

    seen: list[int] = zeros(_FLOWERS)  # by flower: the fixed ones, then the cards
    offered: list[int] = zeros(_FLOWERS)
    could_pay: list[int] = zeros(_FLOWERS)
    used: list[int] = zeros(_FLOWERS)
    used_round: list[int] = zeros(_FLOWERS)
    picked_first: list[int] = zeros(_FLOWERS)
    paid: list[int] = zeros(_FLOWERS)
    pay: list[int] = zeros(_FLOWERS)


@dataclass(slots=True)
class Notes:
    """What must be remembered from move to move. A game can reuse another's."""

    starter: int = 0
    offer: int = 0
    proposer: int = 0
    picked: int = 0
    ahead: list[int] = zeros(constants.MAX_ROUNDS + 1)  # sets of seats, as each round ended
    behind: list[int] = zeros(constants.MAX_ROUNDS + 1)


@jitable
def count_move(config: RuleConfig, state: State, move: Move, log: Log, tally: Tally, notes: Notes) -> None:
    """`state` and `log` are as the move left them."""
    kind, seat, first, second = move
    if kind == constants.ROLL:
        if state.round == 1:
            tally.start = state.starter
        tally.rounds = state.round
        notes.starter, notes.proposer, notes.picked = state.starter, constants.NOBODY, 0
        return
    tally.decisions += 1
    if kind == constants.PLACE or kind == constants.LEAVE:
        _count_arrival(config, state, second, tally, notes)
    elif notes.proposer != constants.NOBODY:
        # An empty proposal cannot be trimmed, so to pass it is no choice.
        tally.answers += notes.offer != 0
        if kind == constants.TRIM:
            tally.trims += 1
            for token in range(constants.TOKENS):
                tally.trimmed += token_group.count(notes.offer - first, token)
            notes.offer = first
    elif kind == constants.PROPOSE:
        tally.proposals += 1
        notes.offer, notes.proposer = first, seat
    for row in range(log.rows):
        event, who = log.event[row], log.seat[row]
        place = who - notes.starter if who >= notes.starter else who - notes.starter + state.players
        if event == constants.SCORED:
            tally.scored[who * SOURCES + log.second[row]] += log.first[row]
            if log.second[row] != constants.FROM_BRANCH:
                tally.round_points[place] += log.first[row]
        elif event == constants.GROUP_TAKEN:
            tally.proposals_kept += who == notes.proposer
            notes.proposer = constants.NOBODY
            tally.honey[place] += token_group.count(log.first[row], constants.HONEY)
            tally.workers[place] += token_group.count(log.first[row], constants.WORKERS)
            tally.queens[place] += token_group.count(log.first[row], constants.QUEEN)
            tally.tokens[place] += total_of(log.first[row], _ALL_COLOURS)
        elif event == constants.FISTS_OPENED:
            _count_fists(config, state, tally)
        elif event == constants.COMB_FINISHED:
            tally.combs += 1
            tally.comb_rounds += tally.rounds
        elif event == constants.ROUND_BEGAN or event == constants.GAME_OVER:
            notes.ahead[tally.rounds], notes.behind[tally.rounds] = leaders(state), _last(state)


@jitable
def _count_arrival(config: RuleConfig, state: State, place: int, tally: Tally, notes: Notes) -> None:
    tally.comb_bees += place == constants.COMB
    tally.puddle_bees += place == constants.PUDDLE
    if place == constants.BRANCH:
        tally.space_round[state.on_branch - 1] = tally.rounds
    elif place < constants.FLOWER_PLACES and not notes.picked:
        notes.picked = 1
        tally.picked_first[flower_at(config, state, place)] += 1


@jitable
def _count_fists(config: RuleConfig, state: State, tally: Tally) -> None:
    held = visited = 0
    for seat in range(state.players):
        held += state.hand[seat]
        visited |= state.flowers[seat]
        tally.empty_fists += state.opened[seat] == 0
        tally.workers_kept += state.workers[seat]
    for colour in range(COLOURS):
        tally.played[colour] += token_group.count(state.played, colour)
        tally.kept[colour] += token_group.count(held, colour)
    for place in range(config.fixed + config.face_up):
        flower = flower_at(config, state, place)
        points, bees = yield_of(config, flower, state.played), (visited >> place) & 1
        tally.seen[flower] = 1
        tally.offered[flower] += 1
        tally.could_pay[flower] += points > 0
        tally.used[flower] += bees
        tally.used_round[flower] += bees * tally.rounds
        tally.paid[flower] += bees * (points > 0)
        tally.pay[flower] += bees * points


@jitable
def _last(state: State) -> int:
    seats, lowest = 0, state.score[0]
    for seat in range(state.players):
        if state.score[seat] < lowest:
            seats, lowest = 0, state.score[seat]
        if state.score[seat] == lowest:
            seats |= bitset.only(seat)
    return seats
