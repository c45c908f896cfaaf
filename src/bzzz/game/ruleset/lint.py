"""Warnings about what is legal in a ruleset but probably a mistake."""

from collections.abc import Iterator
from itertools import pairwise

from bzzz.game.errors import Fault
from bzzz.game.formats.spelling import quoted, shows_nothing
from bzzz.game.formats.validation import Path, fault_at
from bzzz.game.ruleset.flowers import Flower, yield_bounds
from bzzz.game.ruleset.model import Ruleset
from bzzz.locales import Phrase


def warnings_for(ruleset: Ruleset) -> list[Fault]:
    data = ruleset.to_json()
    found = (*_name_warnings(ruleset), *_flower_warnings(ruleset), *_number_warnings(ruleset))
    return [fault_at(data, path, phrase) for path, phrase in found]


def dead_flowers(ruleset: Ruleset) -> list[str]:
    """The ids of the flowers and cards that cannot pay, whichever of the ruleset's tokens are played."""
    return [flower.id for flower in (*ruleset.flowers, *ruleset.cards) if _yield_range(ruleset, flower)[1] == 0]


def _yield_range(ruleset: Ruleset, flower: Flower) -> tuple[int, int]:
    supply = [count for _, count in ruleset.tokens]
    return yield_bounds(flower, [0] * len(supply), supply)


def _name_warnings(ruleset: Ruleset) -> Iterator[tuple[Path, Phrase]]:
    if shows_nothing(ruleset.name):
        yield ("name",), Phrase("fault.blank_name")


def _flower_warnings(ruleset: Ruleset) -> Iterator[tuple[Path, Phrase]]:
    dead = dead_flowers(ruleset)
    ids: dict[str, str] = {}
    for key, flowers in (("flowers", ruleset.flowers), ("cards", ruleset.cards)):
        for index, flower in enumerate(flowers):
            if flower.id in dead:
                yield (key, index), Phrase("warning.never")
            elif _yield_range(ruleset, flower)[0] > 0 and flower.payout != "direct":
                yield (key, index), Phrase("warning.always")
            first = ids.setdefault("".join(flower.id.split()).casefold(), flower.id)
            if first != flower.id:
                yield (key, index, "id"), Phrase("warning.alike", other=quoted(first))
    if sum(card.id in dead for card in ruleset.cards) >= ruleset.season.face_up:
        yield ("cards",), Phrase("warning.stuck")


def _number_warnings(ruleset: Ruleset) -> Iterator[tuple[Path, Phrase]]:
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
