import io
import re
from itertools import combinations
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
import resvg_py
from hypothesis import given, settings
from PIL import Image

import bzzz
from bzzz import Game, Ruleset, art
from bzzz.art import flowers, places
from bzzz.art.palette import SEATS, TOKENS
from bzzz.art.position import position_drawing
from tests.data import SPRAWL, STANDARD
from tests.readings import RICHER
from tests.rules.scenes import ruleset as with_changes
from tests.strategies import largest_ruleset, random_play, rulesets

# Linear RGB as seen without one kind of cone (Machado, Oliveira and Fernandes, 2009, at full severity).
SIGHTS = {
    "usual": np.eye(3),
    "protanopia": [[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]],
    "deuteranopia": [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]],
    "tritanopia": [[1.256, -0.077, -0.179], [-0.078, 0.931, 0.148], [0.005, 0.691, 0.304]],
}
TO_XYZ = np.array([[0.4124, 0.3576, 0.1805], [0.2126, 0.7152, 0.0722], [0.0193, 0.1192, 0.9505]])


def seen(colour, sight):
    """Converts a colour to CIE Lab, in which colours 2 apart can just be told from each other."""
    encoded = np.array(list(bytes.fromhex(colour[1:]))) / 255
    linear = np.where(encoded > 0.04045, ((encoded + 0.055) / 1.055) ** 2.4, encoded / 12.92)
    x, y, z = np.cbrt(TO_XYZ @ np.clip(np.array(SIGHTS[sight]) @ linear, 0, 1) / TO_XYZ.sum(axis=1))
    return np.array([116 * y - 16, 500 * (x - y), 200 * (y - z)])


def pixels(drawing, width=64):
    return np.array(Image.open(io.BytesIO(bytes(resvg_py.svg_to_bytes(svg_string=art.picture(drawing), width=width)))))


@pytest.mark.parametrize("sight", SIGHTS)
def test_no_two_seats_and_no_two_tokens_look_alike_to_the_colour_blind(sight):
    for first, second in [*combinations(SEATS, 2), *combinations(TOKENS.values(), 2)]:
        assert np.linalg.norm(seen(first, sight) - seen(second, sight)) > 15, (first, second)


@pytest.mark.parametrize("names", [[f"marker-{seat}" for seat in range(5)], [f"token-{token}" for token in TOKENS]])
def test_seats_and_tokens_differ_in_outline_as_well_as_in_colour(names):
    shadows = {name: pixels(art.pieces()[name])[..., 3] > 127 for name in names}
    for first, second in combinations(names, 2):
        assert (shadows[first] ^ shadows[second]).sum() > 0.1 * (shadows[first] | shadows[second]).sum(), (
            first,
            second,
        )


def test_the_pages_give_the_seats_the_colours_of_their_bees():
    css = (Path(bzzz.__file__).parent / "client" / "base.css").read_text(encoding="utf-8")
    assert tuple(re.findall(r"--seat: (#\w+)", css)) == SEATS


@pytest.mark.parametrize("path", [STANDARD, SPRAWL])
def test_flowers_look_alike_only_if_they_pay_alike(path):
    ruleset = Ruleset.load(path)
    looks = {}
    for flower in (*ruleset.flowers, *ruleset.cards):
        terms = flower.model_dump(exclude={"id"})
        assert looks.setdefault(pixels(flowers.fixed_flower(flower)).tobytes(), terms) == terms


def test_each_of_the_richer_flowers_looks_unlike_the_plain_one_and_the_others():
    plain = [
        {"kind": "comparison", "more": "white", "than": "lilac", "points": 5},
        {"kind": "most", "colour": "white", "points": 5},
        {"kind": "least", "colour": "white", "points": 5},
        {"kind": "variable", "colours": ["white"]},
    ]
    cards = [*plain, *RICHER, *(card | {"ties": True} for card in plain[:3])]
    made = with_changes(cards=[{"id": f"card-{number}", **card} for number, card in enumerate(cards)]).cards
    assert len({pixels(flowers.sign(card), 46).tobytes() for card in made}) == len(cards)


def assert_drawn_whole(ruleset):
    svg = f"<all>{art.pieces_sprite()}{art.ruleset_sprite(ruleset)}</all>"
    elements = list(ElementTree.fromstring(svg).iter())
    assert {e.get("href")[1:] for e in elements if e.get("href")} <= {e.get("id") for e in elements}
    cells = [comb.cells for comb in ruleset.comb.series] + [0] * (ruleset.comb.last == "closes")
    combs = zip(places.combs(ruleset), cells, strict=True)
    for drawing, room in (*combs, (places.branch_of(ruleset), len(ruleset.branch.spaces))):
        assert len(drawing.anchors) == room
        assert all(0 < x < drawing.width and 0 < y < drawing.height for x, y in drawing.anchors)
        assert all(np.hypot(*np.subtract(a, b)) >= drawing.bee for a, b in combinations(drawing.anchors, 2))


@settings(max_examples=15)
@given(rulesets())
def test_any_ruleset_has_all_its_drawings_and_room_for_every_bee(ruleset):
    assert_drawn_whole(ruleset)


def test_the_largest_ruleset_has_all_its_drawings_and_none_of_its_text():
    assert_drawn_whole(largest_ruleset())
    assert "www" not in art.ruleset_sprite(largest_ruleset()).replace("www.w3.org", "")


def test_a_position_is_drawn_at_every_step_and_no_two_steps_alike():
    steps = {game.step: game for game in random_play(Game.new(5, SPRAWL, seed=1))}
    pictures = {
        pixels(position_drawing(game.ruleset, game.position.to_json()), 300).tobytes() for game in steps.values()
    }
    assert len(pictures) == len(steps) == 10
