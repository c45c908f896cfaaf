"""Writes a few sentences on one player's game: how it ended, where it turned and why, and the one habit to change."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from bzzz import rules
from bzzz.coach.analysis import POINT_SOURCES, Chart, Positions, source_of
from bzzz.coach.facts import claim_of, workers_needed
from bzzz.coach.mistakes import share_taken
from bzzz.coach.outlook import next_round, own_yield, parts_of, pollen, sure_yield
from bzzz.game.convert import from_core, members, pack, unpack
from bzzz.game.events import Scored
from bzzz.game.game import Game
from bzzz.game.group import Group
from bzzz.game.moves import Fist, Leave, Roll
from bzzz.locales import Phrase
from bzzz.rules import RuleConfig, State, bitset, token_group
from bzzz.rules.constants import ASSIGN, BRANCH, COMB, CUT, FIST, FLOWER_PLACES, HIVE, LEAVE, PASS, PUDDLE, WORK
from bzzz.rules.turn_order import not_done
from bzzz.rules.yields import flower_at, yield_at

Points = tuple[dict[str, int], ...]  # by seat and source
Losses = Mapping[int, float]  # of one seat's chance of winning, by the index of the move
_TURN = 10  # percentage points in one round


class Mistake(NamedTuple):
    """Describes one of the costliest decisions, whose loss stands out from the noise."""

    number: int  # among those, from 1
    habit: str | None
    round: int
    loss: float


def points_of(positions: Positions) -> Points:
    points = tuple(dict.fromkeys(POINT_SOURCES, 0) for _ in positions.game.players)
    for event in (event for moment in positions.moments for event in moment.events if isinstance(event, Scored)):
        points[event.seat][source_of(event.source)] += event.points
    return points


def summary_of(
    positions: Positions, chart: Chart, seat: int, mistakes: Sequence[Mistake], losses: Losses
) -> tuple[Phrase, ...]:
    game = positions.game
    rival = max((other for other in range(len(game.players)) if other != seat), key=lambda other: game.scores[other])
    if game.over:
        ahead, standing = seat in game.winners, [_result(game, seat, rival), *_gaps(positions, seat, rival)]
    else:
        ahead = chart[-1][seat] >= chart[0][seat]
        standing = [Phrase("summary.unfinished", round=game.round, chance=round(100 * chart[-1][seat]))]
    return (*standing, *_turning_point(positions, chart, seat, ahead, mistakes, losses), *_habit(mistakes))


def _result(game: Game, seat: int, rival: int) -> Phrase:
    gap = game.scores[seat] - game.scores[rival]
    key = "summary.won" if gap > 0 else "summary.lost" if gap < 0 else "summary.shared"
    return Phrase(key, name=game.players[rival], count=abs(gap))


def _gaps(positions: Positions, seat: int, rival: int) -> list[Phrase]:
    """Returns every source in which the two differ, so that the figures add up to the result."""
    points = points_of(positions)
    gaps = {source: own - points[rival][source] for source, own in points[seat].items()}
    sides: dict[str, list[Phrase]] = {"more": [], "less": []}
    for source, gap in sorted(gaps.items(), key=lambda each: -abs(each[1])):
        if gap:
            part = Phrase("summary.gap", count=abs(gap), source=Phrase(f"reason.source.{source}"))
            sides["more" if gap > 0 else "less"].append(part)
    sides = {side: parts for side, parts in sides.items() if parts}
    return [Phrase(f"summary.gaps.{'.'.join(sides)}", name=positions.game.players[rival], **sides)] if sides else []


def _turning_point(
    positions: Positions, chart: Chart, seat: int, ahead: bool, mistakes: Sequence[Mistake], losses: Losses
) -> list[Phrase]:
    """Names the round in which the chance moved furthest towards how things stand, and what moved it most."""
    starts = [*(at for at, moment in enumerate(positions.moments) if moment.step == "roll"), len(chart) - 1]
    percents, sign = [round(100 * chart[at][seat]) for at in starts], 1 if ahead else -1
    swings = [(after - before) * sign for before, after in pairwise(percents)]
    if max(swings) < _TURN:
        return []
    index = swings.index(max(swings))
    key, moves = "summary.rose" if ahead else "summary.fell", range(starts[index], starts[index + 1])
    turn = Phrase(key, round=index + 1, before=percents[index], after=percents[index + 1])
    causes: defaultdict[str, float] = defaultdict(float)
    for at in moves:
        causes[_cause(positions, at, seat)] += sign * (chart[at + 1][seat] - chart[at][seat])
    cause = max(causes, key=lambda each: causes[each])
    if ahead or cause in ("luck", "rivals"):
        return [turn, Phrase(f"summary.cause.{cause}")]
    if cause == "fists":
        erred = 2 * sum(losses.get(at, 0) for at in moves if isinstance(positions.moves[at], Fist)) >= causes[cause]
        return [turn, Phrase("summary.cause.fists.erred" if erred else "summary.cause.fists.guess")]
    numbers = [each.number for each in mistakes if each.round == index + 1]
    if not numbers:
        return [turn, Phrase("summary.cause.own.small")]
    return [turn, Phrase("summary.cause.own.shown", count=len(numbers), numbers=numbers)]


def _cause(positions: Positions, at: int, seat: int) -> str:
    move, before, after = positions.moves[at], positions.moments[at], positions.moments[at + 1]
    if isinstance(move, Roll) or (isinstance(move, Leave) and after.position.deck < before.position.deck):
        return "luck"
    return "fists" if isinstance(move, Fist) else "own" if move.seat == seat else "rivals"


def _habit(mistakes: Sequence[Mistake]) -> list[Phrase]:
    if not mistakes:
        return [Phrase("summary.no_habit")]
    kinds = [[each for each in mistakes if each.habit == mistake.habit] for mistake in mistakes if mistake.habit]
    if not kinds:
        return [Phrase("summary.no_pattern")]
    kind = max(kinds, key=lambda kind: sum(each.loss for each in kind))
    return [
        Phrase("summary.habit", advice=Phrase(f"habit.{kind[0].habit}")),
        Phrase("summary.examples", count=len(kind), numbers=[each.number for each in kind]),
    ]


def habit_of(positions: Positions, at: int, better: rules.Move) -> str | None:
    """Names the advice, `habit.KIND`, that the coach's move follows and the move played does not, if there is any."""
    config, state, played = positions.game.ruleset.numbers, positions.states[at], positions.core_moves[at]
    if state.step == ASSIGN:
        if better.workers > played.workers:
            return "dice.workers"
        needs = [workers_needed(state, seat) for seat in range(state.players)]
        return "dice.honey" if needs[played.seat] * state.players < sum(needs) else None
    if state.step == CUT:
        return "cut"
    if state.step == FIST:
        return _fist_habit(config, state, played, better)
    if state.step in (WORK, LEAVE):
        return _bee_habit(config, state, played, better)
    return _claim_habit(positions, at, better)


def _claim_habit(positions: Positions, at: int, better: rules.Move) -> str | None:
    config, state = positions.game.ruleset.numbers, positions.states[at]
    played, wanted = claim_of(state, positions.moves[at]), claim_of(state, from_core(positions.game.ruleset, better))
    if played is None or wanted is None:
        return _answer_habit(state, played, wanted)
    if sum(played) > sum(wanted) and share_taken(positions, at) not in (played, None):
        return "ask.less"
    if all(ours >= theirs for ours, theirs in zip(wanted, played, strict=True)):
        return "ask.more"
    hand = state.hand[better.seat]
    lacking = {
        "take.workers": min(wanted.workers, workers_needed(state, better.seat)) - played.workers,
        "take.honey": wanted.honey - played.honey,
        "take.queen": wanted.queen - played.queen,
    }
    kind = max(lacking, key=lambda each: lacking[each])
    if lacking[kind] > 0:
        return kind
    ours, theirs = (_best_own_yield(config, state, hand + pack(group)) for group in (wanted, played))
    return "take.tokens" if ours > theirs else None


def _answer_habit(state: State, played: Group | None, wanted: Group | None) -> str | None:
    """Compares the group of the one move that trims with an even share of the sky, as a player can by counting."""
    sky, waiting, needed = unpack(state.sky), bitset.size(not_done(state)), workers_needed(state, state.turn)
    if played is not None:
        if played.workers < needed and played.workers * waiting < sky.workers:
            return "accept.workers"
        return "accept.tokens" if sum(played) * waiting < sum(sky) else None
    if wanted is not None and needed and wanted.workers * waiting > sky.workers:
        return "trim.workers"
    return "trim.tokens" if wanted is not None and sum(wanted) * waiting > sum(sky) else None


def _best_own_yield(config: RuleConfig, state: State, hand: int) -> int:
    flowers = (flower_at(config, state, place) for place in range(config.fixed + config.face_up))
    return max(own_yield(config, flower, hand) for flower in flowers)


def _bee_habit(config: RuleConfig, state: State, played: rules.Move, better: rules.Move) -> str | None:
    went, wanted = (HIVE if move.kind == PASS else move.target for move in (played, better))
    if state.step == LEAVE and HIVE in (went, wanted):
        return "order"
    if went == wanted:
        return "order" if state.step == LEAVE else "puddle.first" if better.origin == PUDDLE else "puddle.keep"
    if HIVE in (went, wanted):
        return "work" if went == HIVE else "pass"
    if went == BRANCH and next_round(config, state):
        return "branch.less"
    hand = state.hand[played.seat]
    helpless = [
        place < FLOWER_PLACES and not own_yield(config, flower_at(config, state, place), hand)
        for place in (went, wanted)
    ]
    if helpless == [True, False]:
        return "flower.others"
    if wanted >= FLOWER_PLACES:
        return {COMB: "comb.more", BRANCH: "branch.more", PUDDLE: "puddle.more"}[wanted]
    if went >= FLOWER_PLACES:
        return "flowers.first"
    flowers = [flower_at(config, state, place) for place in (went, wanted)]
    sure, own = ([measure(config, flower, hand) for flower in flowers] for measure in (sure_yield, own_yield))
    if sure[1] > sure[0] and own[1] <= own[0]:
        return "flower.sure"
    if own[1] > own[0]:
        return "flower.own"
    rivals = (state.hand[seat] for seat in range(state.players) if seat != played.seat)
    return "flower.rivals" if any(own_yield(config, flowers[1], theirs) > own[1] for theirs in rivals) else None


def _fist_habit(config: RuleConfig, state: State, played: rules.Move, better: rules.Move) -> str | None:
    ours, theirs = (pollen(config, state, played.seat, move.group) for move in (better, played))
    if ours > theirs:
        return "fist.own"
    if ours == theirs and token_group.within(better.group, played.group) and next_round(config, state):
        return "fist.keep"
    places = [place for seat in range(state.players) if seat != played.seat for place in members(state.flowers[seat])]
    spoils = any(
        yield_at(config, state, place, played.group + rest) and not yield_at(config, state, place, better.group + rest)
        for rest in parts_of(config.tokens - state.hand[played.seat])
        for place in places
    )
    return "fist.rivals" if spoils else None
