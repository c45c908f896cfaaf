import json
import random

import pytest

from bzzz import Game
from bzzz.bots import make_bot
from tests.bots.playing import finished, one_of_each_step
from tests.bots.test_strength import matching_pennies
from tests.commands import bzzz
from tests.data import STANDARD


def saved(folder, games):
    for name, game in games.items():
        game.save(folder / f"{name}.json")
    return [folder / f"{name}.json" for name in games]


@pytest.mark.parametrize("spec", ["easy", "hard:50"])
def test_hint_prints_for_each_record_the_move_of_the_first_seat_to_move(tmp_path, spec):
    games = one_of_each_step(Game.new(4, STANDARD, seed=6))
    done = bzzz("hint", *saved(tmp_path, games), "--bot", spec, "--seed", 5, "--json")
    expected = [make_bot(spec).choose(game.view(game.to_move[0]), random.Random(5)) for game in games.values()]
    assert done.returncode == 0
    assert [json.loads(line) for line in done.stdout.splitlines()] == [move.to_json() for move in expected]


def test_hint_goes_on_past_records_with_no_move_to_give(tmp_path):
    new = Game.new(4, STANDARD, seed=0)
    files = saved(tmp_path, {"roll": new, "over": finished(new, ["easy"]), "fine": new.roll()})
    done = bzzz("hint", tmp_path / "missing.json", *files, "--bot", "easy", "--json")
    lines = [json.loads(line) for line in done.stdout.splitlines()]
    assert done.returncode == 1
    assert ["error" in line for line in lines] == [True, True, True, False]


@pytest.mark.parametrize(("answer", "said"), [("1 / 0", "ZeroDivisionError"), ("Pass(view.seat)", "no legal move")])
def test_hint_reports_an_outside_bot_that_fails(tmp_path, answer, said):
    (tmp_path / "mine.py").write_text(
        f"from bzzz import Pass\nclass Bot:\n  def choose(self, view, rng): return {answer}"
    )
    files = saved(tmp_path, {"game": Game.new(4, STANDARD, seed=0).roll()})
    done = bzzz("hint", *files, "--bot", "mine:Bot", cwd=tmp_path)
    assert (done.returncode, done.stdout) == (1, "")
    assert said in done.stderr


def test_hint_refuses_a_fist_closed_for_another_seat(tmp_path):
    (tmp_path / "mine.py").write_text("from bzzz import *\nclass Bot:\n  def choose(*_): return Fist(1, Group())")
    done = bzzz("hint", *saved(tmp_path, {"game": matching_pennies()}), "--bot", "mine:Bot", cwd=tmp_path)
    assert done.returncode == 1
    assert "another seat" in done.stderr


def test_hint_and_review_speak_spanish(tmp_path):
    game = matching_pennies()
    before, after = saved(tmp_path, {"before": game, "after": finished(game, ["easy"])})
    assert "cierra el puño" in bzzz("hint", before, "--bot", "easy", "--lang", "es").stdout.lower()
    assert "Probabilidad de ganar" in bzzz("review", after, "--lang", "es").stdout


def test_review_gives_json(tmp_path):
    game = finished(matching_pennies(), ["easy"])
    findings = json.loads(bzzz("review", *saved(tmp_path, {"game": game}), "--json").stdout)
    assert (len(findings["chances"]), len(findings["decisions"])) == (len(game.moves) + 1, 2)
