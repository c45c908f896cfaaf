"""Puts flowers, places and moves into words."""

from collections.abc import Sequence
from typing import Literal, TypeAlias, get_args

from bzzz import rules
from bzzz.game.convert import place_number, unpack
from bzzz.game.group import Group, describe_group
from bzzz.game.moves import Assign, Choose, Cut, Fist, Leave, Move, Pass, Place, Propose, Roll, Trim
from bzzz.game.ruleset.flowers import PLACES, Flower, Payout
from bzzz.game.ruleset.model import Ruleset
from bzzz.locales import Phrase
from bzzz.rules import constants
from bzzz.rules.yields import flower_at

Style: TypeAlias = Literal["board", "report", "table", "rulebook"]

# The short styles have no text for a payout whose condition names the points already.
_TERMS: dict[Style, dict[Payout, str]] = {
    "board": {"conditional": "board.terms"},
    "report": {"conditional": "lab.report.pays"},
    "table": {payout: f"table.flower.{payout}" for payout in get_args(Payout)},
    "rulebook": {payout: f"rulebook.flower.{payout}" for payout in get_args(Payout)},
}


def describe_flower(flower: Flower, style: Style) -> Phrase:
    """Says what a flower pays and when: in a few words for the text board or a report, and otherwise in a sentence."""
    key = _TERMS[style].get(flower.payout)
    if key is None:
        return flower.condition
    points = {"points": Phrase("points", count=flower.face_value)} if flower.face_value else {}
    return Phrase(key, **points, condition=flower.condition)


def describe_place(ruleset: Ruleset, state: rules.State, name: str) -> Phrase:
    """Names a place. A flower goes by what it asks for, since its id is in one language only.

    If that fits several flowers, its points are added, and if those do too, its order among them.
    """
    config, place = ruleset.numbers, place_number(ruleset, name)
    for known, number in PLACES.items():
        if place == number:
            return Phrase(f"place.{known}")
    number, fixed = flower_at(config, state, place), place < config.fixed
    if number == constants.NO_CARD:
        return Phrase("place.empty")
    flower = ruleset.flowers[number] if fixed else ruleset.cards[number - config.fixed]
    words = Phrase("place.fixed" if fixed else "place.seasonal", condition=flower.condition)
    alike = [other for other in range(len(ruleset.flower_places)) if _same_condition(config, state, place, other)]
    twins = [other for other in alike if are_twins(config, state, place, other)]
    if len(twins) < len(alike) and flower.payout == "conditional":  # the other conditions name their points
        words = Phrase("place.worth", flower=words, points=Phrase("points", count=flower.face_value))
    if len(twins) > 1:
        words = Phrase("place.twin", flower=words, number=twins.index(place) + 1, total=len(twins))
    return words


def are_twins(config: rules.RuleConfig, state: rules.State, one: int, other: int) -> bool:
    """Says whether two places hold flowers that only their order tells apart."""
    if not _same_condition(config, state, one, other):
        return False
    return config.points[flower_at(config, state, one)] == config.points[flower_at(config, state, other)]


def _same_condition(config: rules.RuleConfig, state: rules.State, one: int, other: int) -> bool:
    if max(one, other) >= constants.FLOWER_PLACES or (one < config.fixed) != (other < config.fixed):
        return False
    first, second = flower_at(config, state, one), flower_at(config, state, other)
    terms = config.low, config.colours, config.kind, config.against, config.high, config.ties
    return constants.NO_CARD not in (first, second) and all(term[first] == term[second] for term in terms)


def describe_decision(ruleset: Ruleset, players: Sequence[str], state: rules.State, move: Move) -> Phrase:
    """Describes a legal move with no subject, for a reader who sees neither the board nor the earlier moves."""
    if isinstance(move, Choose):
        taken, left = map(describe_group, piles_of(state, move))
        return Phrase(f"decision.choose.{move.pile}", taken=taken, left=left)
    if isinstance(move, Pass) and state.step == constants.RESPOND:
        return Phrase("decision.accept", owner=players[state.owner], group=describe_group(unpack(state.offer)))
    phrase = describe_move(ruleset, players, state, move)
    return Phrase(phrase.key.replace("told.", "decision."), **phrase.params)


def piles_of(state: rules.State, move: Choose) -> tuple[Group, Group]:
    """Returns the pile that is taken, and then the one that is left."""
    first, second = unpack(state.offer), unpack(state.sky - state.offer)
    return (second, first) if move.pile else (first, second)


def describe_move(ruleset: Ruleset, players: Sequence[str], state: rules.State, move: Move) -> Phrase:
    """Describes a legal move, given the state before it. The description of a fist says what it holds."""
    if isinstance(move, Roll):
        return Phrase("told.roll", name=players[state.starter], first=move.dice[0], second=move.dice[1])
    name = players[move.seat]
    match move:
        case Assign(_, honey, workers):
            return Phrase("told.assign", name=name, group=describe_group(Group(honey=honey, workers=workers, queen=1)))
        case Propose(_, group):
            return Phrase("told.propose", name=name, group=describe_group(group))
        case Trim(_, group):
            removed = _without(unpack(state.offer), group)
            return Phrase("told.trim", name=name, removed=describe_group(removed), group=describe_group(group))
        case Pass():
            return Phrase("told.accept" if state.step == constants.RESPOND else "told.pass", name=name)
        case Cut(_, group):
            rest = _without(unpack(state.sky), group)
            return Phrase("told.cut", name=name, first=describe_group(group), second=describe_group(rest))
        case Choose(_, pile):
            return Phrase(f"told.choose.{pile}", name=name)
        case Place(_, origin, target):
            return Phrase(f"told.place.{origin}", name=name, target=describe_place(ruleset, state, target))
        case Fist(_, group):
            return describe_fist(name, group)
        case Leave(_, origin, target):
            flower, to = describe_place(ruleset, state, origin), describe_place(ruleset, state, target)
            return Phrase("told.home" if target == "hive" else "told.leave", name=name, flower=flower, target=to)


def describe_fist(name: str, fist: Group) -> Phrase:
    return Phrase("told.fist" if fist else "told.fist.empty", name=name, group=describe_group(fist))


def _without(whole: Group, part: Group) -> Group:
    return Group(*(count - taken for count, taken in zip(whole, part, strict=True)))
