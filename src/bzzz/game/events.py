"""What a move can cause, as `Game.events` gives it. All of it is public."""

import re
from dataclasses import dataclass, field, fields
from functools import cache
from typing import Any

from bzzz.game.group import Group
from bzzz.game.moves import Move
from bzzz.game.position import jsonable
from bzzz.locales import Phrase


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
    """Any move but a fist."""

    move: Move


@dataclass(frozen=True, slots=True)
class FistClosed(Event):
    seat: int


@dataclass(frozen=True, slots=True)
class GroupTaken(Event):
    seat: int
    group: Group


@dataclass(frozen=True, slots=True)
class Scored(Event):
    """`source` is `honey`, `fixed`, `seasonal`, `comb` or `branch`."""

    seat: int
    points: int
    source: str


@dataclass(frozen=True, slots=True)
class FistsOpened(Event):
    fists: tuple[Group, ...]
    played: Group
    yields: dict[str, int]


@dataclass(frozen=True, slots=True)
class CombFinished(Event):
    pass


@dataclass(frozen=True, slots=True)
class CardDrawn(Event):
    place: str
    card: str


@dataclass(frozen=True, slots=True)
class DeckRanOut(Event):
    place: str


@dataclass(frozen=True, slots=True)
class RoundBegan(Event):
    round: int
    starter: int
    last: bool


@dataclass(frozen=True, slots=True)
class GameOver(Event):
    winners: tuple[int, ...]
