"""The flowers in a few signs each and two to a line, for a board that must fit a short screen."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import zip_longest

from rich.cells import cell_len, set_cell_size

from bzzz.game.position import Position
from bzzz.game.ruleset.flowers import Flower
from bzzz.game.ruleset.model import Ruleset
from bzzz.locales import Param, Phrase, has_text, text

OWNER = 7  # the cells for the name on a bee
_TERMS, _COLUMN = 22, 39


def flower_columns(ruleset: Ruleset, position: Position, owners: Sequence[str], language: str) -> Iterator[str]:
    """A star marks a seasonal flower. Once the fists are open, a flower's points give way to its yield."""
    ids, cells = [*(flower.id for flower in ruleset.flowers), *position.season], []
    for number, (place, flower_id) in enumerate(zip(ruleset.flower_places, ids, strict=True), 1):
        flower = ruleset.flower(flower_id) if flower_id else None
        terms = _abridged(flower.condition, language) if flower else text(language, "board.empty")
        points = _points(flower, place, position.yields, language) if flower else ""
        bee = f"[{owners[position.flowers[place]]}]" if place in position.flowers else ""
        label = f"*{number}" if number > len(ruleset.flowers) else str(number)
        cells.append(f"{label:>3} {points:>3} {terms:<{_TERMS}}{' ' * (len(terms) > _TERMS)}{bee}".rstrip())
    half = (len(cells) + 1) // 2
    for left, right in zip_longest(cells[:half], cells[half:], fillvalue=""):
        if max(cell_len(left), cell_len(right)) > _COLUMN:
            yield from filter(None, (left, right))
        else:
            yield f"{set_cell_size(left, _COLUMN)} {right}".rstrip()


def _points(flower: Flower, place: str, yields: Mapping[str, int] | None, language: str) -> str:
    if yields is not None:
        return f"+{yields[place]}"
    return text(language, "board.short.points", count=flower.face_value) if flower.face_value else ""


def _abridged(param: Param, language: str) -> str:
    """A text that has no short form is said in full."""
    if isinstance(param, Phrase):
        key = f"board.short.{param.key}"
        if not has_text(key):
            return param.say(language)
        return text(language, key, **{name: _short_param(each, language) for name, each in param.params.items()})
    return str(param) if isinstance(param, str | int | float) else "+".join(_abridged(each, language) for each in param)


def _short_param(param: Param, language: str) -> Param:
    return param if isinstance(param, int) else _abridged(param, language)
