"""Which games a study plays. A game depends only on the plan and on the game's number."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from bzzz import BzzzError, Ruleset
from bzzz.bots import Pool, make_bot
from bzzz.bots.registry import level_of, spelling_of
from bzzz.game.formats.validation import FieldError
from bzzz.game.record import check_players
from bzzz.lab.measure.counters import Seating
from bzzz.lab.measure.metrics import Metric, metrics_of
from bzzz.locales import Phrase
from bzzz.rules.rng import derive

_DEFAULT_PLAYERS = 4


@dataclass(frozen=True)
class Side:
    """One ruleset of a plan: a study has one, and a comparison two."""

    ruleset: Ruleset
    seed: int

    def seed_of(self, deal: int) -> int:
        return derive(self.seed, deal)


@dataclass(frozen=True)
class Plan:
    sides: tuple[Side, ...]
    lineup: tuple[str, ...]
    games: int  # for each side
    rotate: bool = False  # each deal is played from every seat
    timed: bool = False
    keep_csv_rows: bool = False
    keep_records: bool = False
    pool: Pool | None = None

    @property
    def players(self) -> int:
        return len(self.lineup)

    @property
    def side_names(self) -> tuple[str, ...]:
        return ("a", "b") if len(self.sides) > 1 else ("",)

    @cached_property
    def bots(self) -> tuple[str, ...]:
        """Each distinct bot, once."""
        return tuple(dict.fromkeys(self.lineup))

    @property
    def has_python_bots(self) -> bool:
        """Whether any bot is a user's class or command."""
        return not all(level_of(bot, self.pool) for bot in self.bots)

    @property
    def games_per_deal(self) -> int:
        return self.players if self.rotate else 1

    @property
    def deals(self) -> int:
        return -(-self.games // self.games_per_deal)

    @cached_property
    def seatings(self) -> tuple[Seating, ...]:
        """For each game of a deal."""
        seatings = tuple(Seating() for _ in range(self.games_per_deal))
        for turn, seating in enumerate(seatings):
            for place, bot in enumerate(self.lineup):
                seat = (place + turn) % self.players
                seating.place[seat], seating.bot[seat] = place, self.bots.index(bot)
        return seatings

    def seated(self, game: int) -> list[str]:
        """A game's bots, by seat."""
        return [self.lineup[place] for place in self.seatings[game % self.games_per_deal].place[: self.players]]

    def metrics(self, side: int) -> tuple[Metric, ...]:
        return metrics_of(self.sides[side].ruleset, self.players, self.bots)

    @cached_property
    def pairs(self) -> tuple[tuple[Metric, Metric], ...]:
        """The metrics to compare: side A's with side B's or, with one side, the wins of each pair of bots."""
        if len(self.sides) == 1:
            return tuple(combinations([metric for metric in self.metrics(0) if metric.kind == "bot.wins"], 2))
        second = {metric.name: metric for metric in self.metrics(1)}
        return tuple((metric, second[metric.name]) for metric in self.metrics(0) if metric.name in second)

    @cached_property
    def columns(self) -> tuple[NDArray[np.intp], ...]:
        """For each side, the columns of each metric's numerator and denominator."""
        return tuple(_columns(self.metrics(side)) for side in range(len(self.sides)))

    @cached_property
    def pair_columns(self) -> NDArray[np.intp]:
        return _columns([metric for pair in self.pairs for metric in pair]).reshape(-1, 2, 2)

    def __getstate__(self) -> dict[str, object]:
        return {name: getattr(self, name) for name in self.__dataclass_fields__}


def _columns(metrics: Sequence[Metric]) -> NDArray[np.intp]:
    return np.array([(metric.numerator, metric.denominator) for metric in metrics], np.intp)


def lineup_for(
    rulesets: Sequence[Ruleset], bots: str, players: int | None, pool: Pool | None = None
) -> tuple[str, ...]:
    """From `--bots` and `--players`, checked."""
    named = [spelling_of(bot, pool) for bot in bots.split(",")]
    if players is None:
        shared = [count for count in rulesets[0].bees if all(count in ruleset.bees for ruleset in rulesets)]
        usual = min(shared or rulesets[0].bees, key=lambda count: abs(count - _DEFAULT_PLAYERS))
        players = len(named) if len(named) > 1 else usual
    try:
        for ruleset in rulesets:
            check_players(ruleset, players)
    except FieldError as error:
        raise BzzzError("bad_players", error.phrase) from None
    if len(named) not in (1, players):
        raise BzzzError("bad_bots", Phrase("lab.error.lineup", bots=len(named), players=players))
    for bot in dict.fromkeys(named):
        make_bot(bot, pool)
    return tuple(named * (players // len(named)))
