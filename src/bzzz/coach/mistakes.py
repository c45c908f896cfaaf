"""Says what was wrong with the move played, and why another is better, in sentences that can be checked."""

from itertools import takewhile
from math import sqrt
from statistics import fmean, stdev

from bzzz.coach.analysis import POINT_SOURCES, Positions, best_reply, points_this_round
from bzzz.coach.facts import claim_of, facts_of, joined, may_be_trimmed, of_group
from bzzz.coach.outlook import next_round, own_yield
from bzzz.game.base import state_of
from bzzz.game.convert import from_core, place_number, to_core
from bzzz.game.events import GroupTaken, Scored
from bzzz.game.group import Group, describe_group
from bzzz.game.moves import Choose, Cut, Fist, Leave, Move, Pass, Place, Propose, Trim
from bzzz.game.text.describe import piles_of
from bzzz.locales import Phrase
from bzzz.rules.constants import RESPOND, WORK
from bzzz.rules.rng import derive
from bzzz.rules.yields import flower_at

_TRIALS = 32
_MOST_FACTS = 2
# Facts that speak against a move. Any other, said of the move played, would read as praise.
_DRAWBACKS = (
    "why.branch",
    "why.comb.behind",
    "why.comb.finish.unpaid",
    "why.comb.stuck",
    "why.fist.dry",
    "why.fist.others",
    "why.flower.clash",
    "why.flower.never",
    "why.group.idle",
    "why.puddle.last",
)


def why_better(positions: Positions, at: int, better: Move) -> tuple[Phrase | None, Phrase]:
    """Returns what was wrong with the move played, if that can be said, and what the coach's move gains."""
    sentences = [*_contrast(positions, at, better), *filter(None, [_from_trials(positions, at, better)])]
    faults = [each for each in sentences if each.key.startswith(("mistake.", "reason.played"))]
    return _in_turn(faults) if faults else None, _in_turn(sentences[len(faults) :])


def _in_turn(sentences: list[Phrase]) -> Phrase:
    first, *rest = sentences
    return Phrase("reason.then", first=first, second=_in_turn(rest)) if rest else first


def _contrast(positions: Positions, at: int, better: Move) -> list[Phrase]:
    """Returns the sentences that need no trials. Those about the move played come first."""
    moment, state, played = positions.moments[at], positions.states[at], positions.moves[at]
    if isinstance(played, Cut) and isinstance(better, Cut):
        return _of_cuts(positions, at, played, better)
    ours, theirs = facts_of(moment, better), facts_of(moment, played)
    drawbacks = [fact for fact in theirs if fact not in ours and fact.key.startswith(_DRAWBACKS)]
    claim = claim_of(state, played)
    held = claim is None or isinstance(played, Choose) or claim == share_taken(positions, at)
    unsure = may_be_trimmed(positions.game.ruleset.numbers, state, better)
    sentences = (
        *faults_of(positions, at, better),
        Phrase("reason.played", why=drawbacks[0]) if drawbacks and held else None,
        _difference(positions, at, better),
        Phrase("reason.better.if" if unsure else "reason.better", why=_gains(ours, theirs)),
    )
    return list(filter(None, sentences))


def _gains(ours: list[Phrase], theirs: list[Phrase]) -> Phrase:
    """Returns the facts of the coach's move that the other does not match, if there are any."""
    counts = {fact.key: fact.params["count"] for fact in theirs if fact.key in ("why.group.honey", "why.group.bees")}

    def is_matched(fact: Phrase) -> bool:
        own, other = fact.params.get("count"), counts.get(fact.key)
        return fact in theirs or (isinstance(own, int) and isinstance(other, int) and own < other)

    return joined(([fact for fact in ours if not is_matched(fact)] or ours)[:_MOST_FACTS])


def _difference(positions: Positions, at: int, better: Move) -> Phrase | None:
    theirs = claim_of(positions.states[at], positions.moves[at])
    if theirs is None or not isinstance(better, Propose | Trim):
        return None
    parts = differences(better.group, theirs)
    return Phrase(f"reason.claim.{'.'.join(parts)}", **parts)


def _of_cuts(positions: Positions, at: int, played: Cut, better: Cut) -> list[Phrase]:
    """Compares two cuts, each by the pile that a good rival would leave."""
    moment = positions.moments[at]
    (taken, poor), (_, good) = (_piles_after(positions, at, cut) for cut in (played, better))
    ours, theirs = (of_group(moment, played.seat, pile) for pile in (good, poor))
    name = positions.game.players[moment.play(played).to_move[0]]
    return [
        Phrase("mistake.cut", name=name, taken=describe_group(taken), left=describe_group(poor)),
        Phrase("reason.cut", group=describe_group(good), why=_gains(ours, theirs)),
    ]


def _piles_after(positions: Positions, at: int, cut: Cut) -> tuple[Group, Group]:
    state = state_of(positions.moments[at].play(cut))
    choice = from_core(positions.game.ruleset, best_reply(positions, at, state, state.turn))
    assert isinstance(choice, Choose)
    return piles_of(state, choice)


def _from_trials(positions: Positions, at: int, better: Move) -> Phrase | None:
    """Returns the mover's largest gain this round, or else a rival's largest loss, if it stands out from the noise."""
    config, state = positions.game.ruleset.numbers, positions.states[at]
    targets = [move.target for move in (better, positions.moves[at]) if isinstance(move, Place | Leave)]
    if "branch" in targets and next_round(config, state):
        return None  # one round shows neither what the branch pays nor what the bee would have earned
    seed, played = derive(derive(positions.seed, -_TRIALS), at), positions.core_moves[at]
    moves, seats = (to_core(positions.game.ruleset, better), played), range(state.players)
    trials = [
        [points_this_round(positions, at, move, derive(seed, trial)) for move in moves] for trial in range(_TRIALS)
    ]

    def gains(seat: int, *sources: str) -> list[int]:
        return [sum(ours[seat][each] - theirs[seat][each] for each in sources) for ours, theirs in trials]

    totals = [gains(seat, *POINT_SOURCES) for seat in seats]
    means = list(map(fmean, totals))
    clear = [abs(means[seat]) >= max(1, 2 * stdev(totals[seat]) / sqrt(_TRIALS)) for seat in seats]
    if clear[played.seat] and means[played.seat] > 0:
        source = max(POINT_SOURCES, key=lambda each: sum(gains(played.seat, each)))
        if 2 * sum(gains(played.seat, source)) <= sum(totals[played.seat]):
            return Phrase("reason.trials.mixed", count=round(means[played.seat]))
        return Phrase("reason.trials.own", count=round(means[played.seat]), source=Phrase(f"reason.source.{source}"))
    rivals = [seat for seat in seats if seat != played.seat and clear[seat] and means[seat] < 0]
    if not rivals:
        return None
    rival = min(rivals, key=lambda seat: means[seat])
    flower = flower_of(positions, at, better)
    blocks = flower is not None and own_yield(config, flower, state.hand[rival]) > 0
    key = "reason.trials.block" if blocks else "reason.trials.rival"
    return Phrase(key, name=positions.game.players[rival], count=round(-means[rival]))


def faults_of(positions: Positions, at: int, better: Move) -> list[Phrase]:
    played = positions.moves[at]
    if isinstance(played, Propose | Trim) or positions.states[at].step == RESPOND:
        faults = [_of_claim(positions, at, better)]
    elif isinstance(played, Fist) and isinstance(better, Fist):
        faults = [_of_fist(played.group, better.group)]
    else:
        faults = [_of_bee(positions, at, better), _flower_left(positions, at, better)]
    return list(filter(None, faults))


def share_taken(positions: Positions, at: int) -> Group | None:
    """Returns the group with which the mover left that share-out, if the record goes so far."""
    seat = positions.core_moves[at].seat
    events = (event for moment in positions.moments[at + 1 :] for event in moment.events)
    return next((event.group for event in events if isinstance(event, GroupTaken) and event.seat == seat), None)


def differences(one: Group, other: Group) -> dict[str, Phrase]:
    """Returns what the first has `more` of, and `less`, where there is any."""
    more, less = (Group(*(max(0, a - b) for a, b in zip(*pair, strict=True))) for pair in ((one, other), (other, one)))
    return {name: describe_group(group) for name, group in (("more", more), ("less", less)) if group}


def flower_of(positions: Positions, at: int, move: Move) -> int | None:
    """Returns the flower on which the move puts a bee, if there is one."""
    ruleset = positions.game.ruleset
    if isinstance(move, Place) and move.target in ruleset.flower_places:
        return flower_at(ruleset.numbers, positions.states[at], place_number(ruleset, move.target))
    return None


def _of_claim(positions: Positions, at: int, better: Move) -> Phrase | None:
    claim, taken = claim_of(positions.states[at], positions.moves[at]), share_taken(positions, at)
    if taken is None:
        return None
    if taken == claim:
        return Phrase("mistake.trim") if isinstance(better, Pass) else None
    return Phrase("mistake.accepted" if claim is None else "mistake.trimmed", group=describe_group(taken))


def _of_fist(played: Group, better: Group) -> Phrase:
    parts = differences(played, better)
    return Phrase(f"mistake.fist.{'.'.join(parts)}", **parts)


def _of_bee(positions: Positions, at: int, better: Move) -> Phrase | None:
    config, played = positions.game.ruleset.numbers, positions.moves[at]
    if isinstance(played, Pass):
        return Phrase("mistake.pass")
    if not isinstance(played, Place | Leave):
        return None
    own, best = (facts_of(positions.moments[at], move)[0] for move in (played, better))
    if (flower := flower_of(positions, at, played)) is not None:
        if own.key == "why.flower.others" != best.key:
            return Phrase("mistake.flower.others")
        if 0 < (most := own_yield(config, flower, config.tokens)) < _points(best):
            return Phrase("mistake.flower.poor", count=most)
        if own.key == "why.flower.own" and best.key not in (own.key, "why.flower.others"):
            return Phrase("mistake.flower.own")
    if own.key.startswith("why.comb.finish") and (gift := _rivals_prize(positions, at)):
        return gift
    if best.key == "why.pass.workers" and played.origin == "hive":
        return Phrase("mistake.worker")
    if own.key == best.key:
        return None
    if own.key in ("why.puddle.wait", "why.puddle.later"):
        return Phrase("mistake.puddle")
    return Phrase("mistake.comb") if own.key == "why.comb.join" else None


def _rivals_prize(positions: Positions, at: int) -> Phrase | None:
    """Names a rival's prize from the comb that the move finished."""
    for event in positions.moments[at + 1].events:
        if isinstance(event, Scored) and event.source == "comb" and event.seat != positions.core_moves[at].seat:
            return Phrase("mistake.comb.finish", name=positions.game.players[event.seat], count=event.points)
    return None


def _points(fact: Phrase) -> int:
    """Returns the points that a fact about a bee promises."""
    points = fact.params.get("prize", fact)
    count = points.params.get("count") if isinstance(points, Phrase) and not fact.key.startswith("why.pass") else 0
    return count if isinstance(count, int) else 0


def _flower_left(positions: Positions, at: int, better: Move) -> Phrase | None:
    if not isinstance(better, Place) or flower_of(positions, at, better) is None:
        return None
    for later in takewhile(lambda each: positions.states[each].step == WORK, range(at, len(positions.moves))):
        move = positions.moves[later]
        if isinstance(move, Place) and move.target == better.target and move.seat != better.seat:
            return Phrase("mistake.left", name=positions.game.players[move.seat])
    return None
