"""Makes the weights of `hard` again, by self-play."""
