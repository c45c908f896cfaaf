"""This name has moved to `database`."""

from bzzz.server.storage.database import insert_new

__all__ = ["insert_new"]
