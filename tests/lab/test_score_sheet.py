import codecs
import io
import json
from datetime import time

import openpyxl
import pytest

from bzzz.lab.recorded.survey import survey_of
from tests.commands import bzzz_here
from tests.data import DUEL
from tests.lab.studies import variant

SHEET = """game,player,order,points,rounds,minutes
1,Ana,1,50,9,45
1,José,2,61,9,45
1,Bo,3,40,9,45
2,Ana,2,55,10,60
2,José,1,41,10,60
2,Bo,3,70,10,60
"""
SPANISH = SHEET.replace("game,player,order,points,rounds,minutes", "Partida,Jugador,Orden,Puntos,Rondas,Minutos")


def read(content, name="sheet.csv"):
    survey = survey_of([(name, content if isinstance(content, bytes) else content.encode())], variant())
    figures = [{name: each.value for name, each in study.figures.items()} for study in survey.studies]
    return figures, [each.fault.say("en") for each in survey.unused]


def workbook():
    book, saved = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["Notes"])
    sheet = book.create_sheet("Friday")
    for line in ["Playtest", "", *SPANISH.splitlines()]:
        sheet.append([float(cell) if cell.isdigit() else cell for cell in line.split(",")])
    sheet["F4"] = time(0, 45)
    sheet.merge_cells("A4:A6")
    book.save(saved)
    return saved.getvalue()


def test_a_sheet_gives_what_its_rows_show_and_nothing_else():
    (figures,), faults = read(SHEET)
    assert faults == []
    shown = ("rounds", "minutes_played", "score.winner", "score.margin", "order.1.wins", "order.3.wins")
    assert [figures[name] for name in shown] == [9.5, 52.5, 65.5, 13, 0, 0.5]
    assert {name.split(".")[0] for name in figures} == {"rounds", "minutes_played", "score", "order"}


@pytest.mark.parametrize(
    "content",
    [
        SPANISH.replace(",", ";").replace("\n", "\r\n").encode("cp1252"),
        SPANISH.replace(",", "\t").encode("utf-16"),
        "Friday's playtest\n\n" + SHEET + ",,,,,\n",
        SHEET.replace("\n1,José", "\n,José").replace("\n1,Bo", "\n,Bo"),
        SHEET + "2,,4,,,\n,,5,,,\n",
        workbook(),
    ],
    ids=["excel-in-spain", "unicode-text", "title", "merged-cells", "unused-seats", "xlsx"],
)
def test_a_sheet_as_people_save_it_reads_like_a_clean_one(content):
    assert read(content) == read(SHEET)


@pytest.mark.parametrize(
    ("right", "wrong", "fault"),
    [
        ("José,2,61", "José,2,sixty", "line 3: “points” must be a whole number"),
        ("José,2,61", "José,2,", "line 3: “points” is empty"),
        ("José,2,61", "José,1,61", 'line 3: Game "1" already has a player 1'),
        ("40,9,45", "40,8,45", "line 4: “rounds” differs"),
        ("40,9,45", "40,9,45,5", "line 4: This row has more cells"),
        ("1,Bo", "11,Bo", "line 4: “game” differs"),
        ("1,José,2,61,9,45\n", "", 'line 2: Game "1" has no player 2'),
    ],
)
def test_a_faulty_row_is_named_by_its_line_and_costs_only_its_own_game(right, wrong, fault):
    (figures,), (told,) = read(SHEET.replace(right, wrong))
    assert told.startswith(fault)
    assert figures["rounds"] == 10


def test_a_share_is_given_only_for_the_sources_that_the_sheet_has():
    sheet = "game,player,order,points,honey,comb\n1,A,1,40,10,\n1,B,2,30,5,20\n1,C,3,30,5,10\n"
    (figures,), _ = read(sheet)
    shares = {name: value for name, value in figures.items() if name.endswith(".share")}
    assert shares == {"source.honey.share": 0.2, "source.comb.share": 0.3}
    assert read(sheet.replace("5,20", "15,20"))[1] == ["line 3: The points by source add up to 35, not 30."]


@pytest.mark.parametrize("content", [b"PK\x03\x04 broken", b"a,b\n1,2\n", SHEET.splitlines()[0].encode()])
def test_what_is_no_score_sheet_is_refused_with_a_cause(content):
    figures, faults = read(content)
    assert (figures, len(faults)) == ([], 1)


def test_the_command_sets_a_sheet_beside_bots_and_writes_a_csv_that_excel_reads(tmp_path):
    (tmp_path / "sábado.csv").write_text("partida;jugador;orden;puntos\n1;A;1;80\n1;B;2;90\n", encoding="utf-8")
    flags = ("--rules", DUEL, "--bots", "random", "--games", 20, "--json", "--csv", "games.csv")
    (study,) = json.loads(bzzz_here("study", "sábado.csv", *flags, cwd=tmp_path).stdout)["studies"]
    assert (study["ruleset"], study["from_sheet"], study["answer"]["verdict"]) == ("duel", True, "too_few")
    assert {each["metric"]: each["people"] for each in study["beside"]["differences"]}["score.winner"] == 90
    written = (tmp_path / "games.csv").read_bytes()
    assert written.startswith(codecs.BOM_UTF8)
    assert "sábado.csv:2" in written.decode()
