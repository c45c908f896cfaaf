"""A fist, against all that the others' may hold."""

from bzzz.coach.facts.outlook import next_round, parts_of, pollen
from bzzz.game.base import GameBase, state_of
from bzzz.game.convert import members, place_name, unpack
from bzzz.game.group import describe_group
from bzzz.game.text.describe import describe_place
from bzzz.locales import Phrase
from bzzz.rules.yields import yield_at


def of_fist(game: GameBase, seat: int, fist: int) -> list[Phrase]:
    config, state = game.ruleset.numbers, state_of(game)
    if not state.hand[seat]:
        return [Phrase("why.fist.forced")]
    others = parts_of(config.tokens - state.hand[seat])  # the first is nothing
    totals = [fist + theirs for theirs in others]
    own = [pollen(config, state, seat, total) for total in totals]
    facts = [fact for fact in (_of_pollen(own), _of_spoiling(game, seat, fist, others)) if fact]
    if not facts and state.flowers[seat]:
        facts.append(Phrase("why.fist.dry"))
    kept = state.hand[seat] - fist
    if kept and (later := next_round(config, state, totals)):
        facts.append(Phrase("why.fist.keep", group=describe_group(unpack(kept)), later=later))
    return facts or [Phrase("why.fist.no_bee")]


def _of_pollen(own: list[int]) -> Phrase | None:
    least, alone, most = min(own), own[0], max(own)
    if least and least == alone:
        return Phrase("why.fist.sure", count=least)
    if alone:
        if least:
            return Phrase("why.fist.between", count=alone, least=least)
        return Phrase("why.fist.alone", count=alone)
    return Phrase("why.fist.others", count=most) if most else None


def _of_spoiling(game: GameBase, seat: int, fist: int, others: list[int]) -> Phrase | None:
    """The richest of the rivals' flowers that the fist stops for certain, or else one that it may."""
    config, state = game.ruleset.numbers, state_of(game)
    spoilt = []
    for rival in range(state.players if fist else 0):
        for place in members(state.flowers[rival] if rival != seat else 0):
            without, given = ([yield_at(config, state, place, each + own) for each in others] for own in (0, fist))
            if lost := max(points * (not left) for points, left in zip(without, given, strict=True)):
                spoilt.append((not any(given), lost, rival, place))
    if not spoilt:
        return None
    certain, _, rival, place = max(spoilt)
    flower = describe_place(game.ruleset, state, place_name(game.ruleset, place))
    return Phrase("why.fist.stops" if certain else "why.fist.spoils", name=game.players[rival], flower=flower)
