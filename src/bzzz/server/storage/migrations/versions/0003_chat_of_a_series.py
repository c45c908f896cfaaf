"""Lets a table and its rematches share a chat, which can be pushed and says whose link a seat came through."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.add_column("bzzz_messages", sa.Column("through", sa.Text))
    op.add_column("bzzz_messages", sa.Column("series", sa.String(32), nullable=False, server_default=""))
    op.add_column("bzzz_messages", sa.Column("game", sa.Integer, nullable=False, server_default="1"))
    op.add_column("bzzz_messages", sa.Column("members", sa.Text))
    op.execute("UPDATE bzzz_messages SET series = table_id")
    op.create_index("bzzz_messages_series", "bzzz_messages", ["series", "number"], unique=True)
    op.add_column("bzzz_subscriptions", sa.Column("chat", sa.Boolean, nullable=False, server_default=sa.false()))
