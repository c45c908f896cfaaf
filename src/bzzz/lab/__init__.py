"""The designer's lab: bots play a ruleset many times, and the results are measured. Internal: use the commands."""
