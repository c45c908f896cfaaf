"""Draws the players' bees. Each seat has a colour and also a shape: circle, square, triangle, diamond or heart."""

from typing import NamedTuple

from bzzz.art.palette import CREAM, GOLD, INK, SEATS, WHITE
from bzzz.art.svg import Drawing, circle, ellipse, outlined, path, transformed


class _Body(NamedTuple):
    outline: str
    stripes: str
    eyes: float
    feelers: str


_FEELERS = "M43 27Q42 15 35 10M57 27Q58 15 65 10"
_BODIES = (
    _Body("M50 25A35 35 0 1 0 50 95 35 35 0 1 0 50 25Z", "M15 65H85L83 72H17ZM21 79H79L73 86H27Z", 44, _FEELERS),
    _Body(
        "M26 28H74Q82 28 82 36V85Q82 93 74 93H26Q18 93 18 85V36Q18 28 26 28Z",
        "M18 65H82V72H18ZM18 79H82V86H18Z",
        44,
        _FEELERS,
    ),
    _Body("M50 17 93 93H7Z", "M19 72H81L84 77H16ZM13 82H87L90 87H10Z", 54, "M48 22Q44 13 35 10M52 22Q56 13 65 10"),
    _Body(
        "M50 18 89 57 50 97 11 57Z",
        "M20 66H80L74 72H26ZM32 78H68L62 84H38Z",
        47,
        "M47 22Q44 13 35 10M53 22Q56 13 65 10",
    ),
    _Body(
        "M50 36C38 16 11 24 11 47 11 68 38 84 50 96 62 84 89 68 89 47 89 24 62 16 50 36Z",
        "M18 66H82L76 72H24ZM30 78H70L63 84H37Z",
        47,
        "M43 29Q42 15 35 10M57 29Q58 15 65 10",
    ),
)
_DARK_SEATS = (0, 1)


def _wings(fill: str) -> str:
    turned = ((22, 40), (78, -40))
    return "".join(ellipse(x, 31, 21, 13, fill, transform=f"rotate({turn} {x} 31)") for x, turn in turned)


def _bee(body: _Body, colour: str, stripes: str) -> str:
    behind = outlined(3.5, _wings(WHITE), path(body.feelers)) + circle(35, 10, 4, INK) + circle(65, 10, 4, INK)
    eyes = "".join(circle(x, body.eyes, 7, WHITE) + circle(x, body.eyes, 4.4, INK, stroke="none") for x in (41, 59))
    striped = path(body.outline, colour) + path(body.stripes, stripes)
    smile = outlined(2.4, path(f"M44 {body.eyes + 11}q6 5 12 0"), colour=stripes)
    return behind + striped + outlined(5, path(body.outline)) + outlined(1.5, eyes) + smile


def _marker(body: _Body, colour: str) -> str:
    return transformed(-5.5, -14, outlined(6, path(body.outline, colour)), scale=1.11)


def _ghost() -> str:
    shapes = _wings("none") + path(_BODIES[0].outline, CREAM, fill_opacity=0.6)
    return outlined(3.5, shapes, stroke_dasharray="5 8", opacity=0.7)


def pieces() -> dict[str, Drawing]:
    bodies = {"bee-ghost": _ghost(), "bee-wild": _bee(_BODIES[0], GOLD, INK)}
    for seat, (body, colour) in enumerate(zip(_BODIES, SEATS, strict=True)):
        bodies[f"bee-{seat}"] = _bee(body, colour, GOLD if seat in _DARK_SEATS else INK)
        bodies[f"marker-{seat}"] = _marker(body, colour)
    return {name: Drawing(100, 100, body) for name, body in bodies.items()}
