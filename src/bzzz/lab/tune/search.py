"""Searches with Optuna, and confirms the best ruleset on new deals."""

import math
from collections.abc import Generator, Iterator, Sequence
from dataclasses import dataclass, field, replace
from statistics import NormalDist

import optuna

from bzzz import BadFile, Ruleset
from bzzz.game.ruleset.diff import changes
from bzzz.game.ruleset.patch import with_values
from bzzz.lab.aims import Target
from bzzz.lab.measure.confidence_intervals import ALPHA
from bzzz.lab.run.executors import Workers
from bzzz.lab.run.game_results import BotFailed
from bzzz.lab.run.plan import Plan, Side
from bzzz.lab.run.runner import run
from bzzz.lab.run.study import Study
from bzzz.lab.tune.search_space import Parameter

_FINALISTS = 3
# Each stage has a seed of its own, and this many times a trial's games.
_SEARCH, _FINAL, _CONFIRMATION = (0, 1), (1, 2), (2, 4)
_COST_OF_CHANGE = 0.02
_UNMEASURED_PENALTY = 5.0
_CRITICAL = NormalDist().inv_cdf(1 - ALPHA / 2)
_ATTEMPTS = 5  # for each trial: the sampler may repeat itself, or pick values that do not go together


@dataclass
class Candidate:
    ruleset: Ruleset
    choice: tuple[int | None, ...]  # for each parameter, the index of its value, or None for the original's
    distance: float = 0
    studies: list[Study] = field(default_factory=list)  # one for each number of players
    loss: float = math.inf
    misses: list[tuple[float, float]] = field(default_factory=list)  # for each target

    def beats(self, other: "Candidate") -> bool:
        """Returns whether its misses add up to significantly less. It takes no credit for the shared deals."""
        gain = sum(miss for miss, _ in other.misses) - sum(miss for miss, _ in self.misses)
        return gain > _CRITICAL * math.hypot(*(error for _, error in (*self.misses, *other.misses)))


@dataclass
class Tuning:
    """A tuning has a plan of the original ruleset, and a list of `targets`, for each number of players."""

    plans: Sequence[Plan]
    targets: Sequence[Sequence[Target]]
    parameters: Sequence[Parameter]
    trials: int
    tried: list[Candidate] = field(default_factory=list)
    # The original and the best of the rest, both on the same deals: the trials', and in the end the confirmation's.
    before: Candidate | None = None
    challenger: Candidate | None = None
    original_trial: Candidate | None = None
    confirmed: bool = False
    games: int = 0

    @property
    def original(self) -> Ruleset:
        return self.plans[0].sides[0].ruleset

    @property
    def best(self) -> Candidate | None:
        """Returns the original unless another is measurably nearer to the targets, or None until a trial has ended."""
        if not self.tried or not self.before:
            return None
        return self.challenger if self.challenger and self.challenger.beats(self.before) else self.before

    @property
    def total(self) -> int:
        """Returns the most games that the whole search can play."""
        finals = min(self.trials, _FINALISTS) + (len(self.parameters) if len(self.parameters) > 1 else 0)
        rounds = 1 + self.trials + finals * _FINAL[1] + 2 * _CONFIRMATION[1]
        return rounds * sum(plan.games for plan in self.plans)

    def steps(self, workers: Workers) -> Iterator[None]:
        """Runs the search, yielding often so that the caller can show progress or stop."""
        original = Candidate(self.original, (None,) * len(self.parameters))
        yield from self._measure(original, _SEARCH, workers)
        self.before = self.original_trial = original
        yield from self._search(original, workers)
        # The best of many noisy trials was partly lucky, so the choice and then its figures each get fresh deals.
        finalists = [replace(each) for each in self._ranked()[:_FINALISTS]]
        for finalist in finalists:
            yield from self._measure(finalist, _FINAL, workers)
        before, after = replace(original), None
        if finalists:
            after = yield from self._simplest(min(finalists, key=lambda each: each.loss), workers)
        for candidate in filter(None, (after, before)):
            yield from self._measure(candidate, _CONFIRMATION, workers)
        self.before, self.challenger, self.confirmed = before, after, True

    def _ranked(self) -> list[Candidate]:
        return sorted((each for each in self.tried if each is not self.original_trial), key=lambda each: each.loss)

    def _simplest(self, winner: Candidate, workers: Workers) -> Generator[None, None, Candidate]:
        """Undoes each of the winner's changes that it does as well without."""
        for place in range(len(self.parameters)):
            try:
                simpler = self._candidate((*winner.choice[:place], None, *winner.choice[place + 1 :]))
            except BadFile:
                continue
            if changes(simpler.ruleset, winner.ruleset) and changes(simpler.ruleset, self.original):
                yield from self._measure(simpler, _FINAL, workers)
                both = zip(simpler.misses, winner.misses, strict=True)
                if not winner.beats(simpler) and not any(new and not old for (new, _), (old, _) in both):
                    winner = simpler
        return winner

    def _search(self, original: Candidate, workers: Workers) -> Iterator[None]:
        optuna.logging.set_verbosity(optuna.logging.ERROR)
        seed = self.plans[0].sides[0].seed % 2**32
        sampler = optuna.samplers.TPESampler(seed=seed, n_startup_trials=min(10, 1 + self.trials // 3))
        search = optuna.create_study(sampler=sampler)
        search.enqueue_trial(
            {parameter.key: parameter.original for parameter in self.parameters if parameter.original is not None}
        )
        losses: dict[tuple[int, ...], float] = {}
        invalid = None
        while len(self.tried) < self.trials and len(search.trials) < _ATTEMPTS * max(self.trials, 10):
            trial = search.ask()
            choice = tuple(_suggest(trial, parameter) for parameter in self.parameters)
            if choice not in losses:
                try:
                    candidate = self._candidate(choice)
                except BadFile as error:
                    invalid, losses[choice] = error, math.inf
                else:
                    if changes(self.original, candidate.ruleset):
                        yield from self._measure(candidate, _SEARCH, workers)
                    else:
                        candidate = original
                    self.tried.append(candidate)
                    self.challenger, losses[choice] = next(iter(self._ranked()), None), candidate.loss
            search.tell(trial, losses[choice])
            yield
        if invalid and not self.tried:
            raise BadFile(invalid.faults, "--vary")

    def _candidate(self, choice: tuple[int | None, ...]) -> Candidate:
        chosen = list(zip(self.parameters, choice, strict=True))
        values = {path: each.values[index] for each, index in chosen if index is not None for path in each.paths}
        distance = sum(parameter.distance(index) for parameter, index in chosen)
        return Candidate(with_values(self.original, values), choice, distance)

    def _measure(self, candidate: Candidate, stage: tuple[int, int], workers: Workers) -> Iterator[None]:
        studies, (offset, times) = [], stage
        for plan in self.plans:
            side, before = Side(candidate.ruleset, plan.sides[0].seed + offset), self.games
            for progress in run(replace(plan, sides=(side,), games=plan.games * times), workers):
                if progress.failure:
                    raise BotFailed(progress.failure)
                self.games = before + progress.games
                yield
            studies.append(progress.study)
        aims = [(target, study) for study, targets in zip(studies, self.targets, strict=True) for target in targets]
        candidate.studies, candidate.misses = studies, [_miss(target, study) for target, study in aims]
        candidate.loss = sum(_penalty(target, study) for target, study in aims) + _COST_OF_CHANGE * candidate.distance


def _suggest(trial: optuna.Trial, parameter: Parameter) -> int:
    if isinstance(parameter.values, range):
        return trial.suggest_int(parameter.key, 0, len(parameter.values) - 1)
    return trial.suggest_categorical(parameter.key, range(len(parameter.values)))


def _penalty(target: Target, study: Study) -> float:
    """Returns the expected distance outside the bounds, which favours a ruleset that is well inside them."""
    figure = study.figures.get(target.metric.name)
    if figure is None:
        return _UNMEASURED_PENALTY
    gaps = {target.low: target.low - figure.value, target.high: figure.value - target.high}
    if target.low == target.high:
        gaps = {target.low: abs(figure.value - target.low)}
    return sum(
        _expected_excess(gap, figure.standard_error) / _unit(target, bound)
        for bound, gap in gaps.items()
        if math.isfinite(bound)
    )


def _miss(target: Target, study: Study) -> tuple[float, float]:
    """Returns the distance of the estimate outside the bounds, and its standard error."""
    figure = study.figures.get(target.metric.name)
    if figure is None:
        return _UNMEASURED_PENALTY, 0
    bound = min(max(figure.value, target.low), target.high)
    if bound == figure.value:
        return 0, 0
    # The interval allows for few games, and for a share that has so far been all or nothing.
    low, high = figure.interval()
    error = (high - figure.value if figure.value < bound else figure.value - low) / _CRITICAL
    return abs(figure.value - bound) / _unit(target, bound), error / _unit(target, bound)


def _unit(target: Target, bound: float) -> float:
    """Returns what counts as a distance of 1: five percentage points of a share, or a tenth of any other bound."""
    return 0.05 if target.metric.is_share else max(bound, 1) / 10


def _expected_excess(gap: float, error: float) -> float:
    """Returns the mean of max(gap, 0) under a normal error."""
    if not error:
        return max(gap, 0)
    return gap * NormalDist().cdf(gap / error) + error * NormalDist().pdf(gap / error)
