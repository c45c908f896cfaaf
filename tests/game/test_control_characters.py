"""Users' text cannot command a terminal or reorder a line, and is stored whole all the same."""

import json
import unicodedata

import pytest

from bzzz import Game, Ruleset
from bzzz.cli import main
from bzzz.game.text.board import board_text

NAME = "ñ\x1b[2J\x07\x7f\x9b\x85\u202e\u2066\u200f\u061c\u2028\n\\"
RULESET = Ruleset.load().model_copy(update={"name": NAME, "flowers": [{"id": NAME, "kind": "direct", "points": 1}]})
GAME = Game.new([NAME, NAME + "2", NAME + "3"], RULESET, seed=1).roll()


def controls_in(text):
    return {each for each in text if unicodedata.category(each) in ("Cc", "Cf", "Zl", "Zp")} - {"\n"}


@pytest.fixture
def output_of(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "rules.json").write_text(json.dumps(RULESET.to_json()))
    (tmp_path / "faulty.json").write_text(json.dumps(RULESET.to_json() | {NAME: NAME}))
    (tmp_path / "game.json").write_text(json.dumps(GAME.record()))
    late = {"move": "assign", "seat": (GAME.to_move[0] + 1) % 3, "honey": 1, "workers": 1}
    (tmp_path / "illegal.json").write_text(json.dumps(GAME.record() | {"moves": [*GAME.record()["moves"], late]}))

    def run(command):
        with pytest.raises(SystemExit):
            main(command.split())
        return "".join(capsys.readouterr())

    return run


@pytest.mark.parametrize(
    "command",
    ["rules show rules.json", "rules check rules.json faulty.json", "replay game.json illegal.json"],
)
def test_a_command_prints_no_control_character(command, output_of):
    output = output_of(command)
    assert "ñ\\" in output
    assert controls_in(output) == set()


def test_a_fault_takes_one_line(output_of):
    assert output_of("replay illegal.json").count("\n") == 1


def test_a_shown_ruleset_reads_back_the_same(output_of):
    assert Ruleset.from_bytes(output_of("rules show rules.json").encode()) == RULESET


def test_a_saved_game_and_the_text_board_hold_no_control_character(tmp_path):
    GAME.save(file := tmp_path / "game.json")
    assert controls_in(file.read_text(encoding="utf-8") + board_text(GAME)) == set()
    assert Game.load(file) == GAME
