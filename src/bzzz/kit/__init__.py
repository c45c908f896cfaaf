"""Makes the printed board, cards, tokens and rulebook from a ruleset. The browser shows the same rulebook."""
