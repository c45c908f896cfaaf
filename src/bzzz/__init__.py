"""BZZZ is a board game. These names are its public API, which docs/python.md describes."""

# They are imported on first use, so that the command can handle Ctrl-C before anything slow is loaded.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from bzzz.game.errors import BadFile, BzzzError, IllegalMove, MalformedMove
    from bzzz.game.game import Game, View
    from bzzz.game.group import Group
    from bzzz.game.moves import Assign, Choose, Cut, Fist, Leave, Move, Pass, Place, Propose, Roll, Trim
    from bzzz.game.position import Position
    from bzzz.game.ruleset.model import Ruleset

__version__ = "3.0.0"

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

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        from importlib import import_module

        if name == "events":
            return import_module("bzzz.events")
        if name in __all__:
            for source in ("errors", "group", "moves", "ruleset.model", "position", "game"):
                if hasattr(module := import_module(f"bzzz.game.{source}"), name):
                    return globals().setdefault(name, getattr(module, name))
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__, "events"})


del TYPE_CHECKING
