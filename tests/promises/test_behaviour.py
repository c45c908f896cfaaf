"""Studies and trained agents stay comparable, because these never change."""

import json

import pytest

from tests.promises.behaviour import RELEASE, TABLES, environment_digest, seeded_game, toml_texts

PINNED = json.loads((RELEASE / "behaviour.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize(("ruleset", "players"), TABLES)
@pytest.mark.parametrize("bot", ["easy", "medium"])
def test_a_frozen_bot_plays_a_seeded_game_as_in_release_1(bot, ruleset, players):
    assert seeded_game(bot, ruleset, players) == PINNED["games"][f"{bot}, {ruleset}, {players}"].split("; ")


def test_a_ruleset_is_written_byte_for_byte_as_in_release_1():
    assert toml_texts() == PINNED["toml"]


@pytest.mark.parametrize(("ruleset", "players"), TABLES)
def test_the_v0_environment_gives_the_arrays_of_release_1(ruleset, players):
    assert environment_digest(ruleset, players) == PINNED["v0"][f"{ruleset}, {players}"]
