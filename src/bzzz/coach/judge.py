"""Judges how good another move would have been, at one point of a record."""

from dataclasses import dataclass
from typing import Any, Literal

from bzzz.coach.analysis import Positions, alike, best_move, chances_at, loss_of
from bzzz.coach.facts import facts_of, joined, may_be_trimmed
from bzzz.game.convert import to_core
from bzzz.game.errors import BzzzError
from bzzz.game.game import Game
from bzzz.game.moves import Move, Roll
from bzzz.locales import Phrase

# `good` is as good as the coach's move. The last three compare the move with the one that was played.
Verdict = Literal["best", "good", "better", "same", "worse"]
_SLIGHT = 0.3  # trips


@dataclass(frozen=True, slots=True)
class Judgement:
    loss: float  # of the chance of winning, against the coach's move
    verdict: Verdict
    text: Phrase

    def to_json(self) -> dict[str, Any]:
        return {"loss": round(self.loss, 4), "verdict": self.verdict, "text": self.text.to_json()}


def judge(game: Game, index: int, move: Move, seed: int = 0) -> Judgement:
    """Judges `move` in the place of `game.moves[index]`. With the review's seed, the two agree.

    Raises `IllegalMove`, or `BzzzError` unless that is an open decision of the same seat.
    """
    positions = Positions(game, seed)
    if not positions.is_decision(index):
        raise BzzzError("no_legal_move", Phrase("judge.no_decision", index=index))
    moment, seat = positions.moments[index], positions.core_moves[index].seat
    if refusal := moment.refusal(move):
        raise refusal
    if isinstance(move, Roll) or move.seat != seat:
        raise BzzzError("out_of_turn", Phrase("judge.other_seat", name=game.players[seat]))
    loss, verdict = _weigh(positions, index, move)
    key = "judge.line.if" if may_be_trimmed(game.ruleset.numbers, positions.states[index], move) else "judge.line"
    return Judgement(
        loss, verdict, Phrase(key, verdict=Phrase(f"judge.{verdict}"), why=joined(facts_of(moment, move)[:2]))
    )


def _weigh(positions: Positions, at: int, move: Move) -> tuple[float, Verdict]:
    tried, played, best = to_core(positions.game.ruleset, move), positions.core_moves[at], best_move(positions, at)
    if alike(positions, at, tried, best):
        return 0.0, "best"
    chance, repeated = chances_at(positions, at)[tried.seat], alike(positions, at, tried, played)
    before = loss_of(positions, at, chance, best, played)
    if repeated:
        return before.chance, "same"
    loss = loss_of(positions, at, chance, best, tried)
    if loss.chance <= loss.margin and loss.trips <= _SLIGHT:
        return loss.chance, "good"
    change, margin = loss.chance - before.chance, max(loss.margin, before.margin)
    if abs(change) <= margin:  # as it always is once the game is decided, when points still tell
        change, margin = loss.trips - before.trips, _SLIGHT
    return loss.chance, "better" if change < -margin else "worse" if change > margin else "same"
