"""People's names at a table: which are accepted, and how two alike are told apart."""

import unicodedata
from collections.abc import Sequence
from itertools import chain, count

from bzzz.game.errors import Refused
from bzzz.game.formats.spelling import shows_nothing
from bzzz.game.formats.validation import FieldError, read_new_name
from bzzz.game.record import LONGEST_NAME
from bzzz.tables.table import Table

# Bots take these by seat, or a later one if a person has that name. They are at home in either language.
BOT_NAMES = ("Lis", "Zum", "Bea", "Pol", "Mel", "Flor", "Teo", "Iris", "Nil", "Ada")


def read_name(typed: str) -> str:
    return read_line(typed.strip(), LONGEST_NAME, "bad_name")


def read_line(typed: str, longest: int, refusal: str) -> str:
    """Returns one line that shows something, with no control characters."""
    try:
        line = read_new_name(typed, longest)
    except FieldError:
        line = ""
    if not line or any(unicodedata.category(letter) in ("Cc", "Zl", "Zp") for letter in line):
        raise Refused(refusal, longest=longest)
    return line


def names_at(table: Table) -> Sequence[str | None]:
    """Returns the names by seat. The second "Bea" is "Bea 2", and a bot gives way to a person."""
    if table.game:
        return table.game.players
    names = [seat.name for seat in table.seats]
    typed, taken = {_look(name) for name in names if name}, set[str]()
    for number, seat in sorted(enumerate(table.seats), key=lambda each: (bool(each[1].bot), each[1].named_in)):
        if (name := seat.name) is None:
            continue
        if _look(name) in taken:
            others = chain(BOT_NAMES if seat.bot else (), (f"{seat.name:.{LONGEST_NAME - 2}} {n}" for n in count(2)))
            name = next(other for other in others if _look(other) not in typed | taken)
        names[number] = name
        taken.add(_look(name))
    return names


def _look(name: str) -> str:
    """Returns what is left of a name without case, spaces and invisible characters."""
    return "".join(each for each in unicodedata.normalize("NFKC", name).casefold() if not shows_nothing(each))
