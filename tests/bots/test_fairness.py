import random
from concurrent.futures import ThreadPoolExecutor

import pytest

from bzzz import Game, Roll
from bzzz.bots import make_bot
from tests.bots.playing import QUICK, finished, moments, one_of_each_step
from tests.data import SPRAWL, STANDARD


@pytest.mark.parametrize("spec", QUICK)
def test_a_bot_makes_the_same_move_whatever_the_closed_fists_and_the_deck_hold(spec):
    bot, with_other_fists = make_bot(spec), 0
    for game in moments(Game.new(4, STANDARD, seed=3), ["easy"]):
        if game.to_move and game.round <= 3:
            seat = game.to_move[0]
            other = game.view(seat).imagine(seed=len(game.moves))
            assert other.record()["deck"] != game.record()["deck"]
            with_other_fists += other.moves != game.moves
            assert bot.choose(game.view(seat), random.Random(7)) == bot.choose(other.view(seat), random.Random(7))
    assert with_other_fists


def test_changing_the_bots_changes_neither_the_dice_nor_the_deck():
    ends = [finished(Game.new(4, STANDARD, seed=5), [spec]) for spec in QUICK]
    rolls = [[move for move in end.moves if isinstance(move, Roll)][:5] for end in ends]
    assert len({end.moves for end in ends}) == len(QUICK)
    assert all(each == rolls[0] for each in rolls)
    assert all(end.record()["deck"] == ends[0].record()["deck"] for end in ends)


def test_a_seed_repeats_a_game_on_any_thread_whatever_was_played_before():
    def play(rules):
        return finished(Game.new(4, rules, seed=1), ["hard:20", "level:4"]).moves

    first = play(STANDARD)
    with ThreadPoolExecutor(2) as threads:
        assert list(threads.map(play, [SPRAWL, SPRAWL, STANDARD, STANDARD]))[2:] == [first, first]


@pytest.mark.parametrize("spec", QUICK)
def test_thinking_leaves_the_game_as_it_was(spec):
    for game in one_of_each_step(Game.new(4, STANDARD, seed=2)).values():
        make_bot(spec).choose(game.view(game.to_move[0]), random.Random(0))
        assert game.view(0).position == Game.from_record(game.record()).position
