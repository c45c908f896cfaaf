"""Lets a chat message say whose link its seat came through."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.add_column("bzzz_messages", sa.Column("through", sa.Text))
