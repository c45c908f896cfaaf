import json
import shutil
import signal
import subprocess
import sys
from collections import Counter
from contextlib import ExitStack
from itertools import combinations
from pathlib import Path

import numpy as np
import pytest

from bzzz import BadFile, BzzzError, Ruleset
from bzzz.bots import Pool
from bzzz.bots.hard import weights
from bzzz.lab.tournament.entry import enter
from bzzz.lab.tournament.journal import Journal
from bzzz.lab.tournament.playing import Tournament
from bzzz.lab.tournament.ratings import standings
from bzzz.lab.tournament.report import Report
from bzzz.lab.tournament.results import Deal, Results, Terms
from tests.bots.pools import assert_none_left, faulty, python_bot, write_pool
from tests.commands import bzzz
from tests.lab.made_up import coverage, deal_of, tournament, verdicts
from tests.servers import eventually

SHORT = ("--set", "game.max_rounds=2", "--seed", 1)
RELEASE_2 = Path(__file__).parents[1] / "data" / "releases" / "2" / "tournament"
FAULTY_CLASSES = """
import ctypes, os, time

class Hangs:
    def choose(self, view, rng):
        ctypes.PyDLL(None).sleep(600)  # It holds the GIL.

class Crashes:
    def choose(self, view, rng):
        os._exit(0)

class Floods:
    def choose(self, view, rng):
        while True:
            print("x" * 9999)

class Dawdles:
    def __init__(self):
        time.sleep(600)
"""


def made_up(ratings, games):
    rng = np.random.default_rng(1)
    return tournament(list(ratings), games, 1, lambda table: deal_of(table, ratings, rng))


@pytest.mark.parametrize("entrants", [2, 3, 4, 5, 7, 12])
def test_all_play_and_each_two_meet_about_equally_often(entrants):
    tables = [deal.table for deal in made_up(dict.fromkeys(map(str, range(entrants)), 0), 400).deals]
    seats = Counter(name for table in tables for name in table).values()
    meetings = Counter(pair for table in tables for pair in combinations(sorted(set(table)), 2)).values()
    assert (len(seats), len(meetings)) == (entrants, entrants * (entrants - 1) / 2)
    assert min(seats) >= 100
    assert max(seats) - min(seats) <= 2
    assert max(meetings) - min(meetings) <= 4


@pytest.mark.parametrize("repeated", [0, 1])
def test_intervals_hold_the_truth_95_times_in_100_however_a_deals_games_are_correlated(repeated):
    assert 0.92 <= coverage((0, -150, -40, 60, 200), 120, 120, repeated) <= 0.98


def test_the_sequential_test_keeps_its_error_rates():
    terms = {"runs": 200, "margin": 0.15, "error": 0.1}
    assert 0.01 < verdicts(0.25, **terms)[0] <= 0.1
    assert 0.99 > verdicts(0.40, **terms)[0] >= 0.9
    assert verdicts(0.9, **terms)[1] < 40


def test_a_bot_that_always_comes_last_has_no_lower_bound():
    rated = standings(made_up({"a": 0, "b": 0, "last": -9000, "first": 9000}, 100)).ratings
    assert [(each.bot, np.isfinite(each.low), np.isfinite(each.high)) for each in rated[::3]] == [
        ("first", True, False),
        ("last", False, True),
    ]


def test_a_circle_is_shown_and_a_ladder_has_none():
    names = ["rock", "scissors", "paper", "<b>", "e", "f", "g", "h", "i"]

    def deal(table):
        prey = dict(zip(names, [*names[1:3], names[0]], strict=False))
        return Deal(table, (tuple(1 + (name in prey) + (prey.get(name) in table) for name in table),) * 4)

    report = Report(tournament(names, 400, 1, deal), None)
    assert report.to_json()["circles"] == [names[:3]]
    assert "rock > scissors > paper > rock" in "\n".join(report.text_lines("es"))
    assert "&lt;b&gt;" in report.page("en")
    assert standings(made_up({"a": 0, "b": 200, "c": 400}, 400)).circles == []


def test_a_file_cut_anywhere_goes_on_and_a_damaged_or_foreign_one_is_left_alone(tmp_path):
    results, path = made_up({"a": 0, "b": 0}, 12), tmp_path / "t.jsonl"
    Journal(path).write(results)
    whole = path.read_bytes()
    for end in range(whole.index(b"\n"), len(whole), 3):
        path.write_bytes(whole[:end])
        journal = Journal(path)
        journal.read()
        journal.write(results)
        assert path.read_bytes().rstrip() == whole.rstrip()
    with pytest.raises(BzzzError, match="Something else has written"):
        Journal(path).write(results)
    for content, told in ((whole.replace(b'"deal": 1', b'"deal": 0'), "line 5"), (b"my notes", "not a tournament")):
        path.write_bytes(content)
        with pytest.raises(BadFile, match=told):
            Journal(path).read()


@pytest.mark.slow
def test_it_is_stopped_resumed_and_given_a_new_entrant(tmp_path):
    bots = {"a": python_bot("Prints"), "b": {"bot": "easy"}, "c": python_bot("PlaysAtRandom")}
    pool, file = write_pool(tmp_path, **bots), tmp_path / "t.jsonl"
    flags = ("tournament", "--pool", pool, "--json", "--jobs", 1)
    command = [sys.executable, "-m", "bzzz", *map(str, (*flags, *SHORT, "--out", file, "--games", 10**6))]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as running:
        eventually(lambda: file.exists() and b'"deal"' in file.read_bytes())
        running.send_signal(signal.SIGINT)
        stopped = json.loads(running.communicate()[0])
    assert (running.returncode, stopped["finished"]) == (130, False)

    games = stopped["games"] + 8
    resumed = bzzz(*flags, "--out", file, "--games", games).stdout
    assert resumed == bzzz(*flags, *SHORT, "--games", games, "--jobs", 2).stdout
    assert json.loads(resumed)["ratings"][0]["bot"] == "b"

    write_pool(tmp_path, a=bots["a"], b={"bot": "random"})
    assert '"b" has other settings' in bzzz(*flags, "--out", file).stderr
    write_pool(tmp_path, a=bots["a"], d=bots["c"])
    done = bzzz(*flags, "--out", file, "--games", 8)
    assert 'no further games: "b" and "c"' in done.stderr
    played = {each["bot"]: each["games"] for each in json.loads(done.stdout)["ratings"]}
    assert played == {"a": games + 8, "b": games, "c": games, "d": 8}
    assert "other terms (--players)" in bzzz(*flags, "--out", file, "--players", 3).stderr


CLASS, SCRIPT = {"class": "bot:Bot"}, {"command": [sys.executable, "bot.py"]}


@pytest.mark.parametrize(
    ("before", "change"),
    [
        ({"bot": "level:1"}, {"bot": "level:6"}),
        ({"bot": "hard"}, "bundled.json"),
        ({"bot": "hard", "weights": "own.json"}, "own.json"),
        (CLASS, "bot.py"),
        (CLASS, "parts/deep.py"),
        ({"class": "parts:Bot"}, "parts/deep.py"),
        ({"class": "bot.py:Bot", "paths": {"model": "model"}}, "model/layer.bin"),
        (SCRIPT, "bot.py"),
        (SCRIPT, "parts/deep.py"),
        (SCRIPT, SCRIPT | {"seconds": 1}),
        ({"command": [sys.executable, "-m", "bot"]}, "bot.py"),
        ({"command": ["./engine", "--net=own.json"]}, "engine"),
        ({"command": ["./engine", "--net=own.json"]}, "own.json"),
    ],
)
def test_a_bot_that_has_changed_in_any_way_is_never_rated_as_its_old_self(before, change, tmp_path, monkeypatch):
    files = {"bot.py": "import parts", "parts/__init__.py": "from .deep import Bot", "parts/deep.py": ""}
    for name in (*files, "bundled.json", "own.json", "model/layer.bin", "engine", "unrelated.py"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(files.get(name, ""))
    (tmp_path / "engine").chmod(0o755)
    monkeypatch.setattr(weights, "BUNDLED", tmp_path / "bundled.json")
    results, pool = Results(Terms(Ruleset.load(), 4, 1)), Pool.load(write_pool(tmp_path, x=before))
    enter(results, ["x", "easy"], pool)
    results.deals.append(Deal(("x", "easy") * 2, ((0,) * 4,) * 4))
    (tmp_path / "unrelated.py").write_text("other")
    assert list(enter(results, ["x"], pool)) == ["x", "easy"]

    if isinstance(change, str):
        (tmp_path / change).write_text("other")
    else:
        pool = Pool.load(write_pool(tmp_path, x=change))
    with pytest.raises(BzzzError, match='"x" has other settings, code or data'):
        enter(results, ["x"], pool)
    assert list(enter(results, ["random"], pool)) == ["easy", "random"]


def test_an_entrant_whose_data_is_written_again_in_mid_run_is_withdrawn(tmp_path):
    (tmp_path / "bot.py").write_text(
        "class Bot:\n    def __init__(self, net): open(net, 'w').close()\n"
        "    def choose(self, view, rng): return view.sample_move(rng)"
    )
    (tmp_path / "net").touch()
    results = Results(Terms(Ruleset.load("tiny"), 2, 1))
    pool = Pool.load(write_pool(tmp_path, x=CLASS | {"paths": {"net": "net"}}))
    tournament = Tournament(results, enter(results, ["x", "random"], pool))
    list(tournament.play(3, 1, None))
    assert ([each.cause.key for each in tournament.withdrawals], results.deals) == (["tournament.data_changed"], [])


@pytest.mark.slow
def test_release_2s_file_opens_and_goes_on_only_with_bots_that_play_as_they_did(tmp_path):
    shutil.copytree(RELEASE_2, tmp_path, dirs_exist_ok=True)
    file, source = tmp_path / "ratings.jsonl", (tmp_path / "chooser.py").read_text()
    stored, flags = file.read_text(), ("tournament", "--pool", "pool.toml", "--out", file, "--json", "--jobs", 1)
    opened = bzzz(*flags, "--games", 1, cwd=tmp_path)
    rated = json.loads((tmp_path / "ratings.json").read_text())["ratings"]
    assert json.loads(opened.stdout)["ratings"] == [*map(pytest.approx, rated)]  # the last digits vary by processor
    assert 'no further games: "medium"' in opened.stderr

    (tmp_path / "chooser.py").write_text(source.replace("sample_move(rng)", "sample_move(random.Random(0))"))
    assert "no longer play a deal as they did" in bzzz(*flags, "--games", 30, cwd=tmp_path).stderr
    assert file.read_text() == stored

    (tmp_path / "chooser.py").write_text(source)
    games = {
        each["bot"]: each["games"] for each in json.loads(bzzz(*flags, "--games", 30, cwd=tmp_path).stdout)["ratings"]
    }
    assert (games.pop("medium") < 30 <= min(games.values()), file.read_text().startswith(stored)) == (True, True)
    (tmp_path / "chooser.py").write_text(f"{source}\nNEW = 1")
    assert "other settings, code or data" in bzzz(*flags, cwd=tmp_path).stderr


@pytest.mark.slow
@pytest.mark.parametrize("cluster", [False, True])
def test_faulty_entrants_are_withdrawn_and_the_others_finish(cluster, tmp_path):
    (tmp_path / "faults.py").write_text(FAULTY_CLASSES)
    (tmp_path / "stuck.py").write_text("while True: pass")
    faults = {
        "hangs": ({"class": "faults:Hangs", "seconds": 0.2}, "did not move within 0.2 s"),
        "crashes": ({"class": "faults:Crashes"}, "exited with the status 0"),
    }
    if not cluster:
        faults |= {
            "floods": ({"class": "faults:Floods"}, "more than 1 MB"),
            "dawdles": ({"class": "faults:Dawdles", "start_seconds": 0.2}, "did not start within 0.2 s"),
            "stuck": ({"class": "stuck:Bot", "start_seconds": 0.2}, "did not start within 0.2 s"),
            "raises": (python_bot("Raises"), "ZeroDivisionError"),
            "late": (faulty("late", seconds=0.2), "did not answer within 0.2 s"),
            "missing": ({"command": ["no-such-program"]}, "no program"),
        }
    sound = python_bot("PlaysAtRandom")
    pool = write_pool(tmp_path, a=sound, b=sound, **{name: table for name, (table, _) in faults.items()})
    with ExitStack() as stack:
        where = ("--jobs", 1)
        if cluster:
            options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "local_directory": tmp_path}
            local = pytest.importorskip("distributed").LocalCluster(n_workers=1, threads_per_worker=1, **options)
            where = ("--scheduler", stack.enter_context(local).scheduler_address)
        done = bzzz("tournament", "--pool", pool, *SHORT, *where, "--games", 12, "--json", cwd=tmp_path)
    result = json.loads(done.stdout)
    assert (done.returncode, result["finished"]) == (1, True)
    assert {each["bot"]: each["games"] for each in result["ratings"]} == {"a": 12, "b": 12}
    told = {failure["bot"]: failure["message"] for failure in result["failures"]}
    assert told.keys() == faults.keys()
    for name, (_, cause) in faults.items():
        assert cause in told[name]
    if not cluster:
        assert_none_left(tmp_path)


def test_a_report_replaces_no_ruleset_and_no_class_file(tmp_path):
    (tmp_path / "mine.py").write_text("kept")
    (tmp_path / "rules.toml").write_text("kept")
    flags = ("tournament", "--bots", "mine:Bot,easy", "--report")
    assert "--overwrite" in bzzz(*flags, "rules.toml", cwd=tmp_path).stderr
    assert "would overwrite" in bzzz(*flags, "mine.py", "--overwrite", cwd=tmp_path).stderr
    assert [file.read_text() for file in tmp_path.iterdir()] == ["kept"] * 2


def test_a_tournaments_file_cannot_name_code_to_run(tmp_path):
    (tmp_path / "trap.py").write_text("open('sprung', 'w')")
    Journal(tmp_path / "t.jsonl").write(made_up({"trap:Bot": 0, "gone": 0}, 4))
    assert "trap:Bot" in bzzz("tournament", "--out", "t.jsonl", cwd=tmp_path).stdout
    assert not (tmp_path / "sprung").exists()


@pytest.mark.slow
def test_the_sequential_test_stops_at_its_verdict_on_a_cluster_too(tmp_path):
    distributed = pytest.importorskip("distributed")
    flags = ("tournament", "--pool", write_pool(tmp_path, x=python_bot("PlaysAtRandom")), "--sequential", *SHORT)
    alone = bzzz(*flags, "--bots", "easy,x", "--jobs", 1).stdout
    assert "Stronger: easy won" in alone
    assert "Not stronger: x won" in bzzz(*flags, "--bots", "x,easy", "--jobs", 1).stdout
    options = {"host": "127.0.0.1", "protocol": "tcp://", "scheduler_port": 0, "dashboard_address": "127.0.0.1:0"}
    with distributed.LocalCluster(n_workers=1, processes=False, local_directory=tmp_path, **options) as cluster:
        assert bzzz(*flags, "--bots", "easy,x", "--scheduler", cluster.scheduler_address).stdout == alone
