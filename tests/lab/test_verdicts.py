"""Tests that verdicts can be trusted. `python -m bench.verdicts` tries all the planted flaws, with more games."""

from collections import deque
from dataclasses import replace

import pytest

from bench.verdicts import ALARMS, answers, is_misled, names_cause
from bzzz import Game
from bzzz.bots.levels import FOR_STUDIES
from bzzz.lab.aims import may_be_the_bots_doing
from bzzz.lab.recorded.survey import survey_of
from bzzz.lab.report.examples import examples_of
from bzzz.lab.report.findings import checks_of
from bzzz.lab.report.presenters import Presenter
from bzzz.lab.run.executors import workers_for
from bzzz.lab.run.plan import Plan, Side
from bzzz.lab.run.runner import run
from tests.lab.planted import BASE, FLAWS, HARMLESS
from tests.lab.studies import study_of, variant


@pytest.mark.slow
@pytest.mark.parametrize("flaw", ["a rich last comb", "playing nothing pays", "a worthless branch"])
def test_a_planted_flaw_is_named_by_its_cause(flaw):
    settings, causes = FLAWS[flaw]
    study, comparison = answers(settings, FOR_STUDIES, 150)
    assert (study.verdict, comparison.verdict) == ("problems", "worse")
    assert names_cause(study, causes)
    assert names_cause(comparison, causes)


@pytest.mark.slow
def test_a_harmless_edit_raises_no_alarm():
    assert not {each.verdict for each in answers(HARMLESS["one face of a die"], FOR_STUDIES, 150)} & set(ALARMS)


@pytest.mark.slow
def test_sound_means_that_every_aim_holds_and_is_not_said_while_the_games_go_on():
    few, many = (study_of(variant(of=BASE), bots=(FOR_STUDIES,) * 4, games=games) for games in (30, 1000))
    verdicts = [Presenter().answer(each).verdict for each in (few, replace(many, running=True), many)]
    assert verdicts == ["too_few", "too_few", "sound"]
    assert all(check.holds for check in checks_of(many))


@pytest.mark.slow
def test_a_ruleset_that_is_watched_against_itself_is_seldom_judged():
    assert sum(is_misled(variant(), "random", (2 * each, 2 * each + 1), 300, 50) for each in range(20)) <= 1


@pytest.mark.slow
def test_an_unfair_turn_order_is_blamed_only_once_a_stronger_bot_has_shown_it():
    """In one round with a single prize, the queen's holder takes it."""
    ruleset = variant("dice=[[1],[5]]", "branch.spaces=[99]", "game.max_rounds=1")
    with workers_for(python_bots=False, jobs=1) as workers:
        (last,) = deque(
            run(Plan((Side(ruleset, 1),), (FOR_STUDIES,) * 4, 150), workers, recheck=may_be_the_bots_doing), 1
        )

    def is_blamed(study):
        return any(check.missed for check in checks_of(study) if check.target.aim.name == "fair-seats")

    assert last.study.recheck.plan.bots == ("hard:30",)
    assert (is_blamed(replace(last.study, recheck=None)), is_blamed(last.study)) == (False, True)


def test_a_standing_includes_what_is_already_won_on_the_branch():
    study = study_of(variant("branch.spaces=[99]", "game.max_rounds=6"), bots=("easy",) * 4, games=100)
    assert study.figures["branch.1.wins"].value > 0.9
    assert study.figures["lead.comebacks"].value < 0.1


def test_rounds_with_no_token_played_and_their_runs_are_counted():
    figures = study_of(variant("tokens.*=0", "game.max_rounds=3"), games=10).figures
    assert (figures["fists.dry"].value, figures["fists.dry_runs"].value) == (1, 1)
    assert study_of(variant("tokens.*=0", "game.max_rounds=2"), games=10).figures["fists.dry_runs"].value == 0


def test_an_example_is_a_real_game_at_the_move_where_its_finding_shows():
    ruleset = variant("branch.spaces=[99]", "game.max_rounds=6")
    by_bots = study_of(ruleset, bots=("easy",) * 4, games=60, keep_sample=True)
    (check,) = (each for each in checks_of(by_bots) if each.metric.name == "branch.1.wins")
    examples = examples_of(check)
    assert len(examples) == 3
    for example in examples:
        game = Game.from_record(example.record)
        move = game.moves[example.move - 1].to_json()
        assert (move["to"], move["seat"] in game.winners) == ("branch", True)
    (recorded,) = survey_of((each.name, each.record) for each in examples).studies
    (again,) = (each for each in checks_of(recorded) if each.metric.name == "branch.1.wins")
    assert [each.move for each in examples_of(again)] == [each.move for each in examples]
