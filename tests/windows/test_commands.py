"""The commands on Windows Python."""

import csv
import json
import re
import shlex

import pytest
from pypdf import PdfReader

from bzzz import Game, Ruleset
from tests.commands import bzzz as bzzz_here
from tests.servers import PATIENCE
from tests.terminal.test_play import ANYTHING, NUMBERS
from tests.windows.environment import FOLDER, ROOT, windows_path
from tests.windows.running import CTRL_C, Console, bzzz, run, waiting

NAMES = "Begoña,Łukasz,李"


def rows(file):
    with file.open(encoding="utf-8", newline="") as opened:
        return list(csv.reader(opened))


def in_cmd(line, folder):
    """Runs a line as cmd.exe reads it."""
    (folder / "line.bat").write_text("@" + line.replace("bzzz", "python -m bzzz", 1), encoding="ascii")
    return run("-c", "import os, sys; sys.exit(os.system('line.bat'))", cwd=folder)


def held_open(file):
    """As a spreadsheet holds it: Windows then lets nobody replace it."""
    return waiting("file = open(sys.argv[1])", file)


def test_simulate_plays_the_games_that_linux_plays_and_writes_its_files(folder):
    study = ["simulate", "--games", 40, "--seed", 1, "--jobs", 3, "--lang", "es"]
    done = bzzz(*study, "--csv", "año.csv", "--report", "año.html", "--records", "partidas", cwd=folder)
    assert done.returncode == 0, done.stderr
    bzzz_here(*study, "--csv", "linux.csv", cwd=folder)
    assert rows(folder / "año.csv") == rows(folder / "linux.csv")
    assert "ó" in (folder / "año.html").read_text(encoding="utf-8")
    assert [Game.load(file).over for file in (folder / "partidas").iterdir()] == [True] * 40


def test_simulate_plays_a_python_bot_in_several_processes():
    study = ["simulate", "--games", 6, "--jobs", 2, "--bots", "tests.lab.python_bots:Prints,easy,medium", "--json"]
    done = bzzz(*study, env={"PYTHONPATH": windows_path(ROOT)})
    assert (done.returncode, json.loads(done.stdout)["games"]) == (0, 6), done.stderr


def test_a_study_whose_csv_is_open_in_a_spreadsheet_is_rescued(folder):
    (file := folder / "games.csv").write_text("last time's")
    with held_open(file):
        done = bzzz("simulate", "--games", 10, "--csv", file, "--report", "report.html", cwd=folder)
    assert file.read_text() == "last time's"
    name = re.search(rb"rescued\\(games-\d+\.csv)", done.stderr)[1].decode()
    (kept,) = FOLDER.glob(f"prefix/drive_c/users/*/AppData/Local/bzzz/rescued/{name}")
    assert len(rows(kept)) > 10
    assert (folder / "report.html").exists()


def test_print_writes_the_kit(folder):
    done = bzzz("print", "--out", "impresión.pdf", "--lang", "es", cwd=folder)
    assert "impresión.pdf" in done.stdout.decode()
    assert "ó" in PdfReader(folder / "impresión.pdf").pages[0].extract_text()


def test_a_whole_game_in_spanish_through_pipes(folder):
    answers = "?\nreglas\n" + (NUMBERS + ANYTHING["es"] + "charco\n") * 400  # the comb closes in a whole game
    seats = ["--names", NAMES, "--bots", "hard:50", "--players", 4]
    done = bzzz("play", *seats, "--seed", 1, "--lang", "es", input=answers.replace("\n", "\r\n").encode(), cwd=folder)
    game, told = Game.load(folder / "bzzz-game-1.json"), done.stdout.decode()
    assert (done.returncode, game.over) == (0, True)
    assert "difícil" in told
    assert all(name in told for name in NAMES.split(","))
    assert "\x1b" not in told


def test_a_console_shows_spanish_and_ctrl_c_saves(folder):
    with Console("play", "--names", NAMES, "--seed", 1, "--lang", "es", cwd=folder) as console:
        console.read_until("producción", "Łukasz", "Dados", ">")
        console.type("reglas\r")
        console.read_until("Fin de jornada", "El final", "El otro da obreras", ">")
        console.type(CTRL_C)
        console.read_until("bzzz-game-1.json")
        assert console.process.wait(PATIENCE) == 0
    assert Game.load(folder / "bzzz-game-1.json").players == tuple(NAMES.split(","))


def test_output_that_cmd_redirects_to_a_file_is_utf_8(folder):
    Game.new(NAMES.split(","), seed=1).save(folder / "game.json")
    in_cmd("bzzz replay game.json --lang es > told.txt", folder)
    here = bzzz_here("replay", "game.json", "--lang", "es", cwd=folder)
    assert (folder / "told.txt").read_text(encoding="utf-8") == here.stdout
    in_cmd("bzzz rules show > mine.toml", folder)
    assert Ruleset.load(folder / "mine.toml") == Ruleset.load("standard")


def test_a_reader_that_has_gone_is_no_error(folder):
    script = (
        "import subprocess, sys\n"
        "child = subprocess.Popen([sys.executable, '-m', 'bzzz', 'rules', 'show'], stdout=subprocess.PIPE)\n"
        "child.stdout.close(); child.wait()"
    )
    assert run("-c", script).stderr == b""


@pytest.mark.parametrize("page", ["docs/lab.md", "docs/es/lab.md"])
def test_cmd_splits_the_manuals_commands_as_a_shell_does(page, folder):
    (folder / "echo.py").write_text("import json, sys; print(json.dumps(sys.argv[1:]))")
    for words in re.findall(r"^bzzz ([^#>\n]*['\"][^#>\n]*)", (ROOT / page).read_text(encoding="utf-8"), re.MULTILINE):
        done = in_cmd(f"python echo.py {words}", folder)
        assert json.loads(done.stdout) == shlex.split(words)


@pytest.mark.parametrize(("name", "language"), [("Spanish_Mexico.1252", b"es"), ("es-419", b"es"), ("en-US", b"en")])
def test_the_language_is_the_systems_however_windows_names_it(name, language):
    script = f"import locale, os; del os.environ['LC_ALL']; locale.setlocale(locale.LC_CTYPE, {name!r})\n"
    assert (
        run("-c", script + "from bzzz.locales import user_language; print(user_language(), end='')").stdout == language
    )
