"""The meadow as SVG, drawn from a ruleset, for the screen and for print."""

from bzzz.art.sprites import picture, pieces, pieces_sprite, ruleset_sprite

__all__ = ["picture", "pieces", "pieces_sprite", "ruleset_sprite"]
