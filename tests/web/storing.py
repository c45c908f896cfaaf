"""Looking into a server's database, and putting things there."""

from contextlib import contextmanager

import sqlalchemy as sa

from bzzz.tables import keys
from bzzz.tables.storage import database, pages


@contextmanager
def connected(url):
    with database.connect(database.locate(url), poolclass=sa.NullPool).begin() as connection:
        yield connection


def stored_changes(url, table):
    with connected(url) as connection:
        _, stored = pages.read(connection, table, 0)
    return [change for last, page in stored for change in pages.read_page(last, page, 0)[1]]


def store_table(url, changes):
    """Its id."""
    table = keys.table_id(keys.new_secret())
    with connected(url) as connection:
        pages.write(connection, [pages.Write(table, 0, changes, None, False)])
    return table
