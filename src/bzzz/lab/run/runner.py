"""Runs a plan from start to end, and reports its progress."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from bzzz import BzzzError
from bzzz.bots import make_bot
from bzzz.bots.levels import level_below
from bzzz.bots.registry import level_of, spelling_of
from bzzz.lab.run.batch import Batch
from bzzz.lab.run.executors import Workers
from bzzz.lab.run.game_results import Failure
from bzzz.lab.run.plan import Plan
from bzzz.lab.run.study import Study, Totals
from bzzz.locales import Phrase

_MAX_SKILL_GAMES = 400


@dataclass(frozen=True)
class Progress:
    study: Study
    total: int  # games of each side, with those for skill
    failure: Failure | None = None

    @property
    def games(self) -> int:
        return self.study.games + (self.study.skill.games if self.study.skill else 0)


def run(
    plan: Plan, workers: Workers, skill: Plan | None = None, keep: Callable[[Batch], None] = lambda _: None
) -> Iterator[Progress]:
    """Plays the plan, and yields several times a second even when nothing is new, so that the caller can stop."""
    total = sum(each.deals * each.games_per_deal for each in (plan, skill) if each)
    study = Study(plan, Totals.none(plan))
    yield Progress(study, total)
    for stage in filter(None, (plan, skill)):
        counts = Totals.none(stage)
        for batch in workers.batches(stage):
            if batch:
                keep(batch)
                counts += batch.counts
                study = Study(plan, counts) if stage is plan else replace(study, skill=Study(stage, counts))
            yield Progress(study, total, batch.failure if batch else None)
            if batch and batch.failure:
                return


def skill_plan(plan: Plan, stronger: str | None = None) -> Plan | None:
    """Plans the games that measure skill: `stronger` against the plan's bot, or that bot against the level below."""
    level = level_of(plan.bots[0], plan.pool)
    if stronger:
        stronger = spelling_of(stronger, plan.pool)
        make_bot(stronger, plan.pool)
        if len(plan.bots) > 1 or stronger == plan.bots[0]:
            raise BzzzError("bad_bots", Phrase("lab.error.stronger"))
        weaker = plan.bots[0]
    elif len(plan.bots) == 1 and level and (below := level_below(level)):
        stronger, weaker = plan.bots[0], below
    else:
        return None
    games = min(plan.games, _MAX_SKILL_GAMES)
    return Plan(
        plan.sides, (stronger, *[weaker] * (plan.players - 1)), games, rotate=True, pool=plan.pool, base=plan.base
    )
