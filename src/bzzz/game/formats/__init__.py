"""Reads files as people write them, and writes them back. Nothing here knows what the files mean."""
