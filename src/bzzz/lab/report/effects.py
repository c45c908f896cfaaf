"""Chooses, from a comparison's significant differences, the few that matter to a designer. A cause is told once."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import chain, zip_longest

from bzzz import Ruleset
from bzzz.lab.measure.confidence_intervals import MIN_DEALS
from bzzz.lab.measure.counters import SECONDS_PER_DECISION
from bzzz.lab.report.answer import MAX_SENTENCES, MINOR, Sentence, Tone, and_others, by_topic, margin, picture, subjects
from bzzz.lab.report.comparison import Comparison, Difference
from bzzz.lab.report.findings import AGAINST_MEDIAN, Finding, findings, threshold_tests
from bzzz.lab.report.names import FLOWER_GROUPS, name_in_both, name_of
from bzzz.lab.report.number_format import rounded
from bzzz.lab.run.study import Study
from bzzz.locales import Phrase

_MAX_PROBLEMS = 3
_SOURCE_OF = {"flower": "fixed", "card": "seasonal"}


@dataclass(frozen=True)
class Effect:
    """A significant difference that is large enough to matter, or a problem of a flower that only one side has."""

    topic: str
    sentence: Sentence
    wish: Phrase | None = None  # what a designer who keeps the change must want; a problem has none
    slight: bool = False  # whether it is too small for the verdict to name beside a larger one
    partly: bool = False  # of a problem: both sides have it


def effects_of(comparison: Comparison) -> list[Effect]:
    return _Chooser(comparison).chosen()


def is_alike(difference: Difference) -> bool:
    """An equivalence test. It needs no correction for the number of tests, since a topic must pass all of its own."""
    estimate, near = difference.estimate, margin(difference.metric, difference.a)
    return estimate.deals >= MIN_DEALS and all(abs(bound) <= near for bound in estimate.interval())


def has_moved(difference: Difference) -> bool:
    return difference.significant and not is_alike(difference)


class _Chooser:
    def __init__(self, comparison: Comparison) -> None:
        self.a, self.b = self.sides = comparison.sides
        self.moved = {each.metric.name: each for each in comparison.differences if has_moved(each)}
        self.edited = _edited(self.a.ruleset, self.b.ruleset)

    def chosen(self) -> list[Effect]:
        """Problems first. There is room for the verdict before them."""
        problems = self._problems()
        told = {self._subject(name) for each in problems for name in each.sentence.metrics}
        flowers, length = self._edited_flowers(), self._length()
        # Points that an edited flower gains or loses are told of the flower, and not again of its source.
        causes = told & self.edited | ({self._subject(flowers.sentence.metrics[0])} if flowers else set())
        points = self._sources({_SOURCE_OF.get(group) for group, _ in causes})
        others = [flowers, length, self._first("fairness", "order.wins"), points, self._tension(bool(length))]
        others.append(self._first("skill", "skill.wins"))
        if not (problems or flowers or points):
            others += [self._other_flowers(), None if length else self._first("scores", "score.winner")]
        fresh = [each for each in others if each and self._subject(each.sentence.metrics[0]) not in told]
        return [*problems, *fresh][: MAX_SENTENCES - 1]

    def _rises(self, name: str) -> bool:
        return self.moved[name].b > self.moved[name].a

    def _subject(self, name: str) -> tuple[str, str]:
        metric = self.b.metrics.get(name) or self.a.metrics[name]
        return metric.group, "" if metric.group == "order" else metric.subject or metric.measure

    def _problems(self) -> list[Effect]:
        """Those that the change brings or mends. Almost any change nudges some minor one, so few of those count."""
        brought, mended = self._own_findings(self.b, self.a), self._own_findings(self.a, self.b)
        serious = {self._subject(each.metric) for each in (*brought, *mended) if each.kind not in MINOR}

        def counts(finding: Finding, side_effects: bool) -> bool:
            subject = self._subject(finding.metric)
            if subject in serious:  # a flower that now pays too much is no better for having paid too little
                return finding.kind not in MINOR
            if subject in self.edited:
                return True
            return side_effects and finding.metric in self.moved and _is_large(self.moved[finding.metric])

        bad = by_topic(each for each in brought if counts(each, side_effects=not serious & self.edited))
        good = by_topic(each for each in mended if counts(each, side_effects=False))
        both = zip_longest(
            (self._problem(topic, alike, "bad") for topic, alike in bad.items()),
            (self._problem(topic, alike, "good") for topic, alike in good.items()),
        )
        return list(filter(None, chain(*both)))[:_MAX_PROBLEMS]

    def _own_findings(self, side: Study, other: Study) -> list[Finding]:
        """Those that the other side has not, or has significantly less."""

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
        """Where the problem comes or goes is bigger news than where it only grows or shrinks."""
        side, other = (self.b, self.a) if tone == "bad" else (self.a, self.b)
        kind = alike[0].kind
        tests, others = ({t.metric.name: t for t in threshold_tests(each) if t.kind == kind} for each in (side, other))
        shared = {name for name, test in others.items() if test.is_beyond(test.figure.value)}
        wholly, partly = ([each for each in alike if (each.metric in shared) == both] for both in (False, True))
        first, told = (wholly or partly)[0], [each.metric for each in wholly or partly]
        compared = first.metric in self.moved and first.metric in tests
        clause = first.clause
        if compared:
            test, figure = tests[first.metric], other.figures[first.metric]
            subject = name_in_both(side.ruleset, other.ruleset, test.metric, "before" if tone == "bad" else "after")
            key = f"lab.answer.{tone}.{'up' if self._rises(first.metric) else 'down'}"
            clause = Phrase(key, clause=test.clause(subject), value=rounded(figure.value, figure.is_share))
            if kind in AGAINST_MEDIAN and first.metric in others:
                medians = [rounded(each[first.metric].reference, False) for each in (tests, others)]
                b, a = medians if tone == "bad" else reversed(medians)
                clause = Phrase(
                    "lab.answer.median.stays" if a == b else "lab.answer.median.moves", clause=clause, a=a, b=b
                )
        clause = and_others(clause, side, told)
        if wholly and partly:
            also = [each.metric for each in partly]
            clause, told = Phrase(f"lab.answer.{tone}.also", clause=clause, others=subjects(side, also)), told + also
        clause = Phrase(f"lab.answer.{tone}.{'wholly' if wholly else 'partly'}", clause=clause)
        return Effect(topic, Sentence(clause, tuple(told), tone, picture(self.sides, told)), partly=not wholly)

    @staticmethod
    def _renamed(side: Study, other: Study, name: str) -> bool:
        """Whether the other side has this very flower, under an id of its own."""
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
        """The largest first."""
        found = [each for each in self.moved.values() if each.metric.kind in kinds]
        return sorted(found, key=lambda each: -abs(each.b - each.a))

    def _effect(self, topic: str, key: str, alike: Sequence[Difference]) -> Effect:
        """Tells the first difference, and names the subjects of the others."""
        first, names = alike[0], [each.metric.name for each in alike]
        key = f"{key}.{'up' if first.b > first.a else 'down'}"
        subject = name_in_both(self.b.ruleset, self.a.ruleset, first.metric)
        clause = and_others(Phrase(f"lab.effect.{key}", subject=subject, **_figures(first)), self.b, names)
        sentence = Sentence(clause, tuple(names), picture=picture(self.sides, names))
        return Effect(topic, sentence, Phrase(f"lab.wish.{key}", subject=name_of(self.b.ruleset, first.metric)))

    def _first(self, topic: str, kind: str) -> Effect | None:
        found = self._of_kind(kind)
        return self._effect(topic, kind, found[:1]) if found else None

    def _length(self) -> Effect | None:
        """A change can make rounds slower without adding any."""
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
        return Effect("length", sentence, Phrase(f"lab.wish.rounds.{way}"))

    def _sources(self, explained: set[str | None]) -> Effect | None:
        """The source that moved most is the cause. The others only make room for it."""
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
        """Longer games have more changes of lead, and higher scores wider margins, without being any tenser."""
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
    """Those that go the way of the first."""
    return [each for each in differences if (each.b > each.a) == (differences[0].b > differences[0].a)]


def _figures(difference: Difference) -> dict[str, Phrase | str]:
    share = difference.metric.is_share
    return {"a": rounded(difference.a, share), "b": rounded(difference.b, share)}


def _is_large(difference: Difference) -> bool:
    """Whether it was halved or doubled."""
    return max(difference.a, difference.b) >= 2 * min(difference.a, difference.b)


def _edited(a: Ruleset, b: Ruleset) -> set[tuple[str, str]]:
    """The groups and subjects of the metrics whose own rules differ."""
    edited = {("source", source) for source in ("comb", "branch") if getattr(a, source) != getattr(b, source)}
    if a.branch != b.branch:
        edited |= {("branch", str(space)) for each in (a, b) for space, _ in enumerate(each.branch.spaces, 1)}
    for group, first, second in (("flower", a.flowers, b.flowers), ("card", a.cards, b.cards)):
        edited |= {(group, each.id) for each in (*first, *second) if (each in first) != (each in second)}
    return edited
