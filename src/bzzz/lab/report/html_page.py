"""The HTML report: one self-contained page with no script."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

import jinja2

from bzzz.art import palette
from bzzz.game.formats.spelling import printable
from bzzz.game.ruleset.patch import changes
from bzzz.lab.report.answer import Answer
from bzzz.lab.report.charts import Charts, change_interval
from bzzz.lab.report.comparison import Comparison
from bzzz.lab.report.findings import Finding
from bzzz.lab.report.number_format import amount, change
from bzzz.lab.report.text_summary import arena_rows, introduction
from bzzz.lab.run.study import Study
from bzzz.locales import Param, Phrase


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
    differences = Comparison(study).differences if compared else []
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
        answer=answer.to_json(language, pictures=True),
        findings=[finding.say(language) for finding in findings],
        edits=[each.phrase for each in changes(sides[0].ruleset, sides[-1].ruleset)],
        headlines=[each for each in differences if each.metric.is_headline],
        standings=arena_rows(study) if study.plan.timed else [],
        sections=[part for section in _SECTIONS if (part := _filled(section, charts))],
        charts=charts,
    )


def _filled(section: _Section, charts: Charts) -> dict[str, object] | None:
    """None if the study has no figure for it."""
    tiles, grids = charts.tiles(section.tiles), [rows for group in section.grids if (rows := charts.grid(group))]
    return section._asdict() | {"tiles": tiles, "grids": grids} if tiles or grids else None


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
