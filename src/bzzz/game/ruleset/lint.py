"""What is legal in a ruleset but surely unmeant."""

from collections.abc import Iterator
from itertools import pairwise

from bzzz.game.errors import Fault
from bzzz.game.formats.faults import Path, fault_at
from bzzz.game.formats.spelling import quoted, shows_nothing
from bzzz.game.ruleset.flowers import yield_bounds
from bzzz.game.ruleset.model import Ruleset
from bzzz.locales import Phrase


def warnings_for(ruleset: Ruleset) -> list[Fault]:
    data = ruleset.to_json()
    found = (*_of_name(ruleset), *_of_flowers(ruleset), *_of_numbers(ruleset))
    return [fault_at(data, path, phrase) for path, phrase in found]


def _of_name(ruleset: Ruleset) -> Iterator[tuple[Path, Phrase]]:
    if shows_nothing(ruleset.name):
        yield ("name",), Phrase("fault.blank_name")


def _of_flowers(ruleset: Ruleset) -> Iterator[tuple[Path, Phrase]]:
    supply = [count for _, count in ruleset.tokens]
    dead_cards = 0
    ids: dict[str, str] = {}
    for key, flowers in (("flowers", ruleset.flowers), ("cards", ruleset.cards)):
        for index, flower in enumerate(flowers):
            least, most = yield_bounds(flower, [0] * len(supply), supply)
            if most == 0:
                dead_cards += key == "cards"
                yield (key, index), Phrase("warning.never")
            elif least > 0 and flower.payout != "direct":
                yield (key, index), Phrase("warning.always")
            first = ids.setdefault("".join(flower.id.split()).casefold(), flower.id)
            if first != flower.id:
                yield (key, index, "id"), Phrase("warning.alike", other=quoted(first))
    if dead_cards >= ruleset.season.face_up:
        yield ("cards",), Phrase("warning.stuck")


def _of_numbers(ruleset: Ruleset) -> Iterator[tuple[Path, Phrase]]:
    comb, season = ruleset.comb, ruleset.season
    if not any(face for die in ruleset.dice for face in die):
        yield ("dice",), Phrase("warning.no_workers")
    for players, bees in ruleset.bees.items():
        if players * bees < comb.cells:
            yield ("comb", "cells"), Phrase("warning.comb", players=players, bees=players * bees, cells=comb.cells)
    ranks = min(comb.cells, max(ruleset.bees))
    if len(comb.prizes) > ranks:
        yield ("comb", "prizes"), Phrase("warning.prizes", count=ranks)
    if any(earlier < later for earlier, later in pairwise(comb.prizes)):
        yield ("comb", "prizes"), Phrase("warning.prize_order")
    needed = season.in_play // season.face_up
    if needed > ruleset.game.max_rounds:
        yield ("game", "max_rounds"), Phrase("warning.rounds", needed=needed)
