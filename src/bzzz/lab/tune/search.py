"""Searches with Optuna, and confirms the best ruleset on new deals."""

import math
from collections.abc import Generator, Iterator, Sequence
from dataclasses import dataclass, field, replace
from statistics import NormalDist
from typing import NamedTuple

import optuna

from bzzz import BadFile, Ruleset
from bzzz.game.ruleset.diff import changes
from bzzz.game.ruleset.patch import with_values
from bzzz.lab.aims import Aim, Target, margin, targets_of
from bzzz.lab.measure.confidence_intervals import ALPHA, Estimate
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
_COST_OF_GIVING_UP = 100
_UNMEASURED_MISS = 5.0
_FEW_TARGETS = 30
_CRITICAL = NormalDist().inv_cdf(1 - ALPHA / 2)
_ATTEMPTS = 5  # for each trial: the sampler may repeat itself, or pick values that do not go together


class Outcome(NamedTuple):
    """An outcome is how one ruleset does on one target. Its distances are in margins."""

    players: int
    target: Target
    figure: Estimate | None
    weight: float  # the targets of one aim share its weight

    @property
    def key(self) -> tuple[int, str, str]:
        return self.players, self.target.aim.name, self.target.metric.name

    @property
    def miss(self) -> float:
        return abs(self.target.excess(self.figure.value)) if self.figure else _UNMEASURED_MISS

    @property
    def error(self) -> float:
        """Returns the standard error of the miss. The interval allows for few games, and for a share of 0 or 1."""
        if not (self.figure and self.miss):
            return 0
        low, high = self.figure.interval()
        inwards = self.figure.value - low if self.figure.value > self.target.high else high - self.figure.value
        return (
            inwards
            / _CRITICAL
            / margin(self.target.metric, min(max(self.figure.value, self.target.low), self.target.high))
        )

    @property
    def expected_miss(self) -> float:
        """Returns the mean miss under a normal error, which favours a ruleset that is well inside the bounds."""
        if not (figure := self.figure):
            return _UNMEASURED_MISS
        low, high = self.target.low, self.target.high
        return sum(
            _expected_excess(gap, figure.standard_error) / margin(self.target.metric, bound)
            for bound, gap in ((low, low - figure.value), (high, figure.value - high))
            if math.isfinite(bound)
        )


@dataclass
class Candidate:
    ruleset: Ruleset
    choice: tuple[int | None, ...]  # for each parameter, the index of its value, or None for the original's
    distance: float = 0
    studies: list[Study] = field(default_factory=list)  # one for each number of players
    outcomes: list[Outcome] = field(default_factory=list)
    loss: float = math.inf

    @property
    def miss(self) -> float:
        return sum(each.weight * each.miss for each in self.outcomes)

    def beats(self, other: "Candidate") -> bool:
        """Returns whether its misses add up to significantly less. It takes no credit for the shared deals."""
        errors = (each.weight * each.error for each in (*self.outcomes, *other.outcomes))
        return other.miss - self.miss > _CRITICAL * math.hypot(*errors)

    def given_up(self, other: "Candidate") -> list[Outcome]:
        """Returns the targets that `other` meets and it does not, or that it misses by significantly more.

        Among the many figures of the default aims, some lie on a bound and cross it by chance. So there, one of the two
        rulesets must be clearly on its side.
        """
        theirs, lost = {each.key: each for each in other.outcomes}, []
        for own in self.outcomes:
            before = theirs.get(own.key)
            if own.miss and not (before and before.miss):
                verdicts = own.target.verdict(own.figure), before and before.target.verdict(before.figure)
                lost += [own] * (len(self.outcomes) <= _FEW_TARGETS or verdicts != ("unlikely", "likely"))
            elif before and own.miss - before.miss > _CRITICAL * math.hypot(own.error, before.error):
                lost.append(own)
        return lost


@dataclass
class Tuning:
    """A tuning has a plan of the original ruleset, and a list of `aims`, for each number of players."""

    plans: Sequence[Plan]
    aims: Sequence[Sequence[Aim]]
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
        """Returns the original unless another is measurably nearer and gives nothing up, or None before any trial."""
        if not self.tried or not self.before:
            return None
        other = self.challenger
        return other if other and other.beats(self.before) and not other.given_up(self.before) else self.before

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
                if not winner.beats(simpler) and not simpler.given_up(winner):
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
        candidate.studies = studies
        candidate.outcomes = [each for own in zip(studies, self.aims, strict=True) for each in _outcomes(*own)]
        lost = candidate.given_up(self.original_trial) if self.original_trial else ()
        candidate.loss = sum(each.weight * each.expected_miss for each in candidate.outcomes)
        candidate.loss += _COST_OF_CHANGE * candidate.distance + _COST_OF_GIVING_UP * sum(each.weight for each in lost)


def _outcomes(study: Study, aims: Sequence[Aim]) -> Iterator[Outcome]:
    """Yields an outcome for each target. A metric that the user named is missed if it has no figure."""
    for aim in aims:
        targets = targets_of(study, [aim])
        absent = (name for name in aim.metrics if not aim.topic and name in study.metrics and name not in study.figures)
        targets += [Target(aim, study.metrics[name], aim.low, aim.high) for name in absent]
        for target in targets:
            yield Outcome(study.plan.players, target, study.figures.get(target.metric.name), 1 / len(targets))


def _suggest(trial: optuna.Trial, parameter: Parameter) -> int:
    if isinstance(parameter.values, range):
        return trial.suggest_int(parameter.key, 0, len(parameter.values) - 1)
    return trial.suggest_categorical(parameter.key, range(len(parameter.values)))


def _expected_excess(gap: float, error: float) -> float:
    """Returns the mean of max(gap, 0) under a normal error."""
    if not error:
        return max(gap, 0)
    return gap * NormalDist().cdf(gap / error) + error * NormalDist().pdf(gap / error)
