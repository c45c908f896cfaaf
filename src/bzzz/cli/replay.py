"""Defines `bzzz replay`."""

import json
from collections.abc import Iterator

import typer

from bzzz import BadFile, Game, events
from bzzz.cli.options import Files, Json, Language
from bzzz.cli.output import complain, tell
from bzzz.game.formats.spelling import quoted
from bzzz.game.text.describe import describe_fist
from bzzz.locales import Phrase, text


def command(files: Files, as_json: Json = False, language: Language = "") -> None:
    """Describe recorded games move by move, or print their last positions as JSON."""
    failed = False
    for file in files:
        try:
            game = Game.load(file)
        except BadFile as error:
            failed = True
            if as_json:
                print(json.dumps({"error": {"move": error.move, "message": error.say(language)}}))
            else:
                complain(error.say(language))
            continue
        if as_json:
            print(json.dumps(game.position.to_json()))
        else:
            for line in _game_lines(file, game, language):
                tell(line)
    raise typer.Exit(int(failed))


def _game_lines(file: str, game: Game, language: str) -> Iterator[str]:
    ruleset, players = game.ruleset, game.players
    yield text(language, "cli.replay.title", file=file, players=players, ruleset=quoted(ruleset.name))
    history = game.history()
    start = next(history).position
    yield from ("", text(language, "told.round", round=start.round, name=players[start.starter]))
    for card in filter(None, start.season):
        yield "  " + text(language, "told.card", condition=ruleset.flower(card).condition)
    for moment in history:
        for event in moment.events:
            if isinstance(event, events.FistsOpened) and event.played:
                for name, fist in zip(players, event.fists, strict=True):
                    yield "  " + describe_fist(name, fist).say(language)
            if isinstance(event, events.RoundBegan | events.GameOver):
                yield from ("  " + _scores(moment, language), "", event.say(language))
            elif not isinstance(event, events.FistClosed) or (game.step, game.round) == ("fist", moment.round):
                yield "  " + event.say(language)
    if not game.over:
        awaited = Phrase(f"awaited.{game.step}")
        yield from ("", text(language, "cli.replay.unfinished", round=game.round, awaited=awaited))
        yield _scores(game, language)
    yield ""


def _scores(game: Game, language: str) -> str:
    scores = [f"{name} {score}" for name, score in zip(game.players, game.scores, strict=True)]
    return text(language, "cli.replay.scores", scores=scores)
