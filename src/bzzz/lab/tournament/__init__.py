"""Runs `bzzz tournament`: it seats the bots, keeps their results and rates them."""
