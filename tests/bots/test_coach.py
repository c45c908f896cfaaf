import random
from dataclasses import replace
from functools import cache

import pytest

from bzzz import BzzzError, Choose, Cut, Fist, Game, Group, IllegalMove, Pass, Roll, Ruleset
from bzzz.bots import make_bot
from bzzz.coach.analysis import Positions
from bzzz.coach.judge import judge
from bzzz.coach.mistakes import why_better
from bzzz.coach.review import chances, review
from bzzz.coach.summary import habit_of, summary_of
from bzzz.game.base import state_of
from bzzz.game.convert import to_core
from bzzz.game.moves import parse_move
from bzzz.game.text.describe import describe_decision
from bzzz.locales import LANGUAGES, Phrase, catalogue
from tests.bots.coached_games import check_review, coached_game
from tests.bots.playing import finished, moments
from tests.bots.review_claims import Advice, check_contrast, check_summaries
from tests.bots.test_hints import recorded
from tests.bots.test_strength import matching_pennies
from tests.data import DUEL, STANDARD


@cache
def reviewed(name):
    return recorded(name), review(recorded(name))


def short(path, rounds):
    return Ruleset.from_json(Ruleset.load(path).to_json() | {"game": {"max_rounds": rounds}})


@cache
def with_a_blunder():
    """The cutter puts the whole sky in one pile, in the third round."""
    game = next(
        each
        for each in moments(Game.new(2, short(DUEL, 5), seed=2), ["hard:100"])
        if (each.round, each.step) == (3, "cut")
    )
    seat, at = game.to_move[0], len(game.moves)
    game = finished(game.play(Cut(seat, Group())).play(Choose(1 - seat, 1)), ["hard:100"])
    return game, seat, at, review(game)


def test_a_review_finds_the_blunder_and_says_that_it_is_not_noise():
    _, seat, at, findings = with_a_blunder()
    worst = findings.decisions[seat][0]
    assert (worst.move, worst.round, worst.within_noise) == (at, 3, False)
    assert findings.chances[at + 2][seat] < findings.chances[at][seat] - 0.05


def test_the_summary_and_the_reason_lead_to_the_blunder():
    game, seat, _, findings = with_a_blunder()
    check_summaries(game, findings)
    *_, habit, examples = findings.summary[seat]
    assert (habit.params["advice"].key, examples.params["numbers"][0]) == ("habit.cut", 1)
    assert "and leave you nothing." in findings.decisions[seat][0].fault.say()


@pytest.mark.parametrize(
    ("kind", "loss", "cause"),
    [
        (Roll, 0, "luck"),
        (Fist, 0, "fists.guess"),
        (Fist, 0.3, "fists.erred"),
        (Cut, 0, "own.small"),
        (Choose, 0, "rivals"),
    ],
)
def test_a_summary_tells_luck_from_the_rivals_play_and_from_a_mistake(kind, loss, cause):
    game = next(each for each in moments(Game.new(2, DUEL, seed=0), ["easy"]) if each.round == 2)
    at = next(at for at, move in enumerate(game.moves) if isinstance(move, kind))
    cutter = next(move.seat for move in game.moves if isinstance(move, Cut))
    chart = [(0.5, 0.5)] * (at + 1) + [(0.1, 0.1)] * (len(game.moves) - at)
    _, fell, why, _ = summary_of(Positions(game, 0), chart, cutter, [], {at: loss})
    assert (fell.params, why.key) == ({"round": 1, "before": 50, "after": 10}, f"summary.cause.{cause}")


def test_what_is_said_against_a_move_is_true_whichever_other_is_called_better():
    positions, said = Positions(coached_game(1, ["random"]), 0), set()
    for at in filter(positions.is_decision, range(0, len(positions.moves), 2)):
        better = positions.moments[at].sample_move(random.Random(at), positions.moves[at].seat)
        if better != positions.moves[at]:
            said |= check_contrast(positions, at, better)
    assert sum(key.startswith("mistake.") for key in said) > 5


def test_a_review_has_chances_for_every_move_and_ends_with_the_result():
    game, _, _, findings = with_a_blunder()
    assert len(findings.chances) == len(game.moves) + 1
    assert all(sum(row) == pytest.approx(1) and min(row) >= 0 for row in findings.chances)
    assert tuple(seat for seat, chance in enumerate(findings.chances[-1]) if chance) == game.winners
    for seat, decisions in enumerate(findings.decisions):
        assert len(decisions) <= 3
        assert [each.loss for each in decisions] == sorted((each.loss for each in decisions), reverse=True)
        assert all(
            not isinstance(game.moves[each.move], Roll) and game.moves[each.move].seat == seat for each in decisions
        )


def test_a_review_knows_nothing_of_the_deck_or_of_closed_fists():
    game = next(each for each in moments(Game.new(4, STANDARD, seed=1), ["easy"]) if each.to_move == (2, 3))
    other = game.view(2).imagine(seed=1)
    assert other.moves != game.moves
    mine, theirs = review(game), review(other)
    assert mine == theirs
    with pytest.raises(BzzzError, match="no open decision"):
        judge(game, len(game.moves) - 1, Fist(1, Group()))


def test_losing_a_fair_guess_is_no_mistake():
    game = matching_pennies()
    for seat in game.to_move:
        game = game.play({"move": "fist", "seat": seat, "group": {}})
    fists = range(len(game.moves) - 2, len(game.moves))
    decisions = review(finished(game, ["easy"])).decisions
    assert all(each.within_noise for seat in decisions for each in seat if each.move in fists)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["loss-above-chance", "twin-flowers", "trimmed-again", "full-branch"])
def test_no_decision_loses_more_than_the_chart_gave_and_its_two_moves_read_differently(name):
    game, findings = reviewed(name)
    shown, moments_before = findings.to_json(), list(game.history())
    assert chances(game) == findings.chances
    assert any(findings.decisions)
    check_summaries(game, findings)
    for seat, decisions in enumerate(findings.decisions):
        for decision, told in zip(decisions, shown["decisions"][seat], strict=True):
            assert 0 < told["loss"] <= shown["chances"][decision.move][seat]
            assert parse_move(told["played_move"]) == game.moves[decision.move]
            assert moments_before[decision.move].refusal(told["better_move"]) is None
            for language in LANGUAGES:
                assert decision.played.say(language) != decision.better.say(language)
                assert decision.reason.say(language).endswith(".")


def test_a_chosen_pile_is_told_with_what_both_piles_held():
    game = next(each for each in recorded("loss-above-chance").history() if each.step == "choose")
    said = describe_decision(game.ruleset, game.players, state_of(game), Choose(game.to_move[0], 1)).say()
    assert said == (
        "Take the second pile, with 5 lilac and 3 workers, "
        "and leave the one with 3 white, 1 yellow, 1 honey, 3 workers and the queen."
    )


def test_a_second_try_is_judged_as_the_review_judged_the_first():
    game, findings = reviewed("loss-above-chance")
    for decision in (decisions[0] for decisions in findings.decisions if decisions):
        best, same = (judge(game, decision.move, move) for move in (decision.better_move, decision.played_move))
        assert (best.verdict, best.loss, same.verdict, same.loss) == ("best", 0, "same", decision.loss)
        assert best.to_json()["text"] == best.text.to_json()
        assert all(best.text.say(language) != same.text.say(language) for language in LANGUAGES)


def test_a_second_try_can_be_better_or_worse():
    game, seat, at, findings = with_a_blunder()
    worst, sky = findings.decisions[seat][0], list(game.history())[at].position.sky
    half = judge(game, at, Cut(seat, Group(*(count // 2 for count in sky))))
    assert half.verdict in ("best", "good", "better")
    assert half.loss < worst.loss
    mended = list(game.history())[at].play(worst.better_move)
    assert judge(mended, at, Cut(seat, Group())).verdict == "worse"


def test_only_a_legal_move_at_a_decision_is_judged():
    game = recorded("twin-flowers")
    for index in (-1, 0, len(game.moves)):
        with pytest.raises(BzzzError, match="no open decision"):
            judge(game, index, Pass(0))
    with pytest.raises(IllegalMove):
        judge(game, 1, Pass(0))
    first = next(at for at, move in enumerate(game.moves) if isinstance(move, Fist))
    with pytest.raises(BzzzError, match="That decision was"):
        judge(game, first, game.moves[first + 1])


def test_a_summary_tells_the_result_and_where_the_points_differed():
    _, findings = reviewed("loss-above-chance")
    guest, *_, pol = (" ".join(map(str, sentences)) for sentences in findings.summary)
    assert guest.startswith("You finished 54 points behind Pol.")
    assert "Pol scored 39 more from flowers" in guest
    assert (findings.points[0]["flowers"], findings.points[-1]["flowers"]) == (21, 60)
    assert pol.startswith("You won, 19 points ahead of Zum.")


def test_a_summary_names_the_habit_of_a_player_who_never_works():
    game, bot, rng = Game.new(2, short(DUEL, 3), seed=0), make_bot("hard:20"), random.Random(0)
    while not game.over:
        if not game.to_move:
            game = game.roll()
        seat = game.to_move[0]
        game = game.play(Pass(0) if (seat, game.step) == (0, "work") else bot.choose(game.view(seat), rng))
    idle, _ = review(game).summary
    assert all("{" not in sentence.say(language) for sentence in idle for language in LANGUAGES)
    assert "The one thing to change: do not pass while" in " ".join(map(str, idle))


def test_advice_fits_its_example_whichever_other_move_is_called_better():
    positions, found = Positions(coached_game(1, ["random"]), 0), set()
    for at in filter(positions.is_decision, range(len(positions.moves))):
        moment, rng = positions.moments[at], random.Random(at)
        for move in {moment.sample_move(rng, positions.moves[at].seat) for _ in range(6)} - {positions.moves[at]}:
            if habit := habit_of(positions, at, to_core(moment.ruleset, move)):
                found.add(Advice(positions.moments[at:], positions.moves[at:], move).check(f"habit.{habit}"))
    assert len(found) > 12
    assert found <= set(catalogue("en"))


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(3))
def test_every_sentence_of_a_review_is_true(seed):
    assert len(check_review(coached_game(seed), seed)) >= 3


def test_a_summary_with_a_wrong_cause_is_caught():
    game, seat, _, findings = with_a_blunder()
    told = [Phrase("summary.cause.luck") if "cause" in each.key else each for each in findings.summary[seat]]
    with pytest.raises(AssertionError, match="false: That was chiefly the luck"):
        check_summaries(game, replace(findings, summary=[*findings.summary[:seat], told]))


def test_a_fist_that_may_end_the_game_gains_nothing_from_a_full_branch():
    positions, better = Positions(recorded("full-branch"), 0), Fist(0, Group(yellow=2))
    assert "branch" not in why_better(positions, 404, better)[1].say()
    check_contrast(positions, 404, better)


def test_a_game_that_has_hardly_begun_can_be_reviewed():
    for game in (Game.new(3, STANDARD, seed=0), Game.new(3, STANDARD, seed=0).roll()):
        findings = review(game)
        assert (len(findings.chances), findings.decisions) == (len(game.moves) + 1, ((), (), ()))
        assert findings.summary[0][0].say().startswith("The game stops in round 1")
