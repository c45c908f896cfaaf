"""The opening of a comparison: whether to keep the change, and the few significant differences that say why."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import chain
from statistics import NormalDist

from bzzz.game.ruleset.diff import changes
from bzzz.lab.measure.confidence_intervals import ALPHA, MIN_DEALS, POWER, Estimate
from bzzz.lab.report.answer import FEW_GAMES, MAX_SENTENCES, MINOR, Answer, Sentence, margin, more_games
from bzzz.lab.report.comparison import Comparison, Difference
from bzzz.lab.report.edits import edits
from bzzz.lab.report.effects import Effect, effects_of, has_moved, is_alike
from bzzz.lab.report.findings import threshold_tests
from bzzz.lab.report.number_format import whole
from bzzz.lab.run.study import Study
from bzzz.locales import Phrase

# Of these topics an answer says that they are alike, or too close to call, by the metrics of this kind.
_MAIN = {"length": "rounds", "fairness": "order.wins", "points": "source.share", "tension": "lead.comebacks"}
_KEEP = ("better", "different")
_MAX_WISHES = 3


def comparison_answer(comparison: Comparison) -> Answer:
    a, b = comparison.sides
    changed = edits(a.ruleset, b.ruleset) or [Phrase("lab.edit.none")]
    effects = effects_of(comparison)
    if not effects and a.games < MIN_DEALS * a.plan.games_per_deal:
        return Answer("too_few", [Sentence(Phrase("lab.answer.too_few", count=a.games))], changed)
    if not effects and (reason := _limit_out_of_reach(a, b)):
        return Answer("same", [Sentence(Phrase("lab.verdict.same", players=a.plan.players)), reason], changed)

    left = {
        topic: differences
        for topic, kind in _MAIN.items()
        if topic not in {effect.topic for effect in effects}
        and (differences := [each for each in comparison.differences if each.metric.kind == kind])
    }
    alike = [topic for topic, differences in left.items() if all(map(is_alike, differences))]
    # What moved, but is left untold because another sentence gives its cause, is not in doubt.
    doubts = {topic: rest for topic, each in left.items() if not any(map(has_moved, each)) and (rest := _doubts(each))}
    if effects:
        verdict, first = _verdict(effects, a.games)
    else:
        verdict = "too_close" if doubts else "same"
        first = Sentence(Phrase(f"lab.verdict.{verdict}", players=a.plan.players))
    doubts = {topic: each for topic, each in doubts.items() if _could_overturn(verdict, each, b)}

    needed = more_games(max(map(_games_to_settle, chain(*doubts.values()))) - a.games) if doubts else None
    closing = [Phrase("lab.answer.alike", topics=_topic_names(alike))] if alike else []
    if needed:
        key = "lab.answer.could_overturn" if verdict in _KEEP else "lab.answer.too_close"
        closing.append(Phrase(key, topics=_topic_names(doubts), games=whole(needed)))
    # What is alike gives way to an effect, but a doubt does not.
    sentences = [first, *(effect.sentence for effect in effects)][: MAX_SENTENCES - bool(needed)]
    if closing and len(sentences) < MAX_SENTENCES:
        backing = tuple(each.metric.name for topic in (*alike, *doubts) for each in left[topic])
        sentences.append(Sentence(_joined(closing), backing))
    return Answer(verdict, sentences, changed, needed)


def _verdict(effects: Sequence[Effect], games: int) -> tuple[str, Sentence]:
    bad, good = (_deeds(effects, tone) for tone in ("bad", "good"))
    backing = tuple(dict.fromkeys(name for each in effects for name in each.sentence.metrics))
    if bad and good:
        return "trade_off", Sentence(Phrase("lab.verdict.trade_off"), backing)
    if bad:
        return "worse", Sentence(Phrase("lab.verdict.worse", deeds=bad), backing, "bad")
    if games < FEW_GAMES:
        return "too_few", Sentence(Phrase("lab.verdict.early", count=games))
    if good:
        return "better", Sentence(Phrase("lab.verdict.better", deeds=good), backing, "good")
    wishes = [each.wish for each in [each for each in effects if not each.slight] or effects if each.wish]
    return "different", Sentence(Phrase("lab.verdict.different", wishes=wishes[:_MAX_WISHES]), backing)


def _deeds(effects: Sequence[Effect], tone: str) -> list[Phrase]:
    """What the change does to problems, in the words of the sentences that follow."""
    counts = Counter("partly" if each.partly else "wholly" for each in effects if each.sentence.tone == tone)
    return [Phrase(f"lab.verdict.{tone}.{degree}", count=count) for degree, count in counts.items()]


def _could_overturn(verdict: str, doubts: Sequence[Difference], b: Study) -> bool:
    """A problem that is shown stays shown, and advice to keep the change can fall only to a serious new one."""
    if verdict not in _KEEP:
        return verdict not in ("worse", "trade_off")
    names = {each.metric.name for each in doubts}
    tests = (test for test in threshold_tests(b) if test.metric.name in names and test.kind not in MINOR)
    return any(test.is_beyond(bound) for test in tests for bound in test.figure.interval())


def _limit_out_of_reach(a: Study, b: Study) -> Sentence | None:
    """If only the round limit differs and games end before it, the rules that were played were the same.

    The games need not be: `hard` is told how many rounds remain, so a close choice can go the other way.
    """
    if {each.key for each in changes(a.ruleset, b.ruleset)} - {"name"} != {"game.max_rounds"}:
        return None
    limit = min(side.ruleset.game.max_rounds for side in (a, b))
    reached = [sum(games for rounds, games in side.histograms["rounds"].items() if rounds >= limit) for side in (a, b)]
    share = max(reached) / a.games
    estimate = Estimate(share, math.sqrt(share * (1 - share) / a.games), a.games, is_share=True)
    if not estimate.below(margin(a.metrics["round_limit"], share), tests=1):
        return None
    key = "lab.answer.limit.seldom" if any(reached) else "lab.answer.limit.never"
    return Sentence(Phrase(key, count=sum(reached), games=whole(a.games + b.games), round=limit), ("rounds",))


def _topic_names(topics: Iterable[str]) -> list[Phrase]:
    return [Phrase(f"lab.topic.{topic}") for topic in topics]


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
