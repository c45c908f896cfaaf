"""Flowers and cards, as a ruleset describes them."""

from collections.abc import Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Annotated, Any, Literal, TypeAlias

from pydantic import AfterValidator, ConfigDict, Discriminator, Tag, ValidationInfo, field_validator

from bzzz.game.formats.fields import FieldError, StrictModel, items, one_of, text, whole
from bzzz.game.formats.spelling import canonical, quoted
from bzzz.game.group import COLOURS
from bzzz.locales import Phrase
from bzzz.rules import RuleConfig, bitset, constants, token_group
from bzzz.rules.yields import yield_of

KINDS = ("comparison", "range", "variable", "direct", "most", "least")
PLACES = {"comb": constants.COMB, "branch": constants.BRANCH, "puddle": constants.PUDDLE, "hive": constants.HIVE}
SEASON = "season-"


def _not_a_place(flower_id: str) -> str:
    if flower_id.casefold() in PLACES or flower_id.casefold().startswith(SEASON):
        raise FieldError(Phrase("fault.reserved_id", found=quoted(flower_id)))
    return flower_id


def _different(colours: tuple[str, ...]) -> tuple[str, ...]:
    if len(set(colours)) < len(colours):
        raise FieldError(Phrase("fault.repeated_colour"))
    return colours


Colour = Annotated[str, one_of(COLOURS)]
Colours = Annotated[tuple[Colour, ...], items(1, len(COLOURS)), AfterValidator(_different)]
Points = Annotated[int, whole(1, 99)]
Total = Annotated[int, whole(0, 60)]


class _Flower(StrictModel):
    id: Annotated[str, text(40), AfterValidator(_not_a_place)]
    kind: str

    def yield_for(self, white: int = 0, yellow: int = 0, lilac: int = 0) -> int:
        """What it pays when the fists together hold these tokens."""
        played = (
            token_group.of(constants.WHITE, white)
            + token_group.of(constants.YELLOW, yellow)
            + token_group.of(constants.LILAC, lilac)
        )
        return yield_of(self._config, 0, played)

    @cached_property
    def _config(self) -> RuleConfig:
        config = RuleConfig(kind=[0], points=[0], colours=[0], against=[0], low=[0], high=[0])
        write_flower(config, 0, self)
        return config


class Comparison(_Flower):
    kind: Literal["comparison"]
    more: Colour
    than: Colour
    points: Points

    @field_validator("than")
    @classmethod
    def _another_colour(cls, than: str, info: ValidationInfo) -> str:
        if than == info.data.get("more"):
            raise FieldError(Phrase("fault.same_colour"))
        return than

    @property
    def condition(self) -> Phrase:
        return Phrase("condition.comparison", more=Phrase(f"colour.{self.more}"), than=Phrase(f"colour.{self.than}"))


class Range(_Flower):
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

    @property
    def condition(self) -> Phrase:
        if len(self.colours) == len(COLOURS):
            tokens = Phrase("condition.in_all", count=self.max)
        elif len(self.colours) == 1:
            tokens = Phrase(f"colour.{self.colours[0]}.counted", count=self.max)
        else:
            tokens = Phrase("condition.together", colours=[Phrase(f"colour.{colour}") for colour in self.colours])
        key = "condition.exactly" if self.min == self.max else "condition.range"
        return Phrase(key, min=self.min, max=self.max, tokens=tokens)


class Variable(_Flower):
    kind: Literal["variable"]
    colours: Colours

    @property
    def condition(self) -> Phrase:
        colours = [Phrase(f"colour.{colour}.counted", count=1) for colour in self.colours]
        return Phrase(f"condition.variable.{len(colours)}", first=colours[0], second=colours[-1])


class Direct(_Flower):
    kind: Literal["direct"]
    points: Points

    @property
    def condition(self) -> Phrase:
        return Phrase("condition.direct", points=Phrase("points", count=self.points))


class Extreme(_Flower):
    kind: Literal["most", "least"]
    colour: Colour
    points: Points

    @property
    def condition(self) -> Phrase:
        return Phrase(f"condition.{self.kind}", colour=Phrase(f"colour.{self.colour}"))


class _OfNoKind(_Flower):
    """Never valid: it reports the kind, and whatever else can be judged without knowing it."""

    model_config = ConfigDict(extra="ignore")
    kind: Annotated[str, one_of(KINDS)]


Flower: TypeAlias = Comparison | Range | Variable | Direct | Extreme
_CLASSES: dict[str, type[StrictModel]] = dict(
    zip(KINDS, (Comparison, Range, Variable, Direct, Extreme, Extreme), strict=True)
)


def class_of(flower: Any) -> type[StrictModel]:
    kind = flower.get("kind") if isinstance(flower, Mapping) else getattr(flower, "kind", None)
    return _CLASSES.get(canonical(kind), _OfNoKind) if isinstance(kind, str) else _OfNoKind


if TYPE_CHECKING:
    AnyFlower: TypeAlias = Flower
else:
    AnyFlower = Annotated[
        Annotated[Comparison, Tag("[Comparison]")]
        | Annotated[Range, Tag("[Range]")]
        | Annotated[Variable, Tag("[Variable]")]
        | Annotated[Direct, Tag("[Direct]")]
        | Annotated[Extreme, Tag("[Extreme]")]
        | Annotated[_OfNoKind, Tag("[_OfNoKind]")],
        Discriminator(lambda flower: f"[{class_of(flower).__name__}]"),
    ]


def write_flower(config: RuleConfig, index: int, flower: _Flower) -> None:
    """Puts a flower into the form that the rules read."""
    keys = flower.model_dump()
    colours = keys.get("colours") or [keys[key] for key in ("colour", "more") if key in keys]
    against = [keys["than"]] if "than" in keys else [colour for colour in COLOURS if colour not in colours]
    config.kind[index] = KINDS.index(flower.kind)
    config.points[index] = keys.get("points", 0)
    config.colours[index] = sum(bitset.only(COLOURS.index(colour)) for colour in colours)
    config.against[index] = sum(bitset.only(COLOURS.index(colour)) for colour in against)
    config.low[index], config.high[index] = keys.get("min", 0), keys.get("max", 0)
