"""Defines the kinds of flower and card. Reading, wording, drawing, the rulebook and the workshop all follow `KINDS`."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, reduce
from operator import or_
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Literal, TypeAlias

from pydantic import AfterValidator, BeforeValidator, ConfigDict, Discriminator, Tag, ValidationInfo, field_validator

from bzzz.game.formats.spelling import canonical, quoted
from bzzz.game.formats.validation import (
    FieldError,
    StrictModel,
    items,
    one_of,
    read_flag,
    read_list,
    read_word,
    text,
    whole,
)
from bzzz.game.group import COLOURS
from bzzz.locales import Phrase
from bzzz.rules import RuleConfig, bitset, constants, token_group, yields

PLACES = {"comb": constants.COMB, "branch": constants.BRANCH, "puddle": constants.PUDDLE, "hive": constants.HIVE}
SEASON = "season-"

# Its points if a condition holds, so much for each token, or its points whatever is played.
Payout: TypeAlias = Literal["conditional", "variable", "direct"]


@dataclass(frozen=True)
class KeyType:
    """Says what a flower's key holds, for forms and generated rulesets.

    The limits are those of a number, or of a list's length. A `side` is a colour, or a list of colours to add up.
    """

    type: Literal["colour", "colours", "side", "total", "number", "flag"]
    low: int = 1
    high: int = 1


def _not_a_place(flower_id: str) -> str:
    if flower_id.casefold() in PLACES or flower_id.casefold().startswith(SEASON):
        raise FieldError(Phrase("fault.reserved_id", found=quoted(flower_id)))
    return flower_id


def _different(colours: tuple[str, ...]) -> tuple[str, ...]:
    if len(set(colours)) < len(colours):
        raise FieldError(Phrase("fault.repeated_colour"))
    return colours


def _read_side(side: object) -> str | tuple[str, ...]:
    """Reads a colour or a list of colours. A list of one is read as that colour."""
    typed = read_list(side, 1, 2) if isinstance(side, list | tuple) else [side]
    colours = _different(tuple(read_word(colour, COLOURS) for colour in typed))
    return colours if len(colours) > 1 else colours[0]


def _listed(side: str | tuple[str, ...]) -> tuple[str, ...]:
    return (side,) if isinstance(side, str) else side


def _named(colours: Sequence[str]) -> list[Phrase]:
    return [Phrase(f"colour.{colour}") for colour in colours]


Colour = Annotated[str, one_of(COLOURS), KeyType("colour")]
Colours = Annotated[tuple[Colour, ...], items(1, 3), AfterValidator(_different), KeyType("colours", 1, 3)]
Side = Annotated[str | tuple[str, ...], BeforeValidator(_read_side), KeyType("side", 1, 2)]
Flag = Annotated[bool, BeforeValidator(read_flag), KeyType("flag")]
Points = Annotated[int, whole(1, 99), KeyType("number", 1, 99)]
Total = Annotated[int, whole(0, 60), KeyType("total", 0, 60)]


class Flower(StrictModel):
    """A kind is a subclass, whose fields are its keys in a ruleset, in the order in which they are written."""

    number: ClassVar[int]  # what the rules call the kind
    example: ClassVar[dict[str, Any]]  # a value for each key, from which a form starts
    synonyms: ClassVar[str] = ""  # other words for the kind, in lower case and without accents
    payout: ClassVar[Payout] = "conditional"
    house_rule: ClassVar[bool] = True  # whether the published summary lacks the kind

    id: Annotated[str, text(40), AfterValidator(_not_a_place)]
    kind: str

    @classmethod
    def key_types(cls) -> dict[str, KeyType]:
        """Returns the type of every key but `id` and `kind`."""
        return {
            key: next(each for each in field.metadata if isinstance(each, KeyType))
            for key, field in cls.model_fields.items()
            if key not in Flower.model_fields
        }

    @property
    def condition(self) -> Phrase:
        raise NotImplementedError

    @property
    def counted(self) -> tuple[str, ...]:
        """Returns the colours that the flower asks for, which its petals wear."""
        return getattr(self, "colours", ())

    @property
    def against(self) -> tuple[str, ...]:
        """Returns the colours with which the counted ones are compared."""
        return tuple(colour for colour in COLOURS if colour not in self.counted)

    @property
    def depends_on(self) -> tuple[str, ...]:
        """Returns the colours that can change the flower's yield."""
        found = yields.depends_on(self._config, 0)
        return tuple(colour for number, colour in enumerate(COLOURS) if bitset.has(found, number))

    @property
    def face_value(self) -> int:
        """Returns the flower's points, or 0 if it has none of its own."""
        return getattr(self, "points", 0)

    def write_config(self, config: RuleConfig, index: int) -> None:
        """Writes the flower in the form that the rules read."""
        config.kind[index] = self.number
        config.points[index] = self.face_value
        config.colours[index] = _colour_set(self.counted)
        config.against[index] = _colour_set(self.against)
        config.ties[index] = int(getattr(self, "ties", False))

    def yield_for(self, white: int = 0, yellow: int = 0, lilac: int = 0) -> int:
        """Returns what the flower pays when the fists together hold these tokens."""
        return yields.yield_of(self._config, 0, _packed((white, yellow, lilac)))

    @cached_property
    def _config(self) -> RuleConfig:
        config = RuleConfig()
        self.write_config(config, 0)
        return config


class Comparison(Flower):
    number = constants.COMPARISON
    example: ClassVar = {"more": "white", "than": "yellow", "points": 1, "ties": False}
    synonyms = "comparacion comparaciones"
    house_rule = False

    kind: Literal["comparison"]
    more: Side
    than: Side
    points: Points
    ties: Flag = False

    @field_validator("than")
    @classmethod
    def _another_colour(cls, than: str | tuple[str, ...], info: ValidationInfo) -> str | tuple[str, ...]:
        if set(_listed(than)) & set(_listed(info.data.get("more", ()))):
            raise FieldError(Phrase("fault.same_colour"))
        return than

    @property
    def counted(self) -> tuple[str, ...]:
        return _listed(self.more)

    @property
    def against(self) -> tuple[str, ...]:
        return _listed(self.than)

    @property
    def condition(self) -> Phrase:
        more, than = (
            Phrase("condition.sum", colours=_named(side)) if len(side) > 1 else _named(side)[0]
            for side in (self.counted, self.against)
        )
        return Phrase("condition.comparison.ties" if self.ties else "condition.comparison", more=more, than=than)


class Range(Flower):
    number = constants.RANGE
    example: ClassVar = {"colours": ["white"], "min": 1, "max": 2, "points": 1}
    synonyms = "margen margenes rango"
    house_rule = False

    kind: Literal["range"]
    colours: Colours
    min: Total
    max: Total
    points: Points

    @field_validator("max")
    @classmethod
    def _from_min(cls, high: int, info: ValidationInfo) -> int:
        if high < info.data.get("min", 0):
            raise FieldError(Phrase("fault.max_below_min", min=info.data["min"], max=high))
        return high

    def write_config(self, config: RuleConfig, index: int) -> None:
        super().write_config(config, index)
        config.low[index], config.high[index] = self.min, self.max

    @property
    def condition(self) -> Phrase:
        if len(self.colours) == len(COLOURS):
            tokens = Phrase("condition.in_all", count=self.max)
        elif len(self.colours) == 1:
            tokens = Phrase(f"colour.{self.colours[0]}.counted", count=self.max)
        else:
            tokens = Phrase("condition.together", colours=_named(self.colours))
        key = "condition.exactly" if self.min == self.max else "condition.range" if self.min else "condition.up_to"
        return Phrase(key, min=self.min, max=self.max, tokens=tokens)


class Variable(Flower):
    number = constants.VARIABLE
    example: ClassVar = {"colours": ["white"], "each": 1}
    synonyms = "variables"
    payout = "variable"
    house_rule = False

    kind: Literal["variable"]
    colours: Colours
    each: Annotated[int, whole(1, 9), KeyType("number", 1, 9)] = 1

    def write_config(self, config: RuleConfig, index: int) -> None:
        super().write_config(config, index)
        config.points[index] = self.each

    @property
    def condition(self) -> Phrase:
        colours = [Phrase(f"colour.{colour}.counted", count=1) for colour in self.colours]
        named = {"first": colours[0], "second": colours[-1]}
        if self.each == 1:  # stored logs hold these phrases, which take no points
            return Phrase(f"condition.variable.{len(colours)}", **named)
        return Phrase(f"condition.each.{len(colours)}", points=Phrase("points", count=self.each), **named)


class Direct(Flower):
    number = constants.DIRECT
    example: ClassVar = {"points": 1}
    synonyms = "directa directas directo directos"
    payout = "direct"
    house_rule = False

    kind: Literal["direct"]
    points: Points

    @property
    def condition(self) -> Phrase:
        return Phrase("condition.direct", points=Phrase("points", count=self.points))


class _Extreme(Flower):
    example: ClassVar = {"colour": "white", "points": 1, "ties": False}

    colour: Colour
    points: Points
    ties: Flag = False

    @property
    def counted(self) -> tuple[str, ...]:
        return (self.colour,)

    @property
    def condition(self) -> Phrase:
        return Phrase(f"condition.{self.kind}{'.ties' if self.ties else ''}", colour=Phrase(f"colour.{self.colour}"))


class Most(_Extreme):
    number = constants.MOST
    synonyms = "mayoria mas"

    kind: Literal["most"]


class Least(_Extreme):
    number = constants.LEAST
    synonyms = "minoria menos"

    kind: Literal["least"]


class Equal(Flower):
    number = constants.EQUAL
    example: ClassVar = {"colours": ["white", "yellow"], "points": 1}
    synonyms = "igual iguales igualdad"

    kind: Literal["equal"]
    colours: Annotated[tuple[Colour, ...], items(2, 3), AfterValidator(_different), KeyType("colours", 2, 3)]
    points: Points

    @property
    def condition(self) -> Phrase:
        first, second, *_ = _named(self.colours)
        return Phrase(f"condition.equal.{len(self.colours)}", first=first, second=second)


KINDS: dict[str, type[Flower]] = {
    "comparison": Comparison,
    "range": Range,
    "variable": Variable,
    "direct": Direct,
    "most": Most,
    "least": Least,
    "equal": Equal,
}
_SYNONYMS = {synonym: kind for kind, model in KINDS.items() for synonym in model.synonyms.split()}


class _UnknownKind(Flower):
    """This model is never valid. It reports the unknown kind, and any other fault that can be found without it."""

    model_config = ConfigDict(extra="ignore")
    kind: Annotated[str, BeforeValidator(lambda value: read_word(value, list(KINDS), _SYNONYMS))]


def canonical_kind(kind: str) -> str:
    return canonical(kind, _SYNONYMS)


def class_of(flower: Any) -> type[Flower]:
    kind = flower.get("kind") if isinstance(flower, Mapping) else getattr(flower, "kind", None)
    return KINDS.get(canonical_kind(kind), _UnknownKind) if isinstance(kind, str) else _UnknownKind


if TYPE_CHECKING:
    AnyFlower: TypeAlias = Flower
else:
    AnyFlower = Annotated[
        reduce(or_, (Annotated[model, Tag(f"[{model.__name__}]")] for model in (*KINDS.values(), _UnknownKind))),
        Discriminator(lambda flower: f"[{class_of(flower).__name__}]"),
    ]


def yield_bounds(flower: Flower, least: Sequence[int], most: Sequence[int]) -> tuple[int, int]:
    """Returns the least and the most that a flower can pay when each colour's count lies between these bounds."""
    return yields.yield_bounds(flower._config, 0, _packed(least), _packed(most))


def _colour_set(colours: Sequence[str]) -> int:
    return sum(bitset.only(COLOURS.index(colour)) for colour in colours)


def _packed(counts: Sequence[int]) -> int:
    return sum(token_group.of(colour, count) for colour, count in enumerate(counts))
