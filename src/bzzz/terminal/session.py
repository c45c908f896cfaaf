"""The game loop of `bzzz play`: it asks people and bots for their moves in turn."""

import random
from collections.abc import Callable, Iterable, Sequence
from functools import cache

from bzzz import BzzzError, Game, Group, Move, View
from bzzz.bots import INSTANT, Bot, Pool, make_bot
from bzzz.bots.failures import NoMove, checked_move
from bzzz.bots.levels import TRAINED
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
from bzzz.terminal.screen import Screen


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

    def play(self, autosave: Callable[[Game], Iterable[Phrase]]) -> None:
        """Until the game ends or somebody quits. It is saved before every wait, as a window can close unannounced."""
        self._screen.say(Phrase("play.welcome", players=self.game.players))
        while not self.game.over:
            if self.game.step == "roll":
                self.game = self.game.roll()
            elif move := self._next_move(autosave):
                self.game = self.game.play(move)
            else:
                return
            self._screen.queue_events(self.game)
        self._screen.board(self.game)

    def _next_move(self, autosave: Callable[[Game], Iterable[Phrase]]) -> Move | None:
        view = self.game.view(self.game.to_move[0])
        if view.count_moves() == 1:
            return next(view.legal_moves())
        if view.seat in self._bots:
            spec, bot = self._bots[view.seat]
            if spec not in INSTANT:
                self._screen.queue(autosave(self.game))
            try:
                return checked_move(self._ready(spec, bot), view, self._rng)
            except NoMove as error:
                raise BzzzError("bot_failed", Phrase("bot.failed", name=spec, cause=error.phrase)) from error
        unasked = prompts_for(self.game, [view.seat])[0]["unasked"]
        if unasked:
            return parse_move(unasked)
        self._screen.queue(autosave(self.game))
        return self._ask(view)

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

    def _ask(self, view: View) -> Move | None:
        screen, step = self._screen, view.step
        hidden = step == "fist" and self._people > 1
        first, second = view.position.dice or (0, 0)
        name, places = view.players[view.seat], _open_places(view)
        screen.board(self.game)
        while True:
            screen.say(Phrase(f"play.ask.{step}", name=name, first=first, second=second, places=places), "bold")
            if hidden:
                screen.say(Phrase("play.unseen"))
            try:
                parsed = parse_input(screen.ask(hidden), view, screen.language)
            except BzzzError as error:
                # The usual explanation would show the others what was typed.
                without_echo = Phrase("play.wrong.fist", group=describe_group(view.group_bounds() or Group()))
                screen.say(without_echo if hidden else error.phrase, "red")
                continue
            if not isinstance(parsed, str):
                return parsed
            if parsed == "quit":
                return None
            self._run_command(parsed, view)

    def _run_command(self, command: str, view: View) -> None:
        screen = self._screen
        if command == "board":
            screen.board(self.game)
        elif command == "rules":
            screen.rules(self.game)
        elif command == "help":
            screen.say(Phrase(f"play.help.{view.step}", places=_open_places(view)))
            if view.step in ("propose", "respond"):
                for note in share_out_notes(view.ruleset):
                    screen.say(note)
            screen.say(Phrase("play.help.always"))
        elif self._people > 1:
            screen.say(Phrase("play.no_hints"))
        else:
            from bzzz.bots.coach.hints import hint

            if compiled := self._compiler.done(wait_for_cache=True):
                self._warm_up(TRAINED)
            move, reason = hint(view, len(view.moves), compiled)
            screen.say(describe_move(view.ruleset, view.players, state_of(view), move), bullet="? ")
            screen.say(reason, bullet="  ")


def _open_places(view: View) -> Phrase:
    """The words for the places that have room for a bee, as in: comb, branch or puddle."""
    room = open_places(view.ruleset.numbers, state_of(view))
    *others, last = [Phrase(f"play.place.{name}") for name, place in PLACES.items() if bitset.has(room, place)]
    for joint in ("or", "comma")[: len(others)]:
        last = Phrase(f"rulebook.{joint}", first=others.pop(), last=last)
    return last
