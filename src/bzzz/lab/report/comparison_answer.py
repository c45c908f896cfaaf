"""The opening of a comparison: whether to keep the change, and the few significant differences that say why."""

from collections.abc import Sequence
from itertools import chain
from statistics import NormalDist

from bzzz.lab.measure.confidence_intervals import ALPHA, MIN_DEALS, POWER
from bzzz.lab.report.answer import (
    FEW_GAMES,
    Answer,
    Sentence,
    margin,
    more_games,
    too_close,
    topic_names,
)
from bzzz.lab.report.comparison import Comparison, Difference
from bzzz.lab.report.edits import edits
from bzzz.lab.report.effects import Effect, effects_of, has_moved, is_alike
from bzzz.locales import Phrase

# Of these topics an answer says that they are alike, or too close to call, by the metrics of this kind.
_MAIN = {"length": "rounds", "fairness": "order.wins", "points": "source.share", "tension": "lead.comebacks"}
_MAX_WISHES = 3


def comparison_answer(comparison: Comparison) -> Answer:
    a, b = comparison.sides
    changed = edits(a.ruleset, b.ruleset) or [Phrase("lab.edit.none")]
    effects = effects_of(comparison)
    left = {
        topic: differences
        for topic, kind in _MAIN.items()
        if topic not in {effect.topic for effect in effects}
        and (differences := [each for each in comparison.differences if each.metric.kind == kind])
    }
    alike = [topic for topic, differences in left.items() if all(map(is_alike, differences))]
    # What moved, but is left untold because another sentence gives its cause, is not in doubt.
    doubts = {topic: rest for topic, each in left.items() if not any(map(has_moved, each)) and (rest := _doubts(each))}
    needed = more_games(max(map(_games_to_settle, chain(*doubts.values()))) - a.games) if doubts else None
    closing = [Phrase("lab.answer.alike", topics=topic_names(alike))] if alike else []
    closing += [too_close(list(doubts), needed)] if needed else []
    backing = tuple(each.metric.name for topic in (*alike, *doubts) for each in left[topic])

    if effects:
        verdict, first = _verdict(effects, a.games)
        last = [Sentence(_joined(closing), backing)] if closing else []
        return Answer(verdict, [first, *(effect.sentence for effect in effects), *last], changed, needed)
    if a.games < MIN_DEALS * a.plan.games_per_deal:
        return Answer("too_few", [Sentence(Phrase("lab.answer.too_few", count=a.games))], changed)
    verdict = "too_close" if doubts else "same"
    first = Sentence(Phrase(f"lab.verdict.{verdict}", players=a.plan.players))
    return Answer(verdict, [first, Sentence(_joined(closing), backing)], changed, needed)


def _verdict(effects: Sequence[Effect], games: int) -> tuple[str, Sentence]:
    bad, good = (sum(each.sentence.tone == tone for each in effects) for tone in ("bad", "good"))
    backing = tuple(dict.fromkeys(name for each in effects for name in each.sentence.metrics))
    if bad and good:
        return "trade_off", Sentence(Phrase("lab.verdict.trade_off"), backing)
    if bad:
        return "worse", Sentence(Phrase("lab.verdict.worse", count=bad), backing, "bad")
    if games < FEW_GAMES:
        return "too_few", Sentence(Phrase("lab.verdict.early", count=games))
    if good:
        return "better", Sentence(Phrase("lab.verdict.better", count=good), backing, "good")
    wishes = [each.wish for each in effects if each.wish][:_MAX_WISHES]
    return "different", Sentence(Phrase("lab.verdict.different", wishes=wishes), backing)


def _joined(clauses: Sequence[Phrase]) -> Phrase:
    first, *rest = clauses
    return Phrase("lab.answer.both", first=first, second=_joined(rest)) if rest else first


def _doubts(differences: Sequence[Difference]) -> list[Difference]:
    return [each for each in differences if not is_alike(each)]


def _games_to_settle(difference: Difference) -> float:
    """In all, until it is probably either significant or alike, if the difference seen so far is the true one."""
    estimate, quantile = difference.estimate, NormalDist().inv_cdf
    seen, near = abs(estimate.value), margin(difference.metric, difference.a)
    errors_to_differ, errors_to_be_alike = (
        quantile(1 - ALPHA / 2 / tests) + quantile(POWER) for tests in (difference.tests, 1)
    )
    error = max(seen / errors_to_differ, (near - seen) / errors_to_be_alike)
    # A few games show large differences by chance, which would promise too quick an answer.
    error = min(error, near / errors_to_be_alike)
    return estimate.deals * max(1.5, (estimate.standard_error / error) ** 2)
