import pytest

from bzzz.lab.report.comparison import PairedComparison, rankings
from bzzz.lab.report.findings import findings
from bzzz.lab.report.verdict import comparison_answer
from tests.lab.studies import study_of, variant

BOTS = pytest.mark.parametrize("bots", [("random",) * 4, ("easy",) * 4])


def found(study):
    return {(finding.kind, finding.metric) for finding in findings(study)}


@BOTS
def test_a_flower_that_can_never_pay_is_found(bots):
    study = study_of(variant("flowers.white-many.min=7", "flowers.white-many.max=9"), bots=bots)
    assert {each for each in found(study) if each[0] == "never_pays"} == {("never_pays", "flower.white-many.open")}


@BOTS
@pytest.mark.parametrize("key", ["flowers.white-few", "flowers.lilac-many", "cards.direct-4a"])
def test_a_flower_that_pays_40_is_found(bots, key):
    def accused(study):
        return {metric.split(".")[1] for kind, metric in found(study) if kind in ("no-jackpot", "no-rich-flower")}

    assert key.split(".")[1] in accused(study_of(variant(f"{key}.points=40"), bots=bots))
    assert key.split(".")[1] not in accused(study_of(variant(), bots=bots))


@BOTS
@pytest.mark.parametrize("setting", ["dice=[[0],[0]]", "tokens={white=0,yellow=0,lilac=0}"])
def test_a_game_that_cannot_end_is_found_and_said_first_among_the_tests(bots, setting):
    kinds = [finding.kind for finding in findings(study_of(variant(setting), bots=bots))]
    assert next(kind for kind in kinds if kind != "never_pays") == "ends"


def test_a_handful_of_games_shows_nothing():
    assert found(study_of(variant("dice=[[0],[0]]"), games=5)) == set()


@pytest.mark.slow
@pytest.mark.parametrize("games", [12, 150])
def test_a_ruleset_differs_from_itself_on_other_seeds_in_at_most_16_of_200_runs(games):
    ruleset = variant()
    runs = [study_of(ruleset, ruleset, games=games, seeds=(2 * run, 2 * run + 1)) for run in range(200)]
    assert sum(bool(PairedComparison(study).findings()) for study in runs) <= 16
    for comparison in map(PairedComparison, runs[:30]):
        assert comparison.findings() or comparison_answer(comparison).verdict in ("too_few", "same")


def test_on_the_same_seed_a_ruleset_does_not_differ_from_itself_at_all():
    differences = PairedComparison(study_of(variant(), variant())).differences
    assert len(differences) > 200
    assert all(each.a == each.b and not each.significant and each.detectable > 0 for each in differences)


def test_the_same_deals_show_a_change_that_other_deals_hide():
    def winners_score(seeds):
        study = study_of(variant(), variant("comb.prizes=[9,4]"), games=60, seeds=seeds)
        return next(each for each in PairedComparison(study).differences if each.metric.name == "score.winner")

    paired, unpaired = winners_score((1, 1)), winners_score((1, 2))
    assert paired.significant
    assert 0 < paired.interval[0] < paired.b - paired.a < paired.interval[1]
    assert not unpaired.significant
    assert unpaired.detectable > 5 * paired.detectable


def test_flowers_are_compared_by_id_wherever_they_stand():
    a = variant()
    b = a.model_copy(update={"flowers": a.to_json()["flowers"][1:]})
    differences = {each.metric.name: each for each in PairedComparison(study_of(a, b)).differences}
    assert "flower.white-few.used" not in differences
    assert differences["flower.white-many.prize"].a == differences["flower.white-many.prize"].b == 8


def test_an_arena_ranks_bots_only_on_evidence():
    bots = ("random", "easy", "random", "random")
    assert rankings(study_of(variant(), bots=bots, games=20, rotate=True)) == []
    (finding,) = rankings(study_of(variant(), bots=bots, games=80, rotate=True))
    assert finding.say("en").startswith("The bot easy beats random")


def test_equal_bots_are_seldom_ranked():
    bots = ("random", "Random", "RANDOM", "randoM")
    runs = [study_of(variant(), bots=bots, games=80, seeds=[seed], rotate=True) for seed in range(200)]
    assert sum(bool(rankings(study)) for study in runs) <= 16
