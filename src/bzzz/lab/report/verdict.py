"""Chooses a comparison's answer: what the change does to each aim, and so whether to keep it."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from bzzz.game.text.edits import edits
from bzzz.lab.aims import DEPENDS_ON_BOT, margin
from bzzz.lab.measure.confidence_intervals import MIN_DEALS
from bzzz.lab.report.answer import (
    MAX_SENTENCES,
    Answer,
    Sentence,
    Subject,
    Tone,
    and_others,
    bots_doing,
    by_topic,
    edited_subjects,
    too_early,
)
from bzzz.lab.report.charts import picture
from bzzz.lab.report.comparison import Difference, PairedComparison
from bzzz.lab.report.findings import Check, checks_of
from bzzz.lab.report.number_format import rounded
from bzzz.lab.report.wording import name_of
from bzzz.lab.run.study import Study
from bzzz.locales import Phrase

_FEW_GAMES = 100  # fewer are no ground for keeping a change
_WORST = 3  # margins; when harms are weighed against gains, no figure counts for more
_MAIN = ("rounds", "source.share", "score.winner")  # two rulesets are the same only if these are alike
_EFFECTS = (*_MAIN, "lead.comebacks", "skill.wins")
_TONES: Mapping[str, Tone] = {"worse": "bad", "better": "good"}


@dataclass
class _Shortfalls:
    """These are the checks on which one side of a comparison does worse than the other."""

    certain: list[Check] = field(default_factory=list)
    possible: list[Check] = field(default_factory=list)
    tipped: list[Check] = field(default_factory=list)  # just out of bounds on this side only, perhaps by chance


def comparison_answer(comparison: PairedComparison) -> Answer:
    a, b = comparison.sides
    before, after, edited = checks_of(a), checks_of(b), edited_subjects(a.ruleset, b.ruleset)
    differences = {each.metric.name: each for each in comparison.differences}
    if recheck := comparison.study.recheck:
        differences |= {each.metric.name: each for each in PairedComparison(recheck).of_kind(*DEPENDS_ON_BOT.metrics)}
    harms, gains = _shortfalls(after, before, differences, 1), _shortfalls(before, after, differences, -1)
    watched = [each for each in differences.values() if _is_effect(each, edited)]
    moved = [each for each in watched if each.significant and not _is_alike(each, b)]
    unlike = [each for each in watched if (b.running or each.metric.kind in _MAIN) and not _is_alike(each, b)]

    doubts = harms.possible + (harms.tipped if gains.certain else gains.possible if b.running else [])
    lost = _badness(after) - _badness(before)
    if harms.certain and b.running and (gains.certain or gains.possible) and lost < 1:
        verdict = "too_few"  # the gains may yet outweigh the harm
    elif harms.certain:
        verdict = "trade_off" if gains.certain and lost < 0 else "worse"
    elif doubts or b.games < _FEW_GAMES:
        verdict = "too_few"
    else:
        verdict = "better" if gains.certain else "different" if moved else "too_few" if unlike else "same"

    needed, first = None, Sentence(Phrase(f"lab.verdict.{verdict}"), tone=_TONES.get(verdict, "neutral"))
    if verdict == "too_few":
        names = {each.metric.name for each in unlike}
        first, needed = too_early(b, doubts or [check for check in after if check.metric.name in names])
    bad = [_problem(alike, before, "bad") for alike in by_topic(harms.certain, edited)]
    good = [_problem(alike, after, "good") for alike in by_topic(gains.certain, edited)]
    named = {name for sentence in (*bad, *good) for name in sentence.metrics}
    effects = () if harms.certain else _effects([each for each in moved if each.metric.name not in named], a, b)
    sentences = [first, *bad[: MAX_SENTENCES - 1 - (verdict == "trade_off")], *good, *effects, *bots_doing(b, after)]
    changed = edits(a.ruleset, b.ruleset) or [Phrase("lab.edit.none")]
    return Answer(verdict, sentences[:MAX_SENTENCES], changed, needed)


def _shortfalls(
    own: Sequence[Check], others: Sequence[Check], differences: Mapping[str, Difference], sign: int
) -> _Shortfalls:
    """Finds where `own` is further out of bounds than `others`. `sign` is 1 if `own` is side B, and -1 if it is A."""
    found = _Shortfalls()
    for check in own:
        other, difference = _counterpart(check, others), differences.get(check.metric.name)
        crossed = other is None or other.excess * check.excess <= 0
        if other is None or difference is None or check.impossible:
            if check.missed and (crossed or (check.impossible and not (other and other.impossible))):
                found.certain.append(check)
            elif check.is_open and crossed:
                found.possible.append(check)
            continue
        near = margin(check.metric, min(difference.a, difference.b))
        outwards = sign * difference.estimate.value * (1 if check.excess > 0 else -1)
        shown = difference.significant and outwards > (near / 2 if crossed else near)
        # A bound that follows the median can be crossed by a figure that has not moved.
        overtaken = check.target.aim.scale == "times_median" and other.holds and abs(check.excess) > 1
        low, high = sorted(sign * end for end in difference.estimate.interval(check.study.tests(1)))
        may_fall, may_rise = check.reach[0] < -1 and low < -near, check.reach[1] > 1 and high > near
        if check.missed and (shown or overtaken):
            found.certain.append(check)
        elif (check.excess and (shown or overtaken)) or ((may_fall or may_rise) and not check.is_rare):
            found.possible.append(check)
        elif check.excess and crossed and not check.is_rare:
            found.tipped.append(check)
    return found


def _counterpart(check: Check, others: Sequence[Check]) -> Check | None:
    """Returns the other side's check of the same thing. A flower that was only given another id is the same thing."""
    same_aim = [other for other in others if other.target.aim is check.target.aim]
    by_name = (other for other in same_aim if other.metric.name == check.metric.name)
    by_terms = (other for other in same_aim if _terms(other) == _terms(check) is not None)
    return next(by_name, None) or next(by_terms, None)


def _terms(check: Check) -> object:
    if check.metric.group not in ("flower", "card"):
        return None
    flower = check.study.ruleset.flower(check.metric.subject)
    return check.metric.kind, flower.condition, flower.face_value


def _badness(checks: Sequence[Check]) -> float:
    """Adds up how far out of bounds a side is, with each aim counted once, by its worst figure."""
    worst: dict[str, float] = {}
    for check in (check for check in checks if check.excess and (check.missed or not check.is_rare)):
        excess = _WORST if check.impossible else min(abs(check.excess), _WORST)
        worst[check.target.aim.name] = max(excess, worst.get(check.target.aim.name, 0))
    return sum(worst.values())


def _is_effect(difference: Difference, edited: Collection[Subject]) -> bool:
    metric = difference.metric
    return metric.kind in _EFFECTS or (metric.measure in ("used", "pay") and (metric.group, metric.subject) in edited)


def _is_alike(difference: Difference, study: Study) -> bool:
    """Tests for equivalence. It needs no correction for the number of tests, since all of them must pass."""
    estimate, near = difference.estimate, margin(difference.metric, difference.a)
    return estimate.deals >= MIN_DEALS and all(abs(end) <= near for end in estimate.interval(study.tests(1)))


def _problem(alike: Sequence[Check], others: Sequence[Check], tone: Tone) -> Sentence:
    """Words a topic's problem, which the change brings if the tone is bad and mends if it is good."""
    first, names = alike[0], tuple(check.metric.name for check in alike)
    other, clause = _counterpart(first, others), first.finding().clause
    if other and not first.impossible:
        value = rounded(other.figure.value, first.metric.is_share)
        clause = Phrase(f"lab.answer.{tone}.against", clause=first.clause(), value=value, aim=first.bound())
    degree = "partly" if other and other.excess * first.excess > 0 and not first.impossible else "wholly"
    clause = Phrase(f"lab.answer.{tone}.{degree}", clause=and_others(clause, first.study, names))
    sides = [first.study, other.study][:: 1 if tone == "good" else -1] if other else [first.study]
    return Sentence(clause, names, tone, picture(sides, names), first)


def _effects(moved: Sequence[Difference], a: Study, b: Study) -> Iterator[Sentence]:
    """Words the largest difference of each kind that takes nothing out of bounds."""
    kinds: dict[str, Difference] = {}
    for each in sorted(moved, key=lambda each: -abs(each.b - each.a) / margin(each.metric, each.a)):
        kinds.setdefault(each.metric.kind.replace("card.", "flower."), each)
    for kind, each in kinds.items():
        figures = {side: rounded(value, each.metric.is_share) for side, value in (("a", each.a), ("b", each.b))}
        key = f"lab.effect.{kind}.{'up' if each.b > each.a else 'down'}"
        clause, names = Phrase(key, subject=name_of(b.ruleset, each.metric), **figures), (each.metric.name,)
        yield Sentence(clause, names, picture=picture([a, b], names))
