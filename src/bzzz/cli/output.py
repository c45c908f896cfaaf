"""Printing text that may hold a user's names."""

import sys

from bzzz.game.formats.spelling import printable


def tell(line: str = "") -> None:
    print(printable(line))


def complain(message: str) -> None:
    print("\n".join(map(printable, message.split("\n"))), file=sys.stderr)
