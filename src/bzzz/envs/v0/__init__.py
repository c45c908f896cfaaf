"""Implements `bzzz_v0`. Trained agents rest on this encoding, so a change to it needs a new version."""
