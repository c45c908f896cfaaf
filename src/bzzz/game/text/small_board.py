"""These names are moving to `bzzz.game.text.board`."""

from bzzz.game.text.board import OWNER, flower_columns

__all__ = ["OWNER", "flower_columns"]
