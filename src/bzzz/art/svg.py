"""Writes SVG elements. Nothing that a user typed passes through here, since the art holds no text."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import TypeAlias

from bzzz.art.palette import INK

Point: TypeAlias = tuple[float, float]
Value: TypeAlias = str | float

_LARGEST_SCALE = 1.25


@dataclass(frozen=True, slots=True)
class Drawing:
    """A drawing is a picture in a box of its own. Bees sit centred on its `anchors`, and `bee` is their size."""

    width: float
    height: float
    body: str
    anchors: tuple[Point, ...] = ()
    bee: float = 0
    fit: str = "xMidYMid meet"

    @property
    def view_box(self) -> str:
        return f"0 0 {format_value(self.width)} {format_value(self.height)}"

    def at(self, x: float, y: float, scale: float = 1) -> str:
        return transformed(x, y, self.body, scale=scale)

    def fitted(self, x: float, y: float, width: float, height: float, *, standing: bool = False) -> str:
        """Scales the drawing to fit a box, and puts it in the middle, or `standing` on the box's lower edge."""
        scale = min(width / self.width, height / self.height, _LARGEST_SCALE)
        spare = height - self.height * scale
        return self.at(x + (width - self.width * scale) / 2, y + (spare if standing else spare / 2), scale)


def format_value(value: Value) -> str:
    return value if isinstance(value, str) else f"{round(value, 2):g}"


def tag(name: str, /, *children: str, **attributes: Value) -> str:
    written = "".join(f' {key.replace("_", "-")}="{format_value(value)}"' for key, value in attributes.items())
    return f"<{name}{written}>{''.join(children)}</{name}>" if children else f"<{name}{written}/>"


def group(*children: str, **attributes: Value) -> str:
    return tag("g", *children, **attributes)


def outlined(width: float, *children: str, colour: str = INK, **attributes: Value) -> str:
    """Gives shapes the round-cornered outline that everything in the meadow has."""
    return group(
        *children, stroke=colour, stroke_width=width, stroke_linejoin="round", stroke_linecap="round", **attributes
    )


def transformed(x: float, y: float, *children: str, scale: float = 1, turn: float = 0) -> str:
    transform = f"translate({format_value(x)} {format_value(y)})"
    transform += f" rotate({format_value(turn)})" if turn else ""
    transform += f" scale({scale:.4g})" if scale != 1 else ""
    return group(*children, transform=transform)


def path(outline: str, fill: str = "none", **attributes: Value) -> str:
    return tag("path", d=outline, fill=fill, **attributes)


def circle(x: float, y: float, radius: float, fill: str, **attributes: Value) -> str:
    return tag("circle", cx=x, cy=y, r=radius, fill=fill, **attributes)


def ellipse(x: float, y: float, across: float, down: float, fill: str, **attributes: Value) -> str:
    return tag("ellipse", cx=x, cy=y, rx=across, ry=down, fill=fill, **attributes)


def rect(x: float, y: float, width: float, height: float, fill: str, **attributes: Value) -> str:
    return tag("rect", x=x, y=y, width=width, height=height, fill=fill, **attributes)


def polygon(corners: Iterable[Point], fill: str, **attributes: Value) -> str:
    return tag("polygon", points=pairs(corners), fill=fill, **attributes)


def pairs(points: Iterable[Point]) -> str:
    return " ".join(f"{format_value(x)},{format_value(y)}" for x, y in points)


def ring(x: float, y: float, radius: float, count: int, start: float = 0) -> list[Point]:
    """Returns points spread evenly round a circle, clockwise from `start` degrees past the top."""
    angles = (math.radians(start + 360 * step / count) for step in range(count))
    return [(x + radius * math.sin(angle), y - radius * math.cos(angle)) for angle in angles]


def use(piece: str, x: float, y: float, width: float, height: float | None = None) -> str:
    return tag("use", href=f"#art-{piece}", x=x, y=y, width=width, height=height or width)


def centred(piece: str, x: float, y: float, side: float) -> str:
    return use(piece, x - side / 2, y - side / 2, side)
