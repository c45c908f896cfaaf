"""Alembic runs this, inside the transaction that `bzzz.server.storage.database.prepare` has begun."""

from alembic import context

attributes = context.config.attributes
context.configure(connection=attributes["connection"], version_table=attributes["version_table"])
context.run_migrations()
