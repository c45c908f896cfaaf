"""The periods in which the server was up. Every process lengthens the latest as it runs."""

import sqlalchemy as sa

from bzzz.server.storage.schema import tables, uptime
from bzzz.server.storage.upserts import insert_new

_PERIODS_KEPT = 200


def beat(connection: sa.Connection, now: float, silence: float, tolerance: float) -> list[tuple[float, float]]:
    """Gives all the periods, in order. After `silence` seconds without a heartbeat, a new one begins."""
    past = uptime.c.began <= now + tolerance  # the others were stored before the system's clock was set back
    if not connection.execute(uptime.update().where(past, uptime.c.ended >= now - silence), {"ended": now}).rowcount:
        if connection.scalar(sa.select(uptime.c.began).limit(1)) is None:  # release 1 kept no heartbeat
            last = connection.scalar(sa.select(sa.func.max(tables.c.changed_at)).where(~tables.c.finished)) or now
            insert_new(connection, uptime, {"began": min(last, now), "ended": min(last, now)})
        insert_new(connection, uptime, {"began": now, "ended": now})
        old = sa.select(uptime.c.began).order_by(uptime.c.began.desc()).offset(_PERIODS_KEPT)
        connection.execute(uptime.delete().where(~past | uptime.c.began.in_(connection.scalars(old).all())))
    return [(began, ended) for began, ended in connection.execute(uptime.select().where(past).order_by(uptime.c.began))]
