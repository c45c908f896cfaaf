import json
import os
import pickle
import random
import signal
import subprocess
import sys

import pytest

from bzzz import BzzzError, Game
from bzzz.bots import make_bot
from bzzz.bots.command import bot as command_bot
from bzzz.bots.command import protocol
from bzzz.bots.command.process import Process, environment_of
from bzzz.bots.registry import entrant_of
from tests.bots.pools import EXAMPLES, assert_none_left, faulty, with_this_bzzz, write_pool
from tests.commands import bzzz
from tests.data import STANDARD
from tests.servers import eventually


def first_view(ruleset=STANDARD):
    game = Game.new(4, ruleset, seed=1).roll()
    return game.view(game.to_move[0])


def views_of_a_game(seed):
    game, rng, easy = Game.new(3, STANDARD, seed), random.Random(seed), make_bot("easy")
    while not game.over:
        if game.to_move:
            yield game, (view := game.view(game.to_move[0]))
        game = game.play(easy.choose(view, rng)) if game.to_move else game.roll()


@pytest.mark.parametrize(
    ("fault", "told"),
    [
        ("late", "did not answer within 0.3 s"),
        ("deaf", "did not answer within 0.3 s"),
        ("dies", r"status 3\. Its standard error ended with:\nthinking\\x1b"),
        ("babbles", '"Hello!", which is not JSON'),
        ("nested", "not JSON"),
        ("twice", "when nothing was asked"),
        ("floods", "more than 64 KB"),
        ("floods-log", "more than 1 MB"),
        ("illegal", "illegal move"),
        ("newer", "must answer hello"),
    ],
)
def test_a_faulty_command_is_reported_and_leaves_no_process(fault, told, tmp_path):
    bot = make_bot("x", write_pool(tmp_path, x=faulty(fault, seconds=0.3 if "within" in told else 60)))
    with pytest.raises(BzzzError, match=told) as failed:
        eventually(lambda: not bot.choose(first_view(), random.Random(0)))
    assert failed.value.code == "bot_failed"
    assert_none_left(tmp_path)


def test_a_command_that_never_reads_does_not_block_a_request_larger_than_a_pipe(tmp_path):
    process = Process(entrant_of("x", write_pool(tmp_path, x=faulty("deaf"))), lambda: None)
    process.ask(protocol.HELLO, 60)
    with pytest.raises(BzzzError, match="did not answer"):
        process.ask(b" " * 2**22, 0.2)
    assert_none_left(tmp_path)


def test_the_lab_reports_a_failed_command_with_the_record(tmp_path):
    pool = write_pool(tmp_path, x=faulty("dies"))
    done = bzzz("arena", "--pool", pool, "--bots", "X,easy,easy", "--jobs", 1, "--json", cwd=tmp_path)
    failure = json.loads(done.stdout)["failure"]
    assert (done.returncode, failure["bot"]) == (1, "x")
    assert Game.load(tmp_path / failure["file"]).to_move == (failure["seat"],)
    assert_none_left(tmp_path)


@pytest.mark.parametrize(("ending", "jobs"), [(signal.SIGINT, "1"), (signal.SIGKILL, "2")])
def test_no_command_outlives_bzzz(ending, jobs, tmp_path):
    pool = write_pool(tmp_path, x=faulty("late", seconds=600))
    command = [sys.executable, "-m", "bzzz", "arena", "--pool", pool, "--bots", "x", "--jobs", jobs]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as arena:
        eventually((tmp_path / "asked").exists)
        arena.send_signal(ending)
    assert_none_left(tmp_path)


def test_bots_beyond_the_limit_share_processes_and_a_new_bot_takes_over_an_old_ones(tmp_path, monkeypatch):
    monkeypatch.setattr(command_bot, "MAX_RUNNING", 2)
    monkeypatch.setattr(command_bot, "running", own := type(command_bot.running)())
    pool = write_pool(tmp_path, x=faulty("none"))

    def started(bots):
        for bot in bots:
            bot.choose(first_view(), random.Random(0))
        return len((tmp_path / "pids").read_text().splitlines())

    assert [started([make_bot("x", pool)]) for _ in range(3)] == [1, 1, 1]
    assert started([make_bot("x", pool) for _ in range(4)]) == 2
    own.end_all()
    assert_none_left(tmp_path)


def test_a_command_inherits_no_secret(tmp_path, monkeypatch):
    for name in ("BZZZ_DATABASE", "PGPASSWORD", "SOME_TOKEN"):
        monkeypatch.setenv(name, "hidden")
    script = "import os, sys; sys.exit(str(['hidden' in os.environ.values(), os.environ['OWN'], sys.argv[1]]))"
    pool = write_pool(tmp_path, x={"command": [sys.executable, "-c", script, "$HOME;"], "environment": {"OWN": 4}})
    with pytest.raises(BzzzError, match=r"\[False, '4', '\$HOME;'\]"):
        make_bot("x", pool).choose(first_view(), random.Random(0))
    assert environment_of(entrant_of("x", pool))["PATH"] == os.environ["PATH"]


def test_what_is_sent_is_the_same_whatever_the_deck_and_the_closed_fists():
    closed = 0
    for game, view in views_of_a_game(2):
        if view.step == "fist":
            other = view.imagine(len(game.moves))
            assert protocol.request(view, None, 0, 1) == protocol.request(other.view(view.seat), None, 0, 1)
            closed += other.moves != game.moves
    assert closed


@pytest.mark.parametrize("copied", [lambda view: view, lambda view: pickle.loads(pickle.dumps(view))])
def test_a_command_is_sent_each_move_once_and_all_again_when_the_past_is_another(copied):
    pairs = [(game, view) for game, view in views_of_a_game(0) if view.seat == 2][:30]
    views = [view for _, view in pairs]
    game, view = next(pair for pair in pairs if pair[1].step == "respond")
    siblings = [game.play(view.sample_move(random.Random(seed))).view(2) for seed in (0, 1)]
    told, known, games = None, [], []
    for number, view in enumerate(map(copied, [*views, *views[20:25], *siblings])):
        *game, turn = map(json.loads, protocol.request(view, told, 0, 1).splitlines())
        told, known = view, turn["moves"] if game else known + turn["moves"]
        games += [number] * len(game)
        assert known == [move.to_json() for move in view.moves]
    assert games == [0, 30, 35, 36]


def test_the_adapter_plays_as_the_bot_does_through_two_games_and_an_undo(tmp_path):
    bot = make_bot("x", write_pool(tmp_path, x=with_this_bzzz(EXAMPLES / "other_release.py", "easy")))
    first, second = ([view for _, view in views_of_a_game(seed) if view.seat == 2] for seed in (0, 1))
    for number, view in enumerate([*first, *second[:30], *second[20:40]]):
        seed = random.Random(number).getrandbits(32)
        assert bot.choose(view, random.Random(number)) == make_bot("easy").choose(view, random.Random(seed))
