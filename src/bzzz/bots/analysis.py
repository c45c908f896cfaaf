"""Opens the search to researchers: it returns what a bot thinks of a position, and not only its move."""

import os
import random
from dataclasses import dataclass
from itertools import count

from bzzz import rules
from bzzz.bots import searching
from bzzz.bots.hard.query import ANALYSE, EVALUATE, MOST_OPTIONS, Query, move_of, query_about
from bzzz.bots.levels import HARD
from bzzz.bots.pool import Pool
from bzzz.bots.registry import check_turn, level_of, search_seed
from bzzz.game.base import state_of
from bzzz.game.convert import from_core
from bzzz.game.errors import BzzzError
from bzzz.game.formats.spelling import quoted
from bzzz.game.game import View
from bzzz.game.moves import Move
from bzzz.locales import Phrase

_LEAST_CHANCE = 1e-6


@dataclass(frozen=True, slots=True)
class Analysis:
    """Holds what the search found. Both dictionaries have the same moves, with the likeliest first."""

    policy: dict[Move, float]  # the probability of each move that was considered
    values: dict[Move, float]  # the mover's chance of winning after it
    chances: tuple[float, ...]  # of winning, by seat


def analyse(
    view: View, bot: str = HARD, seed: int | None = None, *, pool: Pool | str | os.PathLike[str] | None = None
) -> Analysis:
    """Runs the search that `bot` would run for the view's seat with `random.Random(seed)`, and returns its findings."""
    level = level_of(bot, pool)
    if level is None or level.name != HARD:
        raise BzzzError("no_bot", Phrase("bot.no_search", name=quoted(bot)))
    check_turn(view)
    seed, options = search_seed(random.Random(seed)), list[tuple[rules.Move, float, float]]()
    for skipped in count(0, MOST_OPTIONS):  # a large hand has more fists than one answer holds
        query = Query(ANALYSE, skipped=skipped)
        searching.run(level, view.ruleset.numbers, state_of(view), view.seat, seed, query)
        options += [(move_of(query, at, view.seat), query.weight[at], query.value[at]) for at in range(query.moves)]
        if query.moves < MOST_OPTIONS:
            break
    options.sort(key=lambda option: -option[1])
    total, hoped = sum(weight for _, weight, _ in options), query.chance[view.seat]
    # But for the fists, the search hopes for rivals' naive moves until the game ends, and so overrates the mover.
    if view.step != "fist":
        query = query_about(EVALUATE)
        searching.run(level, view.ruleset.numbers, state_of(view), view.seat, seed, query)
    found = list(map(_clipped, query.chance[: len(view.players)]))
    chances = tuple(chance / sum(found) for chance in found)
    excess = _odds(hoped) / _odds(chances[view.seat])
    return Analysis(
        {from_core(view.ruleset, move): weight / total for move, weight, _ in options},
        {from_core(view.ruleset, move): 1 / (1 + excess / _odds(value)) for move, _, value in options},
        chances,
    )


def _clipped(chance: float) -> float:
    """Returns a chance between 0 and 1. The search adds up differences, which can stray a little beyond those."""
    return min(1 - _LEAST_CHANCE, max(_LEAST_CHANCE, chance))


def _odds(chance: float) -> float:
    return _clipped(chance) / (1 - _clipped(chance))
