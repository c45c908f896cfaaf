"""Presents the tuner's results as text and as JSON."""

import math
from collections.abc import Iterator
from typing import Any, NamedTuple

from bzzz import Ruleset
from bzzz.game.ruleset.diff import changes
from bzzz.lab.aims import Target
from bzzz.lab.measure.confidence_intervals import Estimate
from bzzz.lab.report.findings import checks_of, one_per_subject
from bzzz.lab.report.number_format import amount, interval
from bzzz.lab.report.text_summary import lineup_phrase, table
from bzzz.lab.report.wording import label_of
from bzzz.lab.tune.search import Candidate, Tuning
from bzzz.lab.tune.search_space import Parameter
from bzzz.locales import Phrase, text

_MAX_TRIALS_SHOWN = 15
_MAX_TRIAL_FIGURES = 4


class _Result(NamedTuple):
    players: int
    target: Target
    before: Estimate | None
    after: Estimate | None

    @property
    def verdict(self) -> str:
        return self.target.verdict(self.after)

    @property
    def within(self) -> bool:
        return self.verdict in ("met", "likely")


def _results(tuning: Tuning, best: Candidate) -> Iterator[_Result]:
    before = {each.key: each.figure for each in tuning.before.outcomes} if tuning.before else {}
    return (_Result(each.players, each.target, before.get(each.key), each.figure) for each in best.outcomes)


def _side_effects(tuning: Tuning, best: Candidate) -> Iterator[Phrase]:
    """Names the lab's aims that only the result misses, which can happen when `--aim` asks for others."""
    for before, after in zip(tuning.before.studies if tuning.before else (), best.studies, strict=False):
        held = {(check.target.aim, check.metric.name) for check in checks_of(before) if not check.excess}
        for check in one_per_subject(each for each in checks_of(after) if each.missed):
            if (check.target.aim, check.metric.name) in held:
                yield Phrase("tune.side_effect", players=after.plan.players, clause=check.finding().clause)


def to_json(tuning: Tuning, best: Candidate) -> dict[str, Any]:
    results = list(_results(tuning, best))
    return {
        "seed": tuning.plans[0].sides[0].seed,
        "trials": len(tuning.tried),
        "confirmed": tuning.confirmed,
        "kept_original": best is tuning.before,
        "confirmation": {"seed": best.studies[0].plan.sides[0].seed, "games": best.studies[0].games},
        "met": all(result.within for result in results),
        "changes": [change._asdict() for change in changes(tuning.original, best.ruleset)],
        "aims": [
            {
                **target.to_json(),
                "players": players,
                "before": before and before.to_json(),
                "after": after and after.to_json(),
                "verdict": target.verdict(after),
            }
            for players, target, before, after in results
        ],
        "side_effects": [str(phrase) for phrase in _side_effects(tuning, best)],
        "tried": [_trial_json(tuning, each) for each in _trials(tuning)],
    }


def _trials(tuning: Tuning) -> list[Candidate]:
    """Returns the original, and then the other trials from best to worst."""
    others = [each for each in tuning.tried if each is not tuning.original_trial]
    return [*filter(None, [tuning.original_trial]), *sorted(others, key=lambda each: each.loss)]


def _trial_json(tuning: Tuning, trial: Candidate) -> dict[str, Any]:
    figures = [
        {"metric": target.metric.name, "players": players, "value": figure and figure.value}
        for players, target, _, figure in _results(tuning, trial)
    ]
    edits = [change._asdict() for change in changes(tuning.original, trial.ruleset)]
    return {"changes": edits, "miss": trial.miss, "aims": figures}


def text_lines(tuning: Tuning, best: Candidate, language: str) -> Iterator[str]:
    study, results, kept = best.studies[0], list(_results(tuning, best)), best is tuning.before
    within = sum(each.within for each in results)
    if kept:
        yield text(language, "tune.kept.meets" if within == len(results) else "tune.kept.no_better")
    else:
        yield text(language, "tune.changed")
        yield from (f"- {change.phrase.say(language)}" for change in changes(tuning.original, best.ruleset))
    yield ""
    # A long list shows only the targets that are not clearly met, or that were missed before.
    shown = [each for each in results if len(results) < 12 or each.verdict != "met" or _was_outside(each)]
    if shown:
        headings = [Phrase(f"lab.heading.{each}") for each in ("players", "aim", "before", "after", "interval")]
        rows: list[list[Phrase | str]] = [["", *headings, ""], *(_row(best.ruleset, each) for each in shown)]
        if kept:
            rows = [[*row[:3], *row[4:]] for row in rows]
            rows[0][3] = Phrase("tune.heading.figure")
        yield from table(rows, language)
    yield text(language, "lab.tuned.within", within=within, aims=len(results))
    yield from (phrase.say(language) for phrase in _side_effects(tuning, best))
    yield ""
    yield from _trial_lines(tuning, language)
    yield ""
    key = "tune.confirmed" if tuning.confirmed else "lab.tuned.unconfirmed"
    yield text(language, key, trials=len(tuning.tried), games=study.games, seed=study.plan.sides[0].seed)
    yield lineup_phrase(study.plan).say(language)


def _trial_lines(tuning: Tuning, language: str) -> Iterator[str]:
    """Yields the table of trials. A row has the figures of a few aims, or only the distance from many."""
    trials = _trials(tuning)
    aims = list(_results(tuning, trials[0]))
    figures = len(aims) <= _MAX_TRIAL_FIGURES and all(len(trial.outcomes) == len(aims) for trial in trials)
    names = [f"{aim.target.metric.name}{f' ({aim.players})' * (len(tuning.plans) > 1)}" for aim in aims]
    headings = [*(names if figures else [Phrase("tune.heading.miss")]), Phrase("tune.heading.within")]
    rows: list[list[Phrase | str]] = [[*(parameter.key for parameter in tuning.parameters), *headings]]
    for trial in trials[:_MAX_TRIALS_SHOWN]:
        results = list(_results(tuning, trial))
        cells = [_value(each, index) for each, index in zip(tuning.parameters, trial.choice, strict=True)]
        if figures:
            cells += [_figure(each.after) for each in results]
        else:
            cells.append(amount(trial.miss, False))
        rows.append([*cells, f"{sum(each.within for each in results)}/{len(results)}"])
    yield text(language, "tune.trials", games=tuning.plans[0].games)
    yield from table(rows, language)
    if len(trials) > _MAX_TRIALS_SHOWN:
        yield text(language, "tune.more_trials", count=len(trials) - _MAX_TRIALS_SHOWN)


def _value(parameter: Parameter, index: int | None) -> Phrase | str:
    if index is not None:
        return parameter.label(index)
    own = parameter.original
    return Phrase("tune.as_it_is") if own is None else Phrase("tune.own_value", value=parameter.label(own))


def _figure(figure: Estimate | None) -> Phrase | str:
    return amount(figure.value, figure.is_share) if figure else "–"


def _was_outside(result: _Result) -> bool:
    return result.before is not None and bool(result.target.excess(result.before.value))


def _row(ruleset: Ruleset, result: _Result) -> list[Phrase | str]:
    players, target, before, after = result
    figures = map(_figure, (before, after))
    verdict = Phrase(f"lab.verdict.{result.verdict}")
    return [
        label_of(ruleset, target.metric),
        str(players),
        _bounds(target),
        *figures,
        interval(after) if after else "–",
        verdict,
    ]


def _bounds(target: Target) -> Phrase:
    key = "lab.aim.at_most" if target.low == -math.inf else "lab.aim.at_least"
    low, high = (amount(bound, target.metric.is_share) for bound in (target.low, target.high))
    return Phrase("lab.interval" if math.isfinite(target.high - target.low) else key, low=low, high=high)
