import json
import signal
import subprocess
import sys
from collections import Counter
from itertools import combinations

import numpy as np
import pytest

from bzzz import BadFile, BzzzError
from bzzz.lab.tournament.journal import Journal
from bzzz.lab.tournament.ratings import standings
from bzzz.lab.tournament.report import Report
from bzzz.lab.tournament.results import Deal
from tests.bots.pools import python_bot, write_pool
from tests.commands import bzzz
from tests.lab.made_up import coverage, deal_of, tournament, verdicts
from tests.servers import eventually

SHORT = ("--set", "game.max_rounds=2", "--seed", 1)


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
