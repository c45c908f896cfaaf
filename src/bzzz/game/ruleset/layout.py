"""Says what a ruleset's board shows: its combs one after another, and its fixed flowers in beds."""

from bzzz.game.ruleset.flowers import Flower
from bzzz.game.ruleset.model import CombTile, Ruleset, comb_under_construction

_BED_ROOM = 2


def comb_stages(ruleset: Ruleset) -> list[CombTile | None]:
    """Lists the comb being built, or None, by the number of finished combs. The last stage lasts to the end."""
    series = ruleset.comb.series
    return [*series, None] if comb_under_construction(ruleset, len(series)) is None else [*series]


def stage_after(ruleset: Ruleset, finished: int) -> int:
    return min(finished, len(comb_stages(ruleset)) - 1)


def beds(ruleset: Ruleset) -> list[list[Flower]]:
    """Groups the fixed flowers so that twins are together, as one flower with room for a second bee."""
    found: list[list[Flower]] = []
    latest: dict[str, list[Flower]] = {}
    for flower in ruleset.flowers:
        terms = flower.model_dump_json(exclude={"id"})
        if terms not in latest or len(latest[terms]) == _BED_ROOM:
            latest[terms] = []
            found.append(latest[terms])
        latest[terms].append(flower)
    return found


def families(ruleset: Ruleset) -> list[list[int]]:
    """Groups the indices of the beds that ask for the same colours."""
    found: dict[frozenset[str], list[int]] = {}
    for index, bed in enumerate(beds(ruleset)):
        found.setdefault(frozenset(bed[0].counted), []).append(index)
    return list(found.values())
