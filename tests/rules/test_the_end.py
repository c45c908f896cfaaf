"""How a game ends, and what is secret until then."""

import gc
import pickle
from types import FunctionType, ModuleType

import pytest

from bzzz import Fist, Game, Group, Leave, Pass, Place, rules
from bzzz.game.base import state_of
from bzzz.game.text.board import board_text
from bzzz.rules.rounds import ends_this_round, is_last_round
from tests.readings import other_readings
from tests.rules.scenes import ANA, DECK, LUIS, MARTA, at_end_of_day, at_fists, at_work, begun, refused, ruleset
from tests.strategies import random_play

ONE_ROUND = {"game": {"max_rounds": 1}}


def harvested(in_play, flowers):
    game = at_end_of_day(flowers={"season-1": ANA, **flowers}, under={"season": {"in_play": in_play, "face_up": 2}})
    return game.play(Leave(ANA, "season-1", "hive"))


def test_drawing_the_last_card_does_not_end_the_game():
    position = harvested(3, {}).position
    assert (position.deck, position.step, position.harvests_left) == (0, "roll", 1)


def test_when_a_card_is_needed_and_there_is_none_the_place_stays_empty_and_the_round_is_played_out():
    game = harvested(2, {"white-few": LUIS})
    assert (game.position.season[0], game.step, game.position.last_round) == (None, "leave", True)
    game = game.play(Leave(LUIS, "white-few", "hive"))
    assert (game.over, game.position.ending, game.scores) == (True, "deck", (3, 3, 0))


def test_the_round_limit_is_the_last_round_in_any_case():
    game = at_end_of_day(under=ONE_ROUND)
    assert (game.position.ending, game.round, refused(game, Pass(ANA))) == ("round-limit", 1, "game_over")


def test_the_branch_is_paid_at_the_end_and_the_highest_score_wins():
    game = at_end_of_day(branch=(LUIS, MARTA, MARTA), under=ONE_ROUND)
    assert (game.scores, game.winners) == ((0, 6, 10), (MARTA,))


def test_equal_highest_scores_share_the_win():
    game = at_end_of_day(branch=(ANA, MARTA), under=ONE_ROUND | {"branch": {"spaces": [5, 5]}})
    assert game.winners == (ANA, MARTA)


def test_an_unfinished_comb_and_tokens_in_hand_are_worth_nothing():
    game = at_fists(comb=(ANA, ANA, ANA), hands={ANA: Group(6, 6, 6)}, workers=9, under=ONE_ROUND)
    for seat in game.to_move:
        game = game.play(Fist(seat, Group()))
    assert (game.over, game.scores) == (True, (0, 0, 0))


def test_who_has_closed_a_fist_is_public_and_what_it_holds_is_not():
    game = at_fists(hands={ANA: Group(white=3)})
    empty, full = game.play(Fist(ANA, Group())), game.play(Fist(ANA, Group(white=3)))
    assert full.position.done == (ANA,)
    assert (empty.position, empty.events) == (full.position, full.events)
    assert pickle.dumps(empty.view(LUIS)) == pickle.dumps(full.view(LUIS))
    assert full.view(ANA).moves[-1] == Fist(ANA, Group(white=3))


def test_the_deck_the_cards_left_out_and_the_rolls_to_come_are_secret():
    record = begun().record()
    other = record | {"deck": [*DECK[:2], "white-plus-lilac", *DECK[:2:-1]]}
    one, another = Game.from_record(record, seed=1).view(ANA), Game.from_record(other, seed=2).view(ANA)
    assert pickle.dumps(one) == pickle.dumps(another)
    assert one.imagine(5).roll() == another.imagine(5).roll()


def test_no_secret_can_be_reached_from_a_view():
    unseen, seen = [at_fists(hands={ANA: Group(3)}).play(Fist(ANA, Group(2))).view(LUIS)], set()
    while unseen:
        thing = unseen.pop()
        assert not isinstance(thing, Game | rules.Secrets | Fist)
        if id(thing) not in seen and not isinstance(thing, type | ModuleType | FunctionType):
            seen.add(id(thing))
            unseen += gc.get_referents(thing)


def test_kept_tokens_and_workers_lie_in_plain_view():
    ana = at_fists(hands={ANA: Group(lilac=4)}, workers=3).view(LUIS).position.players[ANA]
    assert (ana.lilac, ana.workers) == (4, 3)


def test_the_last_round_is_known_as_soon_as_the_fists_make_it_certain():
    early = 0
    for seed in range(20):
        *games, end = random_play(Game.new(3, ruleset(season={"in_play": 4, "face_up": 2}), seed))
        for game in games:
            known = ends_this_round(end.ruleset.numbers, state_of(game))
            assert known == (game.round == end.round) if game.step == "leave" else not known or game.round == end.round
            early += known and not is_last_round(end.ruleset.numbers, state_of(game))
    assert early


def test_a_bee_on_a_card_that_cannot_fail_makes_the_last_round_known_at_once():
    game = at_work(hands={LUIS: Group(white=1)}, under={"season": {"in_play": 2, "face_up": 2}})
    assert not game.play(Place(ANA, "hive", "season-2")).position.last_round
    assert "(the last round)" in board_text(game.play(Place(ANA, "hive", "season-1")))


def can_go_on(game):
    """Whether some play leads to another round, found by trying every fist."""
    if game.step == "roll" or game.over:
        return not game.over
    if game.step == "work":
        return can_go_on(game.play(Pass(game.to_move[0])))
    moves = list(game.legal_moves(game.to_move[0]))
    return any(can_go_on(game.play(move)) for move in (moves if game.step == "fist" else moves[:1]))


@pytest.mark.parametrize("read", [ruleset, other_readings])
def test_the_last_round_is_told_exactly_when_no_moves_lead_to_another(read):
    # The first two can each fail, but not both.
    cards = [
        {"id": "a", "kind": "comparison", "more": "white", "than": "lilac", "points": 1},
        {"id": "b", "kind": "comparison", "more": "lilac", "than": "white", "ties": True, "points": 1},
        {"id": "c", "kind": "range", "colours": ["yellow", "lilac"], "min": 0, "max": 1, "points": 1},
        {"id": "d", "kind": "equal", "colours": ["white", "yellow"], "points": 1},
    ]
    tokens, season = {"white": 2, "yellow": 1, "lilac": 1}, {"in_play": 4, "face_up": 3}
    chosen, early, told = read(cards=cards, flowers=[], tokens=tokens, season=season), 0, None
    for seed in range(25):
        for game in random_play(Game.new(3, chosen, seed), seed):
            # A closed fist is secret, so it must change nothing.
            if game.step == "fist" and game.position.done:
                assert game.position.last_round == told
            elif game.step in ("work", "fist", "leave"):
                told = game.position.last_round
                assert told != can_go_on(game)
                early += told and not ends_this_round(chosen.numbers, state_of(game))
    assert early
