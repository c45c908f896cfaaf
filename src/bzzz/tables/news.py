"""What concerns somebody who is not looking at a table. Each function gives it by holder."""

from bzzz.locales import Phrase
from bzzz.tables import clocks, results, votes
from bzzz.tables.changes import Change, seat_of
from bzzz.tables.names import names_at
from bzzz.tables.table import Table


def title(table: Table, holder: str | None) -> Phrase:
    """Names a game by the others who play it."""
    others = [name for seat, name in zip(table.seats, names_at(table), strict=True) if name and seat.holder != holder]
    return Phrase("push.title", names=others) if others else Phrase("push.title_alone")


def awaited(table: Table) -> dict[str, Phrase]:
    """Returns what the table is waiting for. It stays the same for as long as the table's `asked_in` does."""
    if len(table.holders) < 2:  # nobody is kept waiting
        return {}
    if table.game is None:
        return {seat.holder: Phrase("push.rematch") for seat in table.seats if seat.holder and seat.invited}
    names = table.game.players
    if vote := table.vote:
        asks = dict.fromkeys(votes.undecided(table), Phrase(f"told.table.{vote.kind}_asked", name=names[vote.seat]))
    else:
        asks = {
            each: Phrase("push.turn", name=names[each], round=table.game.round) for each in clocks.turn_starts(table)
        }
    return {str(table.seats[number].holder): says for number, says in asks.items()}


def happened(change: Change, before: Table, table: Table) -> dict[str, Phrase]:
    """Returns what a change has done to people, whether or not it needs an answer."""
    kind, number = change["change"], seat_of(change)
    match kind:
        case "moved" if table.over:
            return _to_players(table, results.outcome(table))
        case "moved" if change["by"] == "clock":
            return _to_seat(before, change["move"]["seat"], "timed_out")
        case "began" | "paused" | "resumed" | "ended":
            return _to_players(table, Phrase(f"push.{kind}"))
        case "stood_in" if not table.seats[number].left:
            return _to_seat(before, number, kind)
        case "seated" | "return_linked" | "return_claimed":
            return _to_seat(before, number, "freed" if kind == "seated" else kind)
    return {}


def _to_players(table: Table, says: Phrase) -> dict[str, Phrase]:
    return {seat.holder: says for seat in table.seats if seat.holder and not seat.left}


def _to_seat(table: Table, number: int, key: str) -> dict[str, Phrase]:
    holder = table.seats[number].holder
    return {holder: Phrase(f"push.{key}", name=str(names_at(table)[number]))} if holder else {}
