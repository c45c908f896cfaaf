"""`bzzz play`, through pipes and on a real terminal."""

import json
import os
import pty
import re
import select
import signal
import subprocess
import sys

import pytest

from bzzz import Fist, Game, Group, Ruleset
from tests.bots.pools import python_bot, write_pool
from tests.commands import bzzz
from tests.data import STANDARD
from tests.readings import other_readings
from tests.strategies import random_play

# Whatever is asked, one of these answers it.
ANYTHING = {"en": "pass\neven\nall\ncomb\n", "es": "paso\nigual\ntodo\npanal\n"}
NUMBERS = "".join(f"{number}\n" for number in range(1, 12))


@pytest.fixture
def short(tmp_path):
    (tmp_path / "short.toml").write_text(Ruleset.load(STANDARD).to_toml().replace("max_rounds = 20", "max_rounds = 3"))
    return tmp_path / "short.toml"


@pytest.mark.parametrize(("language", "seats"), [("en", ["--bots", "easy"]), ("es", ["--names", "Ana,Luis,Begoña"])])
def test_a_whole_game_is_played_in_80_columns_without_colour(language, seats, short, tmp_path):
    answers = "?\nrules\n" + (NUMBERS + ANYTHING[language]) * 200
    done = bzzz("play", *seats, "--rules", short, "--seed", 1, "--lang", language, input=answers, cwd=tmp_path)
    game = Game.load(tmp_path / "bzzz-game-1.json")
    assert (done.returncode, game.over) == (0, True)
    assert game.events[-1].say(language) in done.stdout
    assert max(map(len, done.stdout.splitlines())) < 80
    assert re.search(r"(Then|Entonces):\n- (The flower|La flor) ", done.stdout)
    assert "\x1b" not in done.stdout


def test_the_other_readings_are_played_and_a_closed_comb_is_no_longer_offered(tmp_path):
    (tmp_path / "other.toml").write_text(other_readings(1, dice=[[9], [12]], game={"max_rounds": 2}).to_toml())
    seats = ["--names", "Ana,Luis,Marta", "--rules", "other.toml", "--seed", 1]
    done = bzzz("play", *seats, input="?\ncomb\npuddle\neven\npass\nall\n9\n1\n" * 200, cwd=tmp_path)
    assert Game.load(tmp_path / "bzzz-game-1.json").over
    assert max(map(len, done.stdout.splitlines())) < 80
    while_open, once_closed = " ".join(done.stdout.split()).split("The comb has closed", 1)
    assert "After a trim, the others answer again." in while_open
    assert "number, comb, branch or puddle; or pass" in while_open
    assert "number, branch or puddle; or pass" in once_closed
    assert "comb, branch" not in once_closed


def test_a_saved_game_goes_on_with_the_same_seats_and_loses_no_key(short, tmp_path):
    bzzz("play", "--names", "Ana", "--bots", "random,easy", "--rules", short, input="even\npass\n", cwd=tmp_path)
    file = tmp_path / "bzzz-game-1.json"
    saved = json.loads(file.read_text())
    file.write_text(json.dumps(saved | {"date": "today"}))
    bzzz("play", file, input=(NUMBERS + ANYTHING["en"]) * 100)
    resumed = json.loads(file.read_text())
    assert (resumed["bots"], resumed["date"]) == ([None, "random", "easy"], "today")
    assert resumed["moves"][: len(saved["moves"])] == saved["moves"]
    assert Game.load(file).over


def test_a_saved_game_seats_its_own_bot_again_or_says_that_it_did_not(tmp_path):
    pool = write_pool(tmp_path, mine=python_bot("Silent"))
    game = next(game for seed in range(99) if (game := Game.new(3, seed=seed).roll()).to_move == (1,))
    record = json.dumps(game.record() | {"bots": [None, "mine", "random"]})
    (file := tmp_path / "game.json").write_text(record)
    seated = bzzz("play", file, "--pool", pool, "--names", "Player 1", "--seed", 1, input="")
    assert (seated.returncode, "The bot mine gave no move" in seated.stderr) == (1, True)
    replaced = bzzz("play", file, input="")
    assert 'Player 2 was played by the bot "mine"' in replaced.stdout
    assert json.loads(file.read_text())["bots"] == [None, "mine", "random"]


def test_a_record_cannot_name_code_to_run(tmp_path):
    (tmp_path / "trap.py").write_text("open('sprung', 'w')")
    (tmp_path / "game.json").write_text(json.dumps(Game.new(3).record() | {"bots": [None, "trap:Bot", "easy"]}))
    assert bzzz("play", "game.json", input="", cwd=tmp_path).returncode == 0
    assert not (tmp_path / "sprung").exists()


def test_a_game_that_could_not_be_saved_where_asked_is_not_begun(tmp_path):
    done = bzzz("play", "--out", tmp_path / "no" / "game.json", input="", cwd=tmp_path)
    assert (done.returncode, done.stdout, "game.json" in done.stderr) == (1, "", True)


def read_until(terminal, ending):
    seen = b""
    while ending.encode() not in seen:
        assert select.select([terminal], [], [], 120)[0], seen.decode()
        seen += os.read(terminal, 4096)
    return seen.decode()


@pytest.mark.filterwarnings("ignore:.*forkpty")
def test_fists_are_typed_unseen_and_ctrl_c_saves(tmp_path):
    games = random_play(Game.new(["Ana", "Luis", "Marta"], STANDARD, 1))
    game = next(game for game in games if game.step == "fist" and all(hand.lilac for hand in game.position.players))
    game.save(file := tmp_path / "game.json")
    child, terminal = pty.fork()
    if child == 0:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        os.execv(sys.executable, [sys.executable, "-m", "bzzz", "play", file, "--names", "Ana,Luis,Marta"])
    seen = read_until(terminal, "shown.\r\n> ")
    for parsed in (b"1 LILAK\n", b"1 LILAC\n"):
        os.write(terminal, parsed)
        seen += read_until(terminal, "shown.\r\n> ")
    os.write(terminal, b"\x03")
    seen += read_until(terminal, "To go on")
    assert os.waitpid(child, 0)[1] == 0
    os.close(terminal)
    assert "LILA" not in seen
    assert "lilak" not in seen
    assert Game.load(file).last_move == Fist(0, Group(lilac=1))


def test_out_replaces_a_game_only_with_overwrite_or_to_go_on_with_it(tmp_path):
    (before := Game.new(3, seed=1)).save(file := tmp_path / "g.json")
    done = bzzz("play", "--out", "g.json", input="", cwd=tmp_path)
    assert (done.returncode, "--overwrite" in done.stderr, Game.load(file)) == (1, True, before)
    bzzz("play", "g.json", "--out", file, input="", cwd=tmp_path)
    assert (Game.load(file).players, bool(Game.load(file).moves)) == (before.players, True)
    bzzz("play", "--out", "g.json", "--overwrite", input="", cwd=tmp_path)
    assert (len(Game.load(file).players), list(tmp_path.iterdir())) == (4, [file])


def start_playing(folder, *flags):
    """A game that is waiting for a person."""
    command = [sys.executable, "-u", "-m", "bzzz", "play", "--seed", "1", *flags]
    environment = os.environ | {"XDG_DATA_HOME": str(folder)}
    game = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, cwd=folder, env=environment)
    read_until(game.stdout.fileno(), "\n>\n")
    return game


def test_a_game_outlasts_a_process_that_is_ended_without_warning(tmp_path):
    with start_playing(tmp_path) as game:
        game.kill()
    assert Game.load(tmp_path / "bzzz-game-1.json").to_move == (0,)


def test_a_game_leaves_alone_a_file_that_another_has_taken(tmp_path):
    with start_playing(tmp_path, "--out", "g.json") as game:
        (other := Game.new(3)).save(tmp_path / "g.json")
        assert b"rescued/bzzz-game-1.json" in game.communicate()[0]
    assert Game.load(tmp_path / "g.json") == other
    assert len(Game.load(tmp_path / "bzzz" / "rescued" / "bzzz-game-1.json").players) == 4
