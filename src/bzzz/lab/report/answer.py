"""The few sentences that open a study or a comparison, and what the two ways of choosing them share."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple, TypeAlias

from bzzz.lab.measure.metrics import Metric
from bzzz.lab.report.findings import Finding
from bzzz.lab.report.names import as_sentence, heading_of, name_of
from bzzz.lab.report.number_format import rounded
from bzzz.lab.run.study import Study
from bzzz.locales import Phrase

MAX_SENTENCES = 6
FEW_GAMES = 100
"""Fewer can show only a glaring problem."""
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

_PROBLEMS = {
    "length": "endless round_limit",
    "fairness": "order_wins order_loses",
    "took_over": "overpays jackpot",
    "died": "never_pays rarely_pays unused little_used underpays lingers",
    "points": "source_large source_small",
    "tension": "runaway ties luck",
    "branch": "branch_rushed branch_unused",
    "play": "no_trims hoarding",
}
MINOR = {
    "little_used",
    "underpays",
    "lingers",
    "source_small",
    "branch_rushed",
    "branch_unused",
    "no_trims",
    "hoarding",
}
"""The kinds of finding that a good game can live with."""
_TOPIC_OF = {kind: topic for topic, kinds in _PROBLEMS.items() for kind in kinds.split()}


class Bar(NamedTuple):
    side: str
    text: Phrase | str
    length: float  # a percentage of the longest


class Row(NamedTuple):
    label: Phrase | str
    bars: list[Bar]


class Picture(NamedTuple):
    caption: Phrase | None
    rows: list[Row]

    def to_json(self, language: str) -> dict[str, Any]:
        def say(what: Phrase | str) -> str:
            return what if isinstance(what, str) else what.say(language)

        rows = [
            {"label": say(label), "bars": [bar._asdict() | {"text": say(bar.text)} for bar in bars]}
            for label, bars in self.rows
        ]
        return {"caption": say(self.caption or ""), "rows": rows}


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
        told = {"changes": self.changes(language), "sentences": sentences}
        return {"verdict": self.verdict, **told, "more_games": self.more_games}


def margin(metric: Metric, usual: float) -> float:
    if metric.is_share:
        return _MARGINS.get(metric.kind, _SHARE_MARGIN)
    return _MARGINS.get(metric.kind, _RELATIVE_MARGIN) * abs(usual)


def by_topic(found: Iterable[Finding]) -> dict[str, list[Finding]]:
    """The topics that matter most come first. Of each, only the most serious kind is kept, worst case first."""
    kinds = list(_TOPIC_OF)
    ranked = sorted(found, key=lambda each: (kinds.index(each.kind), -each.value if each.too_high else each.value))
    topics: dict[str, list[Finding]] = {}
    for finding in ranked:
        alike = topics.setdefault(_TOPIC_OF[finding.kind], [])
        if not alike or alike[0].kind == finding.kind:
            alike.append(finding)
    return topics


def and_others(clause: Phrase, study: Study, metrics: Sequence[str]) -> Phrase:
    """The clause is about the first metric, and holds for the rest too."""
    others = subjects(study, metrics)[1:]
    return Phrase("lab.answer.likewise", clause=clause, others=others) if others else clause


def subjects(study: Study, metrics: Sequence[str]) -> list[Phrase | str]:
    """Twins are named once."""
    names: list[Phrase | str] = []
    for metric in metrics:
        if (name := name_of(study.ruleset, study.metrics[metric])) not in names:
            names.append(name)
    if len(names) > _MAX_NAMED:
        names[_MAX_NAMED - 1 :] = [Phrase("lab.answer.others", count=len(names) - _MAX_NAMED + 1)]
    return names


def picture(sides: Sequence[Study], names: Sequence[str]) -> Picture | None:
    """Bars for these metrics, which are of one kind. A source or a place in turn order is shown among the others."""
    owners = {name: side for side in sides for name in side.metrics}
    first = owners[names[0]].metrics[names[0]]
    if first.group in ("source", "order"):
        names = [metric.name for metric in sides[0].metrics.values() if metric.kind == first.kind]
    else:
        names = names[:_MAX_NAMED]

    def shown(value: float) -> float:
        """Figures that read alike get bars of one length."""
        return round(100 * value) if first.is_share else round(value, 1)

    values = [shown(side.figures[name].value) for side in sides for name in names if name in side.figures]
    if len(values) < 2 or not max(values):
        return None

    def row(name: str) -> Row:
        metric, figures = owners[name].metrics[name], [side.figures.get(name) for side in sides]
        bars = [
            Bar(side, rounded(figure.value, metric.is_share), round(100 * shown(figure.value) / max(values), 1))
            for side, figure in zip("ab" if len(sides) > 1 else [""], figures, strict=True)
            if figure
        ]
        return Row(heading_of(owners[name].ruleset, metric) if metric.subject else metric.label, bars)

    return Picture(first.measure_label if first.subject else None, list(map(row, names)))


def more_games(games: float) -> int:
    """Rounded up to one significant digit, which is all that such a forecast has."""
    step: int = 10 ** int(math.log10(max(games, 10)))
    return step * math.ceil(max(games, 10) / step)
