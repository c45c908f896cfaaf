"""Defines a ruleset and its kinds of flower, and checks, compares and changes rulesets."""
