"""Runs a plan from start to end, and reports its progress."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Protocol

from bzzz import BzzzError
from bzzz.bots import make_bot
from bzzz.bots.registry import spelling_of
from bzzz.lab.run.batch import Batch
from bzzz.lab.run.game_results import Failure
from bzzz.lab.run.plan import Plan
from bzzz.lab.run.study import Study, Totals
from bzzz.locales import Phrase

_MAX_EXTRA_GAMES = 400
_RECHECK_BOT = "hard:30"


class BatchSource(Protocol):
    def batches(self, plan: Plan) -> Iterator[Batch | None]:
        """Plays a plan and yields its batches in order, with None while it waits."""


@dataclass(frozen=True)
class Progress:
    study: Study
    games: int  # of each side, with the extra ones
    total: int
    failure: Failure | None = None


def run(
    plan: Plan,
    workers: BatchSource,
    skill: Plan | None = None,
    keep: Callable[[Batch], None] = lambda _: None,
    recheck: Callable[[Study], bool] | None = None,
) -> Iterator[Progress]:
    """Plays the plan, and yields several times a second even when nothing is new, so that the caller can stop.

    If `recheck` then finds that the results call for it, a stronger bot plays too.
    """
    stages, study, earlier = list(filter(None, (plan, skill))), Study(plan, Totals.none(plan), running=True), 0

    def total() -> int:
        return sum(each.deals * each.games_per_deal for each in stages)

    yield Progress(study, 0, total())
    for stage in stages:
        played = Study(stage, Totals.none(stage))
        for batch in workers.batches(stage):
            if batch:
                keep(batch)
                played = Study(stage, played.counts + batch.counts)
                if stage is plan or stage is skill:
                    study = replace(study, counts=played.counts) if stage is plan else replace(study, skill=played)
            yield Progress(study, earlier + played.games, total(), batch.failure if batch else None)
            if batch and batch.failure:
                return
        earlier += played.games
        if stage is plan and recheck and recheck(study):
            lineup, games = (_RECHECK_BOT,) * plan.players, min(plan.games, _MAX_EXTRA_GAMES)
            stages.append(replace(plan, lineup=lineup, games=games, keep_csv_rows=False, keep_records=False))
        elif stage is not plan and stage is not skill:
            study = replace(study, recheck=played)
    yield Progress(replace(study, running=False), earlier, total())


def skill_plan(plan: Plan, stronger: str) -> Plan:
    """Plans the games that measure skill, in which `stronger` plays against the plan's bot."""
    stronger = spelling_of(stronger, plan.pool)
    make_bot(stronger, plan.pool)
    if len(plan.bots) > 1 or stronger == plan.bots[0]:
        raise BzzzError("bad_bots", Phrase("lab.error.stronger"))
    lineup, games = (stronger, *plan.lineup[1:]), min(plan.games, _MAX_EXTRA_GAMES)
    return Plan(plan.sides, lineup, games, rotate=True, pool=plan.pool, base=plan.base)
