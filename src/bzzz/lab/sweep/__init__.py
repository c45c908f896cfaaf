"""One value of a ruleset, played at each of its settings on the same deals."""
