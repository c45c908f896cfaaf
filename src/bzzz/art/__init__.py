"""Draws the meadow as SVG from a ruleset, for the screen and for print."""

from bzzz.art.sprites import picture, pieces, pieces_sprite, ruleset_sprite

__all__ = ["picture", "pieces", "pieces_sprite", "ruleset_sprite"]
