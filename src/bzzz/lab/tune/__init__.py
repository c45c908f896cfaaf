"""The search for a ruleset's values that meet a designer's aims."""
