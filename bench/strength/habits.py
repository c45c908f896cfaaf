"""A simple habit, forced on one `hard`, must not beat three that are left alone."""

import os
import random

from bench.report import figure
from bench.strength.playing import one_against_the_rest
from bzzz import Fist, Group, Leave, Move, Pass, Place, Propose, View
from bzzz.bots import make_bot

_BOT = "BZZZ_BENCH_BOT"  # the arena makes a bot with no arguments, in a process of its own


class Habit:
    def __init__(self) -> None:
        self._bot = make_bot(os.environ[_BOT])

    def choose(self, view: View, rng: random.Random) -> Move:
        return self.forced(view, rng) or self._bot.choose(view, rng)

    def forced(self, view: View, rng: random.Random) -> Move | None:
        raise NotImplementedError


class NeverTrim(Habit):
    def forced(self, view: View, rng: random.Random) -> Move | None:
        return Pass(view.seat) if view.step == "respond" else None


class AskForEverything(Habit):
    def forced(self, view: View, rng: random.Random) -> Move | None:
        return Propose(view.seat, view.group_bounds() or Group()) if view.step == "propose" else None


class HoardTokens(Habit):
    """Asks for its share in flower tokens, and plays none until the cards are nearly gone."""

    def forced(self, view: View, rng: random.Random) -> Move | None:
        if view.step == "propose":
            sky = view.group_bounds() or Group()
            return Propose(view.seat, Group(*((count + 1) // 2 for count in sky[:3])))
        return Fist(view.seat, Group()) if view.step == "fist" and view.position.deck > 2 else None


class RushTheBranch(Habit):
    def forced(self, view: View, rng: random.Random) -> Move | None:
        return _to(view, "branch")


class OnlyTheComb(Habit):
    def forced(self, view: View, rng: random.Random) -> Move | None:
        return _to(view, "comb")


class EmptyFist(Habit):
    def forced(self, view: View, rng: random.Random) -> Move | None:
        return Fist(view.seat, Group()) if view.step == "fist" else None


class FullFist(Habit):
    def forced(self, view: View, rng: random.Random) -> Move | None:
        return Fist(view.seat, view.group_bounds() or Group()) if view.step == "fist" else None


def _to(view: View, target: str) -> Move | None:
    moves = view.legal_moves() if view.step in ("work", "leave") else ()
    return next((move for move in moves if isinstance(move, Place | Leave) and move.target == target), None)


def check(games: int, bot: str) -> None:
    os.environ[_BOT] = bot
    for habit in Habit.__subclasses__():
        more = 10 if habit is NeverTrim else 1  # it costs too little to show in fewer games
        rate = one_against_the_rest(f"{__name__}:{habit.__name__}", bot, more * games)
        aim = ("clearly under 25%", rate.high < 0.25) if habit is NeverTrim else ("not above 25%", rate.low <= 0.25)
        figure(f"{habit.__name__} against three {bot}", str(rate), *aim)
