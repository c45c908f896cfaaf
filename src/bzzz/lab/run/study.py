"""A study keeps running totals, whose size does not grow with its games, and makes estimates from them."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Literal, Self, TypeAlias

import numpy as np
from numpy.typing import NDArray

from bzzz import Ruleset
from bzzz.bots.levels import FOR_STUDIES
from bzzz.lab.measure.confidence_intervals import Estimate, RatioSums, tests_while_running
from bzzz.lab.measure.counters import LONGEST, WIN
from bzzz.lab.measure.metrics import COUNTER_COLUMNS, SKILL, Metric, column
from bzzz.lab.run.game_results import GameResults, SampleGame, zero_times
from bzzz.lab.run.plan import Plan
from bzzz.locales import Phrase

HISTOGRAMS = {"rounds": "rounds", "score.winner": "best", "score.margin": "margin"}
"""The whole distribution of these metrics is kept. Each is given with its counter."""
_ON_A_SHEET = ("rounds", "minutes_played", "score.", "order.", "source.share", "source.wins")
PlayedBy: TypeAlias = Literal["people", "mixed", "bots", "unknown"]


@dataclass(frozen=True)
class SideTotals:
    totals: NDArray[np.int64]  # the counters of all games, added up
    sums: RatioSums
    histograms: dict[str, Counter[int]]
    sample: tuple[SampleGame, ...]

    def __add__(self, other: Self) -> Self:
        histograms = {name: histogram + other.histograms[name] for name, histogram in self.histograms.items()}
        return type(self)(self.totals + other.totals, self.sums + other.sums, histograms, self.sample + other.sample)


@dataclass(frozen=True)
class Totals:
    sides: tuple[SideTotals, ...]
    pairs_by_side: dict[int, RatioSums]
    times: NDArray[np.int64]

    @classmethod
    def of(cls, plan: Plan, played: Sequence[GameResults], samples: Sequence[Sequence[SampleGame]] = ()) -> Self:
        """Sums the results of the same deals on each side."""
        sides, by_deal = [], []
        for side, (counters_by_game, _, _) in enumerate(played):
            deals = (
                counters_by_game.reshape(-1, plan.games_per_deal, COUNTER_COLUMNS).sum(1)
                if plan.rotate
                else counters_by_game
            )
            by_deal.append(deals.T)
            histograms = {
                name: Counter(counters_by_game[:, column(count)].tolist()) for name, count in HISTOGRAMS.items()
            }
            del histograms["rounds"][0]  # a score sheet may leave them out
            sums, sample = RatioSums.of(deals.T[plan.columns[side]]), tuple(samples[side]) if samples else ()
            sides.append(SideTotals(deals.sum(0), sums, histograms, sample))
        pairs = {
            side: RatioSums.of(np.concatenate((by_deal[plan.base][each[:, 0]], by_deal[side][each[:, 1]]), axis=1))
            for side, each in plan.pair_columns.items()
        }
        return cls(tuple(sides), pairs, played[0].times)

    @property
    def pairs(self) -> RatioSums:
        """Returns the paired sums of a plan with one side or two."""
        (pairs,) = self.pairs_by_side.values()
        return pairs

    @classmethod
    def none(cls, plan: Plan) -> Self:
        return cls.of(
            plan, [GameResults(np.zeros((0, COUNTER_COLUMNS), np.int64), zero_times(plan), ())] * len(plan.sides)
        )

    def __add__(self, other: Self) -> Self:
        sides = tuple(mine + theirs for mine, theirs in zip(self.sides, other.sides, strict=True))
        times = self.times + other.times
        times[:, LONGEST] = np.maximum(self.times, other.times)[:, LONGEST]
        pairs = {side: sums + other.pairs_by_side[side] for side, sums in self.pairs_by_side.items()}
        return type(self)(sides, pairs, times)


@dataclass
class Origin:
    """An origin says who played games that were read from records. Its numbers count games."""

    played_by: PlayedBy
    from_sheet: bool = False
    stand_ins: int = 0  # a bot made some of a person's moves
    timed: int = 0
    breaks: int = 0  # timed, but for a few long waits
    by_post: int = 0  # not timed, for its many long waits
    namesake: Phrase | None = None  # how the ruleset differs from another of its name

    def introduction(self, plan: Plan, games: int) -> list[Phrase]:
        about = Phrase("study.about", count=games, name=plan.sides[0].ruleset.name, players=plan.players)
        who = Phrase(f"study.played_by.{self.played_by}", bots=plan.bots)
        notes = [Phrase(f"study.note.{key}", count=count) for key, count in self._counts().items() if count]
        return [about, *filter(None, [self.namesake]), who, *notes, *[Phrase("sheet.cannot_show")] * self.from_sheet]

    def to_json(self) -> dict[str, Any]:
        return {"played_by": self.played_by, "from_sheet": self.from_sheet, "notes": self._counts()}

    def _counts(self) -> dict[str, int]:
        return {key: getattr(self, key) for key in ("stand_ins", "timed", "breaks", "by_post")}


@dataclass(frozen=True)
class Study:
    """A study holds the results so far of one side of a plan."""

    plan: Plan
    counts: Totals
    side: int = 0
    skill: "Study | None" = None  # further games, in which the first bot is stronger than the rest
    origin: Origin | None = None  # only if the games were read from records. The plan's seed then means nothing
    recheck: "Study | None" = None  # further games of a stronger bot, if the default one may have misled
    running: bool = False  # it has more games to play, or was stopped by someone who may have been watching

    @property
    def ruleset(self) -> Ruleset:
        return self.plan.sides[self.side].ruleset

    @property
    def games(self) -> int:
        return self._total("games")

    @property
    def sides(self) -> list["Study"]:
        return [self._of_side(side) for side in range(len(self.plan.sides))]

    def _of_side(self, side: int) -> "Study":
        skill, recheck = (each and each._of_side(side) for each in (self.skill, self.recheck))
        return replace(self, side=side, skill=skill, recheck=recheck)

    @property
    def by_default_bot(self) -> bool:
        return self.plan.bots == (FOR_STUDIES,) and not self.origin

    @property
    def sample(self) -> Sequence[SampleGame]:
        return self.counts.sides[self.side].sample

    def tests(self, count: int) -> float:
        """Returns the number of tests to allow for, which is larger while the study can be looked at repeatedly."""
        return tests_while_running(count, self.games) if self.running else count

    def against_base(self, side: int) -> "Study":
        """Returns what a comparison of the base and this side alone would have given."""
        both, counts = (self.plan.base, side), self.counts
        plan = replace(self.plan, sides=tuple(replace(self.plan.sides[each], value="") for each in both), base=0)
        totals = Totals(tuple(counts.sides[each] for each in both), {1: counts.pairs_by_side[side]}, counts.times)
        skill, recheck = (each and each.against_base(side) for each in (self.skill, self.recheck))
        return Study(plan, totals, skill=skill, recheck=recheck, running=self.running)

    @cached_property
    def metrics(self) -> dict[str, Metric]:
        return {metric.name: metric for metric in (*self.plan.metrics(self.side), SKILL)}

    @cached_property
    def figures(self) -> dict[str, Estimate]:
        """Returns each metric's estimate by name, leaving out those whose denominator is zero."""
        sums = self.counts.sides[self.side].sums
        metrics = self.plan.metrics(self.side)
        ratios = {metric.name: sums.ratio(index, metric.is_share) for index, metric in enumerate(metrics)}
        if self.skill:
            ratios[SKILL.name] = self.skill.figures.get(f"bot.{self.skill.plan.bots[0]}.wins")
        known = _ON_A_SHEET if self.origin and self.origin.from_sheet else ""
        return {name: ratio for name, ratio in ratios.items() if ratio and self.metrics[name].kind.startswith(known)}

    def of_kind(self, *kinds: str) -> list[tuple[Metric, Estimate]]:
        return [
            (self.metrics[name], figure) for name, figure in self.figures.items() if self.metrics[name].kind in kinds
        ]

    @property
    def histograms(self) -> dict[str, Counter[int]]:
        return self.counts.sides[self.side].histograms

    def to_json(self) -> dict[str, Any]:
        by_bots = not self.origin or self.origin.played_by == "bots"
        return {
            "ruleset": self.ruleset.name,
            "players": self.plan.players,
            "bots": list(self.plan.lineup) if by_bots else None,
            "seed": None if self.origin else self.plan.sides[self.side].seed,
            "games": self.games,
            "decisions": None if self.origin and self.origin.from_sheet else self._total("decisions"),
            "wins": [self._total("place_won", place) / WIN for place in range(self.plan.players)],
            "skill": self.skill and {"bots": list(self.skill.plan.lineup), "games": self.skill.games},
            "recheck": self.recheck and self.recheck.to_json(),
            "metrics": {name: figure.to_json() for name, figure in self.figures.items()},
            "spreads": {name: dict(sorted(histogram.items())) for name, histogram in self.histograms.items()},
            **(self.origin.to_json() if self.origin else {}),
        }

    def _total(self, count: str, index: int = 0) -> int:
        return int(self.counts.sides[self.side].totals[column(count, index)])
