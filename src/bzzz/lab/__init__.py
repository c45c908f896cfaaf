"""The designer's lab: bots play a ruleset, and their games are counted. Internal: users have the commands."""
