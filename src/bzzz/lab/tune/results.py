"""The tuner's results, as text and as JSON."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from bzzz.game.ruleset.patch import changes
from bzzz.lab.measure.confidence_intervals import Estimate
from bzzz.lab.report.number_format import amount, interval
from bzzz.lab.report.text_summary import lineup_phrase, table
from bzzz.lab.tune.search import Candidate, Tuning
from bzzz.lab.tune.targets import Target
from bzzz.locales import Phrase, text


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
    for index, study in enumerate(best.studies):
        before = tuning.before.studies[index].figures if tuning.before else {}
        for target in tuning.targets[index]:
            yield _Result(
                study.plan.players, target, before.get(target.metric.name), study.figures.get(target.metric.name)
            )


def to_json(tuning: Tuning, best: Candidate) -> dict[str, Any]:
    results = list(_results(tuning, best))
    return {
        "seed": tuning.plans[0].sides[0].seed,
        "trials": len(tuning.tried),
        "confirmed": tuning.before is not None,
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
    }


def text_lines(tuning: Tuning, best: Candidate, language: str) -> Iterator[str]:
    study, results = best.studies[0], list(_results(tuning, best))
    key = "lab.tuned.confirmed" if tuning.before else "lab.tuned.unconfirmed"
    yield text(language, key, trials=len(tuning.tried), games=study.games, seed=study.plan.sides[0].seed)
    yield from (lineup_phrase(study.plan).say(language), "")
    edits = [change.phrase for change in changes(tuning.original, best.ruleset)] or [Phrase("lab.tuned.unchanged")]
    yield from (f"- {edit.say(language)}" for edit in edits)
    yield ""
    # A long list shows only the targets that are not clearly met, or that were missed before.
    shown = [each for each in results if len(results) < 12 or each.verdict != "met" or _was_outside(each)]
    if shown:
        headings = [Phrase(f"lab.heading.{each}") for each in ("players", "aim", "before", "after", "interval")]
        yield from table([("", *headings, ""), *map(_row, shown)], language)
    yield text(language, "lab.tuned.within", within=sum(each.within for each in results), aims=len(results))


def _was_outside(result: _Result) -> bool:
    return result.before is not None and not result.target.low <= result.before.value <= result.target.high


def _row(result: _Result) -> list[Phrase | str]:
    players, target, before, after = result
    figures = [amount(each.value, each.is_share) if each else "–" for each in (before, after)]
    verdict = Phrase(f"lab.verdict.{result.verdict}")
    return [target.metric.label, str(players), target.bounds, *figures, interval(after) if after else "–", verdict]
