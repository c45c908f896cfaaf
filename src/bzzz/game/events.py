"""Defines the events that a move can cause, and makes them from the rules' log. No event holds a secret."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, fields
from functools import cache
from typing import Any, NamedTuple

from bzzz import rules
from bzzz.game.convert import SOURCES, members, place_name, unpack
from bzzz.game.group import Group, describe_group
from bzzz.game.moves import Fist, Move
from bzzz.game.position import jsonable, yields_of
from bzzz.game.ruleset.model import Ruleset
from bzzz.game.text.describe import describe_move
from bzzz.locales import Phrase
from bzzz.rules import constants
from bzzz.rules.comb import comb_is_open
from bzzz.rules.rounds import is_last_round


@cache
def _snake_case(name: str) -> str:
    return re.sub("(?<=.)(?=[A-Z])", "_", name).lower()


@dataclass(frozen=True, slots=True)
class Event:
    phrase: Phrase = field(kw_only=True, compare=False, repr=False)

    def say(self, language: str = "en") -> str:
        return self.phrase.say(language)

    def to_json(self) -> dict[str, Any]:
        values = {each.name: getattr(self, each.name) for each in fields(self) if not each.kw_only}
        return {
            "event": _snake_case(type(self).__name__),
            **{name: value.to_json() if isinstance(value, Move) else jsonable(value) for name, value in values.items()},
            "says": self.phrase.to_json(),
        }


@dataclass(frozen=True, slots=True)
class Moved(Event):
    """A move other than a fist was made."""

    move: Move


@dataclass(frozen=True, slots=True)
class FistClosed(Event):
    """A seat closed its fist."""

    seat: int


@dataclass(frozen=True, slots=True)
class GroupTaken(Event):
    """A seat took a group from the sky."""

    seat: int
    group: Group


@dataclass(frozen=True, slots=True)
class Scored(Event):
    """A seat scored points. `source` is `honey`, `fixed`, `seasonal`, `comb` or `branch`."""

    seat: int
    points: int
    source: str


@dataclass(frozen=True, slots=True)
class FistsOpened(Event):
    """All the fists opened. `yields` says what each flower pays for them."""

    fists: tuple[Group, ...]
    played: Group
    yields: dict[str, int]


@dataclass(frozen=True, slots=True)
class CombFinished(Event):
    """The comb's last cell was filled."""


@dataclass(frozen=True, slots=True)
class CardDrawn(Event):
    """A card was turned up on a seasonal place."""

    place: str
    card: str


@dataclass(frozen=True, slots=True)
class DeckRanOut(Event):
    """A seasonal place needed a card, and the deck had none."""

    place: str


@dataclass(frozen=True, slots=True)
class RoundBegan(Event):
    """A new round began."""

    round: int
    starter: int
    last: bool


@dataclass(frozen=True, slots=True)
class GameOver(Event):
    """The game ended."""

    winners: tuple[int, ...]


class MoveResult(NamedTuple):
    before: rules.State
    move: Move
    log: rules.Log


def events_of(ruleset: Ruleset, players: Sequence[str], result: MoveResult, after: rules.State) -> Iterator[Event]:
    before, move, log = result
    if isinstance(move, Fist):
        yield FistClosed(move.seat, phrase=Phrase("told.fist_closed", name=players[move.seat]))
    else:
        yield Moved(move, phrase=describe_move(ruleset, players, before, move))
    for row in range(log.rows):
        yield _event(ruleset, players, after, log, row)


def _scored_for(ruleset: Ruleset, state: rules.State, log: rules.Log, row: int) -> str:
    """Returns the source of a row's points, or a word of its own for two payments that share a source with another."""
    source, earlier = log.second[row], range(row)
    if source == constants.FROM_COMB and all(log.event[each] != constants.COMB_FINISHED for each in earlier):
        return "unfinished"
    if source == constants.FROM_BRANCH:
        paid = sum(
            log.first[each] for each in earlier if log.event[each] == constants.SCORED and log.second[each] == source
        )
        if paid >= sum(ruleset.branch.spaces[: state.on_branch]):
            return "majority"
    return SOURCES[source]


def _event(ruleset: Ruleset, players: Sequence[str], state: rules.State, log: rules.Log, row: int) -> Event:
    event, seat, first, second = log.event[row], log.seat[row], log.first[row], log.second[row]
    match event:
        case constants.GROUP_TAKEN:
            group = unpack(first)
            key = "told.taken" if group else "told.taken.nothing"
            return GroupTaken(seat, group, phrase=Phrase(key, name=players[seat], group=describe_group(group)))
        case constants.SCORED:
            key = f"told.scored.{_scored_for(ruleset, state, log, row)}"
            phrase = Phrase(key, name=players[seat], points=Phrase("points", count=first))
            return Scored(seat, first, SOURCES[second], phrase=phrase)
        case constants.FISTS_OPENED:
            fists, played = tuple(map(unpack, state.opened[: state.players])), unpack(first)
            phrase = Phrase("told.opened" if played else "told.opened.empty", played=describe_group(played))
            return FistsOpened(fists, played, yields_of(ruleset, state), phrase=phrase)
        case constants.COMB_FINISHED:
            key = "told.comb" if comb_is_open(ruleset.numbers, state) else "told.comb.last"
            return CombFinished(phrase=Phrase(key))
        case constants.CARD_DRAWN:
            card = ruleset.cards[second]
            phrase = Phrase("told.card", condition=card.condition)
            return CardDrawn(place_name(ruleset, first), card.id, phrase=phrase)
        case constants.DECK_RAN_OUT:
            return DeckRanOut(place_name(ruleset, first), phrase=Phrase("told.ran_out"))
        case constants.ROUND_BEGAN:
            last = is_last_round(ruleset.numbers, state)
            phrase = Phrase("told.round.last" if last else "told.round", round=first, name=players[seat])
            return RoundBegan(first, seat, last, phrase=phrase)
        case constants.GAME_OVER:
            winners = members(rules.leaders(state))
            points = Phrase("points", count=state.score[winners[0]])
            names = [players[winner] for winner in winners]
            return GameOver(winners, phrase=Phrase("told.over", names=names, count=len(names), points=points))
    raise NotImplementedError(f"the rules logged an unknown event, {event}")
