"""Bots that are other programs, on Windows Python."""

import json
import shutil

from bzzz import Game
from tests.bots.pools import write_pool
from tests.servers import PATIENCE
from tests.windows.environment import ROOT
from tests.windows.running import run

PLAY = """
import random
from bzzz import Game
from bzzz.bots import make_bot

game, rng = Game.new(["Begoña", "Łukasz", "李"], seed=1), random.Random(1)
bots = [make_bot(name, "pool.toml") for name in ("x", "easy", "easy")]
while game.round < 3:
    game = game.play(bots[game.to_move[0]].choose(game.view(game.to_move[0]), rng)) if game.to_move else game.roll()
game.save("game.json")
"""
# It looks while it still runs, since its own exit would end them too.
LATE = """
import json, pathlib, random, sys, psutil
from bzzz import BzzzError, Game
from bzzz.bots import make_bot
from bzzz.bots.registry import start

start(bot := make_bot("x", "pool.toml"))
started = [psutil.Process(int(pid)) for pid in pathlib.Path("pids").read_text().split()]
game = Game.new(3, seed=1).roll()
try:
    bot.choose(game.view(game.to_move[0]), random.Random(1))
except BzzzError as error:
    _, alive = psutil.wait_procs(started, float(sys.argv[1]))
    print(json.dumps([error.code, str(error), len(started), len(alive)]))
"""


def write_pool_of(folder, script, *arguments, **more):
    shutil.copy(ROOT / "tests" / "bots" / script, folder)
    write_pool(folder, x={"command": ["python", script, *arguments], **more})


def test_a_command_plays_against_easy_in_one_process(folder):
    write_pool_of(folder, "plain_command.py")
    done = run("-c", PLAY, cwd=folder)
    assert (done.returncode, done.stderr) == (0, b"")
    assert Game.load(folder / "game.json").round == 3
    assert len((folder / "pids").read_text().split()) == 1


def test_a_late_command_is_reported_and_ends_with_all_that_it_started(folder):
    write_pool_of(folder, "faulty_command.py", "late", seconds=0.3)
    code, said, started, alive = json.loads(run("-c", LATE, PATIENCE, cwd=folder).stdout)
    assert (code, started, alive) == ("bot_failed", 3, 0)
    assert "did not answer within 0.3 s" in said
