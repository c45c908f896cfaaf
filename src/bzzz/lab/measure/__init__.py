"""Counts what happens in a game, and turns those counts into metrics with confidence intervals."""
