"""Formats numbers, percentages, intervals and durations for the reader's language."""

import math

from bzzz.lab.measure.confidence_intervals import Estimate
from bzzz.locales import Phrase


def number(value: float, digits: int, signed: bool = False) -> Phrase | str:
    units, _, fraction = format(value, f"{'+' if signed else ''}z.{digits}f").partition(".")
    return Phrase("lab.decimal", whole=units, fraction=fraction) if fraction else units


def whole(count: int) -> Phrase | str:
    """Formats a whole number with its thousands set apart."""
    return Phrase("lab.thousands", high=whole(count // 1000), low=f"{count % 1000:03}") if count > 999 else str(count)


def amount(value: float, is_share: bool) -> Phrase | str:
    if is_share:
        return Phrase("lab.percent", value=number(100 * value, 1))
    return number(value, 2 if abs(value) < 10 else 1)


def rounded(value: float, is_share: bool = True) -> Phrase | str:
    """Formats a figure for a sentence, with fewer digits than `amount` gives."""
    return Phrase("lab.percent", value=number(100 * value, 0)) if is_share else number(value, 1)


def change(value: float, is_share: bool, signed: bool = True) -> Phrase | str:
    if not math.isfinite(value):
        return "–"
    if is_share:
        return Phrase("lab.percent_points", value=number(100 * value, 1, signed))
    return number(value, 2 if abs(value) < 10 else 1, signed)


def interval(figure: Estimate) -> Phrase | str:
    low, high = figure.interval()
    if not math.isfinite(high):
        return "–"
    # No figure can be negative, however wide its interval is after a few games.
    return Phrase("lab.interval", low=amount(max(low, 0), figure.is_share), high=amount(high, figure.is_share))


def duration(seconds: float) -> Phrase:
    scale, unit = next((each for each in ((1, "s"), (1e3, "ms")) if seconds * each[0] >= 1), (1e6, "µs"))
    return Phrase("lab.duration", value=number(seconds * scale, 1), unit=unit)
