"""Where a database is: what the operator typed, as a URL that can be shown without its password."""

import getpass
import os
import re
import tempfile
from contextlib import suppress
from pathlib import Path

import platformdirs
import sqlalchemy as sa

from bzzz.extras import need
from bzzz.game.errors import Refused

FILE_NAME = "tables.sqlite"
_POSTGRESQL_DEFAULTS = {"connect_timeout": "5", "keepalives_idle": "10", "tcp_user_timeout": "15000"}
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
_KEYWORDS = re.compile(
    r"\s*\w+\s*=(.*\s)?(host|hostaddr|dbname|user|password|service)\s*=|\s*(host|dbname|service)\s*="
)
# A mistyped URL or another driver's notation. As a file's name, it would put a password on the disk and the screen.
_NOT_A_FILE = re.compile(r"^\W*postgres(ql)?:|^[^/\\]{2,}:[^\\]*@|\b(password|pwd)\s*=", re.IGNORECASE)


def default_file() -> Path:
    return platformdirs.user_data_path("bzzz", appauthor=False) / FILE_NAME


def spare_file() -> Path:
    """For a user whose home cannot be written."""
    user = str(os.getuid()) if hasattr(os, "getuid") else getpass.getuser()
    folder = Path(tempfile.gettempdir()) / f"bzzz-{user}"
    with suppress(OSError):
        folder.mkdir(mode=0o700, exist_ok=True)
        if not hasattr(os, "getuid") or folder.lstat().st_uid == os.getuid():
            return folder / FILE_NAME
    return Path(tempfile.mkdtemp(prefix="bzzz-")) / FILE_NAME


def locate(given: str | Path) -> sa.URL:
    """A URL, PostgreSQL's `host=… dbname=…`, or the path of an SQLite file."""
    if isinstance(given, str) and not Path(given).is_absolute():
        if re.match(r"\s*postgres(ql)?(\+\w+)?://", given):
            return _postgresql(given.strip())
        if _KEYWORDS.match(given):
            return _from_keywords(given)
        if "://" in given:
            url = _parsed(given)
            if url.get_backend_name() != "sqlite" or url.host or url.database in (None, "", ":memory:"):
                raise Refused("bad_database")
            given = str(url.database)
        elif _NOT_A_FILE.search(given):
            raise Refused("bad_database")
    return sa.URL.create("sqlite", database=str(Path(given).expanduser().absolute()))


def _parsed(given: str) -> sa.URL:
    try:
        return sa.make_url(given)
    except (sa.exc.ArgumentError, ValueError):
        raise Refused("bad_database") from None


def _postgresql(given: str) -> sa.URL:
    known = "|".join([*_libpq_options(), *_IGNORED_OPTIONS])
    # People paste passwords as they are, so only the last @ before the options ends one.
    address, *options = re.split(rf"\?(?=(?:{known})=|[^@]*$)", given, maxsplit=1)
    address = address.replace("@", "%40", max(address.count("@") - 1, 0))
    return _checked(_parsed("?".join([address, *(each.replace("@", "%40") for each in options)])))


def _from_keywords(given: str) -> sa.URL:
    need("postgres", "psycopg")
    import psycopg

    try:
        options = {key: str(value) for key, value in psycopg.conninfo.conninfo_to_dict(given).items()}
    except psycopg.Error:  # its message quotes the text, which may be part of a password
        raise Refused("bad_database") from None
    user, password, name = (options.pop(key, None) for key in ("user", "password", "dbname"))
    port = int(options.pop("port")) if options.get("port", "").isdecimal() else None
    return _checked(sa.URL.create("postgresql", user, password, options.pop("host", None), port, name, options))


def _libpq_options() -> list[str]:
    need("postgres", "psycopg")
    from psycopg.pq import Conninfo

    return [option.keyword.decode() for option in Conninfo.get_defaults()]


def _checked(url: sa.URL) -> sa.URL:
    options = {key: value for key, value in url.query.items() if key not in _IGNORED_OPTIONS}
    if unknown := options.keys() - _libpq_options():
        raise Refused("bad_database_option", option=min(unknown))
    return url.set(drivername="postgresql+psycopg", query={**_POSTGRESQL_DEFAULTS, **options})


def file_of(url: sa.URL) -> Path | None:
    return Path(str(url.database)) if url.get_backend_name() == "sqlite" else None


def name_of(url: sa.URL) -> str:
    """With no password."""
    return str(file_of(url) or url.set(drivername="postgresql", query={}).render_as_string(hide_password=True))
