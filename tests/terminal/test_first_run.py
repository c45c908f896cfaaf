"""`bzzz play` before `hard` is compiled."""

import random

import pytest

from bzzz import Game, Ruleset
from bzzz.bots import make_bot
from tests.commands import bzzz
from tests.data import STANDARD
from tests.terminal.test_play import ANYTHING, NUMBERS

pytestmark = pytest.mark.slow

ANSWERS = "hint\n" + (NUMBERS + ANYTHING["en"]) * 100


@pytest.fixture
def play(tmp_path):
    rules = Ruleset.from_json(Ruleset.load(STANDARD).to_json() | {"game": {"max_rounds": 1}})
    (tmp_path / "one.toml").write_text(rules.to_toml())

    def play(*flags, **options):
        done = bzzz("play", "--rules", "one.toml", *flags, input=ANSWERS, cwd=tmp_path, **options)
        game = Game.load(tmp_path / "bzzz-game-1.json")
        assert (done.returncode, game.over) == (0, True)
        assert "\n? " in done.stdout
        return game, done.stderr

    return play


def test_a_game_and_a_hint_do_not_wait_for_the_compiler(play, tmp_path):
    _, complaints = play("--bots", "level:3,hard", env={"BZZZ_CACHE": str(tmp_path / "cache")})
    assert all("game.max_rounds" in line for line in complaints.splitlines())  # a wait would be announced there too


def test_with_a_seed_the_bots_make_the_moves_of_their_whole_budgets(play):
    specs = {1: "level:1", 2: "hard:100"}
    game, _ = play("--bots", ",".join(specs.values()), "--seed", 1)
    rng, turns = random.Random(1), zip(game.history(), game.moves, strict=False)
    chosen = [
        (now, move) for now, move in turns if getattr(move, "seat", None) in specs and now.count_moves(move.seat) > 1
    ]
    assert {move.seat for _, move in chosen} == set(specs)
    for now, move in chosen:
        assert make_bot(specs[move.seat]).choose(now.view(move.seat), rng) == move
