"""The background processes of the server, the lab and command bots, none of which outlives its parent."""
