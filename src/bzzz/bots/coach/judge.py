"""How good another move would have been, at one point of a record."""

from dataclasses import dataclass
from typing import Any, Literal

from bzzz.bots.coach.analysis import gain_of
from bzzz.bots.coach.review import _alike, _budget
from bzzz.bots.registry import Level
from bzzz.bots.runtime.dispatch import ask
from bzzz.game.base import state_of
from bzzz.game.convert import to_core
from bzzz.game.game import Game
from bzzz.game.moves import Move
from bzzz.locales import Phrase
from bzzz.rules import Rng
from bzzz.rules.rng import derive

Verdict = Literal["best", "good", "better", "same", "worse"]
_MARGIN = 0.01


@dataclass(frozen=True, slots=True)
class Judgement:
    loss: float  # of the chance of winning, against the coach's move
    verdict: Verdict  # `good` is as good as the coach's move; the last three compare it with the move that was played
    text: Phrase

    def to_json(self) -> dict[str, Any]:
        return {"loss": round(self.loss, 4), "verdict": self.verdict, "text": self.text.to_json()}


def judge(game: Game, index: int, move: Move, seed: int = 0) -> Judgement:
    """`move` takes the place of `game.moves[index]`, which is not a roll. Raises `IllegalMove`."""
    moment, config, budget = list(game.history())[index], game.ruleset.numbers, _budget(game)
    if refusal := moment.refusal(move):
        raise refusal
    state, tried, played = state_of(moment), to_core(game.ruleset, move), to_core(game.ruleset, game.moves[index])
    best = ask(Level("hard", 4 * budget), config, state, tried.seat, Rng(derive(derive(seed, -1), index)))
    if _alike(best, tried):
        return Judgement(0.0, "best", Phrase("judge.best"))
    fresh = derive(derive(seed, -8), index)
    loss, before = (max(0.0, gain_of(config, state, best, each, 8, 2 * budget, fresh).mean) for each in (tried, played))
    verdict: Verdict = "better" if loss < before - _MARGIN else "worse" if loss > before + _MARGIN else "same"
    verdict = "good" if loss <= _MARGIN else verdict
    return Judgement(loss, verdict, Phrase(f"judge.{verdict}"))
