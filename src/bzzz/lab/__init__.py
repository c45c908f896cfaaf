"""The lab has bots play a ruleset many times, and measures the results. Users reach it through the commands."""
