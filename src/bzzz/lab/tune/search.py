"""The tuner's search with Optuna, and the confirmation of its best ruleset on new deals."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

import optuna

from bzzz import BadFile, Ruleset
from bzzz.game.ruleset.patch import with_values
from bzzz.lab.run.executors import Workers
from bzzz.lab.run.game_results import BotFailed
from bzzz.lab.run.plan import Plan, Side
from bzzz.lab.run.runner import run
from bzzz.lab.run.study import Study
from bzzz.lab.tune.search_space import Parameter
from bzzz.lab.tune.targets import Target

_FINALISTS = 3
# Each stage has a seed of its own, and this many times a trial's games.
_SEARCH, _FINAL, _CONFIRMATION = (0, 1), (1, 2), (2, 4)
_COST_OF_CHANGE = 0.02
_ATTEMPTS = 5  # for each trial: the sampler may repeat itself, or pick values that do not go together


@dataclass
class Candidate:
    ruleset: Ruleset
    distance: float = 0
    studies: list[Study] = field(default_factory=list)  # one for each number of players
    loss: float = math.inf


@dataclass
class Tuning:
    """There is a plan of the original ruleset, and a list of `targets`, for each number of players."""

    plans: Sequence[Plan]
    targets: Sequence[Sequence[Target]]
    parameters: Sequence[Parameter]
    trials: int
    tried: list[Candidate] = field(default_factory=list)
    best: Candidate | None = None
    before: Candidate | None = None  # the original, on the confirmation's games
    games: int = 0

    @property
    def original(self) -> Ruleset:
        return self.plans[0].sides[0].ruleset

    @property
    def total(self) -> int:
        """The most games that the whole search can play."""
        rounds = self.trials + min(self.trials, _FINALISTS) * _FINAL[1] + 2 * _CONFIRMATION[1]
        return rounds * sum(plan.games for plan in self.plans)

    def steps(self, workers: Workers) -> Iterator[None]:
        """Runs the search, yielding often so that the caller can show progress or stop."""
        yield from self._search(workers)
        # The best of many noisy trials was partly lucky, so the choice and then its figures each get fresh deals.
        finalists = [replace(each) for each in sorted(self.tried, key=lambda each: each.loss)[:_FINALISTS]]
        for finalist in finalists:
            yield from self._measure(finalist, _FINAL, workers)
        self.best = min(finalists, key=lambda each: each.loss)
        after, before = replace(self.best), Candidate(self.original)
        for candidate in (after, before):
            yield from self._measure(candidate, _CONFIRMATION, workers)
        self.best, self.before = after, before

    def _search(self, workers: Workers) -> Iterator[None]:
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
                    yield from self._measure(candidate, _SEARCH, workers)
                    self.tried.append(candidate)
                    self.best, losses[choice] = min(self.tried, key=lambda each: each.loss), candidate.loss
            search.tell(trial, losses[choice])
            yield
        if invalid and not self.tried:
            raise BadFile(invalid.faults, "--vary")

    def _candidate(self, choice: Sequence[int]) -> Candidate:
        chosen = list(zip(self.parameters, choice, strict=True))
        values = {path: parameter.values[index] for parameter, index in chosen for path in parameter.paths}
        return Candidate(
            with_values(self.original, values), sum(parameter.distance(index) for parameter, index in chosen)
        )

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
        penalties = sum(
            target.penalty(study) for study, targets in zip(studies, self.targets, strict=True) for target in targets
        )
        candidate.studies, candidate.loss = studies, penalties + _COST_OF_CHANGE * candidate.distance


def _suggest(trial: optuna.Trial, parameter: Parameter) -> int:
    if isinstance(parameter.values, range):
        return trial.suggest_int(parameter.key, 0, len(parameter.values) - 1)
    return trial.suggest_categorical(parameter.key, range(len(parameter.values)))
