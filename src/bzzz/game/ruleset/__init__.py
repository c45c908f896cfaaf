"""A ruleset: its model, its kinds of flower, and warnings about it."""
