"""Lays out the text that `simulate`, `compare` and `arena` print."""

from collections.abc import Iterator, Sequence

from bzzz.game.formats.spelling import printable
from bzzz.lab.report.answer import Answer
from bzzz.lab.report.charts import Picture
from bzzz.lab.report.comparison import PairedComparison, standings
from bzzz.lab.report.number_format import amount, change, duration, interval
from bzzz.lab.report.wording import capitalised
from bzzz.lab.run.plan import Plan
from bzzz.lab.run.study import Study
from bzzz.locales import Phrase

_BAR_WIDTH = 24


def introduction(study: Study) -> list[Phrase]:
    """Says what was played, and by whom."""
    plan = study.plan
    if study.origin:
        return study.origin.introduction(plan, study.games)
    names = [side.ruleset.name for side in plan.sides]
    key = "lab.about.compare" if len(names) > 1 else "lab.about.arena" if plan.rotate else "lab.about.study"
    seed = plan.sides[0].seed
    said = [Phrase(key, a=names[0], b=names[-1], count=study.games, players=plan.players, seed=seed)]
    if plan.sides[-1].seed != seed:
        said.append(Phrase("lab.about.other_seed", seed=plan.sides[-1].seed))
    said.append(lineup_phrase(plan))
    if skill := study.skill:
        stronger, weaker = skill.plan.bots
        said.append(Phrase("lab.about.skill", stronger=stronger, weaker=weaker, count=skill.games))
    if recheck := study.recheck:
        said.append(Phrase("lab.about.recheck", bot=recheck.plan.bots[0], games=recheck.games))
    return said


def lineup_phrase(plan: Plan) -> Phrase:
    return Phrase("lab.about.bots", bots=plan.bots if len(plan.bots) == 1 else plan.lineup, count=len(plan.bots))


def opening_lines(study: Study, answer: Answer, language: str) -> Iterator[str]:
    """Yields the answer and the introduction. Only the first picture is drawn, so that they fit on a screen."""
    if changes := answer.changes(language):
        yield from (Phrase("lab.answer.changes").say(language) + ":", *(f"  {each}" for each in changes), "")
    drawn = next((sentence for sentence in answer.sentences if sentence.picture), None)
    for sentence in answer.sentences:
        yield f"- {sentence.say(language)}"
        if sentence is drawn and sentence.picture:
            yield from _picture_lines(sentence.picture, language)
    yield ""
    yield from (phrase.say(language) for phrase in introduction(study))
    yield ""


def _picture_lines(picture: Picture, language: str) -> Iterator[str]:
    """Draws a picture in text. In a comparison, each row has a bar for before the change and one for after it."""
    if picture.caption:
        yield f"    {capitalised(picture.caption.say(language))}:"
    bars = [("" if place else label, bar) for label, own in picture.rows for place, bar in enumerate(own)]
    cells = [
        (label, Phrase(f"lab.answer.side.{bar.side}"), bar.text) if bar.side else (label, bar.text)
        for label, bar in bars
    ]
    for (_, bar), line in zip(bars, table(cells, language), strict=True):
        yield f"    {line}  {'#' * round(bar.length * _BAR_WIDTH / 100)}".rstrip()


def study_table(study: Study, language: str) -> Iterator[str]:
    rows = [
        (study.metrics[name].label, amount(figure.value, figure.is_share), interval(figure))
        for name, figure in study.figures.items()
        if study.metrics[name].is_headline
    ]
    yield from table([("", "", Phrase("lab.heading.interval")), *rows], language)


def comparison_table(comparison: PairedComparison, language: str) -> Iterator[str]:
    rows = []
    for each in comparison.differences:
        if each.metric.is_headline and not each.significant:
            share = each.metric.is_share
            smallest = change(each.detectable, share, signed=False)
            rows.append((each.metric.label, amount(each.a, share), amount(each.b, share), smallest))
    if rows:
        yield from table([(Phrase("lab.heading.alike"), "A", "B", Phrase("lab.heading.detectable")), *rows], language)


def arena_table(study: Study, language: str) -> Iterator[str]:
    yield from table(arena_rows(study), language)
    yield Phrase("lab.par", par=amount(1 / study.plan.players, True)).say(language)


def arena_rows(study: Study) -> list[Sequence[Phrase | str]]:
    headings = ("bot", "seats", "wins", "interval", "score", "time", "longest")
    rows: list[Sequence[Phrase | str]] = [[Phrase(f"lab.heading.{heading}") for heading in headings]]
    for each in standings(study):
        wins, low, high = (amount(each[key], True) for key in ("win_rate", "low", "high"))
        results = (wins, Phrase("lab.interval", low=low, high=high), amount(each["score"], False))
        times = (duration(each["seconds_per_move"]), duration(each["longest_move_seconds"]))
        rows.append((each["bot"], str(each["seats"]), *results, *times))
    return rows


def table(rows: Sequence[Sequence[Phrase | str]], language: str) -> Iterator[str]:
    """Yields a table's lines, with the first column aligned to the left and the others to the right."""
    cells = [[printable(cell if isinstance(cell, str) else cell.say(language)) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    for label, *rest in cells:
        yield "  ".join([label.ljust(widths[0]), *map(str.rjust, rest, widths[1:])]).rstrip()
