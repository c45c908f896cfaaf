"""Defines `bzzz replay`."""

import json
from collections.abc import Iterator

import typer

from bzzz import BadFile, Game
from bzzz.cli.options import Files, Json, Language
from bzzz.cli.output import print_error, print_line
from bzzz.game.formats.spelling import quoted
from bzzz.game.narration import narration
from bzzz.locales import text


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
                print_error(error.say(language))
            continue
        if as_json:
            print(json.dumps(game.position.to_json()))
        else:
            for line in _game_lines(file, game, language):
                print_line(line)
    raise typer.Exit(int(failed))


def _game_lines(file: str, game: Game, language: str) -> Iterator[str]:
    ruleset, players = game.ruleset, game.players
    yield text(language, "cli.replay.title", file=file, players=players, ruleset=quoted(ruleset.name))
    yield from ("", *(line.text for line in narration(game, language)), "")
