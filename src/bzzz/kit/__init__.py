"""The printed game: board, cards, tokens and rulebook, drawn from a ruleset. The browser shows the same rulebook."""
