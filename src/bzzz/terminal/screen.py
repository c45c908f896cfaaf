"""The terminal's output and prompts. Colour and bold are optional: no meaning depends on them."""

import getpass
import shutil
import sys
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from rich.console import Console

from bzzz import Game
from bzzz.events import Event, FistClosed, FistsOpened, GameOver, RoundBegan, Scored
from bzzz.game.text.board import board_text, flowers_and_places, wrapped
from bzzz.game.text.describe import describe_fist
from bzzz.kit.blocks import Figures, Heading, Paragraph, Steps
from bzzz.kit.rulebook import rulebook
from bzzz.locales import Phrase

_STYLES: dict[type[Event], str] = {Scored: "green", RoundBegan: "bold", FistsOpened: "bold"}
_ROWS_BESIDE_BOARD = 10  # the full board is shown only if it leaves these for the latest moves and the question


class Message(NamedTuple):
    phrase: Phrase
    style: str = ""
    bullet: str = ""


class Screen:
    """What happened comes first, then the board, then the question, so that it is the past that scrolls away."""

    def __init__(self, language: str) -> None:
        self.language = language
        self._console = Console(highlight=False)
        self._shown: Game | None = None
        self._rows_used = 0  # since the top of the latest board
        self._tallest = 0  # of the full boards so far, so that the two sizes do not alternate

    def say(self, phrase: Phrase, style: str = "", bullet: str = "") -> None:
        self._write(bullet + phrase.say(self.language), style, len(bullet))

    def log(self, phrases: Iterable[Phrase], style: str = "") -> None:
        for phrase in phrases:
            self.say(phrase, style, "* ")

    def log_events(self, game: Game) -> None:
        """A fist is told once, when it opens. Until then the board shows who has yet to close one."""
        for event in game.events:
            if isinstance(event, FistsOpened) and event.played:
                self.log(map(describe_fist, game.players, event.fists))
            if not isinstance(event, FistClosed | GameOver):
                self.log([event.phrase], _STYLES.get(type(event), ""))

    def board(self, game: Game) -> None:
        self._shown, self._rows_used = game, 0
        self._out(self._board_text(game))

    def ending(self, game: Game) -> None:
        self.board(game)
        self.log((event.phrase for event in game.events if isinstance(event, GameOver)), "bold")

    def ask(self, game: Game, messages: Sequence[Message], hidden: bool) -> str:
        """The board is drawn again if the messages would push it off the screen, unless there is no room for both."""
        rows = shutil.get_terminal_size().lines
        needed = 1 + sum(len([*wrapped(bullet + each.say(self.language), len(bullet))]) for each, _, bullet in messages)
        room = rows - needed
        if game is not self._shown or self._board_text(game).count("\n") < room < self._rows_used:
            self.board(game)
        for message in messages:
            self.say(*message)
        self._rows_used += 1
        if not sys.stdin.isatty():
            return input(">\n")  # nothing is echoed, and `getpass` would look for a terminal elsewhere
        return getpass.getpass("> ") if hidden else input("> ")

    def flowers(self, game: Game) -> None:
        self._out(flowers_and_places(game, self.language))
        self._rows_used = 0  # this is to be read now, in place of the board

    def rules(self, game: Game) -> None:
        for block in rulebook(game.ruleset):
            if isinstance(block, Heading):
                self._write("")
                self.say(Phrase(f"rulebook.{block.name}"), "bold")
            elif isinstance(block, Steps):
                self._paragraphs(block.items, "- ")
            elif isinstance(block, Figures):
                for phrase in block.words:
                    self.say(phrase, bullet="- ")
            else:
                self._paragraphs([block], "")

    def _board_text(self, game: Game) -> str:
        full = f"\n{board_text(game, self.language)}\n"
        self._tallest = max(self._tallest, full.count("\n"))
        fits = self._tallest + _ROWS_BESIDE_BOARD < shutil.get_terminal_size().lines
        return full if fits else board_text(game, self.language, small=True)

    def _paragraphs(self, paragraphs: Iterable[Paragraph], bullet: str) -> None:
        for paragraph in paragraphs:
            said = [(phrase.say(self.language), house) for phrase, house in paragraph]
            self._write(bullet + " ".join(f"[{each}]" if house else each for each, house in said), "", len(bullet))

    def _write(self, line: str, style: str = "", indent: int = 0) -> None:
        self._out("\n".join(wrapped(line, indent)), style)

    def _out(self, lines: str, style: str = "") -> None:
        self._rows_used += lines.count("\n") + 1
        self._console.out(lines, style=style)
