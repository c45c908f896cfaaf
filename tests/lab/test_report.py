import csv
import json
from html.parser import HTMLParser

import pytest
from hypothesis import given, settings

from bzzz.lab.report.presenters import ArenaPresenter, ComparisonPresenter, Presenter
from bzzz.locales import LANGUAGES
from tests.commands import bzzz_here
from tests.data import STANDARD
from tests.lab.studies import study_of
from tests.strategies import largest_ruleset, rulesets

NAME = '=1+1</title><script src="x">[b]{a}'
FLOWER = '<img src=x>{{7*7}}"'


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.attributes, self.text = set(), set(), ""
        self.links, self.ids = [], set()
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.attributes |= {name for name, _ in attributes}
        self.links += [value for name, value in attributes if name == "href"]
        self.ids |= {value for name, value in attributes if name == "id"}

    def handle_data(self, data):
        self.text += data


@pytest.mark.parametrize("command", ["simulate", "compare"])
def test_names_stay_text_and_the_report_needs_no_other_file(tmp_path, command):
    names = ("--set", f"name='{NAME}'", "--set", f"flowers.0.id='{FLOWER}'", "--set", "flowers.0.points=90")
    files = ("--report", tmp_path / "report.html", "--csv", tmp_path / "games.csv")
    done = bzzz_here(command, "--rules", STANDARD, *names, "--bots", "random", "--games", 40, *files)
    page = Page((tmp_path / "report.html").read_text(encoding="utf-8"))
    assert NAME in done.stdout
    assert NAME in page.text
    assert FLOWER in page.text
    assert "svg" in page.tags
    assert not page.tags & {"script", "img", "link"}
    assert "src" not in page.attributes
    assert len(page.links) > 10
    assert {each for each in page.links if not each.startswith("data:application/json;")} <= {
        f"#{name}" for name in page.ids
    }
    with (tmp_path / "games.csv").open(encoding="utf-8", newline="") as file:
        assert list(csv.DictReader(file))[-1]["ruleset"] == f"'{NAME}"


def render_every_format(ruleset, games):
    bots = ("easy", *["random"] * (max(ruleset.bees) - 1))
    for presenter, study in (
        (Presenter(), study_of(ruleset, bots=bots, games=games)),
        (ComparisonPresenter(), study_of(ruleset, ruleset, bots=bots, games=games, seeds=(1, 2))),
        (ArenaPresenter(), study_of(ruleset, bots=bots, games=games, rotate=True, timed=True)),
    ):
        for language in LANGUAGES:
            words = Page(presenter.page(study, language)).text.split()
            words += " ".join(presenter.text_lines(study, language)).split()
            assert not {"nan", "inf", "-inf", "None", "nan%"} & set(words)
            json.dumps(presenter.to_json(study, language), allow_nan=False)


@pytest.mark.slow
@settings(max_examples=12)
@given(rulesets())
def test_any_ruleset_can_be_told_every_way(ruleset):
    render_every_format(ruleset, 30)


def test_so_can_one_game_of_the_largest():
    render_every_format(largest_ruleset(), 1)
