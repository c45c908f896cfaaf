"""TOML laid out for editing: a line for each key, and for each table in a list."""

from typing import Any

import tomlkit
from tomlkit.items import Item

from bzzz.game.formats.spelling import printable_document


def to_toml(data: dict[str, Any]) -> str:
    document = tomlkit.document()
    for key, value in data.items():
        if isinstance(value, list) and value and isinstance(value[0], dict):
            rows = tomlkit.array()
            for row in value:
                rows.add_line(_inline(row), indent="  ")
            rows.add_line(indent="")
            document.add(tomlkit.nl()).add(key, rows)
        else:
            document.add(key, _inline(value))
    return printable_document(tomlkit.dumps(document))


def _inline(value: Any) -> Item:
    if isinstance(value, list):
        array = tomlkit.array()
        array.extend(map(_inline, value))
        return array
    if not isinstance(value, dict):
        item: Item = tomlkit.item(value)
        return item
    table = tomlkit.inline_table()
    members = [_inline(each) for each in value.values()]
    table.update(zip(value, members, strict=True))
    if members:
        members[0].trivia.indent = members[-1].trivia.trail = " "  # inside the braces
    return table
