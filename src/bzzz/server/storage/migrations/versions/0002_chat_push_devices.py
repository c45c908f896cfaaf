"""Adds the chat, push subscriptions, device links, the server's uptime and its signing key."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.create_table(
        "bzzz_messages",
        sa.Column("table_id", sa.String(32), primary_key=True),
        sa.Column("number", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("seat", sa.Integer, nullable=False),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("text", sa.Text),
        sa.Column("phrase", sa.String(32)),
        sa.Column("at", sa.Double, nullable=False),
        sa.Column("request", sa.String(64), nullable=False),
        sa.UniqueConstraint("table_id", "request", name="bzzz_messages_request"),
    )
    op.create_table(
        "bzzz_subscriptions",
        sa.Column("table_id", sa.String(32), primary_key=True),
        sa.Column("endpoint_digest", sa.String(64), primary_key=True),
        sa.Column("key", sa.String(64), nullable=False),
        sa.Column("endpoint", sa.Text, nullable=False),
        sa.Column("p256dh", sa.Text, nullable=False),
        sa.Column("auth", sa.Text, nullable=False),
        sa.Column("language", sa.String(32), nullable=False),
        sa.Column("site", sa.Text, nullable=False),
        sa.Column("told_prompt", sa.Integer, nullable=False),
        sa.Column("made_at", sa.Double, nullable=False),
        sa.Index("bzzz_subscriptions_endpoint", "endpoint_digest"),
    )
    op.create_table(
        "bzzz_devices",
        sa.Column("table_id", sa.String(32), primary_key=True),
        sa.Column("device", sa.String(64), primary_key=True),
        sa.Index("bzzz_devices_device", "device"),
    )
    op.create_table(
        "bzzz_uptime",
        sa.Column("began", sa.Double, primary_key=True, autoincrement=False),
        sa.Column("ended", sa.Double, nullable=False),
    )
    op.create_table(
        "bzzz_settings",
        sa.Column("name", sa.String(32), primary_key=True),
        sa.Column("value", sa.Text, nullable=False),
    )
