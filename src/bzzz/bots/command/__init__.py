"""Bots that are other programs, which speak JSON lines on their standard input and output."""
