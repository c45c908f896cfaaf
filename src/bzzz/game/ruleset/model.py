"""Defines a ruleset, which holds every number of a game. docs/formats.md describes its keys."""

import json
import os
from collections.abc import Generator, Iterator, Mapping, Sequence
from dataclasses import FrozenInstanceError
from functools import cache, cached_property, lru_cache
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, ModelWrapValidatorHandler, ValidationError, model_validator

from bzzz.game.errors import BadFile, Fault
from bzzz.game.formats.decoding import decode, read_bytes
from bzzz.game.formats.parsing import parse_json, parse_toml
from bzzz.game.formats.spelling import canonical, canonical_keys, composed, quoted, shows_nothing, suggesting
from bzzz.game.formats.validation import (
    MAX_FAULTS,
    FieldError,
    StrictModel,
    as_whole,
    choice,
    fault_at,
    faults_of,
    items,
    read_format,
    text,
    whole,
)
from bzzz.game.ruleset.flowers import SEASON, AnyFlower, Flower, canonical_kind, class_of
from bzzz.game.ruleset.synonyms import KEY_SPELLINGS, KEY_SYNONYMS, RULESET_SYNONYMS
from bzzz.locales import Phrase
from bzzz.rules import RuleConfig, bitset, constants, token_group
from bzzz.rules.comb import comb_after

FORMAT = 1
LONGEST_NAME = 60
_FOLDER = Path(__file__).parents[2] / "rulesets"
BUNDLED = tuple(sorted((path.stem for path in _FOLDER.glob("*.toml")), key=lambda name: (name != "standard", name)))
# The unlisted ones load by name too, but players are not offered them.
NAMED = {path.stem: path for path in _FOLDER.rglob("*.toml")}


def _read_bees(bees: object) -> object:
    if isinstance(bees, Mapping):
        players = [as_whole(key.rstrip("\0")) for key in bees]
        if not players:
            raise FieldError(Phrase("fault.no_players"))
        if any(players.count(count) > 1 for count in range(constants.MAX_PLAYERS + 1)):
            raise FieldError(Phrase("fault.repeated_players"))
    return bees


Count = Annotated[int, whole(0, 20)]
Prize = Annotated[int, whole(0, 99)]
Players = Annotated[int, whole(2, constants.MAX_PLAYERS)]
Die = Annotated[tuple[Count, ...], items(1, constants.MAX_FACES)]
Prizes = Annotated[tuple[Prize, ...], items(0, constants.MAX_PRIZES)]

# The readings: each word with its other spellings.
_ANSWERS = {"once": "una-vez una-sola-vez", "until-all-pass": "hasta-que-todos-pasen hasta-que-pasen-todos"}
_NEXT = {
    "first-waiting": "primero-en-espera primero-que-espera el-primero-que-espera",
    "after-taker": "after-the-taker tras-quien-toma tras-el-que-toma después-de-quien-toma después-del-que-toma",
}
_LAST = {"repeats": "repeat repite se-repite repetir", "closes": "close cierra se-cierra cerrar"}
_TIES = {
    "earlier": "earliest anterior antes primero el-primero",
    "shared": "share compartido compartidos se-comparten repartido repartidos se-reparten",
}
_UNFINISHED = {"nothing": "nada no-paga no-puntúa", "pays": "pay paga puntúa"}


class Tokens(StrictModel):
    white: Count
    yellow: Count
    lilac: Count


class ShareOut(StrictModel):
    answers: Annotated[str, choice(_ANSWERS)] = "once"
    next: Annotated[str, choice(_NEXT)] = "first-waiting"


class CombTile(StrictModel):
    cells: Annotated[int, whole(1, constants.MAX_CELLS)]
    prizes: Prizes


class Comb(CombTile):
    """This is the first comb, with the later ones and the readings that hold for them all."""

    later: Annotated[tuple[CombTile, ...], items(0, constants.MAX_COMBS - 1)] = ()
    last: Annotated[str, choice(_LAST)] = "repeats"
    ties: Annotated[str, choice(_TIES)] = "earlier"
    unfinished: Annotated[str, choice(_UNFINISHED)] = "nothing"

    @property
    def series(self) -> tuple[CombTile, ...]:
        """Returns every comb, in the order in which they are built."""
        return (self, *self.later)


class Branch(StrictModel):
    spaces: Annotated[tuple[Prize, ...], items(0, constants.MAX_SPACES)]
    prizes: Prizes = ()
    ties: Annotated[str, choice(_TIES)] = "earlier"


class Season(StrictModel):
    in_play: Annotated[int, whole(1, constants.MAX_CARDS)]
    face_up: Annotated[int, whole(1, constants.MAX_FACE_UP)]


class Length(StrictModel):
    max_rounds: Annotated[int, whole(1, constants.MAX_ROUNDS)]


class _FrozenConfig(RuleConfig):
    """This config cannot be changed, since every game of a ruleset shares it and a copy for each would be slow."""

    __slots__ = ()

    @classmethod
    def of(cls, config: RuleConfig) -> Self:
        values: dict[str, Any] = {
            name: tuple(value) if isinstance(value := getattr(config, name), list) else value
            for name in RuleConfig.__slots__
        }
        return cls(**values)

    def __setattr__(self, name: str, value: object) -> None:
        if hasattr(self, name):
            raise FrozenInstanceError(f"cannot assign to field {name!r}")
        super().__setattr__(name, value)

    def __delattr__(self, name: str) -> None:
        raise FrozenInstanceError(f"cannot delete field {name!r}")


class Ruleset(StrictModel):
    """A ruleset is immutable. `Ruleset.from_json(ruleset.to_json() | {...})` makes a variant."""

    format: Annotated[int, BeforeValidator(lambda value: read_format(value, FORMAT))]
    name: Annotated[str, text(LONGEST_NAME)]
    bees: Annotated[dict[Players, Annotated[int, whole(1, 10)]], BeforeValidator(_read_bees)]
    tokens: Tokens
    dice: Annotated[tuple[Die, ...], items(2, 2)]
    share_out: ShareOut = Field(default_factory=ShareOut)
    comb: Comb
    branch: Branch
    season: Season
    game: Length
    flowers: Annotated[tuple[AnyFlower, ...], items(0, constants.MAX_FIXED)]
    cards: Annotated[tuple[AnyFlower, ...], items(1, constants.MAX_CARDS)]

    @classmethod
    def load(cls, source: "str | os.PathLike[str] | Ruleset" = "standard") -> "Ruleset":
        """Loads a bundled ruleset by its name, or a TOML or JSON file by its path."""
        if isinstance(source, Ruleset):
            return source
        name = os.fspath(source)
        if isinstance(source, str) and name in NAMED:
            return _bundled(name)
        if len(name) < 60 and composed(name).isalnum() and not Path(name).exists():
            if (meant := canonical(name, RULESET_SYNONYMS)) in NAMED:
                return _bundled(meant)
            unknown = Phrase("fault.no_such_ruleset", bundled=list(BUNDLED))
            raise BadFile([Fault(suggesting(unknown, name, [*NAMED, *RULESET_SYNONYMS]))], name)
        return cls.from_bytes(read_bytes(name), name)

    @classmethod
    def from_bytes(cls, data: bytes, name: str = "") -> Self:
        """Reads the content of a TOML or JSON file, which is called `name` in any error."""
        try:
            content = decode(data)
            return cls.from_json(parse_json(content) if content.lstrip().startswith("{") else parse_toml(content))
        except BadFile as error:
            raise BadFile(error.faults, name) from None

    @classmethod
    def from_json(cls, data: object) -> Self:
        return cls.model_validate(data)

    def to_json(self) -> dict[str, Any]:
        """Returns the keys and values. It leaves out keys at their defaults, which older releases may lack."""
        return self.model_dump(mode="json", exclude_defaults=True)

    def to_toml(self) -> str:
        from bzzz.game.formats.toml_writer import to_toml  # playing does without tomlkit

        return to_toml(self.to_json())

    def flower(self, flower_id: str) -> Flower:
        """Returns the fixed flower or the card with this id."""
        return self._by_id[flower_id]

    @cached_property
    def flower_places(self) -> tuple[str, ...]:
        """Names the places where a bee can sit on a flower: the fixed flowers' ids, then `season-1` and so on."""
        seasonal = (f"{SEASON}{place + 1}" for place in range(self.season.face_up))
        return (*(flower.id for flower in self.flowers), *seasonal)

    @cached_property
    def numbers(self) -> RuleConfig:
        """Returns the form that the rules read. It is not part of the public API."""
        config = RuleConfig(
            tokens=sum(token_group.of(colour, count) for colour, (_, count) in enumerate(self.tokens)),
            sides=[len(die) for die in self.dice],
            different_faces=[sum(map(bitset.only, set(die))) for die in self.dice],
            until_all_pass=int(self.share_out.answers == "until-all-pass"),
            after_taker=int(self.share_out.next == "after-taker"),
            combs=len(self.comb.series),
            closes=int(self.comb.last == "closes"),
            comb_shares_ties=int(self.comb.ties == "shared"),
            unfinished_pays=int(self.comb.unfinished == "pays"),
            spaces=len(self.branch.spaces),
            branch_prizes=int.from_bytes(self.branch.prizes, "little"),
            branch_shares_ties=int(self.branch.ties == "shared"),
            in_play=self.season.in_play,
            face_up=self.season.face_up,
            max_rounds=self.game.max_rounds,
            fixed=len(self.flowers),
            cards=len(self.cards),
        )
        for players, bees in self.bees.items():
            config.bees[players] = bees
        for start, die in zip((0, constants.MAX_FACES), self.dice, strict=True):
            config.faces[start : start + len(die)] = die
        for index, comb in enumerate(self.comb.series):
            config.cells[index], config.comb_prizes[index] = comb.cells, int.from_bytes(comb.prizes, "little")
        config.space[: config.spaces] = self.branch.spaces
        for index, flower in enumerate((*self.flowers, *self.cards)):
            flower.write_config(config, index)
        return _FrozenConfig.of(config)

    @cached_property
    def _by_id(self) -> dict[str, Flower]:
        return {flower.id: flower for flower in (*self.flowers, *self.cards)}

    def model_copy(self, *, update: Mapping[str, Any] | None = None, deep: bool = False) -> Self:
        # Pydantic's own copy would skip the checks and keep what was cached for the old numbers.
        return self.from_json({**self.to_json(), **(update or {})})

    def __iter__(self) -> Generator[tuple[str, Any], None, None]:
        yield from ((name, getattr(self, name)) for name in type(self).model_fields)

    def __hash__(self) -> int:
        return hash((self.name, self.dice, self.comb, self.branch, self.season))

    def __reduce__(self) -> tuple[Any, ...]:
        return Ruleset.from_json, (self.to_json(),)

    def __repr__(self) -> str:
        return f"<Ruleset {self.name!r}>"

    @model_validator(mode="wrap")
    @classmethod
    def _with_all_faults(cls, data: Any, validate: ModelWrapValidatorHandler[Self]) -> Self:
        if isinstance(data, cls):
            return data
        if not isinstance(data, Mapping):
            raise BadFile([Fault(Phrase("fault.table", found=quoted(data)))])
        data = _canonicalized(data, 4)
        if "moves" in data and "ruleset" in data:
            raise BadFile([Fault(Phrase("fault.record_for_ruleset"))])
        faults = list(_across_keys(data))
        try:
            ruleset = validate(data)
        except ValidationError as error:
            faults[:0] = faults_of(error, data, lambda path: _keys_at(data, path), KEY_SPELLINGS)
        if faults:
            # A newer format may well have keys that this one lacks.
            raise BadFile([fault for fault in faults if fault.phrase.key == "fault.newer_format"] or faults)
        return ruleset


class _CopiedBees:
    """Rulesets are shared, so each reader gets a `dict` of its own. A read-only mapping would not pickle or dump."""

    def __get__(self, ruleset: Ruleset | None, _: type) -> dict[int, int]:
        if ruleset is None:
            raise AttributeError("bees")  # or pydantic would take this for the field's default
        return dict(vars(ruleset)["bees"])

    def __set__(self, *_: object) -> None:
        raise AttributeError("bees")


Ruleset.bees = _CopiedBees()  # type: ignore[assignment]


def comb_under_construction(ruleset: Ruleset, finished: int) -> CombTile | None:
    """Returns the comb that is built after so many are finished, or None once the combs have run out."""
    number = comb_after(ruleset.numbers, finished)
    return ruleset.comb.series[number] if number < len(ruleset.comb.series) else None


def check_new_name(name: object, source: str = "") -> None:
    """Refuses a new name that shows nothing. Reading a ruleset does not, since stored ones may have such names."""
    if isinstance(name, str) and shows_nothing(name):
        raise BadFile([Fault(Phrase("fault.blank_name"), ("name",), "name")], source)


def file_of(source: str) -> Path:
    """Returns the file that `Ruleset.load` reads for this name."""
    meant = canonical(source, RULESET_SYNONYMS)
    bundled = source in NAMED or (meant in NAMED and not Path(source).exists())
    return NAMED[meant] if bundled else Path(source)


@lru_cache(maxsize=64)
def ruleset_from(text: str) -> Ruleset:
    """Reads a ruleset's JSON. The result is cached, since most tables have the same ruleset."""
    return Ruleset.from_json(json.loads(text))


@cache
def _bundled(name: str) -> Ruleset:
    return Ruleset.from_json(parse_toml(NAMED[name].read_text(encoding="utf-8")))


def _canonicalized(data: Any, depth: int) -> Any:
    """Respells the keys as the format does. What is too deep or too long to be valid is left to be refused."""
    if depth and isinstance(data, list | tuple) and len(data) <= constants.MAX_CARDS:
        return [_canonicalized(item, depth - 1) for item in data]
    if not (depth and isinstance(data, Mapping)):
        return data
    if len(data) > MAX_FAULTS:
        raise BadFile([Fault(Phrase("fault.too_many_items", most=MAX_FAULTS))])
    table = {key: _canonicalized(value, depth - 1) for key, value in canonical_keys(data, KEY_SYNONYMS).items()}
    if isinstance(table.get("kind"), str):
        table["kind"] = canonical_kind(table["kind"])
    return table


def _keys_at(data: Any, path: Sequence[str | int]) -> list[str]:
    if path[:2] == ("comb", "later"):
        return list(CombTile.model_fields)
    if len(path) == 2:
        return list(class_of(data[path[0]][path[1]]).model_fields)
    table: Any = Ruleset.model_fields[str(path[0])].annotation if path else Ruleset
    return list(table.model_fields)


def _across_keys(data: dict[str, Any]) -> Iterator[Fault]:
    """Finds the faults that involve several keys. It reads the raw data, so it works even when others are wrong."""
    lists = {key: data[key] for key in ("flowers", "cards") if isinstance(data.get(key), list)}
    seen = set()
    for key, flowers in lists.items():
        for index, flower in enumerate(flowers[: constants.MAX_CARDS]):
            flower_id = flower.get("id") if isinstance(flower, dict) else getattr(flower, "id", None)
            if isinstance(flower_id, str):
                if composed(flower_id) in seen:
                    yield fault_at(data, (key, index, "id"), Phrase("fault.repeated_id", found=quoted(flower_id)))
                seen.add(composed(flower_id))
    season = dict(data["season"]) if isinstance(data.get("season"), dict | Season) else {}
    in_play, face_up = as_whole(season.get("in_play")), as_whole(season.get("face_up"))
    if in_play is not None and 1 <= in_play <= constants.MAX_CARDS:
        if face_up is not None and in_play < face_up <= constants.MAX_FACE_UP:
            yield fault_at(data, ("season", "face_up"), Phrase("fault.face_up", face_up=face_up, in_play=in_play))
        if 0 < len(lists.get("cards", ())) < in_play:
            phrase = Phrase("fault.in_play", in_play=in_play, count=len(lists["cards"]))
            yield fault_at(data, ("season", "in_play"), phrase)
