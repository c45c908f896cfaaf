"""`bzzz play` plays a game in the terminal."""

import io
import signal
import sys
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from bzzz import BzzzError, Game, Ruleset
from bzzz.bots import Pool
from bzzz.bots.names import bot_title
from bzzz.bots.registry import is_known, spelling_of
from bzzz.cli.options import BOT_NAMES, Language, Overwrite, PoolFile, Rules
from bzzz.cli.output import print_line
from bzzz.cli.output_files import OutputFiles, inputs_of
from bzzz.cli.ruleset_warnings import warn_of
from bzzz.cli.warm_up import warm_up_with_notice
from bzzz.game.formats.spelling import composed, quoted
from bzzz.game.record import LONGEST_NAME
from bzzz.interrupts import interrupt, interruptible
from bzzz.locales import Phrase, text

_DEFAULT_PLAYERS = 4
_DEFAULT_BOT = "easy"


def command(
    file: Annotated[Path | None, typer.Argument(metavar="[FILE]", help="A saved game to continue.")] = None,
    players: Annotated[int | None, typer.Option(show_default="4", help="The number of seats, with bots.")] = None,
    names: Annotated[str, typer.Option(metavar="A,B,...", help="The people at this terminal.")] = "",
    bots: Annotated[
        str,
        typer.Option(
            metavar="A,B,...", show_default=_DEFAULT_BOT, help=f"Bots for the other seats, or one for all: {BOT_NAMES}."
        ),
    ] = "",
    rules: Rules = "standard",
    seed: Annotated[int | None, typer.Option(help="Repeats a deal, its rolls and the bots' moves.")] = None,
    out: Annotated[Path | None, typer.Option(metavar="FILE", help="Where to save the game.")] = None,
    overwrite: Overwrite = False,
    pool_file: PoolFile = None,
    language: Language = "",
) -> None:
    """Play in the terminal, against bots or with friends. The game is saved as it goes."""
    from bzzz.terminal import saving
    from bzzz.terminal.bots import DirectBots
    from bzzz.terminal.screen import Screen
    from bzzz.terminal.session import Session

    people, specs = ([composed(each.strip()) for each in given.split(",") if each.strip()] for given in (names, bots))
    pool = Pool.load(pool_file) if pool_file else Pool()
    specs, notices = [spelling_of(spec, pool) for spec in specs], []
    if file:
        saved = saving.load(file, seed)
        before, saved = saved.bots, saved._replace(bots=_resumed_seats(saved.game, saved.bots, people, specs))
        if not before and not specs and any(saved.bots):
            seats = [
                f"{name} ({bot_title(bot, language)})"
                for name, bot in zip(saved.game.players, saved.bots, strict=True)
                if bot
            ]
            notices.append(Phrase("play.bots_unknown", seats=seats))
    else:
        saved = saving.SavedGame(*_new_game(Ruleset.load(rules), players, people, specs, seed, language), {})
        warn_of([saved.game.ruleset], language)
    # The file keeps the name of a bot that is missing, so that a later run can still seat it.
    seated = list(saved.bots)
    for seat, bot in enumerate(saved.bots):
        if bot and bot not in specs and not is_known(bot, pool):
            seated[seat] = _DEFAULT_BOT
            notices.append(
                Phrase(
                    "play.bot_missing",
                    player=saved.game.players[seat],
                    bot=quoted(bot),
                    other=bot_title(_DEFAULT_BOT, language),
                )
            )
    seated_bots = DirectBots(seated, pool, seed, partial(warm_up_with_notice, language=language, pool=pool), language)
    OutputFiles({"--out": out}, inputs_of([rules], seated, pool), overwrite, resumed=file)
    saver = saving.Saver(saved, out or file)
    session = Session(saved.game, seated_bots, Screen(language), seed, saver.autosave)

    def finish() -> int:
        messages = saver.save(session.game)
        print_line()
        for phrase in messages:
            print_line(phrase.say(language))
        return int(messages[-1].key == "play.not_saved")

    _prepare_terminal()
    try:
        with suppress(KeyboardInterrupt, EOFError), interruptible(finish):
            session.play(notices)
    finally:
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        status = finish()
    raise typer.Exit(status)


def _new_game(
    ruleset: Ruleset, players: int | None, people: list[str], specs: list[str], seed: int | None, language: str
) -> tuple[Game, list[str | None]]:
    people = people or [text(language, "play.person")]
    if players is None:
        # Friends who are enough by themselves get no bot that they did not ask for.
        wanted = len(people) + len(specs) if len(people) > 1 or len(specs) > 1 else _DEFAULT_PLAYERS
        players = min((count for count in ruleset.bees if count >= wanted), default=max(ruleset.bees))
    Game.new(players, ruleset)  # refuses a number that the ruleset does not allow
    bots = _bots_for_free_seats(players, len(people), specs)
    titles = [
        text(language, "play.bot", number=number, level=bot_title(bot, language))[:LONGEST_NAME]
        for number, bot in enumerate(bots, 1)
    ]
    return Game.new([*people, *titles], ruleset, seed), [*(None for _ in people), *bots]


def _resumed_seats(game: Game, before: Sequence[str | None], people: list[str], specs: list[str]) -> list[str | None]:
    """Returns the saved seats, unless flags override them. If the record names no bots, a person takes the first."""
    if before and not people and not specs:
        return list(before)
    for name in people:
        if name not in game.players:
            raise BzzzError("bad_players", Phrase("play.no_such_player", found=quoted(name), players=game.players))
    seats = range(len(game.players))
    taken = [seat for seat in seats if game.players[seat] in people]
    taken = taken or [seat for seat, bot in enumerate(before) if bot is None] or [0]
    if before and not specs:
        return [None if seat in taken else before[seat] or _DEFAULT_BOT for seat in seats]
    bots = iter(_bots_for_free_seats(len(seats), len(taken), specs))
    return [None if seat in taken else next(bots) for seat in seats]


def _bots_for_free_seats(players: int, people: int, specs: list[str]) -> list[str]:
    bots = specs if len(specs) > 1 else (specs or [_DEFAULT_BOT]) * (players - people)
    if people + len(bots) != players:
        raise BzzzError("bad_players", Phrase("play.seats", players=players, people=people, bots=len(bots)))
    return bots


def _prepare_terminal() -> None:
    with suppress(ImportError):
        import readline  # noqa: F401 - importing it gives `input` arrow keys and a history
    if isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(errors="replace")
    # Closing the window saves the game, as Ctrl-C does.
    for name in ("SIGTERM", "SIGHUP", "SIGBREAK"):
        if hasattr(signal, name):
            signal.signal(getattr(signal, name), interrupt)
