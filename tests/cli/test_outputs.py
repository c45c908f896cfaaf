"""No command destroys its input, and no finished study is lost."""

import json
import resource
import subprocess
import sys

import pytest

from bzzz import Game, Ruleset
from bzzz.files import ProtectedFile, check_output, rescue_folder
from tests.commands import bzzz, bzzz_here
from tests.data import FOLDER

# It does to the files what another program might, once the games have begun.
BOT = """
import os
class Bot:
    def choose(self, view, rng):
        exec(os.environ.pop("MEANWHILE", ""))
        return view.sample_move(rng)
"""
STUDY = "--bots mine:Bot --players 3 --games 3 --jobs 1 --seed 1"
TUNE = f"tune {STUDY} --vary comb.cells=3..4 --trials 1"


@pytest.fixture
def folder(tmp_path, monkeypatch):
    short = Ruleset.load().model_copy(update={"game": {"max_rounds": 1}})
    (tmp_path / "out").mkdir()
    (tmp_path / "links").mkdir()
    (tmp_path / "m.toml").write_text(short.to_toml())
    (tmp_path / "out" / "game-0000002.json").write_text(json.dumps(short.to_json()))
    (tmp_path / "mine.py").write_text(BOT)
    (tmp_path / "link").symlink_to("m.toml")
    (tmp_path / "hard-link").hardlink_to(tmp_path / "m.toml")
    (tmp_path / "links" / "game-0000001.json").symlink_to("../m.toml")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "1")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    yield tmp_path
    sys.modules.pop("mine", None)


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    "command",
    [
        "print m.toml --out m.toml",
        "print link --out out/../m.toml",
        "play --rules m.toml --out link",
        "play --bots mine:Bot --out mine.py",
        f"simulate {STUDY} --rules m.toml --csv m.toml",
        f"simulate {STUDY} --rules m.toml --report hard-link",
        f"simulate {STUDY} --rules m.toml --csv mine.py",
        f"simulate {STUDY} --rules m.toml --records links",
        f"simulate {STUDY} --rules out/game-0000002.json --records out",
        f"simulate {STUDY} --rules m.toml --records out --csv out/game-0000001.json",
        f"simulate {STUDY} --rules m.toml --records new --report new",
        f"simulate {STUDY} --rules m.toml --csv new --report out/../new",
        f"arena {STUDY} --rules m.toml --csv link",
        f"compare {STUDY} out/game-0000002.json m.toml --csv m.toml",
        f"compare {STUDY} --rules m.toml out/game-0000002.json --report m.toml",
        f"{TUNE} m.toml --out m.toml",
        f"{TUNE} --rules m.toml --out link",
    ],
)
def test_an_output_that_is_an_input_or_another_output_is_refused(folder, command):
    before = contents(folder)
    done = bzzz_here(*command.split(), "--overwrite")
    assert (done.returncode, done.stdout, contents(folder)) == (1, "", before)
    assert "would overwrite" in done.stderr or "both name" in done.stderr


RELEASE = FOLDER / "releases" / "2"
WORK = ["ruleset.toml", "record.json", "tables.sqlite", "pool/pool.toml", "pool/weights.json"]


@pytest.mark.parametrize("name", ["as-it-was", "misnamed.csv", "misnamed.html"])
@pytest.mark.parametrize("work", WORK)
def test_somebodys_work_is_protected_whatever_its_name_or_encoding(tmp_path, work, name):
    content = (RELEASE / work).read_bytes()
    saved_as = () if work.endswith("sqlite") else ("utf-8-sig", "utf-16")
    for each in (content, *(f"```\r# Mine\r{content.decode()}".encode(encoding) for encoding in saved_as)):
        (tmp_path / name).write_bytes(each)
        with pytest.raises(ProtectedFile):
            check_output(tmp_path / name)
        check_output(tmp_path / name, overwrite=True)
        assert contents(tmp_path) == {tmp_path / name: each}


@pytest.mark.parametrize(
    "command",
    [
        f"{TUNE} m.toml --out",
        "print m.toml --out",
        f"simulate {STUDY} --rules m.toml --csv",
        f"arena {STUDY} --rules m.toml --report",
        f"compare {STUDY} m.toml m.toml --csv",
        f"sweep {STUDY} --rules m.toml --vary comb.cells=3..4 --report",
        f"study {RELEASE / 'record.json'} --games 0 --csv",
    ],
)
def test_somebodys_work_is_replaced_only_with_overwrite(folder, command):
    (file := folder / "mine.toml").write_text(work := "# Weeks of work, with a typo.\nformat 1")
    done = bzzz_here(*command.split(), file)
    assert (done.returncode, done.stdout, file.read_text()) == (1, "", work)
    assert "--overwrite" in done.stderr
    assert bzzz_here(*command.split(), file, "--overwrite").returncode == 0
    assert file.read_bytes() != work.encode()


def test_last_times_reports_are_replaced(folder):
    (folder / "games.csv").write_text("old")
    (folder / "page").write_text("<!doctype html>")
    assert bzzz_here(*f"simulate {STUDY} --rules m.toml --csv games.csv --report page".split()).returncode == 0
    assert len((folder / "games.csv").read_text().splitlines()) == 4
    assert "<html" in (folder / "page").read_text()
    assert not [*folder.glob("*-1.*"), *folder.glob(".????????.*")]


def test_a_folder_never_mixes_the_records_of_two_runs(folder):
    (games := folder / "games").mkdir()
    (games / "evening.json").write_text("{}")
    assert bzzz_here(*f"compare {STUDY} m.toml m.toml --players 3,4 --records games".split()).returncode == 0
    before, shorter = contents(games), f"simulate {STUDY} --rules m.toml --games 2 --records games".split()
    done = bzzz_here(*shorter)
    assert (done.returncode, contents(games)) == (1, before)
    assert "games holds 12 records of an earlier run" in done.stderr
    assert bzzz_here(*shorter, "--overwrite").returncode == 0
    assert {file.name for file in contents(games)} == {"evening.json", "game-0000001.json", "game-0000002.json"}


@pytest.mark.parametrize(
    "meanwhile",
    ["os.mkdir('new/g.csv'); os.mkdir('new/p.html'); os.mkdir('new/game-0000001.json')", "os.rename('new', 'gone')"],
)
def test_a_study_that_cannot_be_written_at_the_end_is_rescued(folder, meanwhile):
    (folder / "new").mkdir()
    command = f"simulate {STUDY} --rules m.toml --json --csv new/g.csv --report new/p.html --records new"
    done, rescued = bzzz(*command.split(), env={"MEANWHILE": meanwhile}), rescue_folder()
    assert (done.returncode, json.loads(done.stdout)["games"]) == (1, 3)
    assert len((rescued / "g-1.csv").read_text().splitlines()) == 4
    assert "<html" in (rescued / "p-1.html").read_text()
    assert [Game.load(file).over for file in (rescued / "new-1").iterdir()] == [True] * 3
    assert [done.stderr.count(str(rescued / name)) for name in ("g-1.csv", "p-1.html", "new-1")] == [1] * 3


def test_a_ruleset_that_appears_during_the_run_is_not_replaced(folder):
    meanwhile = "open('t.toml', 'w').write('format = 1')"
    done = bzzz(*f"{TUNE} m.toml --out t.toml --json".split(), env={"MEANWHILE": meanwhile})
    assert (done.returncode, json.loads(done.stdout)["file"]) == (1, str(rescue_folder() / "t-1.toml"))
    assert Ruleset.load(rescue_folder() / "t-1.toml").game.max_rounds == 1
    assert (folder / "t.toml").read_text() == "format = 1"


def test_a_study_that_no_disk_will_take_still_gives_its_figures(folder):
    done = bzzz(
        *f"simulate {STUDY} --rules m.toml --json --csv g.csv".split(),
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (50, 50)),
    )
    assert (done.returncode, json.loads(done.stdout)["games"], list(folder.glob("*.csv"))) == (1, 3, [])
    assert "g.csv could not be written" in done.stderr


def test_a_report_is_written_although_nobody_reads_the_figures(folder):
    command = [sys.executable, "-u", "-m", "bzzz", *f"simulate {STUDY} --rules m.toml --report p.html".split()]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as study:
        study.stdout.close()
    assert (folder / "p.html").exists()


def test_a_loop_of_links_gets_a_plain_message(folder):
    (folder / "loop").symlink_to("loop")
    assert bzzz_here("simulate", "--csv", "loop").stderr.startswith("loop: ")
