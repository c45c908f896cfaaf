"""The terminal's output and prompts. Colour and bold are optional: no meaning depends on them."""

import getpass
import sys
from collections.abc import Iterable

from rich.console import Console

from bzzz import Game
from bzzz.events import Event, FistsOpened, GameOver, RoundBegan, Scored
from bzzz.game.text.board import board_text, wrapped
from bzzz.game.text.describe import describe_fist
from bzzz.kit.blocks import Figures, Heading, Paragraph, Steps
from bzzz.kit.rulebook import rulebook
from bzzz.locales import Phrase

_STYLES: dict[type[Event], str] = {Scored: "green", RoundBegan: "bold", GameOver: "bold", FistsOpened: "bold"}


class Screen:
    def __init__(self, language: str) -> None:
        self.language = language
        self._console = Console(highlight=False)
        self._pending_messages: list[tuple[Phrase, str]] = []

    def say(self, phrase: Phrase, style: str = "", bullet: str = "") -> None:
        self._write(bullet + phrase.say(self.language), style, len(bullet))

    def board(self, game: Game) -> None:
        """Queued messages go under the board, or on a short screen they would scroll away unread."""
        self._console.out(f"\n{board_text(game, self.language)}\n")
        for phrase, style in self._pending_messages:
            self.say(phrase, style, "* ")
        self._pending_messages.clear()

    def queue(self, phrases: Iterable[Phrase]) -> None:
        self._pending_messages += [(phrase, "") for phrase in phrases]

    def queue_events(self, game: Game) -> None:
        for event in game.events:
            if isinstance(event, FistsOpened):
                self._pending_messages += [
                    (describe_fist(*held), "") for held in zip(game.players, event.fists, strict=True)
                ]
            self._pending_messages.append((event.phrase, _STYLES.get(type(event), "")))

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

    def ask(self, hidden: bool) -> str:
        if not sys.stdin.isatty():
            return input(">\n")  # nothing is echoed, and `getpass` would look for a terminal elsewhere
        return getpass.getpass("> ") if hidden else input("> ")

    def _paragraphs(self, paragraphs: Iterable[Paragraph], bullet: str) -> None:
        for paragraph in paragraphs:
            said = [(phrase.say(self.language), house) for phrase, house in paragraph]
            self._write(bullet + " ".join(f"[{each}]" if house else each for each, house in said), "", len(bullet))

    def _write(self, line: str, style: str = "", indent: int = 0) -> None:
        self._console.out("\n".join(wrapped(line, indent)), style=style)
