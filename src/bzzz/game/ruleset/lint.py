"""Warns of what is valid in a ruleset but probably a mistake."""

from collections.abc import Iterator, Sequence
from itertools import combinations_with_replacement, groupby, pairwise

from bzzz.game.errors import Fault
from bzzz.game.formats.spelling import quoted, shows_nothing
from bzzz.game.formats.validation import Path, fault_at
from bzzz.game.group import COLOURS
from bzzz.game.ruleset.flowers import Flower, yield_bounds
from bzzz.game.ruleset.model import CombTile, Ruleset
from bzzz.locales import Phrase


def warnings_for(ruleset: Ruleset) -> list[Fault]:
    data = ruleset.to_json()
    found = (
        *_name_warnings(ruleset),
        *_flower_warnings(ruleset),
        *_colour_warnings(ruleset),
        *_number_warnings(ruleset),
        *_reading_warnings(ruleset),
    )
    return [fault_at(data, path, phrase) for path, phrase in found]


def dead_flowers(ruleset: Ruleset) -> list[str]:
    """Returns the ids of the flowers and cards that cannot pay, whichever of the ruleset's tokens are played."""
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


def _colour_warnings(ruleset: Ruleset) -> Iterator[tuple[Path, Phrase]]:
    """Warns of the numbers of a colour's tokens that pay none of its flowers, whatever else is played."""
    supply = dict(ruleset.tokens)
    # Cards come and go, unless they all lie face up from the start.
    on_show = [*ruleset.flowers, *(ruleset.cards if len(ruleset.cards) == ruleset.season.face_up else ())]
    unpaid = {}
    for colour in filter(supply.get, COLOURS):
        own = [flower for flower in on_show if colour in flower.counted]
        if own := [flower for flower in own if len(flower.counted) < len(COLOURS)] or own:
            unpaid[colour] = [count for count in range(supply[colour] + 1) if not _pays(own, supply, colour, count)]
        elif not any(colour in flower.depends_on for flower in on_show) and (
            any(flower.counted for flower in on_show) or not any(colour in card.depends_on for card in ruleset.cards)
        ):
            yield ("tokens", colour), Phrase("warning.no_flower", colour=Phrase(f"colour.{colour}"))
    # That playing none pays nothing is no slip if it holds for every colour.
    fewest = int(all(0 in counts for counts in unpaid.values()))
    for colour, counts in unpaid.items():
        for _, run in groupby(enumerate(count for count in counts if count >= fewest), lambda each: each[1] - each[0]):
            low, *rest = (count for _, count in run)
            high = max([low, *rest])
            played = Phrase(
                "condition.range" if rest else "condition.exactly",
                min=low,
                max=high,
                tokens=Phrase(f"colour.{colour}.counted", count=high),
            )
            yield (
                ("tokens", colour) if high == supply[colour] else ("flowers",),
                Phrase("warning.unpaid", played=played),
            )


def _pays(flowers: Sequence[Flower], supply: dict[str, int], colour: str, count: int) -> bool:
    least, most = (dict.fromkeys(supply, 0) | {colour: count}, supply | {colour: count})
    return any(yield_bounds(flower, [*least.values()], [*most.values()])[1] for flower in flowers)


def _number_warnings(ruleset: Ruleset) -> Iterator[tuple[Path, Phrase]]:
    branch, season = ruleset.branch, ruleset.season
    if not any(face for die in ruleset.dice for face in die):
        yield ("dice",), Phrase("warning.no_workers")
    for number, comb in enumerate(ruleset.comb.series):
        path = _comb_path(number)
        for players, bees in ruleset.bees.items():
            if players * bees < comb.cells:
                yield (*path, "cells"), Phrase("warning.comb", players=players, bees=players * bees, cells=comb.cells)
        yield from _prize_warnings(path, comb.prizes, min(comb.cells, max(ruleset.bees)), "warning.prizes")
    if branch.spaces:
        ranks = min(len(branch.spaces), max(ruleset.bees))
        yield from _prize_warnings(("branch",), branch.prizes, ranks, "warning.branch_prizes")
    needed = season.in_play // season.face_up
    if needed > ruleset.game.max_rounds:
        yield ("game", "max_rounds"), Phrase("warning.rounds", needed=needed)


def _comb_path(number: int) -> Path:
    return ("comb", "later", number - 1) if number else ("comb",)


def _prize_warnings(path: Path, prizes: Sequence[int], ranks: int, too_many: str) -> Iterator[tuple[Path, Phrase]]:
    if len(prizes) > ranks:
        yield (*path, "prizes"), Phrase(too_many, count=ranks)
    if any(earlier < later for earlier, later in pairwise(prizes)):
        yield (*path, "prizes"), Phrase("warning.prize_order")


def _reading_warnings(ruleset: Ruleset) -> Iterator[tuple[Path, Phrase]]:
    """Warns of readings that can change no game."""
    comb, branch, config = ruleset.comb, ruleset.branch, ruleset.numbers
    if max(ruleset.bees) == 2:
        yield from (
            (("share_out", key), Phrase("warning.two_players")) for key in ruleset.to_json().get("share_out", ())
        )
    reached = _combs_within_reach(ruleset)
    if len(reached) < len(comb.series) and comb.later:
        yield _comb_path(max(1, len(reached))), Phrase("warning.unreached")
    elif comb.later and not config.closes and len({(each.cells, each.prizes) for each in comb.series[-2:]}) == 1:
        yield _comb_path(len(comb.later)), Phrase("warning.repeated_comb")
    if config.closes and not (len(reached) == len(comb.series) and reached[-1][1] == comb.series[-1].cells):
        yield ("comb", "last"), Phrase("warning.never_closes")
    if config.unfinished_pays and not any(each.cells > 1 and any(each.prizes) for each, _ in reached):
        yield ("comb", "unfinished"), Phrase("warning.unfinished")
    if config.comb_shares_ties and not any(
        _tie_matters(ruleset, each.prizes, range(1 if config.unfinished_pays else each.cells, most + 1))
        for each, most in reached
    ):
        yield ("comb", "ties"), Phrase("warning.ties")
    if branch.prizes and not (branch.spaces and any(branch.prizes)):
        yield ("branch", "prizes"), Phrase("warning.zero_prizes" if branch.spaces else "warning.no_spaces")
    if config.branch_shares_ties and not _tie_matters(ruleset, branch.prizes, range(len(branch.spaces) + 1)):
        yield ("branch", "ties"), Phrase("warning.ties" if branch.prizes else "warning.no_prizes")


def _combs_within_reach(ruleset: Ruleset) -> list[tuple[CombTile, int]]:
    """Lists the combs that a bee could enter, each with the most bees that it could hold.

    A bee leaves the hive only for a worker, and goes back there from the comb, so each cell filled has cost one.
    """
    workers = max(map(max, ruleset.dice)) * ruleset.game.max_rounds
    bees, reached = max(players * each for players, each in ruleset.bees.items()), []
    for comb in ruleset.comb.series:
        most = min(comb.cells, bees, workers)
        if most:
            reached.append((comb, most))
        if most < comb.cells:
            break
        workers -= most
    return reached


def _tie_matters(ruleset: Ruleset, prizes: Sequence[int], totals: range) -> bool:
    """Says whether players with one of these totals of bees can tie for ranks that have different prizes."""
    steps = [rank for rank, (above, below) in enumerate(pairwise((*prizes, 0))) if above != below]
    return any(
        rank + 1 < players and counts[rank] == counts[rank + 1] > 0
        for players, bees in ruleset.bees.items()
        for counts in combinations_with_replacement(range(bees, -1, -1), players)
        if sum(counts) in totals
        for rank in steps
    )
