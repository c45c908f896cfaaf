"""Reads a database's address as the operator typed it, and shows it without its password."""

from pathlib import Path
from urllib.parse import unquote

import platformdirs
import sqlalchemy as sa

from bzzz.extras import require_extra
from bzzz.game.errors import Refused

# Providers add these to their URLs to tune other drivers' pools and prepared statements. Ours needs no tuning.
_IGNORED_OPTIONS = (
    "pgbouncer",
    "prepare_threshold",
    "prepareThreshold",
    "prepared_statements",
    "statement_cache_size",
    "connection_limit",
    "pool_timeout",
    "pool_mode",
    "supa",
)
_KEYWORDS = ("host", "hostaddr", "dbname", "user", "password", "service")


def default_file() -> Path:
    return platformdirs.user_data_path("bzzz", appauthor=False) / "tables.sqlite"


def locate(given: str | Path) -> sa.URL:
    """Reads a URL, PostgreSQL's `host=… dbname=…`, or an SQLite file's path. An empty text means the default file.

    A PostgreSQL URL that it returns has all of libpq's options in its query, but for the password.
    """
    if isinstance(given, str) and not Path(given).is_absolute():
        scheme, is_url, rest = given.strip().partition("://")
        if is_url and scheme.partition("+")[0] in ("postgres", "postgresql"):
            return _postgresql_url(rest)
        if is_url and scheme.partition("+")[0] == "sqlite":
            given = _sqlite_path(given)
        elif any(word in _KEYWORDS for part in given.split("=")[:-1] for word in part.split()[-1:]):
            return _postgresql(given)
        elif is_url or _may_hold_password(given.lower()):
            raise Refused("bad_database")
    return sa.URL.create("sqlite", database=str(Path(given or default_file()).expanduser().absolute()))


def _may_hold_password(given: str) -> bool:
    """Recognises a mistyped URL or another driver's notation, which as a file's name would be shown and stored."""
    credentials, at, _ = given.rpartition("@")
    return bool(at and ":" in credentials) or any(
        mark in given for mark in ("postgres:", "postgresql:", "pwd=", "password=")
    )


def _sqlite_path(given: str) -> str:
    try:
        url = sa.make_url(given)
    except (sa.exc.ArgumentError, ValueError):
        raise Refused("bad_database") from None
    if url.host or not url.database or url.database == ":memory:":
        raise Refused("bad_database")
    return url.database


def _postgresql_url(rest: str) -> sa.URL:
    require_extra("postgres", "psycopg")
    from psycopg.pq import Conninfo

    known = {"ssl", *_IGNORED_OPTIONS, *(option.keyword.decode() for option in Conninfo.get_defaults())}
    # People paste passwords unescaped, which libpq would cut short. Here the last @ before the options ends one.
    options_at = min(rest.find(f"?{name}=") if f"?{name}=" in rest else len(rest) for name in known)
    credentials, at, _ = rest[:options_at].rpartition("@")
    place, _, query = rest.removeprefix(credentials + at).partition("?")
    options = [(option.partition("=")[0], option) for option in query.split("&") if option]
    if unknown := [name for name, _ in options if name not in known]:
        raise Refused("bad_database_option", option=unknown[0])
    kept = "&".join(option for name, option in options if name not in _IGNORED_OPTIONS)
    user, _, password = map(unquote, credentials.partition(":"))
    return _postgresql(f"postgresql://@{place}?{kept}", user=user or None, password=password or None)


def _postgresql(conninfo: str, **credentials: str | None) -> sa.URL:
    require_extra("postgres", "psycopg")
    import psycopg

    try:
        options = {key: str(value) for key, value in psycopg.conninfo.conninfo_to_dict(conninfo, **credentials).items()}
    except (psycopg.Error, UnicodeError):  # the message quotes the text, which may be part of a password
        raise Refused("bad_database") from None
    if not all(port.strip().isdecimal() for port in options.get("port", "").split(",") if port):
        raise Refused("bad_database")
    password = options.pop("password", None)
    return sa.URL.create("postgresql+psycopg", password=password, query=options)


def file_of(url: sa.URL) -> Path | None:
    return Path(str(url.database)) if url.get_backend_name() == "sqlite" else None


def name_of(url: sa.URL) -> str:
    """Returns the database's path, or its address with no password."""
    shown = (f"{key}={url.query[key]}" for key in ("service", "host", "port", "dbname", "user") if key in url.query)
    return str(file_of(url) or f"PostgreSQL ({' '.join(shown)})")
