"""What is counted in a game, the metrics made from those counts, and their confidence intervals."""
