"""Finds games that show a finding, and the move of each at which it shows."""

import json
from base64 import b64encode
from collections.abc import Iterator
from typing import Any, NamedTuple

from bzzz import Game, Ruleset, rules
from bzzz.game.convert import from_core
from bzzz.game.narration import narration
from bzzz.lab.measure.metrics import Metric, counter_at
from bzzz.lab.measure.tally import Tally
from bzzz.lab.report.findings import Check
from bzzz.lab.run.game_results import SampleGame
from bzzz.locales import Phrase

_MOST_EXAMPLES = 3
# These counters are filled in only at the end, so another one tells when their cause came about.
_CAUSES = {"space_won": "space_round", "first_won": "first_whole_wins", "source_won": "source"}


class Example(NamedTuple):
    name: str
    record: dict[str, Any]
    move: int  # how many moves have been made when the finding shows
    round: int

    def to_json(self, language: str) -> dict[str, Any]:
        label = Phrase("lab.example", game=self.name, round=self.round, move=self.move).say(language)
        return {"label": label, "record": self.record, "move": self.move}


def examples_of(check: Check | None) -> list[Example]:
    """Returns the games of the study's sample that lie furthest beyond the bound."""
    if check is None:
        return []
    metric, ruleset, above = check.metric, check.study.ruleset, check.excess > 0
    values = [
        (game.counters[metric.numerator] / game.counters[metric.denominator], game)
        for game in check.study.sample
        if game.counters[metric.denominator]
    ]
    values.sort(key=lambda each: -each[0] if above else each[0])
    beyond = [game for value, game in values if check.target.excess(value) * check.excess > 0]
    return [
        Example(game.name, _record(ruleset, game), *_moment(ruleset, game, metric, above))
        for game in beyond[:_MOST_EXAMPLES]
    ]


def for_page(example: dict[str, Any], language: str) -> dict[str, Any]:
    """Adds what a page without a script needs: the account of that round, and the record as an address."""
    lines = list(narration(Game.from_record(example["record"]), language))
    at = next((line for line in lines if line.moves >= example["move"]), lines[-1])
    account = [(line.text.strip(), line.moves == at.moves) for line in lines if line.round == at.round and line.text]
    content = b64encode(json.dumps(example["record"], separators=(",", ":")).encode()).decode()
    return example | {"lines": account, "address": f"data:application/json;base64,{content}"}


def _moves(game: SampleGame) -> Iterator[rules.Move]:
    return (rules.Move(*move) for move in game.moves.tolist())


def _record(ruleset: Ruleset, game: SampleGame) -> dict[str, Any]:
    moves = [from_core(ruleset, move).to_json() for move in _moves(game)]
    return game.opening | {"ruleset": ruleset.to_json(), "moves": moves}


def _moment(ruleset: Ruleset, game: SampleGame, metric: Metric, above: bool) -> tuple[int, int]:
    """Returns the move and round at which the figure was pushed furthest beyond its bound, or else the game's last."""
    cards = [card.id for card in ruleset.cards]
    deck = [cards.index(card) for card in game.opening["deck"]]
    tally = Tally.begun(ruleset.numbers, len(game.opening["players"]), game.opening["start"], deck)
    (name, index), below = counter_at(metric.numerator), counter_at(metric.denominator)
    if name == "order_won":
        return 1, 1
    watched = [(_CAUSES.get(name, name), index), below]
    largest, moment, before = 0, None, [0, 0]
    for made, move in enumerate(_moves(game), 1):
        tally.play(move)
        now = [tally.counter(*each) for each in watched]
        numerator, denominator = (new - old for new, old in zip(now, before, strict=True))
        push = numerator if above else denominator - numerator
        if push > largest and name != "rounds":
            largest, moment = push, (made, tally.counters.rounds)
        before = now
    return moment or (len(game.moves), tally.counters.rounds)
