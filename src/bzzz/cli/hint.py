"""Defines `bzzz hint`."""

import json
import random
from typing import Annotated

import typer

from bzzz import BadFile, BzzzError, Game, Move
from bzzz.bots import Bot, Pool, make_bot
from bzzz.bots.failures import NoMove, checked_move
from bzzz.cli.options import BOT_NAMES, Files, Json, Language, PoolFile
from bzzz.cli.output import print_error, print_line
from bzzz.cli.warm_up import warm_up_with_notice
from bzzz.coach.hints import reason
from bzzz.interrupts import interruptible
from bzzz.locales import Phrase, text


def command(
    files: Files,
    bot: Annotated[str, typer.Option(help=f"The bot to ask: {BOT_NAMES}.")] = "hard",
    seed: Annotated[int, typer.Option(help="The same seed gives the same move.")] = 0,
    as_json: Json = False,
    pool_file: PoolFile = None,
    language: Language = "",
) -> None:
    """Suggest the next move in each recorded game, for the first seat that may move."""
    pool = Pool.load(pool_file) if pool_file else None
    adviser, failed = make_bot(bot, pool), False
    for file in files:
        try:
            game = Game.load(file)
            with interruptible():
                warm_up_with_notice(bot, language, pool)
                move = _advice(game, adviser, bot, seed)
        except BzzzError as error:
            failed, bad_file = True, error if isinstance(error, BadFile) else None
            message = error.say(language) if bad_file else f"{file}: {error.say(language)}"
            if as_json:
                print(json.dumps({"error": {"move": bad_file and bad_file.move, "message": message}}))
            else:
                print_error(message)
            continue
        if as_json:
            print(json.dumps(move.to_json()))
        else:
            seat = game.to_move[0]
            print_line(
                text(language, "cli.hint.line", file=file, name=game.players[seat], hint=reason(game.view(seat), move))
            )
    raise typer.Exit(int(failed))


def _advice(game: Game, adviser: Bot, name: str, seed: int) -> Move:
    if not game.to_move:
        raise BzzzError("no_legal_move", Phrase(f"cli.hint.{game.step}"))
    try:
        return checked_move(adviser, game.view(game.to_move[0]), random.Random(seed))
    except NoMove as error:
        raise BzzzError("bot_failed", Phrase("cli.hint.failed", name=name, cause=error.phrase)) from error
