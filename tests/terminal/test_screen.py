"""What `bzzz play` shows on a screen of 80 by 24, and what can be taken back there."""

import builtins
from dataclasses import replace
from itertools import islice

import pytest

from bzzz import Game, Ruleset
from bzzz.bots import Pool
from bzzz.game.ruleset.model import BUNDLED
from bzzz.game.text.board import OWNER, board_text, flower_columns
from bzzz.locales import LANGUAGES
from bzzz.terminal.bots import DirectBots
from bzzz.terminal.screen import Screen
from bzzz.terminal.session import Session
from tests.commands import bzzz
from tests.data import STANDARD
from tests.strategies import random_play

LONG_NAMES = [f"María de los Ángeles Fernández y Peña {seat}" for seat in range(5)]


@pytest.fixture
def play(monkeypatch, capsys):
    """Types these lines and quits. It gives the game, and the lines printed before each prompt."""
    monkeypatch.setenv("LINES", "24")

    def play(game, *typed, bots=None, language="en"):
        lines, printed = iter([*typed, "quit"]), []

        def answer(_):
            printed.append(capsys.readouterr().out.splitlines())
            line = next(lines)
            print(f"> {line}")
            return line

        monkeypatch.setattr(builtins, "input", answer)
        seated = DirectBots(bots or [None] * len(game.players), Pool(), 1, print, language)
        session = Session(game, seated, Screen(language), 1, lambda _: [])
        session.play()
        return session.game, printed

    return play


def first(wanted, players=("Ana", "Luis", "Marta")):
    return next(game for seed in range(50) for game in random_play(Game.new(players, STANDARD, seed)) if wanted(game))


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("name", BUNDLED)
def test_the_board_and_the_question_are_on_screen_at_every_step_even_after_slips(play, name, language):
    ruleset, tallest = Ruleset.load(name), {}
    for game in islice(random_play(Game.new(LONG_NAMES[: max(ruleset.bees)], ruleset, 1)), 300):
        if game.to_move and game.count_moves(game.to_move[0]) > 1:
            rows = board_text(game, language, small=True).count("\n")
            tallest[game.step] = max(tallest.get(game.step, (0, game)), (rows, game), key=lambda each: each[0])
    assert len(tallest) >= 6
    for step, (_, game) in tallest.items():
        screen = []
        for lines in play(game, "xx", "xx", "undo", "xx", "rules" if step == "work" else "board", language=language)[1]:
            screen = [*screen, *lines][-23:]
            assert any(line.startswith("== ") for line in screen), "\n".join(screen)
            assert max(map(len, screen)) < 80


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("name", BUNDLED)
def test_every_bundled_flower_and_card_fits_half_a_line_with_a_bee_on_it(name, language):
    ruleset = Ruleset.load(name)
    position = Game.new(max(ruleset.bees), ruleset).position
    for card in ruleset.cards:
        full = replace(
            position, season=(card.id,) * len(position.season), flowers=dict.fromkeys(ruleset.flower_places, 0)
        )
        assert len([*flower_columns(ruleset, full, ["W" * OWNER], language)]) == (len(full.flowers) + 1) // 2


def test_names_that_are_cut_short_stay_apart_and_a_tall_screen_gets_the_whole_board(play, monkeypatch):
    game = first(lambda game: game.step == "fist" and len(set(game.position.flowers.values())) > 2, LONG_NAMES)
    small = "\n".join(play(game)[1][0])
    assert all(f"[María.{seat + 1}]" in small for seat in game.position.flowers.values())
    assert "Fixed flowers" not in small
    assert "Fixed flowers" in play(game, "flowers")[1][1]
    monkeypatch.setenv("LINES", "50")
    assert "Fixed flowers" in play(game)[1][0]


def test_undo_goes_back_over_the_bots_moves_and_they_answer_the_same_way_again(play):
    game, bots = first(lambda game: game.step == "assign" and game.count_moves() == 2), ["random"] * 3
    bots[game.to_move[0]], honey = None, str(game.position.dice[0])
    assert play(game, honey, "even", "undo", "deshacer", bots=bots)[0] == game
    straight = play(game, honey, "even", bots=bots)[0]
    assert len(straight.moves) > len(game.moves) + 2
    assert play(game, honey, "even", "undo", "even", bots=bots)[0] == straight


def has_choices(game, step):
    return game.step == step and game.count_moves(game.to_move[0]) > 1


def last_to_pass(game):
    return has_choices(game, "work") and len(game.position.done) == 2


def seasonal_harvest(game):
    """Its owner has a bee with no pollen too, and so has a rival, so that the question is asked."""
    position = game.position
    if not (has_choices(game, "leave") and position.deck and position.yields["season-1"]):
        return False
    without_pollen = {seat for flower, seat in position.flowers.items() if not position.yields[flower]}
    return position.flowers.get("season-1") == game.to_move[0] in without_pollen and len(without_pollen) > 1


def last_bee(game):
    return has_choices(game, "leave") and len(game.position.flowers) == 1 and not game.position.last_round


@pytest.mark.parametrize(
    ("moment", "typed", "others", "refusal"),
    [
        (lambda game: has_choices(game, "fist"), "all", None, "a closed fist"),
        (seasonal_harvest, "10", None, "a new card"),
        (last_bee, "puddle", None, "stops at a roll"),
        (
            lambda game: last_to_pass(game) and not any(game.position.players[game.to_move[0]][3:6]),
            "pass",
            "easy",
            "Nothing can",
        ),
    ],
    ids=["fist", "card", "dice", "the bots' fists"],
)
def test_undo_does_not_go_back_past_a_secret(play, moment, typed, others, refusal):
    game = first(moment)
    bots = [None if seat == game.to_move[0] else others for seat in range(3)]
    undone, printed = play(game, typed, "undo", bots=bots)
    assert game != undone == play(game, typed, bots=bots)[0]
    assert refusal in " ".join(printed[-1])


@pytest.mark.parametrize(("typed", "empty"), [(["0", "0", "all"], 2), (["0", "0", "0"], 0)])
def test_each_fist_is_told_once(play, typed, empty):
    game = first(lambda game: game.step == "fist" and all(hand.lilac for hand in game.position.players))
    told = [line for lines in play(game, *typed)[1] for line in lines if line.startswith("* ") and "fist" in line]
    assert sum("an empty fist" in line for line in told) == empty
    assert len(told) == (4 if empty else 1)


def test_bots_are_seated_by_their_spanish_names_and_go_by_them(tmp_path):
    done = bzzz("--lang", "es", "play", "--bots", "facil,al azar", input="", cwd=tmp_path)
    assert "Jugador, Bot 1 (fácil) y Bot 2 (al azar)" in done.stdout
    assert '"bots": [null, "easy", "random"]' in (tmp_path / "bzzz-game-1.json").read_text(encoding="utf-8")
