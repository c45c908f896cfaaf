"""This is the schema as the latest migration leaves it. Times are seconds since 1970."""

import sqlalchemy as sa

metadata = sa.MetaData()

tables = sa.Table(
    "bzzz_tables",
    metadata,
    sa.Column("id", sa.String(32), primary_key=True),
    sa.Column("version", sa.Integer, nullable=False),
    sa.Column("changed_at", sa.Double, nullable=False),
    # From this time, any process may make the table's next automatic move.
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

# The chat is numbered from 1 in each series. A message has a `text` or a `phrase`, and belongs to its own table.
messages = sa.Table(
    "bzzz_messages",
    metadata,
    sa.Column("table_id", sa.String(32), primary_key=True),
    sa.Column("number", sa.Integer, primary_key=True, autoincrement=False),
    sa.Column("seat", sa.Integer, nullable=False),
    sa.Column("name", sa.Text, nullable=False),
    sa.Column("text", sa.Text),
    sa.Column("phrase", sa.String(32)),
    sa.Column("at", sa.Double, nullable=False),
    sa.Column("request", sa.String(64), nullable=False),
    # This names the player whose link the seat came through, if it was not the seat's own.
    sa.Column("through", sa.Text),
    # These are the id of the series' first table, the number of this one, and who sat at it.
    sa.Column("series", sa.String(32), nullable=False, server_default=""),
    sa.Column("game", sa.Integer, nullable=False, server_default="1"),
    sa.Column("members", sa.Text),
    sa.UniqueConstraint("table_id", "request", name="bzzz_messages_request"),
    sa.Index("bzzz_messages_series", "series", "number", unique=True),
)

# A row says where to push to the holder with this digest. `told_prompt` is the version that last asked them something.
subscriptions = sa.Table(
    "bzzz_subscriptions",
    metadata,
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
    sa.Column("chat", sa.Boolean, nullable=False, server_default=sa.false()),
    sa.Index("bzzz_subscriptions_endpoint", "endpoint_digest"),
)

# A device link leads to these tables, and is known by the digest of its secret.
devices = sa.Table(
    "bzzz_devices",
    metadata,
    sa.Column("table_id", sa.String(32), primary_key=True),
    sa.Column("device", sa.String(64), primary_key=True),
    sa.Index("bzzz_devices_device", "device"),
)

# In these periods some process was taking moves.
uptime = sa.Table(
    "bzzz_uptime",
    metadata,
    sa.Column("began", sa.Double, primary_key=True, autoincrement=False),
    sa.Column("ended", sa.Double, nullable=False),
)

# These values are shared by all processes.
settings = sa.Table(
    "bzzz_settings",
    metadata,
    sa.Column("name", sa.String(32), primary_key=True),
    sa.Column("value", sa.Text, nullable=False),
)

# These rows of `settings` belong to the server that runs on the database, so a backup leaves them out.
LAUNCH_SETTINGS = ("launch_token", "launch_address")

# Their rows go when their table does.
OWNED_BY_TABLES = (pages, messages, subscriptions, devices)
