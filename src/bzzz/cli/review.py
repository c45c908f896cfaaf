"""Defines `bzzz review`."""

import json
from collections.abc import Iterator
from typing import Annotated

import typer

from bzzz import Game
from bzzz.bots.levels import HARD
from bzzz.cli.options import Json, Language
from bzzz.cli.output import print_line
from bzzz.cli.warm_up import warm_up_with_notice
from bzzz.coach.review import Review, review
from bzzz.game.text.board import wrapped
from bzzz.interrupts import interruptible
from bzzz.locales import text

_BARS = " ▁▂▃▄▅▆▇█"
_WIDTH = 60
_FINE = 0.02  # a smaller loss is shown to a tenth of a point


def command(
    file: Annotated[str, typer.Argument(metavar="FILE")],
    seed: Annotated[int, typer.Option(help="The same seed gives the same review.")] = 0,
    as_json: Json = False,
    language: Language = "",
) -> None:
    """Show everyone's chance of winning through a recorded game, and what each player could do better."""
    game = Game.load(file)
    with interruptible():
        warm_up_with_notice(HARD, language)
        findings = review(game, seed)
    if as_json:
        print(json.dumps(findings.to_json()))
    else:
        for line in (
            *_chances(game, findings, language),
            *_points(game, findings, language),
            *_advice(game, findings, language),
        ):
            print_line(line)


def _chances(game: Game, findings: Review, language: str) -> Iterator[str]:
    last, names = len(findings.chances) - 1, [name[:16] for name in game.players]
    width = max(5, *map(len, names))
    drawn = [findings.chances[round(column * last / (_WIDTH - 1))] for column in range(_WIDTH)]
    yield text(language, "cli.review.chart")
    for seat, name in enumerate(names):
        yield f"  {name:<{width}} |{''.join(_BARS[round(chances[seat] * (len(_BARS) - 1))] for chances in drawn)}|"
    yield from ("", text(language, "cli.review.rounds"), " " * 8 + "".join(f"  {name:>{width}}" for name in names))
    rows = {str(moment.round): at for at, moment in enumerate(game.history()) if moment.step == "roll"}
    for label, at in (rows | {text(language, "cli.review.end" if game.over else "cli.review.now"): last}).items():
        yield f"{label:>8}" + "".join(f"  {chance:>{width}.0%}" for chance in findings.chances[at])


def _points(game: Game, findings: Review, language: str) -> Iterator[str]:
    heads = [text(language, f"review.source.{source}") for source in (*findings.points[0], "total")]
    yield from ("", text(language, "review.points"), " " * 18 + "".join(f"{head:>8}" for head in heads))
    for name, points in zip(game.players, findings.points, strict=True):
        yield f"  {name[:16]:<16}" + "".join(f"{each:>8}" for each in (*points.values(), sum(points.values())))


def _advice(game: Game, findings: Review, language: str) -> Iterator[str]:
    for seat, (name, decisions) in enumerate(zip(game.players, findings.decisions, strict=True)):
        yield from ("", name)
        yield from _indented(" ".join(sentence.say(language) for sentence in findings.summary[seat]), 2)
        yield from ("", "  " + text(language, "cli.review.costliest" if decisions else "cli.review.flawless"))
        for number, decision in enumerate(decisions, 1):
            kind = "noise" if decision.within_noise else "cost"
            chance, digits = findings.chances[decision.move][seat], 1 if decision.loss < _FINE else None
            before, after = (round(100 * share, digits) for share in (chance, chance - decision.loss))
            played = text(language, "cli.review.played", round=decision.round, move=decision.move, said=decision.played)
            yield from _indented(f"{number}. {played}", 2)
            if decision.fault:
                yield from _indented(decision.fault.say(language), 4)
            yield from _indented(text(language, f"cli.review.better.{kind}", said=decision.better), 4)
            yield from _indented(decision.reason.say(language), 4)
            yield from _indented(text(language, f"review.{kind}", before=before, after=after), 4)


def _indented(line: str, indent: int) -> Iterator[str]:
    return wrapped(" " * indent + line, indent)
