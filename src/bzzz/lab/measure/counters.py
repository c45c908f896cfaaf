"""Updates a game's counters after each move and at its end. Like the rules, this runs compiled or not."""

from dataclasses import dataclass
from typing import Final

from bzzz.rules import Log, Move, RuleConfig, State, bitset, constants, jitable, leaders, token_group
from bzzz.rules.branch import branch_prize, space_points
from bzzz.rules.comb import comb_prize
from bzzz.rules.constants import COLOURS, MAX_PLAYERS, MAX_SPACES
from bzzz.rules.state import zeros
from bzzz.rules.yields import flower_at, total_of, yield_bounds, yield_of

WIN: Final = 60
"""One win counts this much. It is divisible by every number of winners, so shared wins stay integers."""
MOVES, TOTAL, LONGEST = range(3)
"""These are the columns of the bots' times. The last two are in nanoseconds."""
SOURCES: Final = 5
DRY_RUN: Final = 3
"""So many rounds in a row with no token played make a dry run."""
MINUTE: Final = 60
SECONDS_PER_DECISION: Final = 8
"""The metric `minutes` assumes this. It is a guess, which `pace` checks on a server's games."""
_FLOWERS: Final = constants.MAX_FIXED + constants.MAX_CARDS


@dataclass(slots=True)
class Counters:
    games: int = 0
    whole_wins: int = 0
    seats: int = 0
    start: int = 0
    rounds: int = 0
    with_rounds: int = 0  # 1 unless the game is from a score sheet that leaves its rounds out
    seat_rounds: int = 0
    decisions: int = 0
    at_limit: int = 0

    assumed_seconds: int = 0
    minute: int = 0  # MINUTE for each game
    timed_seconds: int = 0  # these are zero unless a table stored when each move was made
    timed_minute: int = 0
    people_seconds: int = 0
    people_decisions: int = 0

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
    sourced_points: list[int] = zeros(SOURCES)  # all points, unless a score sheet leaves that source out
    source_whole_wins: list[int] = zeros(SOURCES)  # if one player has the most points from it
    source_won: list[int] = zeros(SOURCES)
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
    dry_rounds: int = 0
    dry_run: int = 0
    flower_bees: int = 0
    scoring_bees: int = 0
    in_doubt: int = 0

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
    first_whole_wins: list[int] = zeros(_FLOWERS)  # of the first player who scored on it
    first_won: list[int] = zeros(_FLOWERS)


@dataclass(slots=True)
class GameNotes:
    """The notes are what the counters remember between moves. They need not be reset between games."""

    starter: int = 0
    picked: int = 0
    untrimmed: int = 0  # whether the present proposal is
    dry: int = 0  # how many rounds in a row no token has been played
    first_seat: list[int] = zeros(_FLOWERS)
    ahead: list[int] = zeros(constants.MAX_ROUNDS + 1)  # sets of seats, as each round ended
    behind: list[int] = zeros(constants.MAX_ROUNDS + 1)


@jitable
def count_before_move(state: State, move: Move, counters: Counters, notes: GameNotes) -> None:
    """Counts proposals and their answers, which depend on the position before the move."""
    kind, _, remains, _ = move
    if kind == constants.PROPOSE:
        counters.proposals += 1
        counters.proposals_kept += 1
        notes.untrimmed = 1
    elif state.step == constants.RESPOND:
        # An empty proposal cannot be trimmed, so to pass it is no choice.
        counters.answers += state.offer != 0
        if kind == constants.TRIM:
            counters.trims += 1
            counters.proposals_kept -= notes.untrimmed
            notes.untrimmed = 0
            for token in range(constants.TOKENS):
                counters.trimmed += token_group.count(state.offer - remains, token)


@jitable
def count_after_move(
    config: RuleConfig, state: State, move: Move, log: Log, counters: Counters, notes: GameNotes
) -> None:
    """Counts what a move did. `state` and `log` are as the move left them."""
    kind, _, _, target = move
    if kind == constants.ROLL:
        if state.round == 1:
            counters.start, notes.dry = state.starter, 0
        counters.rounds = state.round
        notes.starter, notes.picked = state.starter, 0
        return
    counters.decisions += 1
    if kind == constants.PLACE or kind == constants.LEAVE:
        _count_arrival(config, state, target, counters, notes)
    finished = False
    for row in range(log.rows):
        event, who = log.event[row], log.seat[row]
        place = who - notes.starter if who >= notes.starter else who - notes.starter + state.players
        if event == constants.SCORED:
            counters.scored[who * SOURCES + log.second[row]] += log.first[row]
            counters.source[log.second[row]] += log.first[row]
            # What the end of the game pays belongs to no round.
            if log.second[row] != constants.FROM_BRANCH and (finished or log.second[row] != constants.FROM_COMB):
                counters.round_points[place] += log.first[row]
        elif event == constants.GROUP_TAKEN:
            counters.honey[place] += token_group.count(log.first[row], constants.HONEY)
            counters.workers[place] += token_group.count(log.first[row], constants.WORKERS)
            counters.queens[place] += token_group.count(log.first[row], constants.QUEEN)
            counters.tokens[place] += total_of(log.first[row], constants.ALL_COLOURS)
        elif event == constants.FISTS_OPENED:
            _count_fists(config, state, counters, notes)
        elif event == constants.COMB_FINISHED:
            finished = True
            counters.combs += 1
            counters.comb_rounds += counters.rounds
        elif event == constants.ROUND_BEGAN or event == constants.GAME_OVER:
            notes.ahead[counters.rounds] = _extreme(config, state, 1)
            notes.behind[counters.rounds] = _extreme(config, state, -1)


@jitable
def _count_arrival(config: RuleConfig, state: State, place: int, counters: Counters, notes: GameNotes) -> None:
    counters.comb_bees += place == constants.COMB
    counters.puddle_bees += place == constants.PUDDLE
    if place == constants.BRANCH:
        counters.space_round[state.on_branch - 1] = counters.rounds
    elif place < constants.FLOWER_PLACES and not notes.picked:
        notes.picked = 1
        counters.picked_first[flower_at(config, state, place)] += 1


@jitable
def _count_fists(config: RuleConfig, state: State, counters: Counters, notes: GameNotes) -> None:
    notes.dry = 0 if state.played else notes.dry + 1
    counters.dry_rounds += notes.dry > 0
    if notes.dry == DRY_RUN:
        counters.dry_run = 1
    held = visited = 0
    for seat in range(state.players):
        held += state.hand[seat]
        visited |= state.flowers[seat]
        counters.empty_fists += state.opened[seat] == 0
        counters.workers_kept += state.workers[seat]
    for colour in range(COLOURS):
        counters.played[colour] += token_group.count(state.played, colour)
        counters.kept[colour] += token_group.count(held, colour)
    for seat in range(state.players):
        fist, places = state.opened[seat], state.flowers[seat]
        while places:
            flower = flower_at(config, state, bitset.nth(places, 0))
            places &= places - 1
            least, most = yield_bounds(config, flower, fist, held + state.played - state.hand[seat])
            counters.flower_bees += 1
            counters.in_doubt += least == 0 and most > 0
            if yield_of(config, flower, state.played) > 0:
                counters.scoring_bees += 1
                if not counters.first_whole_wins[flower]:
                    counters.first_whole_wins[flower], notes.first_seat[flower] = WIN, seat
    for place in range(config.fixed + config.face_up):
        flower = flower_at(config, state, place)
        points, bees = yield_of(config, flower, state.played), (visited >> place) & 1
        counters.seen[flower] = 1
        counters.offered[flower] += 1
        counters.could_pay[flower] += points > 0
        counters.used[flower] += bees
        counters.used_round[flower] += bees * counters.rounds
        counters.paid[flower] += bees * (points > 0)
        counters.pay[flower] += bees * points


@jitable
def _standing(config: RuleConfig, state: State, seat: int) -> int:
    """Returns the score that the seat would have if the game ended now."""
    if state.step == constants.OVER:
        return state.score[seat]
    points = state.score[seat] + space_points(config, state, seat) + branch_prize(config, state, seat, 0)
    return points + (comb_prize(config, state, seat, 0) if config.unfinished_pays and state.in_comb else 0)


@jitable
def _extreme(config: RuleConfig, state: State, sign: int) -> int:
    """Returns the set of seats that stand first, or last if `sign` is -1."""
    seats = best = 0
    for seat in range(state.players):
        standing = sign * _standing(config, state, seat)
        if not seats or standing > best:
            seats, best = 0, standing
        if standing == best:
            seats |= bitset.only(seat)
    return seats


@dataclass(slots=True)
class Seating:
    """A seating gives each seat its index in the line-up, and the index of its bot among the distinct bots."""

    place: list[int] = zeros(MAX_PLAYERS)
    bot: list[int] = zeros(MAX_PLAYERS)


@jitable
def count_outcome(config: RuleConfig, state: State, seating: Seating, counters: Counters, notes: GameNotes) -> None:
    players, winners = state.players, leaders(state)
    counters.games, counters.with_rounds, counters.whole_wins = 1, 1, WIN
    counters.seats, counters.seat_rounds = players, players * counters.rounds
    counters.at_limit = 1 - state.ran_out
    counters.assumed_seconds, counters.minute = SECONDS_PER_DECISION * counters.decisions, MINUTE
    counters.winners = bitset.size(winners)
    counters.others, counters.shared = players - counters.winners, counters.winners > 1
    counters.best = counters.margin = counters.worst = state.score[bitset.nth(winners, 0)]
    for seat in range(players):
        _count_seat(state, seating, seat, bitset.has(winners, seat), counters)
    if counters.shared:
        counters.margin = 0
    for space in range(state.on_branch):
        counters.space_taken[space], counters.space_whole_wins[space] = 1, WIN
        counters.space_at_once[space] = counters.space_round[space] == 1
        counters.space_won[space] = counters.won[state.branch[space]]
    for source in range(SOURCES):
        counters.sourced_points[source] = counters.points
        _count_top_scorer(players, source, counters)
    for flower in range(config.fixed + config.cards):
        if counters.first_whole_wins[flower]:
            counters.first_won[flower] = counters.won[notes.first_seat[flower]]
    for colour in range(COLOURS):
        counters.all_played += counters.played[colour]
        counters.all_held += counters.played[colour] + counters.kept[colour]
    _count_leads(winners, counters, notes)


@jitable
def _count_seat(state: State, seating: Seating, seat: int, wins: bool, counters: Counters) -> None:
    score, won = state.score[seat], WIN // counters.winners if wins else 0
    order, bot = (seat + state.players - counters.start) % state.players, seating.bot[seat]
    counters.score[seat] = counters.order_score[order] = score
    counters.won[seat] = counters.order_won[order] = counters.place_won[seating.place[seat]] = won
    counters.bot_seats[bot] += 1
    counters.bot_whole_wins[bot] += WIN
    counters.bot_won[bot] += won
    counters.bot_score[bot] += score
    counters.points += score
    if score < counters.worst:
        counters.worst = score
    if not wins and counters.best - score < counters.margin:
        counters.margin = counters.best - score
    for source in range(SOURCES):
        points = counters.scored[seat * SOURCES + source]
        counters.winners_source[source] += points if wins else 0
        counters.others_source[source] += 0 if wins else points


@jitable
def _count_top_scorer(players: int, source: int, counters: Counters) -> None:
    most = 0
    for seat in range(players):
        points = counters.scored[seat * SOURCES + source]
        if points > most:
            most, counters.source_whole_wins[source], counters.source_won[source] = points, WIN, counters.won[seat]
        elif points == most:
            counters.source_whole_wins[source] = counters.source_won[source] = 0


@jitable
def _count_leads(winners: int, counters: Counters, notes: GameNotes) -> None:
    leader = 0
    for ended in range(1, counters.rounds + 1):
        ahead = notes.ahead[ended]
        if bitset.size(ahead) == 1:
            counters.lead_changes += leader != 0 and ahead != leader
            leader = ahead
    halfway = counters.rounds // 2
    if halfway:
        counters.had_halfway = 1
        counters.comeback = winners & notes.ahead[halfway] == 0
        counters.from_last = counters.comeback and winners & notes.behind[halfway] != 0
