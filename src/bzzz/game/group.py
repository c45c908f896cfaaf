"""Defines a group of tokens."""

from typing import NamedTuple

from bzzz.locales import Phrase


class Group(NamedTuple):
    white: int = 0
    yellow: int = 0
    lilac: int = 0
    honey: int = 0
    workers: int = 0
    queen: int = 0

    def __bool__(self) -> bool:
        return any(self)

    def __repr__(self) -> str:
        return f"Group({', '.join(f'{token}={count!r}' for token, count in self._asdict().items() if count)})"

    def to_json(self) -> dict[str, int]:
        return self._asdict()


COLOURS = Group._fields[:3]


def describe_group(group: Group) -> Phrase:
    tokens = [Phrase(f"token.{token}", count=count) for token, count in group._asdict().items() if count]
    return Phrase("token.list", tokens=tokens) if tokens else Phrase("token.none")
