"""The opening of a study: its problems, and then how the game plays."""

from collections.abc import Iterator, Sequence
from itertools import accumulate

from bzzz.lab.measure.confidence_intervals import MIN_DEALS
from bzzz.lab.measure.counters import SECONDS_PER_DECISION
from bzzz.lab.report.answer import (
    FEW_GAMES,
    MAX_SENTENCES,
    MINOR,
    Answer,
    Sentence,
    and_others,
    by_topic,
    margin,
    more_games,
    picture,
)
from bzzz.lab.report.findings import Finding, findings
from bzzz.lab.report.names import name_of
from bzzz.lab.report.number_format import rounded, whole
from bzzz.lab.run.study import Study
from bzzz.locales import Phrase

_MAX_PROBLEMS = 4


def study_answer(study: Study, edits: Sequence[Phrase] = ()) -> Answer:
    if not study.games:
        return Answer("too_few", [Sentence(Phrase("lab.answer.few", count=0))], edits)
    found = findings(study)
    problems = dict(list(by_topic(each for each in found if each.kind not in MINOR).items())[:_MAX_PROBLEMS])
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
    minor = by_topic(each for each in found if each.kind in MINOR)
    sentences += [_problem(study, alike) for topic, alike in minor.items() if topic not in {*problems, *starved}]
    verdict = "problems" if problems else "too_few" if few else "sound"
    return Answer(verdict, sentences[:MAX_SENTENCES], edits, needed)


def _problem(study: Study, alike: Sequence[Finding]) -> Sentence:
    names, minor = [finding.metric for finding in alike], alike[0].kind in MINOR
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
    """Whether its interval is wide enough to matter. Fewer than ten games are only described, so they have none."""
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
    """None if every place is known to be near par. Otherwise, enough more to tell a fair place from an unfair one."""
    par, places = 1 / study.plan.players, study.of_kind("order.wins")
    near = margin(places[0][0], par)
    if all(abs(bound - par) <= near for _, figure in places for bound in figure.interval()):
        return None
    # The error at which a place is either shown to be near par, or else found to be off it.
    error = near / 6
    return more_games(max(par * (1 - par) / error**2 - study.games, study.games / 2))
