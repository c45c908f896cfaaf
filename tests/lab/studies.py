"""Studies played in this process, on the frozen standard ruleset."""

from bzzz import Ruleset
from bzzz.game.ruleset.patch import with_settings
from bzzz.lab.run.batch import play_batch
from bzzz.lab.run.plan import Plan, Side
from bzzz.lab.run.study import Study
from tests.data import STANDARD


def variant(*settings, of=STANDARD):
    return with_settings(Ruleset.load(of), settings)


def study_of(*rulesets, bots=("random",) * 4, games=300, seeds=(1, 1), **options):
    plan = Plan(tuple(map(Side, rulesets, seeds)), bots, games, **options)
    return Study(plan, play_batch(plan, range(plan.deals)).counts)
