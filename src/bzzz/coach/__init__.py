"""Gives hints during a game, and reviews it afterwards."""
