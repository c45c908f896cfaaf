"""Wraps the rules in an immutable API, and reads and writes the files that users keep."""
