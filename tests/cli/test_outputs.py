"""No command destroys its input, and no finished study is lost."""

import json
import resource
import subprocess
import sys

import pytest

from bzzz import Game, Ruleset
from tests.commands import bzzz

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
    monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "1")
    return tmp_path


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
    done = bzzz(*command.split(), input="")
    assert (done.returncode, done.stdout, contents(folder)) == (1, "", before)
    assert "would overwrite" in done.stderr or "both name" in done.stderr


def test_last_times_outputs_are_replaced(folder):
    for name in ("games.csv", "page.html"):
        (folder / name).write_text("old")
    done = bzzz(*f"simulate {STUDY} --rules m.toml --csv games.csv --report page.html --records out".split())
    assert done.returncode == 0
    assert len((folder / "games.csv").read_text().splitlines()) == 4
    assert "<html" in (folder / "page.html").read_text()
    assert Game.load("out/game-0000002.json").over
    assert not [*folder.glob("*-1.*"), *folder.glob(".????????.*")]


@pytest.mark.parametrize(
    ("meanwhile", "kept_in"),
    [("os.mkdir('out/g.csv'); os.mkdir('out/p.html')", "out"), ("import shutil; shutil.rmtree('out')", ".")],
)
def test_a_study_that_cannot_be_written_at_the_end_is_kept(folder, meanwhile, kept_in):
    command = f"simulate {STUDY} --rules m.toml --json --csv out/g.csv --report out/p.html"
    done = bzzz(*command.split(), env={"MEANWHILE": meanwhile})
    assert (done.returncode, json.loads(done.stdout)["games"]) == (1, 3)
    assert len((folder / kept_in / "g-1.csv").read_text().splitlines()) == 4
    assert "<html" in (folder / kept_in / "p-1.html").read_text()
    assert "g-1.csv" in done.stderr and "p-1.html" in done.stderr


def test_records_that_cannot_be_written_are_kept_in_one_other_folder(folder):
    command = f"simulate {STUDY} --rules m.toml --records out"
    done = bzzz(*command.split(), env={"MEANWHILE": "import shutil; shutil.rmtree('out')"})
    assert (done.returncode, done.stderr.count("are in out-1")) == (1, 1)
    assert [Game.load(file).over for file in (folder / "out-1").iterdir()] == [True] * 3


def test_a_tuned_ruleset_that_cannot_be_written_is_kept(folder):
    done = bzzz(*f"{TUNE} m.toml --out t.toml --json".split(), env={"MEANWHILE": "os.mkdir('t.toml')"})
    assert (done.returncode, json.loads(done.stdout)["file"]) == (1, "t-1.toml")
    assert Ruleset.load("t-1.toml").game.max_rounds == 1


def test_a_study_that_no_disk_will_take_still_gives_its_figures(folder):
    done = bzzz(
        *f"simulate {STUDY} --rules m.toml --json --csv g.csv".split(),
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (50, 50)),
    )
    assert (done.returncode, json.loads(done.stdout)["games"], list(folder.glob("*.csv"))) == (1, 3, [])
    assert "there or anywhere else" in done.stderr


def test_a_report_is_written_although_nobody_reads_the_figures(folder):
    command = [sys.executable, "-u", "-m", "bzzz", *f"simulate {STUDY} --rules m.toml --report p.html".split()]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as study:
        study.stdout.close()
    assert (folder / "p.html").exists()


def test_a_loop_of_links_gets_a_plain_message(folder):
    (folder / "loop").symlink_to("loop")
    assert bzzz("simulate", "--csv", "loop").stderr.startswith("loop: ")
