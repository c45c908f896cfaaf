"""Reviews a game: it charts everyone's chance of winning, and finds what each player could have done better."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from bzzz import rules
from bzzz.coach.analysis import (
    Chart,
    Loss,
    Positions,
    alike,
    best_move,
    chart_of,
    loss_of,
    rough_loss,
)
from bzzz.coach.mistakes import why_better
from bzzz.coach.summary import Mistake, Points, habit_of, points_of, summary_of
from bzzz.game.convert import from_core
from bzzz.game.game import Game
from bzzz.game.moves import Move
from bzzz.game.text.describe import describe_decision
from bzzz.locales import Phrase

_SHOWN = 3
_LEAST_LOSS = 0.0005


@dataclass(frozen=True, slots=True)
class Decision:
    move: int  # its index in the record
    round: int
    played: Phrase
    better: Phrase
    played_move: Move
    better_move: Move
    fault: Phrase | None  # what was wrong with the move played
    reason: Phrase  # why the other is better
    loss: float  # of the chance of winning, and never more than the chart gives the player before the move
    margin: float  # of that figure, at 95%

    @property
    def within_noise(self) -> bool:
        return self.loss <= self.margin

    def to_json(self) -> dict[str, Any]:
        return {
            "move": self.move,
            "round": self.round,
            "played": self.played.to_json(),
            "better": self.better.to_json(),
            "played_move": self.played_move.to_json(),
            "better_move": self.better_move.to_json(),
            "fault": self.fault.to_json() if self.fault else None,
            "reason": self.reason.to_json(),
            "loss": round(self.loss, 4),
            "margin": round(self.margin, 4),
            "within_noise": self.within_noise,
        }


@dataclass(frozen=True, slots=True)
class Review:
    chances: Chart
    decisions: tuple[tuple[Decision, ...], ...]  # by seat, the costliest first
    summary: tuple[tuple[Phrase, ...], ...]  # by seat, a few sentences
    points: Points = ()

    def to_json(self) -> dict[str, Any]:
        return {
            "chances": [[round(chance, 4) for chance in row] for row in self.chances],
            "decisions": [[decision.to_json() for decision in decisions] for decisions in self.decisions],
            "summary": [[sentence.to_json() for sentence in sentences] for sentences in self.summary],
            "points": list(self.points),
        }


class _Candidate(NamedTuple):
    at: int
    better: rules.Move
    loss: Loss


def review(game: Game, seed: int = 0) -> Review:
    """Reviews a game from what was public at each moment, so nobody is blamed for what they could not see."""
    positions = Positions(game, seed)
    chart, decisions, summaries = chart_of(positions), [], []
    for seat in range(len(game.players)):
        candidates = _measured(positions, chart, seat)
        costliest = sorted(candidates[: 2 * _SHOWN], key=lambda each: -each.loss.chance)[:_SHOWN]
        decisions.append(tuple(_decision(positions, each) for each in costliest if each.loss.chance >= _LEAST_LOSS))
        losses = {at: loss.chance for at, _, loss in candidates}
        mistakes = [
            Mistake(number, habit_of(positions, at, better), positions.states[at].round, loss.chance)
            for number, (at, better, loss) in enumerate(costliest, 1)
            if loss.chance > loss.margin
        ]
        summaries.append(summary_of(positions, chart, seat, mistakes, losses))
    return Review(chart, tuple(decisions), tuple(summaries), points_of(positions))


def chances(game: Game, seed: int = 0) -> Chart:
    """Returns the review's chart, in a small part of the review's time."""
    return chart_of(Positions(game, seed))


def _measured(positions: Positions, chart: Chart, seat: int) -> list[_Candidate]:
    """Measures the seat's moves that differ from the coach's.

    Those that look costliest come first, and are measured again.
    """
    candidates = []
    for at, played in enumerate(positions.core_moves):
        if played.seat == seat and positions.is_decision(at) and positions.moments[at].count_moves(seat) > 1:
            better = best_move(positions, at)
            if not alike(positions, at, better, played):
                candidates.append(_Candidate(at, better, rough_loss(positions, at, chart[at][seat], better, played)))
    candidates.sort(key=lambda each: -each.loss.chance)
    for index, (at, better, _) in enumerate(candidates[: 2 * _SHOWN]):
        loss = loss_of(positions, at, chart[at][seat], better, positions.core_moves[at])
        candidates[index] = _Candidate(at, better, loss)
    return candidates


def _decision(positions: Positions, candidate: _Candidate) -> Decision:
    game, at, loss = positions.game, candidate.at, candidate.loss
    state, moves = positions.states[at], (positions.moves[at], from_core(game.ruleset, candidate.better))
    played, better = (describe_decision(game.ruleset, game.players, state, move) for move in moves)
    return Decision(
        at, state.round, played, better, *moves, *why_better(positions, at, moves[1]), loss.chance, loss.margin
    )
