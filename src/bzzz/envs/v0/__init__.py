"""Internal: the parts of `bzzz_v0`. Trained agents rest on this encoding, so a change to it is a new version."""
