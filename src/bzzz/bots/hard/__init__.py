"""Implements `hard`, which searches the round with a policy and an evaluation that were fitted by self-play."""
