"""Every kind in the registry is whole, so that a new one fails here until each step of its recipe is done."""

from itertools import product

import pytest

from bzzz import Ruleset, art
from bzzz.game.ruleset.flowers import KINDS, yield_bounds
from bzzz.game.text.describe import describe_flower
from bzzz.kit.blocks import block_json
from bzzz.kit.rulebook import rulebook
from bzzz.locales import LANGUAGES, catalogue, text
from tests.rules.scenes import ruleset

pytestmark = pytest.mark.parametrize("kind", KINDS)


def with_example(kind, typed=None):
    card = {"id": "example", "kind": typed or kind, **KINDS[kind].example}
    return ruleset(flowers=[], cards=[card], season={"in_play": 1, "face_up": 1})


def test_a_kind_reads_by_each_of_its_names_and_from_its_own_toml(kind):
    example = with_example(kind)
    assert type(example.cards[0]) is KINDS[kind]
    assert Ruleset.from_bytes(example.to_toml().encode()) == example
    assert all(with_example(kind, synonym.title()) == example for synonym in KINDS[kind].synonyms.split())


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_kind_has_its_words_in_the_rulebook_and_the_workshop(kind, language):
    example = with_example(kind)
    blocks = str([block_json(block, lambda phrase: phrase.say(language), id) for block in rulebook(example)])
    assert text(language, f"rulebook.kind.{kind}") in blocks
    assert describe_flower(example.cards[0], "rulebook").say(language) in blocks
    labels = {f"workshop.kind.{kind}", *(f"workshop.key.{key}" for key in KINDS[kind].key_types())}
    assert labels <= set(catalogue(language))


def test_a_kind_is_drawn_unlike_every_other(kind):
    sprites = [art.ruleset_sprite(with_example(each)) for each in KINDS]
    assert sprites.count(art.ruleset_sprite(with_example(kind))) == 1


def test_a_kinds_bounds_are_its_least_and_greatest_yields(kind):
    flower = with_example(kind).cards[0]
    spans = [(0, 0), (0, 3), (1, 2), (2, 5), (4, 4)]
    for box in product(spans, repeat=3):
        yields = [flower.yield_for(*played) for played in product(*(range(low, high + 1) for low, high in box))]
        assert yield_bounds(flower, *zip(*box, strict=True)) == (min(yields), max(yields))
