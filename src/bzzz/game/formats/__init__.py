"""Reading files as people write them, and writing them back. Nothing here knows what the files mean."""
