import pytest

from bzzz import BadFile, Game
from tests.data import conformance


@pytest.mark.parametrize("case", conformance("games"), ids=lambda case: case["name"])
def test_a_conformance_game_gives_its_move_counts_and_positions(case):
    history = list(Game.from_record(case["record"]).history())
    assert [game.count_moves() for game in history[:-1]] == case["legal_moves"]
    for moves, expected in case["positions"].items():
        position = history[int(moves)].position.to_json()
        assert {key: position[key] for key in expected} == expected
    assert Game.from_record(history[-1].record()) == history[-1]


@pytest.mark.parametrize("case", conformance("illegal"), ids=lambda case: case["name"])
def test_an_illegal_case_is_refused_at_its_move(case):
    with pytest.raises(BadFile) as refused:
        Game.from_record(case["record"])
    assert refused.value.move == case["move"]
    assert refused.value.say("es") != refused.value.say("en")
