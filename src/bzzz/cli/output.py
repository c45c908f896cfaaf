"""Prints to standard output and standard error, escaping control characters in users' names."""

import sys

from bzzz.game.formats.spelling import printable


def tell(line: str = "") -> None:
    print(printable(line))


def complain(message: str) -> None:
    print("\n".join(map(printable, message.split("\n"))), file=sys.stderr)
