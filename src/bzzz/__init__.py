"""BZZZ, the board game. These names are the public API: docs/python.md shows them at work."""

from bzzz.game.errors import BadFile, BzzzError, IllegalMove, MalformedMove
from bzzz.game.game import Game, View
from bzzz.game.group import Group
from bzzz.game.moves import Assign, Choose, Cut, Fist, Leave, Move, Pass, Place, Propose, Roll, Trim
from bzzz.game.position import Position
from bzzz.game.ruleset import Ruleset

__version__ = "1.0.0"

__all__ = [
    "Assign",
    "BadFile",
    "BzzzError",
    "Choose",
    "Cut",
    "Fist",
    "Game",
    "Group",
    "IllegalMove",
    "Leave",
    "MalformedMove",
    "Move",
    "Pass",
    "Place",
    "Position",
    "Propose",
    "Roll",
    "Ruleset",
    "Trim",
    "View",
]
