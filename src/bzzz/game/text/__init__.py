"""Moves, refusals and the board in words."""
