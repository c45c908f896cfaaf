"""The rulebook, the printed kit and the text board state the reading that is in force."""

import random

import pytest

from bzzz import Game
from bzzz.game.ruleset.layout import beds
from bzzz.game.text.board import board_text
from bzzz.kit.blocks import Figures, Heading, Steps
from bzzz.kit.board import comb_tiles
from bzzz.kit.pdf import kit_pdf
from bzzz.kit.rulebook import rulebook
from bzzz.locales import LANGUAGES
from tests.kit.test_print import words
from tests.readings import RICHER, TWINS, other_readings
from tests.rules.scenes import ruleset

COMB = {"cells": 4, "prizes": [9, 5]}
TIED = {"id": "tied", **TWINS[0]}


def sentences(chosen, language="en"):
    """Returns the rulebook's sentences, each with whether it is marked as a house rule."""
    blocks = [block for block in rulebook(chosen) if not isinstance(block, Heading | Figures)]
    paragraphs = [each for block in blocks for each in (block.items if isinstance(block, Steps) else [block])]
    return {phrase.say(language): house for paragraph in paragraphs for phrase, house in paragraph}


def only_card(card):
    return {"cards": [{"id": "card", **card}], "season": {"in_play": 1, "face_up": 1}}


@pytest.mark.parametrize(
    ("changes", "no_longer", "now"),
    [
        ({"share_out": {"answers": "until-all-pass"}}, "one turn only", "everyone else answers again"),
        ({"share_out": {"answers": "until-all-pass"}}, "When the last has answered", "comes back to the owner"),
        ({"share_out": {"next": "after-taker"}}, "order from the starter", "first waiting player after the one"),
        ({"share_out": {"next": "after-taker"}}, "The first of the two cuts", "The cutter is the first of the two"),
        ({"comb": COMB | {"later": [{"cells": 3, "prizes": [8, 4]}]}}, "It has 4 cells", "3 cells, paying 8 and 4"),
        ({"comb": COMB | {"last": "closes"}}, "a new comb begins", "built only once"),
        ({"comb": COMB | {"ties": "shared"}}, "came earlier", "equal part, rounded down"),
        ({"comb": COMB | {"unfinished": "pays"}}, "comb scores nothing", "as if it were full"),
        ({"branch": {"spaces": [0, 0], "prizes": [15, 8]}}, "that leaf's points", "they score 15 and 8"),
        (only_card(RICHER[1]), "A tie gives nothing", "even a tie at 0"),
        (only_card(RICHER[2]), "a point for each token", "how many points each token gives"),
        ({"flowers": [TIED, TIED | {"id": "twin"}]}, "one bee. An empty", "two rings holds two"),
    ],
)
def test_the_rulebook_replaces_our_guess_with_the_owners_answer_which_it_does_not_mark(changes, no_longer, now):
    usual, other = sentences(ruleset()), sentences(ruleset(**changes))
    assert (no_longer in " ".join(usual), no_longer in " ".join(other)) == (True, False)
    assert now not in " ".join(usual)
    assert {house for sentence, house in other.items() if now in sentence} == {"each token" in now}


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_rulebook_of_every_other_reading_is_whole_in_every_language(language):
    assert len(sentences(other_readings(), language)) > len(sentences(ruleset(), language))


def test_twins_share_a_bed_wherever_they_are_listed_and_a_third_begins_another():
    listed = [{"id": name, **TWINS[name == "other"]} for name in ("a", "other", "b", "c")]
    assert [[flower.id for flower in bed] for bed in beds(ruleset(flowers=listed))] == [["a", "b"], ["other"], ["c"]]


def test_the_kit_has_a_tile_for_each_comb_and_one_that_closes_it_all_of_one_size():
    chosen = other_readings(10)
    printed = words(kit_pdf(chosen, "en", "letter"))
    assert all(f"Comb {number} of 10" in printed for number in range(1, 11))
    assert "no more comb" in printed
    assert len({(tile.width, tile.height) for tile in comb_tiles(chosen)}) == 1
    assert comb_tiles(ruleset()) == []


def test_the_text_board_shows_the_comb_being_built_those_to_come_and_that_they_have_run_out():
    game, rng, boards = Game.new(4, other_readings(), seed=1), random.Random(1), {}
    while not game.over:
        boards.setdefault(game.position.combs_finished, " ".join(board_text(game).split()))
        game = game.roll() if game.step == "roll" else game.play(game.sample_move(rng))
    assert "Comb 1 of 3: [_] [_] pays 9, 5 and 1" in boards[0]
    assert "Comb 2: 1 cell, paying 20 and 4. Comb 3: 2 cells, paying 21 and 4. After that" in boards[0]
    assert "Comb 2 of 3: [_] pays 20 and 4" in boards[1]
    assert "Comb 2:" not in boards[1]
    assert "The comb has closed" in boards[3]
    assert "most bees there win 15, 8 and 3" in boards[3]
