"""Chooses a comparison's answer: whether to keep the change, and the few significant differences that say why."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import chain, zip_longest
from statistics import NormalDist

from bzzz import Ruleset
from bzzz.game.ruleset.diff import changes
from bzzz.lab.measure.confidence_intervals import ALPHA, MIN_DEALS, POWER, Estimate
from bzzz.lab.measure.counters import SECONDS_PER_DECISION
from bzzz.lab.report.answer import (
    FEW_GAMES,
    MAX_SENTENCES,
    Answer,
    Sentence,
    Tone,
    and_others,
    by_topic,
    margin,
    more_games,
    subjects,
)
from bzzz.lab.report.charts import picture
from bzzz.lab.report.comparison import Difference, PairedComparison
from bzzz.lab.report.findings import Finding, findings, threshold_tests
from bzzz.lab.report.number_format import rounded, whole
from bzzz.lab.report.wording import FLOWER_GROUPS, edits, name_in_both, name_of
from bzzz.lab.run.study import Study
from bzzz.locales import Phrase

# Of these topics an answer says that they are alike, or too close to call, by the metrics of this kind.
_MAIN = {"length": "rounds", "fairness": "order.wins", "points": "source.share", "tension": "lead.comebacks"}
_KEEP = ("better", "different")
_MAX_PREFERENCES = 3
_MAX_CHANGED_PROBLEMS = 3
_SOURCE_OF = {"flower": "fixed", "card": "seasonal"}


@dataclass(frozen=True)
class Effect:
    """An effect is a significant difference large enough to matter, or a problem of a flower that only one side has."""

    topic: str
    sentence: Sentence
    preference: Phrase | None = None  # what a designer who keeps the change must want; a problem has none
    slight: bool = False  # whether it is too small for the verdict to name beside a larger one
    partly: bool = False  # of a problem: both sides have it


def comparison_answer(comparison: PairedComparison) -> Answer:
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
    bad, good = (_consequences(effects, tone) for tone in ("bad", "good"))
    backing = tuple(dict.fromkeys(name for each in effects for name in each.sentence.metrics))
    if bad and good:
        return "trade_off", Sentence(Phrase("lab.verdict.trade_off"), backing)
    if bad:
        return "worse", Sentence(Phrase("lab.verdict.worse", consequences=bad), backing, "bad")
    if games < FEW_GAMES:
        return "too_few", Sentence(Phrase("lab.verdict.early", count=games))
    if good:
        return "better", Sentence(Phrase("lab.verdict.better", consequences=good), backing, "good")
    preferences = [
        each.preference for each in [each for each in effects if not each.slight] or effects if each.preference
    ]
    return "different", Sentence(Phrase("lab.verdict.different", preferences=preferences[:_MAX_PREFERENCES]), backing)


def _consequences(effects: Sequence[Effect], tone: str) -> list[Phrase]:
    """Says what the change does to problems, in the words of the sentences that follow."""
    counts = Counter("partly" if each.partly else "wholly" for each in effects if each.sentence.tone == tone)
    return [Phrase(f"lab.verdict.{tone}.{degree}", count=count) for degree, count in counts.items()]


def _could_overturn(verdict: str, doubts: Sequence[Difference], b: Study) -> bool:
    """Returns whether more games could change the verdict.

    A problem that is shown stays shown, and only a serious new one can overturn the advice to keep the change.
    """
    if verdict not in _KEEP:
        return verdict not in ("worse", "trade_off")
    names = {each.metric.name for each in doubts}
    tests = (test for test in threshold_tests(b) if test.metric.name in names and not test.aim.minor)
    return not all(test.target.contains(bound) for test in tests for bound in test.figure.interval())


def _limit_out_of_reach(a: Study, b: Study) -> Sentence | None:
    """Says so if only the round limit differs and games end before it, so that the same rules were played.

    The games may still differ: `hard` is told how many rounds remain, so a close choice can go the other way.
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
    """Returns the total games that would probably settle a difference, if its estimate is the true value."""
    estimate, quantile = difference.estimate, NormalDist().inv_cdf
    seen, near = abs(estimate.value), margin(difference.metric, difference.a)
    errors_to_differ, errors_to_be_alike = (
        quantile(1 - ALPHA / 2 / tests) + quantile(POWER) for tests in (difference.tests, 1)
    )
    error = max(seen / errors_to_differ, (near - seen) / errors_to_be_alike)
    # A few games show large differences by chance, which would promise too quick an answer.
    error = min(error, near / errors_to_be_alike)
    return estimate.deals * max(1.5, (estimate.standard_error / error) ** 2)


def effects_of(comparison: PairedComparison) -> list[Effect]:
    return _Chooser(comparison).chosen()


def is_alike(difference: Difference) -> bool:
    """Tests for equivalence. It needs no correction for the number of tests, since a topic must pass all of its own."""
    estimate, near = difference.estimate, margin(difference.metric, difference.a)
    return estimate.deals >= MIN_DEALS and all(abs(bound) <= near for bound in estimate.interval())


def has_moved(difference: Difference) -> bool:
    return difference.significant and not is_alike(difference)


class _Chooser:
    def __init__(self, comparison: PairedComparison) -> None:
        self.a, self.b = self.sides = comparison.sides
        self.moved = {each.metric.name: each for each in comparison.differences if has_moved(each)}
        self.edited = _edited(self.a.ruleset, self.b.ruleset)

    def chosen(self) -> list[Effect]:
        """Returns the effects to name, with the problems first, and leaves room for the verdict before them."""
        problems = self._problems()
        named = {self._subject(name) for each in problems for name in each.sentence.metrics}
        flowers, length = self._edited_flowers(), self._length()
        # Points that an edited flower gains or loses are told of the flower, and not again of its source.
        causes = named & self.edited | ({self._subject(flowers.sentence.metrics[0])} if flowers else set())
        points = self._sources({_SOURCE_OF.get(group) for group, _ in causes})
        others = [flowers, length, self._first("fairness", "order.wins"), points, self._tension(bool(length))]
        others.append(self._first("skill", "skill.wins"))
        if not (problems or flowers or points):
            others += [self._other_flowers(), None if length else self._first("scores", "score.winner")]
        fresh = [each for each in others if each and self._subject(each.sentence.metrics[0]) not in named]
        return [*problems, *fresh][: MAX_SENTENCES - 1]

    def _rises(self, name: str) -> bool:
        return self.moved[name].b > self.moved[name].a

    def _subject(self, name: str) -> tuple[str, str]:
        metric = self.b.metrics.get(name) or self.a.metrics[name]
        return metric.group, "" if metric.group == "order" else metric.subject or metric.measure

    def _problems(self) -> list[Effect]:
        """Returns the problems that the change brings or mends. Any change nudges minor ones, so few of them count."""
        brought, mended = self._own_findings(self.b, self.a), self._own_findings(self.a, self.b)
        serious = {self._subject(each.metric) for each in (*brought, *mended) if not each.is_minor}

        def counts(finding: Finding, side_effects: bool) -> bool:
            subject = self._subject(finding.metric)
            if subject in serious:  # a flower that now pays too much is no better for having paid too little
                return not finding.is_minor
            if subject in self.edited:
                return True
            return side_effects and finding.metric in self.moved and _is_large(self.moved[finding.metric])

        bad = by_topic(each for each in brought if counts(each, side_effects=not serious & self.edited))
        good = by_topic(each for each in mended if counts(each, side_effects=False))
        both = zip_longest(
            (self._problem(topic, alike, "bad") for topic, alike in bad.items()),
            (self._problem(topic, alike, "good") for topic, alike in good.items()),
        )
        return list(filter(None, chain(*both)))[:_MAX_CHANGED_PROBLEMS]

    def _own_findings(self, side: Study, other: Study) -> list[Finding]:
        """Returns the findings that the other side lacks, or has significantly less."""

        def is_own(finding: Finding) -> bool:
            if finding.metric not in other.metrics:
                return not self._renamed(side, other, finding.metric)
            if finding.kind == "never_pays":
                return ("never_pays", finding.metric) not in {(each.kind, each.metric) for each in findings(other)}
            return (
                finding.metric in self.moved and (self._rises(finding.metric) == (side is self.b)) == finding.too_high
            )

        return list(filter(is_own, findings(side)))

    def _problem(self, topic: str, alike: Sequence[Finding], tone: Tone) -> Effect:
        """Words one topic's problem. Subjects that gain or lose it come before those where it only grows or shrinks."""
        side, other = (self.b, self.a) if tone == "bad" else (self.a, self.b)
        kind = alike[0].kind
        tests, others = (
            {t.metric.name: t for t in threshold_tests(each) if t.aim.finding == kind} for each in (side, other)
        )
        shared = {name for name, test in others.items() if not test.target.contains(test.figure.value)}
        wholly, partly = ([each for each in alike if (each.metric in shared) == both] for both in (False, True))
        first, named = (wholly or partly)[0], [each.metric for each in wholly or partly]
        compared = first.metric in self.moved and first.metric in tests
        clause = first.clause
        if compared:
            test, figure = tests[first.metric], other.figures[first.metric]
            subject = name_in_both(side.ruleset, other.ruleset, test.metric, "before" if tone == "bad" else "after")
            key = f"lab.answer.{tone}.{'up' if self._rises(first.metric) else 'down'}"
            clause = Phrase(key, clause=test.clause(subject), value=rounded(figure.value, figure.is_share))
            if test.aim.scale == "times_median" and first.metric in others:
                medians = [rounded(each[first.metric].target.reference, False) for each in (tests, others)]
                b, a = medians if tone == "bad" else reversed(medians)
                clause = Phrase(
                    "lab.answer.median.stays" if a == b else "lab.answer.median.moves", clause=clause, a=a, b=b
                )
        clause = and_others(clause, side, named)
        if wholly and partly:
            also = [each.metric for each in partly]
            clause, named = Phrase(f"lab.answer.{tone}.also", clause=clause, others=subjects(side, also)), named + also
        clause = Phrase(f"lab.answer.{tone}.{'wholly' if wholly else 'partly'}", clause=clause)
        return Effect(topic, Sentence(clause, tuple(named), tone, picture(self.sides, named)), partly=not wholly)

    @staticmethod
    def _renamed(side: Study, other: Study, name: str) -> bool:
        """Returns whether the other side has this very flower under another id."""
        metric = side.metrics[name]
        if metric.group not in FLOWER_GROUPS:
            return False
        flower = side.ruleset.flower(metric.subject)
        return any(
            (each.condition, each.face_value) == (flower.condition, flower.face_value)
            for each in (other.ruleset.flowers if metric.group == "flower" else other.ruleset.cards)
            if f"{metric.group}.{each.id}.{metric.measure}" not in side.metrics
        )

    def _of_kind(self, *kinds: str) -> list[Difference]:
        """Returns the differences of these kinds that have moved, the largest first."""
        found = [each for each in self.moved.values() if each.metric.kind in kinds]
        return sorted(found, key=lambda each: -abs(each.b - each.a))

    def _effect(self, topic: str, key: str, alike: Sequence[Difference]) -> Effect:
        """Words the first difference, and names the subjects of the others."""
        first, names = alike[0], [each.metric.name for each in alike]
        key = f"{key}.{'up' if first.b > first.a else 'down'}"
        subject = name_in_both(self.b.ruleset, self.a.ruleset, first.metric)
        clause = and_others(Phrase(f"lab.effect.{key}", subject=subject, **_figures(first)), self.b, names)
        sentence = Sentence(clause, tuple(names), picture=picture(self.sides, names))
        return Effect(topic, sentence, Phrase(f"lab.preference.{key}", subject=name_of(self.b.ruleset, first.metric)))

    def _first(self, topic: str, kind: str) -> Effect | None:
        found = self._of_kind(kind)
        return self._effect(topic, kind, found[:1]) if found else None

    def _length(self) -> Effect | None:
        """Returns the effect on rounds and minutes. A change can make rounds slower without adding any."""
        rounds, minutes = self._first("length", "rounds"), self.moved.get("minutes")
        if not minutes or round(minutes.a) == round(minutes.b):
            return rounds
        estimate = Phrase("lab.effect.minutes", a=round(minutes.a), b=round(minutes.b), seconds=SECONDS_PER_DECISION)
        way = "up" if self._rises("minutes") else "down"
        if rounds:
            clause = Phrase("lab.effect.in_minutes", clause=rounds.sentence.clause, minutes=estimate)
            return replace(rounds, sentence=replace(rounds.sentence, clause=clause, metrics=("rounds", "minutes")))
        clause = Phrase(f"lab.effect.minutes.{way}", minutes=estimate)
        sentence = Sentence(clause, ("minutes",), picture=picture(self.sides, ["minutes"]))
        return Effect("length", sentence, Phrase(f"lab.preference.rounds.{way}"))

    def _sources(self, explained: set[str | None]) -> Effect | None:
        """Returns the effect on the source of points that moved most. The other sources only make room for it."""
        found = self._of_kind("source.share")
        if not found or found[0].metric.subject in explained:
            return None
        slight = abs(found[0].b - found[0].a) < 2 * margin(found[0].metric, found[0].a)
        effect = replace(self._effect("points", "source.share", found[:1]), slight=slight)
        opposite = [each for each in found if (each.b > each.a) != (found[0].b > found[0].a)]
        if not opposite:
            return effect
        other = opposite[0]
        subject = name_of(self.b.ruleset, other.metric)
        key = "lab.effect.source.cost" if other.b < other.a else "lab.effect.source.gain"
        clause = Phrase(key, clause=effect.sentence.clause, subject=subject, **_figures(other))
        metrics = (*effect.sentence.metrics, other.metric.name)
        return replace(effect, sentence=replace(effect.sentence, clause=clause, metrics=metrics))

    def _tension(self, length_moved: bool) -> Effect | None:
        """Returns the effect on how close games are.

        Longer games have more changes of lead, and higher scores wider margins, without being any tenser.
        """
        if comebacks := self._first("tension", "lead.comebacks"):
            return comebacks
        if gap := self.moved.get("score.margin"):
            a, b = (side.figures["score.winner"].value for side in self.sides)
            before, after = gap.a / (a or math.inf), gap.b / (b or math.inf)
            if (after > before) == (gap.b > gap.a) and abs(after - before) > margin(gap.metric, before):
                return self._first("tension", "score.margin")
        return None if length_moved else self._first("tension", "lead.changes")

    def _edited_flowers(self) -> Effect | None:
        for measure in ("used", "pay"):
            found = self._of_kind(f"flower.{measure}", f"card.{measure}")
            if own := [each for each in found if (each.metric.group, each.metric.subject) in self.edited]:
                return self._effect("flowers", f"flower.{measure}", _one_way(own))
        return None

    def _other_flowers(self) -> Effect | None:
        found = self._of_kind("flower.used", "card.used")
        large = [each for each in found if _is_large(each)]
        return self._effect("flowers", "flower.used", _one_way(large)) if large else None


def _one_way(differences: Sequence[Difference]) -> list[Difference]:
    """Returns the differences that go the same way as the first."""
    return [each for each in differences if (each.b > each.a) == (differences[0].b > differences[0].a)]


def _figures(difference: Difference) -> dict[str, Phrase | str]:
    share = difference.metric.is_share
    return {"a": rounded(difference.a, share), "b": rounded(difference.b, share)}


def _is_large(difference: Difference) -> bool:
    """Returns whether the figure was halved or doubled."""
    return max(difference.a, difference.b) >= 2 * min(difference.a, difference.b)


def _edited(a: Ruleset, b: Ruleset) -> set[tuple[str, str]]:
    """Returns the groups and subjects of the metrics whose own rules differ."""
    edited = {("source", source) for source in ("comb", "branch") if getattr(a, source) != getattr(b, source)}
    if a.branch != b.branch:
        edited |= {("branch", str(space)) for each in (a, b) for space, _ in enumerate(each.branch.spaces, 1)}
    for group, first, second in (("flower", a.flowers, b.flowers), ("card", a.cards, b.cards)):
        edited |= {(group, each.id) for each in (*first, *second) if (each in first) != (each in second)}
    return edited
