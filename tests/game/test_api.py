import copy
import pickle
import random
import subprocess
import sys
from collections import Counter

import numpy as np
import pytest

from bzzz import Assign, BzzzError, Fist, Game, Group, IllegalMove, MalformedMove, Pass, Place, Propose, Ruleset, events
from bzzz.game.moves import key_types
from bzzz.game.text.board import board_text
from bzzz.locales import LANGUAGES
from tests.data import SPRAWL, STANDARD, conformance
from tests.rules.scenes import ANA, LUIS, MARTA, at_fists, at_work, sharing
from tests.strategies import largest_ruleset, random_play


def finished(seed=1, play_seed=0):
    return list(random_play(Game.new(4, STANDARD, seed), play_seed))


def test_a_seed_gives_the_same_deck_and_rolls_however_the_game_is_played():
    one, other = finished(7, 1)[-1].record(), finished(7, 2)[-1].record()
    rolls = [[move["dice"] for move in record["moves"] if move["move"] == "roll"] for record in (one, other)]
    assert one["moves"] != other["moves"]
    assert (one["deck"], one["start"], rolls[0][:8]) == (other["deck"], other["start"], rolls[1][:8])


def test_a_refused_move_changes_nothing_and_says_why_in_either_language():
    game = at_work(turn=LUIS, workers=0)
    before = game.position.to_json()
    with pytest.raises(IllegalMove) as refusal:
        game.play(Place(LUIS, "hive", "comb"))
    assert (refusal.value.code, str(refusal.value)) == ("no_worker", "Luis has no worker to pay with.")
    assert refusal.value.say("es") == "Luis no tiene obreras con las que pagar."
    assert game.play(Pass(LUIS)).position.to_json() != before == game.view(ANA).position.to_json()


@pytest.mark.parametrize("count", [-1, True, 1.5, "2", None])
def test_a_move_cannot_be_made_of_what_is_not_a_count(count):
    with pytest.raises(MalformedMove):
        Propose(0, Group(white=count))


def test_the_keys_that_are_listed_for_a_move_are_those_that_it_writes():
    for move in finished()[-1].moves:
        assert ["move", *key_types(type(move))] == list(move.to_json())


def test_numpy_integers_are_counts():
    assert Assign(np.int32(0), np.int8(3), np.int64(4)).to_json()["honey"].__class__ is int


def test_events_tell_what_a_move_caused_in_order():
    caused = at_work(comb=(LUIS, LUIS, MARTA)).play(Place(ANA, "hive", "comb")).events
    assert [type(event) for event in caused] == [events.Moved, events.CombFinished, events.Scored, events.Scored]
    assert caused[2].say() == "Luis scores 8 points for the comb."
    assert caused[2].to_json().items() >= {"event": "scored", "seat": LUIS, "points": 8, "source": "comb"}.items()


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_event_of_many_games_can_be_said(language):
    games = (Game.from_record(case["record"]) for case in conformance("games")[::4])
    said = {type(event): event.say(language) for game in games for step in game.history() for event in step.events}
    assert len(said) == len(events.__all__) - 1
    assert all(sentence.endswith(".") for sentence in said.values())


def test_sampling_gives_each_legal_move_equally_often():
    game, rng = at_fists(hands={ANA: Group(white=2)}), random.Random(0)
    counts = Counter(game.sample_move(rng) for _ in range(2500))
    assert set(counts) == set(game.legal_moves())
    assert all(count == pytest.approx(500, abs=70) for count in counts.values())


def test_a_sampled_roll_has_the_odds_of_the_dice():
    loaded = Ruleset.load(STANDARD).model_copy(update={"dice": [[1, 1, 1, 2], [3, 4, 4, 4, 4]]})
    game, rng = Game.new(3, loaded), random.Random(0)
    counts = Counter(game.sample_move(rng).dice for _ in range(2000))
    assert counts == pytest.approx({(1, 3): 300, (1, 4): 1200, (2, 3): 100, (2, 4): 400}, abs=60)


def test_millions_of_groups_are_counted_and_sampled_without_being_listed():
    game = Game.new(5, largest_ruleset(), 0).roll()
    game = game.play(next(game.legal_moves()))
    assert game.count_moves() > 700_000
    assert game.refusal(game.sample_move()) is None


def test_a_view_offers_only_its_own_seats_moves():
    assert {move.seat for move in at_fists().view(LUIS).legal_moves()} == {LUIS}
    assert sharing().view(LUIS).count_moves() == 0
    with pytest.raises(BzzzError, match="no move to make"):
        sharing().view(LUIS).sample_move()


def test_an_imagined_game_fits_the_view_and_has_a_record_that_replays():
    game = next(game for game in finished() if game.round > 4 and game.step == "fist" and len(game.to_move) == 2)
    imagined = [game.view(game.last_move.seat).imagine(seed) for seed in range(5)]
    assert len({tuple(each.record()["deck"]) for each in imagined}) == 5
    for each in imagined:
        assert Game.from_record(each.record()).position == game.position
        assert isinstance(game.last_move, Fist)
        assert game.last_move in each.moves[-2:]


def test_games_views_and_errors_can_be_pickled_and_copied():
    *_, game = random_play(Game.new(5, largest_ruleset(), 1))
    assert pickle.loads(pickle.dumps(game)) == game
    assert pickle.loads(pickle.dumps(game.view(0))).moves == game.moves
    assert copy.deepcopy(Game.new(seed=3)).roll() == Game.new(seed=3).roll()
    assert pickle.loads(pickle.dumps(game.refusal(Pass(0)))).code == "game_over"


def test_a_saved_game_loads(tmp_path):
    for game in finished()[::100]:
        game.save(tmp_path / "game.json")
        assert Game.load(tmp_path / "game.json") == game


def test_a_variant_is_checked_and_plays_by_its_own_numbers():
    standard = Ruleset.load(STANDARD)
    assert standard.numbers.cells[0] == 4
    assert standard.model_copy(update={"comb": {"cells": 2, "prizes": []}}).numbers.cells[0] == 2
    with pytest.raises(BzzzError, match=r"comb\.cells"):
        standard.model_copy(update={"comb": {"cells": 0, "prizes": []}})


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("ruleset", [SPRAWL, largest_ruleset()], ids=["sprawl", "largest"])
def test_the_text_board_fits_80_columns(ruleset, language):
    for game in list(random_play(Game.new(["W" * 40, "Eva\x1b[2J", "C", "D", "E"], ruleset, 1)))[:400:7]:
        board = board_text(game, language)
        assert max(map(len, board.splitlines())) < 80
        assert "\x1b" not in board


def test_a_game_its_art_and_its_rulebook_load_no_library_that_they_can_do_without():
    heavy = "numba numpy fastapi sqlalchemy scipy pettingzoo rich typer typst babel tomlkit charset_normalizer"
    program = f"""
import sys
from bzzz import Game, art
from bzzz.game import options, replay
from bzzz.kit import for_browser, rulebook

game = Game.from_record(Game.new().roll().record())
options.options_for(game, game.to_move), list(replay.entries_of(game))
art.ruleset_sprite(game.ruleset), rulebook.rulebook(game.ruleset)
print(sorted(set({heavy.split()}) & set(sys.modules)))
"""
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "[]\n"
