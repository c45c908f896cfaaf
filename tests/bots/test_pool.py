import json
import pickle
import random

import pytest

from bzzz import BadFile, BzzzError, Game
from bzzz.bots import Pool, make_bot
from bzzz.bots.hard.weights import BUNDLED
from bzzz.bots.levels import Level
from bzzz.bots.registry import entrant_of, level_of
from tests.bots.pools import write_pool
from tests.commands import bzzz

KEEPER = (
    "class Bot:\n    version = {}\n    def __init__(self, **given): self.given = given\n    def choose(self): ...\n"
)


def test_a_class_gets_its_arguments_and_paths_from_the_pools_folder(tmp_path):
    for version in (1, 2):
        (tmp_path / f"v{version}").mkdir()
        (tmp_path / f"v{version}" / "keeper.py").write_text(KEEPER.format(version))
    (tmp_path / "net.pt").touch()
    old = {"class": "v1/keeper.py:Bot", "arguments": {"Layers": [8, 4]}, "paths": {"net": "net.pt"}}
    pool = pickle.loads(pickle.dumps(Pool.load(write_pool(tmp_path, Viejo=old, new={"class": "v2/keeper.py:Bot"}))))
    assert pool.names == ("Viejo", "new")
    make_bot("Viejo", pool).given["Layers"].clear()
    assert make_bot(" viejo", pool).given == {"Layers": [8, 4], "net": str(tmp_path / "net.pt")}
    assert [make_bot(name, pool).version for name in pool.names] == [1, 2]
    with pytest.raises(BzzzError, match='Did you mean "Viejo"'):
        make_bot("vieja", pool)


def test_a_pool_as_people_type_it_reads_like_a_clean_one(tmp_path):
    typed = 'Format = "1"\r\n[BOTS."rápido"]\r\nBot = " Hard "\r\nBUDGET = 30.0\r\n'
    typed += "[BOTS.js]\r\nCommand = 'node\u00a0\"my bots\\a.js\" 3'\r\nseconds = '0.5'\r\n"
    (tmp_path / "pool.toml").write_bytes(typed.encode("utf-16"))
    assert level_of("RAPIDO", tmp_path / "pool.toml") == Level("hard", 30)
    command = entrant_of("js", tmp_path / "pool.toml")
    assert (command.words, command.seconds) == (("node", "my bots\\a.js", "3"), 0.5)


def test_a_stored_pool_that_gives_medium_a_budget_still_opens(tmp_path):
    pool = write_pool(tmp_path, old={"bot": "medium", "budget": 200}, older={"bot": "Medio:20"})
    assert level_of("old", pool) == level_of("older", pool) == level_of("level:4")


@pytest.mark.parametrize(
    "name", ["easy", "HARD", " me dium", "éasy", "ｈａｒｄ", "ha\u200brd", "ran-dom", "hard:200", "a,b"]
)
def test_no_spelling_of_a_built_in_name_can_be_taken(name, tmp_path):
    with pytest.raises(BadFile) as refused:
        Pool.load(write_pool(tmp_path, **{name: {"bot": "random"}}))
    assert refused.value.phrase.key in ("pool.built_in_name", "pool.name")


def test_every_fault_is_told_at_once_in_either_language(tmp_path):
    faults = {
        "a": ({"bot": "hrad"}, 'bots.a.bot: There is no bot "hrad"'),
        "b": ({"bot": "easy", "budget": 5}, "bots.b: The bot easy does not simulate"),
        "c": ({"bot": "hard", "weights": "gone.json"}, "gone.json: There is no such file"),
        "d": ({"comand": ["x"]}, 'Did you mean "command"'),
        "e": ({"bot": "easy", "class": "a:B"}, "exactly one of"),
        "f": ({"class": "settler"}, "Expected module:Class"),
        "g": ({"command": "node a.js > log"}, "without a shell"),
        "h": ({"command": ["x"], "seconds": float("nan")}, "number of seconds"),
        "i": ({"command": []}, "bots.i.command: Expected a list of 1"),
        "j": ({"command": ["x"], "environment": {"A=B": "c"}}, "environment variable"),
        "k": ({"bot": "easy", "weights": "pool.toml"}, "has no weights"),
        "A": ({"bot": "easy"}, "Another bot has this name"),
        "v1": ({"2": {"bot": "easy"}}, "needs quotation marks"),
    }
    with pytest.raises(BadFile) as refused:
        Pool.load(write_pool(tmp_path, **{name: table for name, (table, _) in faults.items()}))
    for fault, (_, told) in zip(refused.value.faults, faults.values(), strict=True):
        assert told in fault.say()
        assert fault.say("es") != fault.say()


def test_a_missing_program_is_told_before_any_game(tmp_path):
    with pytest.raises(BzzzError, match='no program "no-such-program"'):
        make_bot("x", write_pool(tmp_path, x={"command": ["no-such-program"]}))


def test_hard_plays_by_the_weights_that_it_is_given(tmp_path):
    bundled = json.loads(BUNDLED.read_text())
    files = {"same": bundled, "other": {layer: [-each for each in values] for layer, values in bundled.items()}}
    for name, weights in (files | {"short": {"bees": [1.0]}}).items():
        (tmp_path / name).write_text(json.dumps(weights))
    pool = write_pool(tmp_path, **{name: {"bot": "hard:1", "weights": name} for name in (*files, "short")})
    game = Game.new(4, seed=0).roll()
    game = game.play(next(game.legal_moves()))
    view = game.view(game.to_move[0])
    usual, same, other = (make_bot(name, pool).choose(view, random.Random(0)) for name in ("hard:1", *files))
    assert usual == same != other
    with pytest.raises(BadFile, match="not weights"):
        make_bot("short", pool)


@pytest.mark.parametrize(
    "command", [("arena", "--bots", "x", "--csv"), ("play", "--out"), ("tournament", "--bots", "x,easy", "--report")]
)
def test_no_command_overwrites_a_pool(command, tmp_path):
    pool = write_pool(tmp_path, x={"bot": "random"})
    before = pool.read_bytes()
    done = bzzz(*command, "./pool.toml", "--pool", pool, cwd=tmp_path, input="")
    assert (done.returncode, pool.read_bytes()) == (1, before)
    assert "would overwrite" in done.stderr
