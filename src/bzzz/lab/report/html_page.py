"""Draws a report as one self-contained HTML page with no script."""

import re
from collections.abc import Sequence
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

import jinja2

from bzzz.art import palette
from bzzz.game.formats.spelling import printable
from bzzz.game.ruleset.diff import changes
from bzzz.lab.report.answer import Answer
from bzzz.lab.report.charts import Charts, change_interval
from bzzz.lab.report.comparison import PairedComparison
from bzzz.lab.report.examples import examples_of, for_page
from bzzz.lab.report.findings import Finding
from bzzz.lab.report.number_format import amount, change
from bzzz.lab.report.text_summary import arena_rows, introduction
from bzzz.lab.run.study import Study
from bzzz.locales import Param, Phrase

# Users' text cannot match these, since its angle brackets and quotes are escaped.
_ANCHOR = re.compile(r'( id="| href="#| aria-labelledby=")')
_HEADING = re.compile(r"(</?h)([1-5])\b")


class _Section(NamedTuple):
    name: str
    tiles: Sequence[str] = ()  # groups of metrics
    grids: Sequence[str] = ()
    histograms: Sequence[str] = ()


_SECTIONS = (
    _Section("order", grids=["order"]),
    _Section("length", [""], histograms=["rounds"]),
    _Section("scores", ["score", "lead"], histograms=["score.winner", "score.margin"]),
    _Section("sources", grids=["source"]),
    _Section("flowers", grids=["flower"]),
    _Section("cards", grids=["card"]),
    _Section("places", ["comb", "puddle"], ["branch"]),
    _Section("share_out", ["trims"], ["share_out"]),
    _Section("tokens", ["fists"], ["tokens"]),
    _Section("skill", ["skill"], ["bot"]),
)


def page(study: Study, answer: Answer, findings: Sequence[Finding], language: str) -> str:
    sides = study.sides
    compared = len(sides) > 1
    differences = PairedComparison(study).differences if compared else []
    charts = Charts(sides, differences)
    return render(
        "report.html",
        language,
        amount=amount,
        change=change,
        change_interval=change_interval,
        kind="compare" if compared else "arena" if study.plan.timed else "study",
        rulesets=[side.ruleset for side in sides],
        introduction=introduction(study),
        answer=answer.to_json(language, illustrated=True),
        findings=[
            (each.say(language), [e.to_json(language) for e in examples_of(each.check)[:2]]) for each in findings
        ],
        for_page=partial(for_page, language=language),
        edits=[each.phrase for each in changes(sides[0].ruleset, sides[-1].ruleset)],
        headlines=[each for each in differences if each.metric.is_headline],
        standings=arena_rows(study) if study.plan.timed else [],
        sections=[part for section in _SECTIONS if (part := _filled(section, charts))],
        charts=charts,
    )


def _filled(section: _Section, charts: Charts) -> dict[str, object] | None:
    """Returns a section with its charts, or None if the study has no figure for it."""
    tiles, grids = charts.tiles(section.tiles), [rows for group in section.grids if (rows := charts.grid(group))]
    histograms = [name for name in section.histograms if charts.sides[0].histograms[name]]
    return section._asdict() | {"tiles": tiles, "grids": grids, "histograms": histograms} if tiles or grids else None


def render(template: str, language: str, **values: object) -> str:
    def say(what: Phrase | str) -> str:
        said = what if isinstance(what, str) else what.say(language)
        return said if said.isprintable() else printable(said)

    def words(key: str, **params: Param) -> str:
        return say(Phrase(f"lab.{key}", **params))

    return _template(template).render(language=language, say=say, words=words, palette=palette, **values)


@cache
def _template(name: str) -> jinja2.Template:
    loader = jinja2.FileSystemLoader(Path(__file__).parent / "templates")
    options = {"trim_blocks": True, "lstrip_blocks": True}
    environment = jinja2.Environment(loader=loader, autoescape=True, undefined=jinja2.StrictUndefined, **options)  # type: ignore[arg-type]
    return environment.get_template(name)


def joined_page(
    title: Phrase,
    pages: Sequence[tuple[Phrase, str]],
    language: str,
    notes: Sequence[Phrase] = (),
    listed: Sequence[Phrase | str] = (),
) -> str:
    """Joins pages into one with a list of contents.

    Each page comes with its entry in the contents. `listed` is a summary, followed by the lines that it folds away.
    """
    parts = []
    for number, (heading, page) in enumerate(pages, 1):
        content = _ANCHOR.sub(rf"\g<1>part{number}-", page.partition("<main>")[2].rpartition("</main>")[0])
        parts.append((heading, _HEADING.sub(lambda found: f"{found[1]}{int(found[2]) + 1}", content)))
    return render("joined.html", language, title=title, notes=notes, listed=listed, parts=parts)


def by_players(pages: Sequence[tuple[int, str]], language: str) -> str:
    headed = [(Phrase("study.players", count=players), page) for players, page in pages]
    return joined_page(Phrase("study.by_players", counts=[players for players, _ in pages]), headed, language)
