"""Tests `bzzz sweep`, and several numbers of players in one command."""

import json
import re

import pytest

from bzzz import BzzzError
from bzzz.lab.report.comparison import PairedComparison
from bzzz.lab.run.plan import lineups_for
from bzzz.lab.sweep import sweep_of
from tests.commands import bzzz_here
from tests.data import STANDARD
from tests.lab.studies import study_of, variant

QUICK = ("--rules", STANDARD, "--bots", "random", "--seed", 1, "--jobs", 1)


def test_each_value_has_the_figures_of_its_own_study_and_is_compared_with_the_rulesets_own():
    flags = ("--vary", "comb.prizes=[2,1]|[8,4]|[30,4]", "--games", 60, "--json")
    result = json.loads(bzzz_here("sweep", *QUICK, *flags).stdout)
    assert (result["base"], result["metric"]) == ("[8,4]", "source.comb.share")
    for each in result["values"]:
        changed = variant(f"comb.prizes={each['value']}")
        assert each["metrics"] == study_of(changed, games=60).to_json()["metrics"]
        expected = PairedComparison(study_of(variant(), changed, games=60)).to_json()["differences"]
        assert (each["against_base"] or {}).get("differences") == (None if changed == variant() else expected)
    low, high = (sentence["text"] for sentence in result["answer"]["sentences"])
    assert (low[:9], high[:10]) == ("At [2,1]:", "At [30,4]:")


def test_a_sweep_for_several_numbers_of_players_has_a_table_and_a_chart_for_each(tmp_path):
    flags = (
        "--vary",
        "season.in_play=3..5",
        "--metric",
        "comb.bees",
        "--players",
        "3,4",
        "--games",
        20,
        "--lang",
        "es",
    )
    told = bzzz_here("sweep", *QUICK, *flags, "--report", "x.html", "--csv", "x.csv", cwd=tmp_path).stdout
    assert re.findall("== (.*) ==", told) == ["3 jugadores", "4 jugadores"]
    assert len(re.findall(r"(?m)^Rondas por partida +\d+,\d +\d+,\d\*? +\d+,\d\*$", told)) == 2
    assert len(re.findall(r"(?m)^  [345] .* #+$", told)) == 6
    assert (tmp_path / "x.html").read_text(encoding="utf-8").count("<svg") == 2
    header, *rows = (line.split(",") for line in (tmp_path / "x.csv").read_text(encoding="utf-8").splitlines())
    assert (header[:4], rows[-1][:4]) == (["game", "side", "value", "players"], ["20", "v3", "5", "4"])
    assert [len(row) for row in rows] == [len(header)] * 120


@pytest.mark.parametrize(
    ("asked", "message"),
    [(["comb.cells=19..21"], "comb.cells=21"), (["comb.cells=3..4", "tokens.*=1..2"], "one --vary")],
)
def test_what_cannot_be_swept_is_refused(asked, message):
    with pytest.raises(BzzzError, match=message):
        sweep_of(variant(), asked)


def test_the_last_bot_fills_the_seats_only_when_there_are_several_numbers_of_players():
    for bots in ("easy,random", "easy,random,random,random"):
        assert [each.count("random") for each in lineups_for([variant()], bots, [3, 5])] == [2, 4]
    with pytest.raises(BzzzError, match="4 bots for 3 players"):
        lineups_for([variant()], "easy,random,easy,random", [3, 4])


@pytest.mark.slow
def test_each_number_of_players_has_a_tournament_of_its_own_that_can_go_on(tmp_path):
    flags = ("--bots", "easy,random", "--games", 6, "--seed", 1, "--out", "t.jsonl", "--json")
    both = json.loads(bzzz_here("tournament", *flags, "--players", "3, 4", cwd=tmp_path).stdout)
    alone = json.loads(
        bzzz_here("tournament", "--out", "t-4-players.jsonl", "--games", 1, "--json", cwd=tmp_path).stdout
    )
    assert [each["players"] for each in both["studies"]] == [3, 4]
    assert both["studies"][1] | {"finished": True} == alone


@pytest.mark.parametrize(("command", "players"), [("simulate", "3;4"), ("play", "3,4,5")])
def test_numbers_of_players_that_cannot_be_read_are_a_usage_error(command, players, tmp_path):
    done = bzzz_here(command, "--players", players, cwd=tmp_path)
    assert done.returncode == 2
    assert done.stderr.startswith("--players: Expected")
