"""A simple habit, forced on one `hard`, must not beat three that are left alone."""

import os
import random

from bench.report import figure
from bench.strength.playing import one_against_the_rest
from bzzz import Choose, Fist, Group, Leave, Move, Pass, Place, Propose, Trim, View
from bzzz.bots import make_bot
from bzzz.game.base import state_of
from bzzz.game.group import COLOURS
from bzzz.rules.branch import space_points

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


class CornerAColour(Habit):
    """Goes for every token of the colour that it holds most of, and plays them as `hard` would."""

    def forced(self, view: View, rng: random.Random) -> Move | None:
        position, own = view.position, view.position.players[view.seat]
        colour = max(COLOURS, key=lambda each: getattr(own, each))
        if position.piles:
            first, second = (getattr(pile, colour) for pile in position.piles)
            return Choose(view.seat, int(second > first)) if first != second else None
        if view.step not in ("propose", "respond") or not (there := getattr(view.group_bounds(), colour)):
            return None
        if position.proposal:
            offer = position.proposal.group
            spare = next((token for token, count in offer._asdict().items() if count and token != colour), colour)
            return Trim(view.seat, offer._replace(**{spare: getattr(offer, spare) - 1})) if there > 1 else None
        move = self._bot.choose(view, rng)
        assert isinstance(move, Propose)
        return Propose(view.seat, move.group._replace(**dict.fromkeys(COLOURS, 0) | {colour: there}))


class TakeDirectCards(Habit):
    def forced(self, view: View, rng: random.Random) -> Move | None:
        return _to(view, *(place for place, kind in _cards(view) if kind == "direct"))


class EndEarlyWhenAhead(Habit):
    """Sends its bees to the cards while it leads, so as to run the deck out. The sure ones come first."""

    def forced(self, view: View, rng: random.Random) -> Move | None:
        config, state = view.ruleset.numbers, state_of(view)
        points = [state.score[seat] + space_points(config, state, seat) for seat in range(state.players)]
        if points.pop(view.seat) <= max(points):
            return None
        return _to(view, *(place for place, _ in sorted(_cards(view), key=lambda card: card[1] != "direct")))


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


def _cards(view: View) -> list[tuple[str, str]]:
    """Returns the place and the kind of each card on show."""
    ruleset = view.ruleset
    shown = zip(ruleset.flower_places[len(ruleset.flowers) :], view.position.season, strict=True)
    return [(place, ruleset.flower(card).kind) for place, card in shown if card]


def _to(view: View, *targets: str) -> Move | None:
    """Returns a bee's move to the first of these targets that it may go to."""
    moves = view.legal_moves() if view.step in ("work", "leave") else ()
    by_target = {move.target: move for move in moves if isinstance(move, Place | Leave)}
    return next((by_target[target] for target in targets if target in by_target), None)


def check(games: int, bot: str) -> None:
    os.environ[_BOT] = bot
    for habit in Habit.__subclasses__():
        more = 10 if habit is NeverTrim else 1  # it costs too little to show in fewer games
        rate = one_against_the_rest(f"{__name__}:{habit.__name__}", bot, more * games)
        aim = ("clearly under 25%", rate.high < 0.25) if habit is NeverTrim else ("not above 25%", rate.low <= 0.25)
        figure(f"{habit.__name__} against three {bot}", str(rate), *aim)
