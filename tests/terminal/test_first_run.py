"""`bzzz play` with the ladder's bots, which play at their own strength whether or not they are compiled yet."""

import random

import pytest

from bzzz import Game
from bzzz.bots import make_bot
from tests.commands import bzzz
from tests.tables.helpers import ONE_ROUND
from tests.terminal.test_play import ANYTHING, NUMBERS

pytestmark = pytest.mark.slow

ANSWERS = (NUMBERS + ANYTHING["en"]) * 100


@pytest.fixture
def play(tmp_path):
    (tmp_path / "one.toml").write_text(ONE_ROUND.to_toml())

    def play(*flags, answers=ANSWERS, **options):
        done = bzzz("play", "--rules", "one.toml", *flags, input=answers, cwd=tmp_path, **options)
        game = Game.load(tmp_path / "bzzz-game-1.json")
        assert (done.returncode, game.over) == (0, True)
        return game, done

    return play


def test_the_levels_below_the_top_do_not_wait_for_the_compiler(play, tmp_path):
    play("--bots", "level:3,level:7", env={"BZZZ_CACHE": str(tmp_path / "cache")})
    assert not list(tmp_path.glob("cache/**/*.nb?"))


def test_the_bots_make_the_moves_of_their_whole_budgets_and_a_hint_is_given(play):
    specs = {1: "level:1", 2: "hard:100"}
    game, done = play("--bots", ",".join(specs.values()), "--seed", 1, answers=f"hint\n{ANSWERS}")
    assert "\n? " in done.stdout
    turns = zip(game.history(), game.moves, strict=False)
    chosen = [
        (now, move) for now, move in turns if getattr(move, "seat", None) in specs and now.count_moves(move.seat) > 1
    ]
    assert {move.seat for _, move in chosen} == set(specs)
    for now, move in chosen:
        assert make_bot(specs[move.seat]).choose(now.view(move.seat), random.Random(f"1 {len(now.moves)}")) == move
