"""Draws the landscape, and the two places that look the same in every ruleset: the hive and the puddle."""

from random import Random

from bzzz.art import palette as colours
from bzzz.art.palette import AMBER, CREAM, FOREST, GOLD, GRASS, HILL, INK, LEAF, STRAW, WAX, WHITE, WOOD
from bzzz.art.svg import Drawing, centred, circle, ellipse, group, outlined, pairs, path, rect, ring, transformed, use

_PUFF = "M0 0A18 18 0 0 1 12-31 27 27 0 0 1 60-42 22 22 0 0 1 96-28 15 15 0 0 1 104 0Z"
_BLADE = "M0 0C4-16 22-22 40-18 36-2 18 6 0 0Z"


def blade(x: float, y: float, turn: float, scale: float = 1, fill: str = LEAF) -> str:
    """Draws a leaf that grows from a point."""
    return transformed(
        x, y, outlined(2.2, path(_BLADE, fill), path("M0 0 26-12", stroke_width=1.4)), scale=scale, turn=turn
    )


def _sun() -> str:
    rays = "".join(
        f"M{pairs([a])}L{pairs([b])}" for a, b in zip(ring(50, 50, 37, 12), ring(50, 50, 46, 12), strict=True)
    )
    face = outlined(2.2, path("M37 47q4-5 8 0M55 47q4-5 8 0M42 57q8 8 16 0"), colour=AMBER)
    return outlined(5, path(rays), colour=GOLD) + circle(50, 50, 30, GOLD) + face


def _tree(x: float, y: float, scale: float) -> str:
    crown = (circle(cx, cy, radius, "#7fb36a") for cx, cy, radius in ((0, -34, 15), (-12, -22, 12), (12, -22, 12)))
    return transformed(x, y, rect(-2.5, -16, 5, 18, WOOD), *crown, scale=scale)


def _hills() -> str:
    """Draws a horizon 1200 wide whose foot, at 0, is the colour of the grass."""
    haze = path("M0-120Q300-160 600-125T1200-135V0H0Z", colours.HAZE)
    far = path("M0-62Q130-112 290-72T560-70Q720-118 890-76T1200-84V0H0Z", colours.FAR_HILL)
    near = path("M0-44Q180-80 400-42T820-48 1200-50V0H0Z", HILL)
    trees = (_tree(*tree) for tree in ((96, -52, 1), (140, -55, 0.7), (512, -26, 0.8), (770, -36, 0.9), (1090, -54, 1)))
    return haze + far + near + "".join(trees) + path("M0-16Q260-44 560-20T1200-28V2H0Z", GRASS)


def _sky() -> Drawing:
    puffs = ((60, 110, 1.1), (330, 62, 0.7), (470, 150, 0.6), (690, 84, 0.9), (900, 140, 0.7))
    clouds = group(*(transformed(x, y, path(_PUFF, WHITE), scale=scale) for x, y, scale in puffs), opacity=0.75)
    body = (
        rect(0, 0, 1200, 300, colours.SKY) + use("hills", 0, 140, 1200, 160) + centred("sun", 1136, 132, 100) + clouds
    )
    return Drawing(1200, 300, body, fit="xMidYMax slice")


def grass(width: float, height: float) -> str:
    """Draws tufts and specks of blossom, faint enough for pieces to lie on."""
    chance = Random(0)
    tufts, specks = [], []
    # The horizon lies over the first row.
    for row in range(1, int(height // 70)):
        for column in range(int(width // 100)):
            x, y = round((column + chance.random()) * 100), round((row + chance.random()) * 70 + 14)
            if chance.random() < 0.7:
                tufts.append(f"M{x} {y}l-4-8m9 8v-12m5 12l4-8")
            else:
                specks.append(f"M{x} {y}h.1m11 6h.1m-17 4h.1")
    blades = outlined(2.5, path("".join(tufts)), colour=HILL)
    return rect(0, 0, width, height, GRASS) + blades + outlined(5, path("".join(specks)), colour="#e3efbd")


def _cloud() -> Drawing:
    outline = (
        "M22 90C2 90-2 62 11 54-2 36 12 14 32 19 38 2 62 0 73 11 84-1 112-1 122 11 136 0 160 3 166 19"
        " 188 14 202 36 189 54 202 64 198 90 178 90 168 100 146 100 136 92 122 101 104 100 98 93 86 101 70 100 62 92"
        " 50 100 32 100 22 90Z"
    )
    return Drawing(200, 100, path(outline, WHITE, stroke="#9ccbe0", stroke_width=1), fit="none")


def _hive() -> Drawing:
    stand = rect(38, 174, 13, 20, WOOD, rx=3) + rect(149, 174, 13, 20, WOOD, rx=3) + rect(10, 166, 180, 14, WOOD, rx=6)
    coils = ((139, 82), (114, 82), (89, 77), (65, 67), (43, 52), (24, 31))
    straw = []
    for top, half in coils:
        straw.append(rect(100 - half, top, half * 2, 29, STRAW, rx=14.5))
        straw.append(path(f"M{113 - half} {top + 8}h{half * 0.5}", stroke=WAX, stroke_width=4))
        ties = "".join(f"M{x} {top + 9}q4 7 0 15" for x in range(int(128 - half * 0.55), 92 + half, 19))
        straw.append(path(ties, stroke=AMBER, stroke_width=2))
    loop = path("M88 26C84 4 116 4 112 26", stroke_width=5)
    door = path("M82 167V154A18 18 0 0 1 118 154V167Z", INK)
    body = ellipse(100, 192, 92, 7, FOREST, opacity=0.25) + outlined(3.5, loop, stand, *straw, door)
    return Drawing(200, 200, body, ((72, 66), (128, 66), (44, 122), (100, 116), (156, 122)), 52)


def _puddle() -> Drawing:
    shore = (
        "M12 74C4 44 40 24 78 26 108 14 160 18 180 42 202 62 194 100 158 108 130 126 84 122 58 114 30 112 14 96 12 74Z"
    )
    water = path(shore, "none", stroke="#d8c08a", stroke_width=13) + outlined(3, path(shore, colours.WATER))
    ripples = outlined(3, path("M40 62q10-8 24-8M84 96q16 6 34 0M128 44q14-2 24 6M92 68q8 3 18 0"), colour=colours.HAZE)
    lily = outlined(2, path("M156 86l13-7A17 10 0 1 0 173 87Z", LEAF)) + centred("head-white", 150, 81, 17)
    stalks = outlined(
        2.5, path("M22 56Q20 34 14 16M28 52Q30 30 30 12M17 60Q10 46 4 42M33 50q5-12 12-17"), colour=FOREST
    )
    heads = outlined(7, path("M16 22 13 11M30 19V7"), colour=WOOD)
    pebbles = outlined(2, ellipse(44, 114, 10, 6, "#cfc6b4"), ellipse(59, 120, 7, 4.5, "#e2dacb"))
    anchors = ((76, 44), (126, 42), (48, 86), (100, 90), (152, 84))
    return Drawing(200, 130, water + ripples + lily + stalks + heads + pebbles, anchors, 48)


def _logo() -> Drawing:
    letters = (
        "M30 44V134H56C90 134 90 87 54 87H30 50C82 87 82 44 50 44Z",
        "M116 62 168 58 122 132 176 128",
        "M208 62 254 55 218 119 266 113",
        "M296 58 334 50 307 104 346 96",
    )
    strokes = [path(letter) for letter in letters]
    word = transformed(0, 5, outlined(29, *strokes)) + outlined(29, *strokes) + outlined(19, *strokes, colour=GOLD)
    shine = outlined(4, path("M27 44V66M116 59l22-2M208 59l18-3M296 55l14-3"), colour=CREAM)
    flight = outlined(3.5, path("M366 100Q392 98 388 74"), stroke_dasharray="0.1 9")
    return Drawing(420, 160, word + shine + flight + transformed(384, 38, centred("bee-wild", 0, 0, 62), turn=14))


def pieces() -> dict[str, Drawing]:
    return {
        "sun": Drawing(100, 100, _sun()),
        "hills": Drawing(1200, 160, transformed(0, 160, _hills()), fit="xMidYMax slice"),
        "sky": _sky(),
        "meadow": Drawing(1200, 800, grass(1200, 800), fit="xMidYMin slice"),
        "cloud": _cloud(),
        "hive": _hive(),
        "puddle": _puddle(),
        "logo": _logo(),
        "icon": Drawing(100, 100, rect(0, 0, 100, 100, colours.SKY, rx=22) + centred("bee-wild", 50, 49, 90)),
    }
