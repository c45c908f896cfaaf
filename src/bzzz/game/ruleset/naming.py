"""These names are moving to `bzzz.game.ruleset.diff`."""

from bzzz.game.ruleset.diff import renamed

__all__ = ["renamed"]
