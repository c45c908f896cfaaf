"""The periods in which some process of the server was up. Each process lengthens its own as it runs."""

from collections.abc import Sequence

import sqlalchemy as sa

from bzzz.server.storage.database import insert_new
from bzzz.server.storage.schema import tables, uptime
from bzzz.tables.moment import CLOCK_TOLERANCE

_PERIODS_KEPT = 200


def write(connection: sa.Connection, own: Sequence[tuple[float, float]]) -> None:
    """Stores a process's periods, of which the last ends now."""
    for began, ended in own:
        if not connection.execute(uptime.update().where(uptime.c.began == began), {"ended": ended}).rowcount:
            _begin(connection, began, ended, now=own[-1][1])


def _begin(connection: sa.Connection, began: float, ended: float, now: float) -> None:
    if connection.scalar(sa.select(uptime.c.began).limit(1)) is None:  # schema 0001 kept no heartbeat
        last = connection.scalar(sa.select(sa.func.max(tables.c.changed_at)).where(~tables.c.finished)) or began
        if last < began:
            insert_new(connection, uptime, {"began": last, "ended": last})
    insert_new(connection, uptime, {"began": began, "ended": ended})
    old = connection.scalars(sa.select(uptime.c.began).order_by(uptime.c.ended.desc()).offset(_PERIODS_KEPT)).all()
    # What lies in the future was stored before the system's clock was set back.
    connection.execute(uptime.delete().where((uptime.c.began > now + CLOCK_TOLERANCE) | uptime.c.began.in_(old)))
    connection.execute(uptime.update().where(uptime.c.ended > now + CLOCK_TOLERANCE), {"ended": now})


def periods(connection: sa.Connection, now: float) -> list[tuple[float, float]]:
    return [(began, ended) for began, ended in connection.execute(uptime.select().where(uptime.c.began <= now))]
