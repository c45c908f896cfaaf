"""Tells a whole game in lines of text, with the scores and the players' hands."""

from collections.abc import Iterator
from typing import NamedTuple

from bzzz.game import events
from bzzz.game.game import Game
from bzzz.game.group import Group, describe_group
from bzzz.game.text.describe import describe_fist
from bzzz.locales import Phrase, text


class Line(NamedTuple):
    moves: int  # how many have been made
    round: int
    text: str


def narration(game: Game, language: str) -> Iterator[Line]:
    """Yields a line for each event. The hands are given when a round begins, and again after its share-out."""
    history = game.history()
    before = next(history)
    start = before.position
    yield Line(0, 1, text(language, "told.round", round=start.round, name=game.players[start.starter]))
    for card in filter(None, start.season):
        yield Line(0, 1, "  " + text(language, "told.card", condition=game.ruleset.flower(card).condition))
    made = 0
    for made, moment in enumerate(history, 1):
        number = before.round
        for event in moment.events:
            if isinstance(event, events.FistsOpened) and event.played:
                for name, fist in zip(game.players, event.fists, strict=True):
                    yield Line(made, number, "  " + describe_fist(name, fist).say(language))
            if isinstance(event, events.RoundBegan | events.GameOver):
                yield from (Line(made, number, "  " + _scores(moment, language)), Line(made, number, ""))
                number = moment.round
                yield Line(made, number, event.say(language))
            elif not isinstance(event, events.FistClosed) or (game.step, game.round) == ("fist", moment.round):
                yield Line(made, number, "  " + event.say(language))
        if moment.step != before.step and moment.step in ("roll", "work"):
            yield from (Line(made, number, f"  {hand}") for hand in _hands(moment, language))
        before = moment
    if not game.over:
        unfinished = text(language, "cli.replay.unfinished", round=game.round, awaited=Phrase(f"awaited.{game.step}"))
        for line in ("", unfinished, _scores(game, language), *_hands(game, language)):
            yield Line(made, game.round, line)


def _scores(game: Game, language: str) -> str:
    scores = [f"{name} {score}" for name, score in zip(game.players, game.scores, strict=True)]
    return text(language, "cli.replay.scores", scores=scores)


def _hands(game: Game, language: str) -> Iterator[str]:
    for name, player in zip(game.players, game.position.players, strict=True):
        if hand := Group(player.white, player.yellow, player.lilac, player.honey, player.workers):
            yield text(language, "cli.replay.hand", name=name, group=describe_group(hand))
