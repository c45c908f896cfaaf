"""Going over a game: everyone's chance of winning move by move, and each player's costliest decisions."""

from dataclasses import dataclass
from math import exp, hypot
from typing import Any, NamedTuple

from bzzz import rules
from bzzz.bots.coach.analysis import Gain, chances_of, gain_of
from bzzz.bots.coach.hints import reason
from bzzz.bots.heuristics import trip_value
from bzzz.bots.registry import Level, warm_up
from bzzz.bots.runtime.dispatch import ask
from bzzz.game.base import state_of
from bzzz.game.convert import from_core, to_core
from bzzz.game.game import Game
from bzzz.game.moves import Move, Roll
from bzzz.game.text.describe import describe_move
from bzzz.locales import Phrase
from bzzz.rules.constants import LEAVE
from bzzz.rules.rng import derive

_SHOWN = 3
BUDGET = 60  # for a position, in a game of up to so many moves:
_USUAL_LENGTH = 400
# More searches never show the errors of the evaluation itself, so no margin is narrower than this.
_LEAST_MARGIN = 0.01
_LEAST_LOSS = 0.0005
# Not everyone makes of a position what `hard` would, so its chances are softened and points in hand count for more.
# Fitted to games among equals at each of the three levels that think.
_CALIBRATION_POWER = 0.68
_SCORE_WEIGHT = 0.19  # for each trip's worth


@dataclass(frozen=True, slots=True)
class Decision:
    move: int  # its index in the record
    round: int
    played: Phrase
    better: Phrase
    played_move: Move
    better_move: Move
    reason: Phrase  # why that is better
    loss: float  # of the chance of winning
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
            "reason": self.reason.to_json(),
            "loss": round(self.loss, 4),
            "margin": round(self.margin, 4),
            "within_noise": self.within_noise,
        }


@dataclass(frozen=True, slots=True)
class Review:
    chances: tuple[tuple[float, ...], ...]  # as the game began and after each move, by seat
    decisions: tuple[tuple[Decision, ...], ...]  # by seat, the costliest first
    summary: tuple[tuple[Phrase, ...], ...]  # by seat, a few sentences

    def to_json(self) -> dict[str, Any]:
        return {
            "chances": [[round(chance, 4) for chance in row] for row in self.chances],
            "decisions": [[decision.to_json() for decision in decisions] for decisions in self.decisions],
            "summary": [[sentence.to_json() for sentence in sentences] for sentences in self.summary],
        }


class _Candidate(NamedTuple):
    at: int
    state: rules.State
    played: rules.Move
    better: rules.Move


def review(game: Game, seed: int = 0) -> Review:
    """Only what was public at each moment is used, so nobody is blamed for a fist or a card they could not see."""
    states = [state_of(moment) for moment in game.history()]
    candidates = _candidates(game, states, seed)
    decisions = tuple(
        _costliest(game, [candidate for candidate in candidates if candidate.played.seat == seat], seed)
        for seat in range(len(game.players))
    )
    summary = tuple(
        tuple(Phrase("summary.costliest", round=worst.round) for worst in own[:1] if not worst.within_noise)
        for own in decisions
    )
    return Review(chances(game, seed), decisions, summary)


def warm_up_review() -> None:
    """Compiles or loads all that a review runs."""
    warm_up("hard")
    game = Game.new(seed=0)
    chances_of(game.ruleset.numbers, state_of(game), 1, 0)


def chances(game: Game, seed: int = 0) -> tuple[tuple[float, ...], ...]:
    found: list[tuple[float, ...]] = []
    budget = _budget(game)
    for moment in game.history():
        state = state_of(moment)
        if moment.over:
            found.append(tuple((seat in moment.winners) / len(moment.winners) for seat in range(state.players)))
        elif moment.step == "fist" and state.done:
            found.append(found[-1])  # a closed fist tells nothing
        else:
            found.append(chances_at(game.ruleset.numbers, state, budget, derive(seed, state.round)))
    return tuple(found)


def chances_at(config: rules.RuleConfig, state: rules.State, budget: int, seed: int) -> tuple[float, ...]:
    trip = trip_value(config, state.players)
    odds = [
        chance**_CALIBRATION_POWER * exp(_SCORE_WEIGHT * max(-100, (score - max(state.score)) / trip))
        for chance, score in zip(chances_of(config, state, budget, seed), state.score, strict=False)
    ]
    return tuple(each / sum(odds) for each in odds)


def _budget(game: Game) -> int:
    return max(8, BUDGET * _USUAL_LENGTH // max(_USUAL_LENGTH, len(game.moves)))


def _candidates(game: Game, states: list[rules.State], seed: int) -> list[_Candidate]:
    config, level, candidates = game.ruleset.numbers, Level("hard", 4 * _budget(game)), []
    for at, (state, move) in enumerate(zip(states, game.moves, strict=False)):
        if not isinstance(move, Roll) and rules.count_moves(config, state, move.seat) > 1:
            played = to_core(game.ruleset, move)
            better = ask(level, config, state, move.seat, rules.Rng(derive(derive(seed, -1), at)))
            if not _alike(better, played):
                candidates.append(_Candidate(at, state, played, better))
    return candidates


def _alike(one: rules.Move, other: rules.Move) -> bool:
    """At the end of the day, it does not matter which bee goes to a place."""
    return one == other or (one.kind == LEAVE and one.second == other.second)


def _costliest(game: Game, candidates: list[_Candidate], seed: int) -> tuple[Decision, ...]:
    def loss(candidate: _Candidate, searches: int, budget: int) -> Gain:
        # A new seed each time, or the moves that were picked for a lucky figure would keep it.
        fresh, (_, state, played, better) = derive(derive(seed, -searches), candidate.at), candidate
        return gain_of(game.ruleset.numbers, state, better, played, searches, budget, fresh)

    budget = _budget(game)
    likeliest = sorted(candidates, key=lambda candidate: -loss(candidate, 2, budget).mean)[: 2 * _SHOWN]
    decisions = [_decision(game, candidate, loss(candidate, 8, 2 * budget)) for candidate in likeliest]
    decisions.sort(key=lambda decision: -decision.loss)
    return tuple(decision for decision in decisions[:_SHOWN] if decision.loss >= _LEAST_LOSS)


def _decision(game: Game, candidate: _Candidate, loss: Gain) -> Decision:
    moves = [from_core(game.ruleset, move) for move in (candidate.played, candidate.better)]
    played, better = (describe_move(game.ruleset, game.players, candidate.state, move) for move in moves)
    why = reason(list(game.history())[candidate.at].view(candidate.played.seat), moves[1])
    margin = hypot(1.96 * loss.error, _LEAST_MARGIN)
    return Decision(candidate.at, candidate.state.round, played, better, moves[0], moves[1], why, loss.mean, margin)
