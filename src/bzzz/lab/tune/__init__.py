"""Searches for the values of a ruleset that meet a designer's aims."""
