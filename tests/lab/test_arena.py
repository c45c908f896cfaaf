import json

import pytest

from bzzz import Game
from tests.commands import bzzz, bzzz_here
from tests.data import FOLDER, STANDARD


def test_each_deal_is_played_from_every_seat_with_the_same_deck_and_rolls(tmp_path):
    flags = ("--rules", STANDARD, "--bots", "easy,random,random", "--games", 5, "--records", tmp_path, "--json")
    result = json.loads(bzzz_here("arena", *flags).stdout)
    records = [json.loads(file.read_text(encoding="utf-8")) for file in sorted(tmp_path.iterdir())]
    assert result["games"] == len(records) == 6
    assert [record["bots"].index("easy") for record in records] == [0, 1, 2] * 2
    rolls = [[move["dice"] for move in record["moves"] if move["move"] == "roll"][:4] for record in records]
    deals = [(record["deck"], record["start"], dice) for record, dice in zip(records, rolls, strict=True)]
    assert deals[0] == deals[1] == deals[2] != deals[3] == deals[4] == deals[5]
    easy, random = result["standings"]
    assert (easy["seats"], random["seats"]) == (1, 2)
    assert easy["low"] < easy["win_rate"] == result["wins"][0] / 6 <= easy["high"]
    assert easy["moves"] + random["moves"] == result["decisions"]
    assert 0 <= easy["seconds_per_move"] <= easy["longest_move_seconds"]


@pytest.mark.parametrize(
    ("bot", "jobs", "cause"),
    [
        ("Raises", 2, "ZeroDivisionError"),
        ("Exits", 1, "SystemExit"),
        ("Illegal", 1, "illegal move, Place("),
        ("Silent", 1, "illegal move, None"),
        ("MovesForOthers", 1, "another seat's move"),
    ],
)
def test_a_bot_that_raises_or_plays_illegally_is_reported_with_the_record(tmp_path, bot, jobs, cause):
    bots = f"random,tests.lab.python_bots:{bot},random"
    flags = ("--rules", STANDARD, "--bots", bots, "--jobs", jobs, "--seed", 1, "--json")
    done = bzzz("arena", *flags, cwd=tmp_path, env={"PYTHONPATH": str(FOLDER.parents[1])})
    failure = json.loads(done.stdout)["failure"]
    assert done.returncode == 1
    assert f"tests.lab.python_bots:{bot} failed in game 1, at seat 1" in done.stderr
    assert cause in done.stderr
    assert failure["file"] in done.stderr
    game = Game.load(tmp_path / failure["file"])
    assert game == Game.from_record(failure["record"])
    assert failure["seat"] in game.to_move


def test_a_bot_that_takes_its_process_down_is_reported():
    done = bzzz("arena", "--bots", "tests.lab.python_bots:Crashes", "--jobs", 2)
    assert done.returncode == 1
    assert "The workers could not play their games" in done.stderr
