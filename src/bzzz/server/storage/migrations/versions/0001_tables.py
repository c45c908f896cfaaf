"""Makes the tables, their pages of changes, and who is present."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "bzzz_tables",
        sa.Column("id", sa.String(32), primary_key=True),
        sa.Column("version", sa.Integer, nullable=False),
        sa.Column("changed_at", sa.Double, nullable=False),
        sa.Column("due_at", sa.Double),
        sa.Column("finished", sa.Boolean, nullable=False),
    )
    backlog = sa.text("due_at IS NOT NULL")
    op.create_index("bzzz_tables_due", "bzzz_tables", ["due_at"], sqlite_where=backlog, postgresql_where=backlog)
    op.create_table(
        "bzzz_pages",
        sa.Column("table_id", sa.String(32), primary_key=True),
        sa.Column("version", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("changes", sa.LargeBinary, nullable=False),
    )
    op.create_table(
        "bzzz_presence",
        sa.Column("table_id", sa.String(32), primary_key=True),
        sa.Column("process", sa.String(32), primary_key=True),
        sa.Column("who", sa.Text, nullable=False),
        sa.Column("lapses_at", sa.Double, nullable=False),
    )
