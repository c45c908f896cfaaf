"""Puts moves, refusals and the board into words."""
