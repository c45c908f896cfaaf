"""Trained agents stay comparable, because the v0 environment's arrays never change."""

import json

import pytest

from tests.promises.behaviour import RELEASE, TABLES, environment_digest

PINNED = json.loads((RELEASE / "behaviour.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize(("ruleset", "players"), TABLES)
def test_the_v0_environment_gives_the_arrays_of_release_1(ruleset, players):
    assert environment_digest(ruleset, players) == PINNED["v0"][f"{ruleset}, {players}"]
