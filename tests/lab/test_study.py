"""Tests `bzzz study` on files, folders and a database."""

import csv
import json
import re
import shutil
import sqlite3
from contextlib import closing

import pytest

from bzzz.lab.recorded.baseline import BotBaseline
from bzzz.lab.recorded.survey import survey_of
from bzzz.server.storage.schema import tables
from tests.commands import bzzz_here
from tests.data import FOLDER, STANDARD
from tests.lab.studies import SHORT, played, study_of, variant


def rows_of(file):
    with file.open(encoding="utf-8", newline="") as opened:
        return list(csv.DictReader(opened))


def test_the_records_that_simulate_wrote_give_its_figures_findings_and_rows(tmp_path):
    # So little can happen that some games go alike, and yet they are not copies.
    settings = ["game.max_rounds=1", "dice=[[0],[0]]", "tokens.*=0", "season.in_play=1", "season.face_up=1", "bees.2=1"]
    flags = ["--rules", STANDARD, *(f"--set={each}" for each in settings), "--bots", "random", "--players", "2,3"]
    flags += ["--games", 300, "--seed", 1, "--records", "games", "--csv", "played.csv"]
    simulated = json.loads(bzzz_here("simulate", *flags, "--json", cwd=tmp_path).stdout)["studies"]
    result = json.loads(bzzz_here("study", "games", "--json", "--csv", "read.csv", cwd=tmp_path).stdout)
    records = [json.loads(file.read_bytes()) for file in (tmp_path / "games").rglob("*.json")]
    assert len({json.dumps(record | {"number": 0}) for record in records}) < len(records) == result["games"] == 600
    for studied, expected in zip(result["studies"], simulated, strict=True):
        for key in ("ruleset", "players", "bots", "games", "decisions", "wins", "metrics", "spreads", "findings"):
            assert studied[key] == expected[key]
        assert studied["findings"]
    for row, expected in zip(rows_of(tmp_path / "read.csv"), rows_of(tmp_path / "played.csv"), strict=True):
        assert row.items() >= {key: cell for key, cell in expected.items() if key not in ("game", "seed")}.items()


def test_a_folder_as_people_keep_it_is_studied_beside_bots_and_the_rest_is_listed(tmp_path):
    (tmp_path / "<b>May").mkdir()
    for seed in range(4):
        played(seed, 3 + seed // 3).save(tmp_path / "<b>May" / f"{seed}.JSON")
    played(0).save(tmp_path / "copy.json")
    (tmp_path / "<i>.json").write_text('{"format": 1,', encoding="utf-8")
    (tmp_path / ".venv").mkdir()
    for name in ("notes.txt", "._copy.json", ".venv/settings.json"):
        (tmp_path / name).write_text("Fun!", encoding="utf-8")
    done = bzzz_here(
        "study", ".", "--bots", "random", "--games", 20, "--players", 3, "--report", "x.html", cwd=tmp_path
    )
    assert done.returncode == 0
    page = (tmp_path / "x.html").read_text(encoding="utf-8")
    for words in ("3 recorded games", "too early to say", "Bots alone", "1 game had another", "be used (3)"):
        assert words in done.stdout
        assert words in page
    assert re.findall(r"(?m)^- \..(\S+):", done.stdout) == ["<i>.json", "copy.json", "notes.txt"]
    assert "<i>.json" not in page
    assert {*re.findall(r'href="#(.+?)"', page)} <= {*re.findall(r' id="(.+?)"', page)}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["game.json", "gane.json"], "gane.json"),
        ([".", "--csv", "game.json"], "--csv"),
        ([STANDARD], "There is no finished game to study."),
        (["--database", "tables.sqlite"], "tables.sqlite"),
    ],
)
def test_a_mistake_is_told_and_nothing_is_written(tmp_path, arguments, message):
    played(1).save(tmp_path / "game.json")
    before = (tmp_path / "game.json").read_bytes()
    done = bzzz_here("study", *arguments, "--games", 0, cwd=tmp_path)
    assert (done.returncode, done.stdout) == (1, "")
    assert message in done.stderr
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [before]


def test_no_output_of_a_databases_study_holds_a_tables_id(tmp_path):
    """An id is an invitation. Every table is marked as finished, so that some are listed as left out."""
    database = shutil.copy(FOLDER / "releases" / "2" / "tables.sqlite", tmp_path)
    with closing(sqlite3.connect(database)) as connection, connection:
        ids = [table_id for (table_id,) in connection.execute(f"SELECT id FROM {tables.name}")]
        connection.execute(f"UPDATE {tables.name} SET finished = 1")
    flags = ("study", "--database", database, "--games", 0, "--details", "--csv", "x.csv", "--report", "x.html")
    runs = [bzzz_here(*flags, *more, cwd=tmp_path) for more in ([], ["--json"])]
    result, sources = json.loads(runs[1].stdout), [row["source"] for row in rows_of(tmp_path / "x.csv")]
    assert sources and result["unused"]
    assert {*sources, *(each["source"] for each in result["unused"])} == {f"table-{n + 1}" for n in range(len(ids))}
    files = [(tmp_path / name).read_text(encoding="utf-8") for name in ("x.csv", "x.html")]
    written = "".join([*files, *(run.stdout + run.stderr for run in runs)])
    assert not [table_id for table_id in ids if table_id in written]


def test_people_who_play_otherwise_than_the_bots_are_told_apart():
    (people,) = survey_of(("", played(seed)) for seed in range(30)).studies
    baseline = BotBaseline(people, study_of(SHORT, bots=("easy",) * 3, games=100))
    decisions = next(each for each in baseline.differences if each.metric.name == "decisions")
    assert decisions.significant
    assert (decisions.a, decisions.b) == (baseline.bots.figures["decisions"].value, people.figures["decisions"].value)
    assert "among bots" in baseline.sentences("en")[0]


@pytest.mark.parametrize("games", [10, 40])
def test_a_few_games_of_the_same_bots_are_told_apart_in_at_most_8_of_100_runs(games):
    ruleset = variant()
    bots = study_of(ruleset, games=1000)
    runs = [BotBaseline(study_of(ruleset, games=games, seeds=[seed]), bots) for seed in range(2, 102)]
    assert sum(any(each.significant for each in run.differences) for run in runs) <= 8
