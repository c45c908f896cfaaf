import random
import subprocess
import sys

import pytest

from bzzz import BzzzError, Game
from bzzz.bots import NAMES, Pool, make_bot
from bzzz.bots.levels import Level
from bzzz.bots.registry import is_known, level_of, spelling_of
from tests.bots.pools import write_pool
from tests.data import STANDARD


def test_a_level_may_be_given_a_budget():
    assert level_of("hard:300") == Level("hard", 300)
    assert level_of(" Medium ") == level_of("level:4")
    assert level_of("my.bots:Hard") is None


@pytest.mark.parametrize(
    ("spanish", "english"),
    [
        ("facil", "easy"),
        (" FA\u0301CIL ", "easy"),
        ("al azar", "random"),
        ("aleatorio", "random"),
        ("medio", "level:4"),
        ("intermedio", "level:4"),
        ("medio:20", "level:4"),
        ("difícil:30", "hard:30"),
        ("nivel:3", "level:3"),
        ("Nivel 3", "level:3"),
    ],
)
def test_a_bot_answers_to_its_spanish_name_and_is_recorded_by_its_english_one(spanish, english, tmp_path):
    assert level_of(spanish) == level_of("mine", write_pool(tmp_path, mine={"bot": spanish})) == level_of(english)
    assert spelling_of(spanish, None) == english


def test_a_pools_bot_or_a_module_keeps_a_name_that_is_also_spanish(tmp_path):
    pool = Pool.load(write_pool(tmp_path, medio={"bot": "random"}))
    assert (spelling_of("Medio", pool), level_of("medio", pool)) == ("medio", level_of("random"))
    assert spelling_of("facil:Bot", None) == "facil:Bot"
    assert not is_known("facil:Bot", None)


@pytest.mark.parametrize(
    ("spec", "cause"),
    [
        ("hrad", "hard"),
        ("facl", 'mean "fácil"'),
        ("nivl:2", 'mean "nivel:2"'),
        ("medum:3000", 'mean "medium"'),
        ("", "There is no bot"),
        ("easy:10", "no budget"),
        ("hard:0", "from 1 to"),
        ("hard:", "from 1 to"),
        ("hard:-5", "from 1 to"),
        ("hard:" + "9" * 5000, "from 1 to"),
        ("no_such_module:Bot", "No module named"),
        ("json:Nothing", "no attribute"),
        ("json:JSONDecoder", "no method choose"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_name_is_refused_with_its_cause(spec, cause):
    with pytest.raises(BzzzError, match=cause) as refused:
        make_bot(spec)
    assert refused.value.code == "no_bot"


@pytest.mark.parametrize("name", NAMES)
def test_a_bot_asked_out_of_turn_says_so(name):
    game = Game.new(4, STANDARD, seed=0).roll()
    with pytest.raises(BzzzError) as refused:
        make_bot(name).choose(game.view((game.to_move[0] + 1) % 4), random.Random(0))
    assert refused.value.code == "no_legal_move"


def test_the_simple_bots_play_and_the_coach_loads_without_numpy():
    code = """
import sys
import bzzz.coach.hints, bzzz.coach.judge, bzzz.coach.review
from bzzz import Game
from tests.bots.playing import finished
assert finished(Game.new(4, seed=0), ["random", "easy"]).over and not {"numpy", "numba"} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", code], check=True)
