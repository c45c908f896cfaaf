"""Names the colours. Tokens and seats differ in lightness too, for grey print and for colour-blind players."""

INK = "#3b2a1a"
CREAM = "#fff8e7"
PAPER = "#f6e7c1"
SKY = "#bfe3f2"
HAZE = "#d9eef3"
GRASS = "#b5d67f"
HILL = "#9cc46b"
FAR_HILL = "#a9d3b0"
LEAF = "#5b9a4a"
FOREST = "#35683a"
WOOD = "#9a6a3c"
STRAW = "#eebb55"
WAX = "#ffe9a8"
AMBER = "#c98a2b"
GOLD = "#f7c948"
WATER = "#7cc4e4"
POPPY = "#e8604c"
WILTED = "#b9a583"
SKIN = "#e9b583"
WHITE = "#ffffff"

TOKENS = {
    "white": WHITE,
    "yellow": "#ffd21f",
    "lilac": "#9a6fd0",
    "honey": "#f08c1a",
    "workers": "#2b2622",
    "queen": "#b01a50",
}
SEATS = ("#cf3722", "#1a3d8f", "#1fae8e", "#ffa6cb", "#c9f4ff")
