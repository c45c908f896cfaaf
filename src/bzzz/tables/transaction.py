"""What one command adds to a table, and all that the command may know in deciding that."""

from collections.abc import Collection, Iterator
from typing import Any

from bzzz.game.errors import Refused
from bzzz.tables import changes
from bzzz.tables.changes import Change
from bzzz.tables.moment import Moment
from bzzz.tables.table import Table

# Without a limit, one key could make a table too long to load. It is for each seat, so nobody can use up another's.
MOST_SIDE_CHANGES = 5000


class Transaction:
    """Holds changes that are not stored yet, each with the table that it leads to.

    `digest` is that of the key that gave the command, and `present` are the holders who are at the table now.
    """

    def __init__(self, table: Table, moment: Moment, digest: str | None = None, present: Collection[str] = ()) -> None:
        self.table, self.moment, self.present = table, moment, present
        self._first = table
        self.digest, self.holder = digest, table.holder_of(digest)
        self.steps: list[tuple[Change, Table]] = []

    @classmethod
    def opening(cls, table_id: str, moment: Moment, **fields: Any) -> "Transaction":
        change = _change("opened", moment, fields)
        transaction = cls(changes.opened(table_id, change), moment)
        transaction.steps.append((change, transaction.table))
        return transaction

    @property
    def actor(self) -> int | None:
        """Returns the seat against whose limit the command's changes count."""
        return next(iter(self.table.held_by(self.holder)), None)

    @property
    def alias(self) -> dict[str, str | None]:
        """Returns the field by which a change records that a device link's key made it, if one did."""
        return {} if self.digest == self.holder else {"by_alias": self.digest}

    def history(self) -> Iterator[tuple[Change, Table, Table]]:
        """Yields each change, with the table before it and after it."""
        before = self._first
        for change, after in self.steps:
            yield change, before, after
            before = after

    def add(self, kind: str, **fields: Any) -> None:
        """Adds a change. One that somebody could repeat without end must have an `actor`."""
        if "actor" in fields and self.table.side_changes.get(fields["actor"], 0) >= MOST_SIDE_CHANGES:
            raise Refused("too_many_changes")
        change = _change(kind, self.moment, fields)
        self.table = changes.apply(self.table, change)
        self.steps.append((change, self.table))


def _change(kind: str, moment: Moment, fields: dict[str, Any]) -> Change:
    return {"change": kind, "at": round(moment.now, 2), **fields}
