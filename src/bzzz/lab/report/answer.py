"""The answer is the few sentences that open a report. This module chooses those of a single study."""

import math
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import zip_longest
from typing import Any, Literal, TypeAlias

from bzzz import Ruleset
from bzzz.game.text.edits import at_most, edits
from bzzz.lab.aims import DEPENDS_ON_BOT
from bzzz.lab.measure.confidence_intervals import MIN_DEALS
from bzzz.lab.report.charts import Picture, picture
from bzzz.lab.report.examples import examples_of
from bzzz.lab.report.findings import Check, checks_of, one_per_subject
from bzzz.lab.report.number_format import rounded, whole
from bzzz.lab.report.wording import as_sentence, label_of, name_of
from bzzz.lab.run.study import Study
from bzzz.locales import Phrase

MAX_SENTENCES = 6
_MAX_EDITS = 6
_MAX_NAMED = 4
_MOST_MORE_GAMES = 20_000

Tone: TypeAlias = Literal["good", "bad", "neutral"]
Subject: TypeAlias = tuple[str, str]


@dataclass(frozen=True)
class Sentence:
    clause: Phrase
    metrics: tuple[str, ...] = ()  # the figures that it rests on
    tone: Tone = "neutral"
    picture: Picture | None = None
    check: Check | None = None  # the missed check that it is about, for which example games can be found

    def say(self, language: str) -> str:
        return as_sentence(self.clause, language)

    def to_json(self, language: str, illustrated: bool) -> dict[str, Any]:
        plain = {"text": self.say(language), "tone": self.tone, "metrics": list(self.metrics)}
        if not illustrated:
            return plain
        examples = [each.to_json(language) for each in examples_of(self.check)]
        return plain | {"picture": self.picture and self.picture.to_json(language), "examples": examples}


@dataclass(frozen=True)
class Answer:
    verdict: str
    sentences: Sequence[Sentence]
    edits: Sequence[Phrase] = ()
    more_games: int | None = None  # that would probably settle what is open

    def changes(self, language: str) -> list[str]:
        return [as_sentence(clause, language) for clause in at_most(_MAX_EDITS, self.edits)]

    def to_json(self, language: str, illustrated: bool = False) -> dict[str, Any]:
        """With `illustrated`, each sentence has its picture and its example games."""
        sentences, changes = [each.to_json(language, illustrated) for each in self.sentences], self.changes(language)
        return {"verdict": self.verdict, "changes": changes, "sentences": sentences, "more_games": self.more_games}


def study_answer(study: Study, original: Ruleset | None = None) -> Answer:
    """Names the aims that are missed. With none, the ruleset is sound only if every aim was checked and holds."""
    changed = edits(original, study.ruleset) if original else []
    checks = checks_of(study)
    edited = edited_subjects(original, study.ruleset) if original else set()
    topics = by_topic((check for check in checks if check.missed), edited)
    sentences = [_problem(alike) for alike in topics]
    unsettled, needed = [check for check in checks if check.is_open], None
    if topics:
        verdict = "problems"
    elif unsettled or study.running or not checks:
        verdict, (first, needed) = "too_few", too_early(study, unsettled)
        sentences = [first]
    elif study.origin and study.origin.from_sheet:
        verdict, sentences = "too_few", [Sentence(Phrase("lab.answer.sheet"))]
    else:
        verdict, sentences = "sound", [Sentence(Phrase("lab.answer.sound"), tone="good")]
    room = MAX_SENTENCES - len(notes := list(bots_doing(study, checks)))
    description = _description(study) if study.games and (study.origin or not topics) else ()
    return Answer(verdict, [*[*sentences, *description][:room], *notes], changed, needed)


def by_topic(checks: Iterable[Check], edited: Collection[Subject]) -> list[list[Check]]:
    """Groups missed checks by topic, each with its worst aim only. What was edited comes first, as the likely cause."""
    topics: dict[str, list[Check]] = {}
    for check in sorted(
        one_per_subject(checks), key=lambda each: (_is_bystander(each), each.subject not in edited, _rank(each))
    ):
        alike = topics.setdefault(check.target.aim.topic, [])
        if not alike or _kind(alike[0]) == _kind(check):
            alike.append(check)
    return list(topics.values())


def _is_bystander(check: Check) -> bool:
    """Returns whether a space only seems to decide the game, because it counts towards a larger prize."""
    branch = check.study.ruleset.branch
    return (
        check.metric.kind == "branch.wins" and max(branch.prizes, default=0) > branch.spaces[int(check.subject[1]) - 1]
    )


def _rank(check: Check) -> float:
    return -math.inf if check.impossible else -abs(check.excess)


def _kind(check: Check) -> object:
    return check.target.aim, check.excess > 0, check.impossible


def and_others(clause: Phrase, study: Study, metrics: Sequence[str]) -> Phrase:
    """Extends a clause about the first metric with the subjects of the others, for which it holds too."""
    names: list[Phrase | str] = []
    for metric in metrics:
        if (name := name_of(study.ruleset, study.metrics[metric])) not in names:  # twin flowers have one name
            names.append(name)
    if len(names) > _MAX_NAMED:
        names[_MAX_NAMED - 1 :] = [Phrase("lab.answer.others", count=len(names) - _MAX_NAMED + 1)]
    return Phrase("lab.answer.likewise", clause=clause, others=names[1:]) if names[1:] else clause


def too_early(study: Study, unsettled: Sequence[Check]) -> tuple[Sentence, int | None]:
    """Says that it is too early. Once the games are over, it also says what is open and how many more it needs."""
    worst = max((each.imprecision for each in unsettled), default=math.inf)
    if study.running or study.games < MIN_DEALS or not math.isfinite(worst):
        return Sentence(Phrase("lab.answer.too_early", count=study.games)), None
    games = max(2 * study.games, min(study.games * worst**2, _MOST_MORE_GAMES))
    step = 10 ** int(math.log10(max(games, 10)))
    needed = step * math.ceil(games / step)
    first = max(unsettled, key=lambda each: (abs(each.excess), each.imprecision))
    label, value = label_of(study.ruleset, first.metric), rounded(first.figure.value, first.metric.is_share)
    clause = Phrase("lab.answer.open", count=len(unsettled), figure=label, value=value, games=whole(needed))
    return Sentence(clause, (first.metric.name,)), needed


def bots_doing(study: Study, checks: Sequence[Check]) -> Iterator[Sentence]:
    """Says so if the default bot missed an aim and the stronger one did not confirm it."""
    again = [check for check in checks if check.target.aim is DEPENDS_ON_BOT]
    if study.recheck and not any(check.missed for check in again):
        check = max(again, key=lambda each: each.target.excess(study.figures[each.metric.name].value))
        weak, strong = (rounded(figure.value) for figure in (study.figures[check.metric.name], check.figure))
        subject, bot = name_of(study.ruleset, check.metric), study.recheck.plan.bots[0]
        if check.target.excess(study.figures[check.metric.name].value):
            clause = Phrase("lab.answer.bots_doing", subject=subject, weak=weak, strong=strong, bot=bot)
            yield Sentence(clause, (check.metric.name,))


def edited_subjects(a: Ruleset, b: Ruleset) -> set[Subject]:
    """Returns the groups and subjects of the metrics whose own rules differ."""
    edited = {("source", source) for source in ("comb", "branch") if getattr(a, source) != getattr(b, source)}
    spaces = enumerate(zip_longest(a.branch.spaces, b.branch.spaces), 1)
    edited |= {("branch", str(space)) for space, (old, new) in spaces if old != new}
    for group, first, second in (("flower", a.flowers, b.flowers), ("card", a.cards, b.cards)):
        edited |= {(group, each.id) for each in (*first, *second) if (each in first) != (each in second)}
    return edited


def _problem(alike: Sequence[Check]) -> Sentence:
    first, names = alike[0], tuple(check.metric.name for check in alike)
    clause = Phrase("lab.answer.problem", clause=and_others(first.finding().clause, first.study, names))
    return Sentence(clause, names, "bad", picture([first.study], names), first)


def _description(study: Study) -> Iterator[Sentence]:
    """Says how long the games were, and where their points came from, as far as that is known."""
    for name in ("rounds", "minutes_played"):
        if figure := study.figures.get(name):
            yield Sentence(Phrase(f"lab.answer.{name}", value=rounded(figure.value, False)), (name,))
    if sources := sorted(study.of_kind("source.share"), key=lambda each: -each[1].value):
        shares = [
            Phrase("lab.answer.source", subject=name_of(study.ruleset, metric), value=rounded(figure.value))
            for metric, figure in sources
            if figure.value
        ]
        names = tuple(metric.name for metric, _ in sources)
        yield Sentence(Phrase("lab.answer.sources", shares=shares), names, picture=picture([study], names))
