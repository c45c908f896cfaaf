import json

import pytest

from bzzz import BzzzError, Ruleset
from bzzz.game.ruleset.diff import changes
from bzzz.lab.aims import AIMS, Target, parse_aim, targets_of
from bzzz.lab.measure.confidence_intervals import Estimate
from bzzz.lab.run.plan import Plan, Side
from bzzz.lab.tune.search import _outcomes
from bzzz.lab.tune.search_space import parse_search_space
from tests.commands import bzzz_here
from tests.data import STANDARD
from tests.lab.studies import study_of, variant

METRICS = Plan((Side(variant(), 0),), ("random",) * 4, 1).metrics(0)
QUICK = (STANDARD, "--bots", "random", "--players", 4, "--games", 100, "--seed", 2)


@pytest.mark.slow
def test_tuning_meets_an_aim_confirms_it_on_other_deals_and_repeats(tmp_path):
    # Some of these values do not go together, and the search must step over them.
    flags = ("--vary", "season.in_play=2..10", "--vary", "season.face_up=2|3", "--aim", "rounds=8..10", "--trials", 12)
    flags += ("--json", "--out", tmp_path / "x.toml", "--overwrite")
    one, two = (bzzz_here("tune", *QUICK, *flags, "--jobs", jobs) for jobs in (1, 2))
    result, tuned = json.loads(one.stdout), Ruleset.load(tmp_path / "x.toml")
    assert one.stdout == two.stdout
    assert {change.key for change in changes(variant(), tuned)} <= {"season.in_play", "season.face_up"}
    assert result["met"]
    assert result["confirmed"]
    (aim,), confirmation = result["aims"], result["confirmation"]
    assert aim["before"]["low"] > 10
    assert confirmation["seed"] != result["seed"]
    again = study_of(tuned, games=confirmation["games"], seeds=[confirmation["seed"]])
    assert 8 <= again.figures["rounds"].value == aim["after"]["value"] <= 10


def test_an_aim_that_cannot_be_met_is_said_to_be_missed(tmp_path):
    done = bzzz_here("tune", *QUICK, "--vary", "comb.cells=3..5", "--aim", "rounds=..2", "--out", tmp_path / "x.toml")
    assert done.stdout.startswith("The ruleset is kept as it is")
    assert "Rulesets tried: 3." in done.stdout
    assert "missed" in done.stdout
    assert "0 of 1" in done.stdout


@pytest.mark.slow
def test_the_original_is_kept_unless_another_is_measurably_better_and_the_trials_are_shown(tmp_path):
    """Other values are further inside this aim, whose bound lies a hair above the original's figure."""
    own = study_of(variant(), games=400, seeds=[4]).figures["rounds"].value
    flags = ("--vary", "season.in_play=8..11", "--aim", f"rounds={own + 0.01:.3f}..50", "--out", tmp_path / "x.toml")
    result = json.loads(bzzz_here("tune", *QUICK, *flags, "--json").stdout)
    assert (result["kept_original"], result["changes"], result["met"]) == (True, [], False)
    assert Ruleset.load(tmp_path / "x.toml") == variant()
    original, best, *_ = result["tried"]
    assert (original["changes"], len(result["tried"])) == ([], 4)
    assert best["aims"][0]["value"] > own + 0.5


def test_a_change_that_does_nothing_for_the_aims_is_undone(tmp_path):
    # Random play is the same whatever the prizes, and none of these is the ruleset's own.
    flags = ("--vary", "season.in_play=5..6", "--vary", "comb.prizes.0=20..22", "--aim", "minutes=..50", "--trials", 3)
    told = bzzz_here("tune", *QUICK, *flags, "--out", tmp_path / "x.toml").stdout
    assert [change.key for change in changes(variant(), Ruleset.load(tmp_path / "x.toml"))] == ["season.in_play"]
    assert told.startswith("This is measurably nearer to the aims")
    assert "The trials, of 100 games each" in told


def test_an_aim_that_was_met_is_not_given_up_for_a_larger_gain_in_another(tmp_path):
    own = study_of(variant(), games=400, seeds=[4]).figures["score.mean"].value
    flags = ("--vary", "season.in_play=4..5", "--aim", "rounds=..3", "--out", tmp_path / "x.toml", "--json")
    free, bound = (
        json.loads(bzzz_here("tune", *QUICK, *flags, "--overwrite", *more).stdout)
        for more in ((), ("--aim", f"score.mean={0.9 * own:.0f}.."))
    )
    assert (free["kept_original"], bound["kept_original"]) == (False, True)


def test_an_aim_with_a_wildcard_weighs_as_much_as_any_other():
    aims = [parse_aim(each, METRICS) for each in ("flower.*-few.pay=2..", "rounds=7..10")]
    assert [each.weight for each in _outcomes(study_of(variant()), aims)] == [1 / 3, 1 / 3, 1 / 3, 1]


def test_ranges_with_no_valid_ruleset_write_nothing(tmp_path):
    done = bzzz_here("tune", *QUICK, "--vary", "comb.cells=30..32", "--out", tmp_path / "x.toml")
    assert done.returncode == 1
    assert "--vary: comb.cells" in done.stderr
    assert list(tmp_path.iterdir()) == []


def test_the_named_aims_cover_every_seat_source_and_flower():
    study = study_of(variant())
    aims = {aim.metric.name: (aim.low, aim.high) for aim in targets_of(study)}
    assert {name for name, metric in study.metrics.items() if metric.measure in ("used", "share")} <= aims.keys()
    assert {target.aim.name for target in targets_of(study)} == {aim.name for aim in AIMS} - {"skill"}
    assert aims["order.4.wins"] == pytest.approx((0.22, 0.28))
    assert aims["round_limit"][1] == 0.01


def test_a_verdict_goes_by_the_whole_interval():
    aim = Target(parse_aim("rounds=8..10", METRICS), METRICS[0], 8, 10)
    verdicts = [aim.verdict(Estimate(value, 0.1, 100)) for value in (9, 9.9, 10.1, 11)]
    assert verdicts == ["met", "likely", "unlikely", "missed"]


@pytest.mark.parametrize(
    "aim", ["fair", "rounds", "rounds=..", "rounds=10..8", "ronds=1..2", "round_limit=..5", "rounds=5%..", "pace=..9"]
)
def test_a_bad_aim_is_refused(aim):
    with pytest.raises(BzzzError, match=aim.split("=")[0]):
        parse_aim(aim, METRICS)


@pytest.mark.parametrize(
    "asked", [["comb.cells=4"], ["comb.cells=6..3"], ["comb.prizes=[1]|[2]", "comb.prizes.0=1..3"]]
)
def test_a_bad_range_is_refused(asked):
    with pytest.raises(BzzzError, match="comb"):
        parse_search_space(variant(), asked)
