"""A plan says which games a study plays. A game depends only on the plan and on the game's number."""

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
SAMPLE_GAMES = 200


@dataclass(frozen=True)
class Side:
    """A side is one ruleset of a plan. A study has one, a comparison two, and a sweep one for each value."""

    ruleset: Ruleset
    seed: int
    value: str = ""  # in a sweep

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
    keep_sample: bool = False
    base: int = 0  # the side with which the others are compared
    csv_seats: int = 0  # if the CSV also has games with other numbers of players, the most

    @property
    def players(self) -> int:
        return len(self.lineup)

    @property
    def side_names(self) -> tuple[str, ...]:
        if self.sides[0].value:
            return tuple(f"v{number}" for number in range(1, len(self.sides) + 1))
        return ("a", "b") if len(self.sides) > 1 else ("",)

    @cached_property
    def bots(self) -> tuple[str, ...]:
        """Returns each distinct bot once."""
        return tuple(dict.fromkeys(self.lineup))

    @property
    def has_python_bots(self) -> bool:
        """Returns whether any bot is a user's class or command."""
        return not all(level_of(bot, self.pool) for bot in self.bots)

    @property
    def sample_size(self) -> int:
        """Returns how many of each side's first games are kept whole."""
        return max(SAMPLE_GAMES // len(self.sides), 20) if self.keep_sample else 0

    @property
    def games_per_deal(self) -> int:
        return self.players if self.rotate else 1

    @property
    def deals(self) -> int:
        return -(-self.games // self.games_per_deal)

    @cached_property
    def seatings(self) -> tuple[Seating, ...]:
        """Returns the seating of each game of a deal."""
        seatings = tuple(Seating() for _ in range(self.games_per_deal))
        for turn, seating in enumerate(seatings):
            for place, bot in enumerate(self.lineup):
                seat = (place + turn) % self.players
                seating.place[seat], seating.bot[seat] = place, self.bots.index(bot)
        return seatings

    def seated(self, game: int) -> list[str]:
        """Returns a game's bots, by seat."""
        return [self.lineup[place] for place in self.seatings[game % self.games_per_deal].place[: self.players]]

    def metrics(self, side: int) -> tuple[Metric, ...]:
        return self._metrics[side]

    @cached_property
    def _metrics(self) -> list[tuple[Metric, ...]]:
        return [metrics_of(side.ruleset, self.players, self.bots) for side in self.sides]

    @cached_property
    def pairs_by_side(self) -> dict[int, tuple[tuple[Metric, Metric], ...]]:
        """Pairs the base's metrics with each other side's. With one side, it pairs the wins of each two bots."""
        base = self.metrics(self.base)
        if len(self.sides) == 1:
            return {0: tuple(combinations([metric for metric in base if metric.kind == "bot.wins"], 2))}
        others = {
            side: {metric.name: metric for metric in self.metrics(side)}
            for side in range(len(self.sides))
            if side != self.base
        }
        return {
            side: tuple((metric, theirs[metric.name]) for metric in base if metric.name in theirs)
            for side, theirs in others.items()
        }

    @property
    def pairs(self) -> tuple[tuple[Metric, Metric], ...]:
        """Returns the metrics to compare in a plan with one side or two."""
        (pairs,) = self.pairs_by_side.values()
        return pairs

    @cached_property
    def columns(self) -> tuple[NDArray[np.intp], ...]:
        """Returns, for each side, the columns of each metric's numerator and denominator."""
        return tuple(_columns(self.metrics(side)) for side in range(len(self.sides)))

    @cached_property
    def pair_columns(self) -> dict[int, NDArray[np.intp]]:
        return {
            side: _columns([metric for pair in pairs for metric in pair]).reshape(-1, 2, 2)
            for side, pairs in self.pairs_by_side.items()
        }

    def __getstate__(self) -> dict[str, object]:
        return {name: getattr(self, name) for name in self.__dataclass_fields__}


def _columns(metrics: Sequence[Metric]) -> NDArray[np.intp]:
    return np.array([(metric.numerator, metric.denominator) for metric in metrics], np.intp)


def lineup_for(
    rulesets: Sequence[Ruleset], bots: str, players: int | None, pool: Pool | None = None
) -> tuple[str, ...]:
    """Returns the bot of each seat, after checking `--bots` and `--players`."""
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


def filled_lineup(rulesets: Sequence[Ruleset], bots: str, players: int, pool: Pool | None = None) -> tuple[str, ...]:
    """Returns a line-up in which the last of the bots fills the seats that remain."""
    *first, last = (spelling_of(bot, pool) for bot in bots.split(","))
    while first[-1:] == [last]:
        first.pop()
    seats = len(lineup_for(rulesets, last, players, pool))
    return lineup_for(rulesets, ",".join([*first, *[last] * max(1, seats - len(first))]), players, pool)


def lineups_for(
    rulesets: Sequence[Ruleset], bots: str, players: Sequence[int], pool: Pool | None = None
) -> list[tuple[str, ...]]:
    """Returns a line-up for each number of players, or for the usual number if none is given."""
    if len(players) > 1:
        return [filled_lineup(rulesets, bots, count, pool) for count in players]
    return [lineup_for(rulesets, bots, players[0] if players else None, pool)]
