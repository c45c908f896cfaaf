"""Looking into a server's database, and putting things there."""

import sqlite3
import time
import zlib
from contextlib import closing, contextmanager

import sqlalchemy as sa

from bzzz.server.storage import change_log, database, location, schema
from bzzz.tables import keys


@contextmanager
def connected(url):
    with database.connect(location.locate(url), poolclass=sa.NullPool).begin() as connection:
        yield connection


def stored_changes(url, table):
    with connected(url) as connection:
        _, stored = change_log.read(connection, table, 0)
    return list(change_log.changes_in(stored, 0))


def store_table(url, changes):
    """Its id."""
    table = keys.table_id(keys.new_secret())
    with connected(url) as connection:
        change_log.write(connection, [change_log.Write(table, 0, changes, None, False)])
    return table


def store_old_tables(url, count):
    """Finished in 1970, so that any `prune` takes them."""
    ids = [keys.table_id(keys.new_secret()) for _ in range(count)]
    page = zlib.compress(keys.new_secret().encode() * 4)
    with connected(url) as connection:
        rows = [{"id": table, "version": 1, "changed_at": 0, "finished": True} for table in ids]
        connection.execute(schema.tables.insert(), rows)
        connection.execute(schema.pages.insert(), [{"table_id": table, "version": 1, "changes": page} for table in ids])
    return ids


def integrity(file):
    with closing(sqlite3.connect(file)) as connection:
        return [line for (line,) in connection.execute("PRAGMA integrity_check")]


def slow_down_heartbeats(url):
    """On SQLite. Each then takes far longer than a request that only reads."""
    counting = "WITH RECURSIVE up(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM up WHERE n < 2e6) SELECT max(n) FROM up"
    with connected(url) as connection:
        for change in ("INSERT", "UPDATE"):
            trigger = f"slow_{change} AFTER {change} ON {schema.uptime.name} BEGIN SELECT ({counting}); END"
            connection.exec_driver_sql(f"CREATE TRIGGER {trigger}")


def backdate(server, table, seconds, server_was_down=False):
    """Restarts the server, with all that has happened at this table so much longer ago."""
    server.stop()
    changes = [change | {"at": change["at"] - seconds} for change in stored_changes(server.database, table)]
    with connected(server.database) as connection:
        connection.execute(schema.pages.delete().where(schema.pages.c.table_id == table))
        connection.execute(schema.tables.delete().where(schema.tables.c.id == table))
        change_log.write(connection, [change_log.Write(table, 0, changes, 0, False)])
        connection.execute(schema.uptime.delete())
        connection.execute(schema.uptime.insert(), {"began": 0, "ended": time.time() - seconds * server_was_down})
    server.start()
