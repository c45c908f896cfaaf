"""Runs the slower checks of how well the bots play. docs/bots.md gives their results."""
