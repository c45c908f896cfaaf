"""The schema as the latest migration leaves it. Times are seconds since 1970."""

import sqlalchemy as sa

metadata = sa.MetaData()

tables = sa.Table(
    "bzzz_tables",
    metadata,
    sa.Column("id", sa.String(32), primary_key=True),
    sa.Column("version", sa.Integer, nullable=False),
    sa.Column("changed_at", sa.Double, nullable=False),
    # When any process may make the table's next automatic move.
    sa.Column("due_at", sa.Double),
    sa.Column("finished", sa.Boolean, nullable=False),
    sa.Index(
        "bzzz_tables_due",
        "due_at",
        sqlite_where=sa.text("due_at IS NOT NULL"),
        postgresql_where=sa.text("due_at IS NOT NULL"),
    ),
)

# A page holds the changes up to its version since the page before, as lines of JSON under zlib.
pages = sa.Table(
    "bzzz_pages",
    metadata,
    sa.Column("table_id", sa.String(32), primary_key=True),
    sa.Column("version", sa.Integer, primary_key=True, autoincrement=False),
    sa.Column("changes", sa.LargeBinary, nullable=False),
)

presence = sa.Table(
    "bzzz_presence",
    metadata,
    sa.Column("table_id", sa.String(32), primary_key=True),
    sa.Column("process", sa.String(32), primary_key=True),
    sa.Column("who", sa.Text, nullable=False),
    sa.Column("lapses_at", sa.Double, nullable=False),
)
