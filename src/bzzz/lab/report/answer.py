"""The answer is the few sentences that open a report. This module chooses those of a single study."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import Any, Literal, TypeAlias

from bzzz.lab.aims import BY_FINDING
from bzzz.lab.measure.confidence_intervals import MIN_DEALS
from bzzz.lab.measure.counters import SECONDS_PER_DECISION
from bzzz.lab.measure.metrics import Metric
from bzzz.lab.report.charts import Picture, picture
from bzzz.lab.report.findings import Finding, findings
from bzzz.lab.report.number_format import rounded, whole
from bzzz.lab.report.wording import as_sentence, name_of
from bzzz.lab.run.study import Study
from bzzz.locales import Phrase

MAX_SENTENCES = 6
FEW_GAMES = 100
"""Fewer games can show only a glaring problem."""
_MAX_EDITS = 6
_MAX_NAMED = 4

Tone: TypeAlias = Literal["good", "bad", "neutral"]

# By kind of metric, the smallest difference that matters to a designer. Shares are absolute, the others relative.
_MARGINS = {
    "rounds": 0.08,
    "minutes": 0.08,
    "round_limit": 0.02,
    "source.share": 0.03,
    "order.wins": 0.05,
    "score.shared_wins": 0.03,
    "trims.share": 0.02,
    "branch.taken": 0.05,
    "flower.open": 0.03,
    "card.open": 0.03,
}
_SHARE_MARGIN, _RELATIVE_MARGIN = 0.08, 0.15
_MAX_PROBLEMS = 4


@dataclass(frozen=True)
class Sentence:
    clause: Phrase
    metrics: tuple[str, ...] = ()  # the figures that it rests on
    tone: Tone = "neutral"
    picture: Picture | None = None

    def say(self, language: str) -> str:
        return as_sentence(self.clause, language)


@dataclass(frozen=True)
class Answer:
    verdict: str
    sentences: Sequence[Sentence]
    edits: Sequence[Phrase] = ()
    more_games: int | None = None  # that would settle what is too close to call

    def changes(self, language: str) -> list[str]:
        shown = list(self.edits)
        if len(shown) > _MAX_EDITS:
            shown[_MAX_EDITS - 1 :] = [Phrase("lab.edit.more", count=len(shown) - _MAX_EDITS + 1)]
        return [as_sentence(clause, language) for clause in shown]

    def to_json(self, language: str, pictures: bool = False) -> dict[str, Any]:
        sentences = [
            {"text": each.say(language), "tone": each.tone, "metrics": list(each.metrics)}
            | ({"picture": each.picture and each.picture.to_json(language)} if pictures else {})
            for each in self.sentences
        ]
        changes = self.changes(language)
        return {"verdict": self.verdict, "changes": changes, "sentences": sentences, "more_games": self.more_games}


def margin(metric: Metric, usual: float) -> float:
    if metric.is_share:
        return _MARGINS.get(metric.kind, _SHARE_MARGIN)
    return _MARGINS.get(metric.kind, _RELATIVE_MARGIN) * abs(usual)


def by_topic(found: Iterable[Finding]) -> dict[str, list[Finding]]:
    """Groups findings by topic, the weightiest first. A topic keeps only its most serious kind, worst case first."""
    kinds = list(BY_FINDING)
    ranked = sorted(found, key=lambda each: (kinds.index(each.kind), -each.value if each.too_high else each.value))
    topics: dict[str, list[Finding]] = {}
    for finding in ranked:
        alike = topics.setdefault(BY_FINDING[finding.kind].topic, [])
        if not alike or alike[0].kind == finding.kind:
            alike.append(finding)
    return topics


def and_others(clause: Phrase, study: Study, metrics: Sequence[str]) -> Phrase:
    """Extends a clause about the first metric with the subjects of the others, for which it holds too."""
    others = subjects(study, metrics)[1:]
    return Phrase("lab.answer.likewise", clause=clause, others=others) if others else clause


def subjects(study: Study, metrics: Sequence[str]) -> list[Phrase | str]:
    """Names the subjects of these metrics. Twin flowers are named once, and a long list is cut short."""
    names: list[Phrase | str] = []
    for metric in metrics:
        if (name := name_of(study.ruleset, study.metrics[metric])) not in names:
            names.append(name)
    if len(names) > _MAX_NAMED:
        names[_MAX_NAMED - 1 :] = [Phrase("lab.answer.others", count=len(names) - _MAX_NAMED + 1)]
    return names


def more_games(games: float) -> int:
    """Rounds a forecast up to one significant digit, which is all that it has."""
    step: int = 10 ** int(math.log10(max(games, 10)))
    return step * math.ceil(max(games, 10) / step)


def study_answer(study: Study, edits: Sequence[Phrase] = ()) -> Answer:
    if not study.games:
        return Answer("too_few", [Sentence(Phrase("lab.answer.few", count=0))], edits)
    found = findings(study)
    problems = dict(list(by_topic(each for each in found if not each.is_minor).items())[:_MAX_PROBLEMS])
    few, needed = study.games < FEW_GAMES, None if "fairness" in problems else _games_for_fairness(study)
    sentences = [_problem(study, alike) for alike in problems.values()]
    if few:
        key = "lab.answer.few" if study.games < MIN_DEALS else "lab.answer.rough"
        sentences.insert(0, Sentence(Phrase(key, count=study.games)))
    elif not problems:
        sentences.append(Sentence(Phrase("lab.answer.sound"), tone="good"))
    sentences += _descriptions(study, needed, fairness="fairness" not in problems, points="points" not in problems)
    # A flower that takes over starves the others, which is no second problem.
    starved = {"died"} if "took_over" in problems else set()
    minor = by_topic(each for each in found if each.is_minor)
    sentences += [_problem(study, alike) for topic, alike in minor.items() if topic not in {*problems, *starved}]
    verdict = "problems" if problems else "too_few" if few else "sound"
    return Answer(verdict, sentences[:MAX_SENTENCES], edits, needed)


def _problem(study: Study, alike: Sequence[Finding]) -> Sentence:
    names, minor = [finding.metric for finding in alike], alike[0].is_minor
    key = "lab.answer.problem.minor" if minor else "lab.answer.problem"
    clause = Phrase(key, clause=and_others(alike[0].clause, study, names))
    return Sentence(clause, tuple(names), "neutral" if minor else "bad", picture([study], names))


def _descriptions(study: Study, needed: int | None, fairness: bool, points: bool) -> Iterator[Sentence]:
    yield _length(study)
    if fairness and study.games >= MIN_DEALS:
        yield _fairness(study, needed)
    if points and (sources := study.of_kind("source.share")):
        ranked = [metric for metric, figure in sorted(sources, key=lambda each: -each[1].value) if figure.value]
        rough = any(_is_rough(study, metric.name) for metric in ranked)
        shares = [
            Phrase("lab.answer.source", subject=name_of(study.ruleset, each), value=_figure(study, each.name, rough))
            for each in ranked
        ]
        names = tuple(metric.name for metric in ranked)
        yield Sentence(Phrase("lab.answer.sources", shares=shares), names, picture=picture([study], names))
    if "lead.comebacks" in study.figures:
        comebacks, gap = (_figure(study, name) for name in ("lead.comebacks", "score.margin"))
        yield Sentence(Phrase("lab.answer.tension", comebacks=comebacks, gap=gap), ("lead.comebacks", "score.margin"))


def _is_rough(study: Study, name: str) -> bool:
    """Returns whether a figure's interval is wide enough to matter. Fewer than ten games are only described."""
    figure = study.figures[name]
    low, high = figure.interval()
    return figure.deals >= MIN_DEALS and (high - low) / 2 > margin(study.metrics[name], figure.value)


def _figure(study: Study, name: str, rough: bool = False) -> Phrase:
    figure = study.figures[name]
    kind = "share" if figure.is_share else "number"
    if not (rough or _is_rough(study, name)):
        return Phrase(f"lab.answer.{kind}", value=rounded(figure.value, figure.is_share))
    low, high = (rounded(max(bound, 0), figure.is_share) for bound in figure.interval())
    return Phrase(f"lab.answer.{kind}.between", low=low, high=high)


def _length(study: Study) -> Sentence:
    rounds, games = zip(*sorted(study.histograms["rounds"].items()), strict=True)
    reached = list(zip(rounds, accumulate(games), strict=True))
    low = next(length for length, total in reached if total > 0.1 * study.games)
    high = next(length for length, total in reached if total >= 0.9 * study.games)
    clause = Phrase("lab.answer.length", rounds=_figure(study, "rounds"))
    if low < high:
        clause = Phrase("lab.answer.length.spread", clause=clause, low=low, high=high)
    name = "minutes_played" if "minutes_played" in study.figures else "minutes"
    minutes = round(study.figures[name].value)
    clause = Phrase(f"lab.answer.length.{name}", clause=clause, count=minutes, seconds=SECONDS_PER_DECISION)
    return Sentence(clause, ("rounds", name))


def _fairness(study: Study, needed: int | None) -> Sentence:
    places = study.of_kind("order.wins")
    names = tuple(metric.name for metric, _ in places)
    if needed:
        return Sentence(Phrase("lab.answer.fairness.open", games=whole(needed)), names)
    low, high = (rounded(extreme(figure.value for _, figure in places)) for extreme in (min, max))
    clause = Phrase("lab.answer.fair", low=low, high=high, par=rounded(1 / study.plan.players))
    return Sentence(clause, names, picture=picture([study], names))


def _games_for_fairness(study: Study) -> int | None:
    """Returns how many more games would show whether turn order is fair, or None if it is known to be."""
    par, places = 1 / study.plan.players, study.of_kind("order.wins")
    near = margin(places[0][0], par)
    if all(abs(bound - par) <= near for _, figure in places for bound in figure.interval()):
        return None
    # The error at which a place is either shown to be near par, or else found to be off it.
    error = near / 6
    return more_games(max(par * (1 - par) / error**2 - study.games, study.games / 2))
