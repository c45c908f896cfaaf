"""Implements `easy`, which plays by rules of thumb and does not search."""
