"""The game loop of `bzzz play`: it asks people and bots for their moves in turn."""

import random
from collections.abc import Callable, Iterable, Sequence
from functools import cache

from bzzz import BzzzError, Game, Group, Move, View
from bzzz.bots import INSTANT, Bot, Pool, make_bot
from bzzz.bots.failures import NoMove, checked_move
from bzzz.bots.levels import TRAINED
from bzzz.bots.names import bot_title
from bzzz.bots.registry import UNCOMPILED_MOVE, level_of, uncompiled
from bzzz.game.base import state_of
from bzzz.game.group import describe_group
from bzzz.game.moves import parse_move
from bzzz.game.prompts import prompts_for
from bzzz.game.ruleset.flowers import PLACES
from bzzz.game.text.describe import describe_move
from bzzz.game.text.explanations import share_out_notes
from bzzz.locales import Phrase
from bzzz.rules import bitset
from bzzz.rules.places import open_places
from bzzz.terminal.background_compiler import BackgroundCompiler
from bzzz.terminal.input_parser import parse_input
from bzzz.terminal.screen import Message, Screen
from bzzz.terminal.undo import UndoStack


class Session:
    """`game` is always the game so far, whatever interrupts it. `warm_up` compiles or loads a built-in bot."""

    def __init__(
        self,
        game: Game,
        bots: Sequence[str | None],
        screen: Screen,
        seed: int | None,
        pool: Pool,
        warm_up: Callable[[str], None],
    ) -> None:
        self.game, self._screen, self._people = game, screen, list(bots).count(None)
        self._bots = {seat: (spec, make_bot(spec, pool)) for seat, spec in enumerate(bots) if spec}
        self._levels = {spec: level_of(spec, pool) for spec in bots if spec}
        self._rng, self._seeded = random.Random(seed), seed is not None
        self._warm_up, self._compiler = cache(warm_up), BackgroundCompiler()
        self._undo = UndoStack(self._rng)

    def play(self, autosave: Callable[[Game], Iterable[Phrase]], notices: Iterable[Phrase] = ()) -> None:
        """Until the game ends or somebody quits. It is saved before every wait, as a window can close unannounced."""
        self._screen.say(Phrase("play.welcome", players=self.game.players))
        unread = list(notices)  # they wait for the next question, so that the moves do not push them off the screen
        while not self.game.over:
            if self.game.step == "roll":
                self._advance(self.game.roll())
            elif move := self._unasked_move(view := self.game.view(self.game.to_move[0])):
                self._advance(self.game.play(move))
            elif view.seat in self._bots:
                if self._bots[view.seat][0] not in INSTANT:
                    unread += autosave(self.game)
                self._advance(self.game.play(self._bot_move(view)))
            else:
                self._screen.log([*unread, *autosave(self.game)], "bold")
                unread.clear()
                if not self._take_turn(view):
                    return
        self._screen.log(unread, "bold")
        self._screen.ending(self.game)

    def _advance(self, game: Game) -> None:
        self.game = game
        self._undo.moved(game)
        self._screen.log_events(game)

    def _unasked_move(self, view: View) -> Move | None:
        if view.count_moves() == 1:
            return next(view.legal_moves())
        unasked = view.seat not in self._bots and prompts_for(self.game, [view.seat])[0]["unasked"]
        return parse_move(unasked) if unasked else None

    def _bot_move(self, view: View) -> Move:
        spec, bot = self._bots[view.seat]
        try:
            return checked_move(self._ready(spec, bot), view, self._rng)
        except NoMove as error:
            name = bot_title(spec, self._screen.language)
            raise BzzzError("bot_failed", Phrase("bot.failed", name=name, cause=error.phrase)) from error

    def _ready(self, spec: str, bot: Bot) -> Bot:
        """The bot, or its uncompiled form until the compiler is done. A seed's game must not depend on when that is."""
        level = self._levels[spec]
        if level is None or level.name in INSTANT:
            return bot
        may_cap = not self._seeded or level.budget <= UNCOMPILED_MOVE
        if level.name == TRAINED and may_cap and not self._compiler.done():
            return uncompiled(level, UNCOMPILED_MOVE)
        self._warm_up(spec)
        return bot

    def _take_turn(self, view: View) -> bool:
        """Asks a person until they move or undo. False if they quit."""
        screen, hidden = self._screen, view.step == "fist" and self._people > 1
        first, second = view.position.dice or (0, 0)
        about = {"name": view.players[view.seat], "first": first, "second": second, "places": _open_places(view)}
        question = [Message(Phrase(f"play.ask.{view.step}", **about), "bold")]  # type: ignore[arg-type]
        question += [Message(Phrase("play.unseen"))] if hidden else []
        reply: list[Message] = []
        while True:
            try:
                parsed = parse_input(screen.ask(self.game, [*reply, *question], hidden), view, screen.language)
            except BzzzError as error:
                # The usual explanation would show the others what was typed.
                without_echo = Phrase("play.wrong.fist", group=describe_group(view.group_bounds() or Group()))
                reply = [Message(without_echo if hidden else error.phrase, "red")]
                continue
            if not isinstance(parsed, str):
                self._undo.decided(self.game, parsed)
                self._advance(self.game.play(parsed))
                return True
            if parsed == "quit":
                return False
            if parsed == "undo" and self._undo.obstacle is None:
                self.game = self._undo.undo()
                screen.log([Phrase("play.undone", name=self.game.players[self.game.to_move[0]])], "bold")
                return True
            reply = self._run_command(parsed, view)

    def _run_command(self, command: str, view: View) -> list[Message]:
        """Returns what is to be said above the question."""
        if show := {"board": self._screen.board, "flowers": self._screen.flowers, "rules": self._screen.rules}.get(
            command
        ):
            show(self.game)
            return []
        if command == "undo" and self._undo.obstacle:
            return [Message(self._undo.obstacle, "red")]
        if command == "help":
            notes = share_out_notes(view.ruleset) if view.step in ("propose", "respond") else []
            first = Phrase(f"play.help.{view.step}", places=_open_places(view))
            return [Message(phrase) for phrase in (first, *notes, Phrase("play.help.always"))]
        if self._people > 1:
            return [Message(Phrase("play.no_hints"))]
        from bzzz.coach.hints import hint

        if compiled := self._compiler.done(wait_for_cache=True):
            self._warm_up(TRAINED)
        move, reason = hint(view, len(view.moves), compiled)
        told = describe_move(view.ruleset, view.players, state_of(view), move)
        return [Message(told, bullet="? "), Message(reason, bullet="  ")]


def _open_places(view: View) -> Phrase:
    """The words for the places that have room for a bee, as in: comb, branch or puddle."""
    room = open_places(view.ruleset.numbers, state_of(view))
    *others, last = [Phrase(f"play.place.{name}") for name, place in PLACES.items() if bitset.has(room, place)]
    for joint in ("or", "comma")[: len(others)]:
        last = Phrase(f"rulebook.{joint}", first=others.pop(), last=last)
    return last
