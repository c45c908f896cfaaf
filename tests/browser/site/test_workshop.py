"""The lab's jobs run in the browser, with no compiler, thread or process."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.test_workshop import (
    LONG_MS,
    button,
    downloaded,
    open_an_example,
    open_short,
    study_a_sheet,
    sweep_the_space,
)

pytestmark = pytest.mark.slow


def test_rulesets_are_compared_and_swept_and_a_finding_opens_a_game(static, visit, tmp_path):
    page = visit(f"{static.url}?page=workshop", "phone")
    open_short(page, tmp_path, "branch.spaces=[1]")
    sweep_the_space(page, "90")
    expect(page.locator(".answer")).to_contain_text("At 90: new problem: branch space 1 decides", timeout=LONG_MS)
    button(page, "Close").click()
    page.get_by_label("Points of each space").fill("90")
    button(page, "Compare").click()
    expect(page.get_by_text(re.compile(r"Bots have played \d+ games"))).to_be_visible(timeout=LONG_MS)
    expect(page.locator(".answer")).to_contain_text("Do not keep the change")
    assert 'class="example"' in downloaded(page, "The whole report", tmp_path).read_text(encoding="utf-8")
    open_an_example(page)


def test_a_score_sheet_is_set_beside_bots_games(static, visit, tmp_path):
    study_a_sheet(visit(f"{static.url}?page=workshop", "phone"), tmp_path)
