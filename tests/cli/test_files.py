"""Tests the commands that read and write users' files."""

import json
import resource
import subprocess
import sys

import pytest

from bzzz import Ruleset, __version__
from bzzz.extras import MissingExtra, require_extra
from tests.commands import bzzz
from tests.data import SPRAWL, STANDARD, conformance

GAME = conformance("games")[0]


@pytest.fixture
def record(tmp_path):
    (tmp_path / "game.json").write_text(json.dumps(GAME["record"]))
    return tmp_path / "game.json"


def test_replay_prints_a_position_or_an_error_for_each_file_in_order(record, tmp_path):
    (tmp_path / "bad.json").write_text(json.dumps(GAME["record"] | {"moves": GAME["record"]["moves"][:3] * 2}))
    done = bzzz("replay", tmp_path / "bad.json", record, tmp_path / "absent.json", "--json")
    illegal, position, absent = map(json.loads, done.stdout.splitlines())
    assert (done.returncode, illegal["error"]["move"], absent["error"]["move"]) == (1, 3, None)
    assert position.items() >= GAME["positions"][str(len(GAME["record"]["moves"]))].items()
    assert "absent.json: There is no such file" in absent["error"]["message"]


def test_replay_tells_a_game_in_the_users_language(record):
    assert "Marta rolls 3 and 6." in bzzz("replay", record).stdout
    assert "Marta saca 3 y 6" in bzzz("replay", record, env={"BZZZ_LANG": "", "LC_ALL": "es_ES.UTF-8"}).stdout


@pytest.mark.parametrize("source", ["duel", SPRAWL])
def test_a_ruleset_that_is_shown_is_the_same_ruleset(source):
    assert Ruleset.from_bytes(bzzz("rules", "show", source).stdout.encode()) == Ruleset.load(source)


def test_check_names_faults_by_key_and_only_warns_of_doubts(tmp_path):
    (file := tmp_path / "mine.toml").write_text(STANDARD.read_text().replace("white = 6", "white = 3"))
    done = bzzz("rules", "check", file)
    assert (done.returncode, "warning: flowers[white-many]: This flower can never pay" in done.stdout) == (0, True)
    file.write_text(STANDARD.read_text().replace("cells", "cels"))
    done = bzzz("rules", "check", file, "--lang", "es")
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    assert done.stderr.startswith(f"{file}: comb.cels: Clave desconocida")


def test_a_write_that_fails_half_way_leaves_the_old_file_and_no_other(tmp_path):
    (file := tmp_path / "game.json").write_text("old")
    program = "import bzzz, sys; bzzz.Game.new().save(sys.argv[1])"
    done = subprocess.run(
        [sys.executable, "-B", "-c", program, file],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (500, 500)),
        capture_output=True,
        text=True,
        check=False,
    )
    assert f"File too large: '{file}'" in done.stderr
    assert (file.read_text(), list(tmp_path.iterdir())) == ("old", [file])


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has /dev/full")
def test_a_full_disk_gets_a_plain_message_and_the_kit_is_rescued(tmp_path):
    done, kept = bzzz("print", "--out", "/dev/full", env={"XDG_DATA_HOME": str(tmp_path)}), "bzzz/rescued/full-1"
    assert done.stderr == f"/dev/full could not be written. The disk is full. It is kept as {tmp_path / kept}\n"
    assert (done.returncode, (tmp_path / kept).read_bytes()[:4]) == (1, b"%PDF")


def test_a_missing_extra_says_what_to_install():
    with pytest.raises(MissingExtra, match=r'pip install "\.\[lab\]"'):
        require_extra("lab", "json", "no_such_library")


def test_the_version_is_shown():
    assert bzzz("--version").stdout == f"bzzz {__version__}\n"
