"""What was wrong with the move played, as sentences that can be checked against the rules and the record."""

from itertools import takewhile

from bzzz.coach.facts import facts_of
from bzzz.coach.facts.outlook import own_yield
from bzzz.coach.facts.shares import claim_of
from bzzz.coach.positions import Positions
from bzzz.game.convert import place_number
from bzzz.game.events import GroupTaken, Scored
from bzzz.game.group import Group, describe_group
from bzzz.game.moves import Fist, Leave, Move, Pass, Place, Propose, Trim
from bzzz.locales import Phrase
from bzzz.rules.constants import RESPOND, WORK
from bzzz.rules.yields import flower_at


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
    """The group with which the mover left that share-out, if the record goes so far."""
    seat = positions.core_moves[at].seat
    events = (event for moment in positions.moments[at + 1 :] for event in moment.events)
    return next((event.group for event in events if isinstance(event, GroupTaken) and event.seat == seat), None)


def differences(one: Group, other: Group) -> dict[str, Phrase]:
    """What the first has `more` of, and `less`, where there is any."""
    more, less = (Group(*(max(0, a - b) for a, b in zip(*pair, strict=True))) for pair in ((one, other), (other, one)))
    return {name: describe_group(group) for name, group in (("more", more), ("less", less)) if group}


def flower_of(positions: Positions, at: int, move: Move) -> int | None:
    """The one on which the move puts a bee."""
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
    """From the comb that the move finished."""
    for event in positions.moments[at + 1].events:
        if isinstance(event, Scored) and event.source == "comb" and event.seat != positions.core_moves[at].seat:
            return Phrase("mistake.comb.finish", name=positions.game.players[event.seat], count=event.points)
    return None


def _points(fact: Phrase) -> int:
    """That a bee's fact holds out."""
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
