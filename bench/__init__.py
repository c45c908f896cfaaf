"""Measures of speed and memory. `make bench ARGS="engine server"` runs some of them."""
