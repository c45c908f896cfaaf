"""Writes TOML for editing, with a line for each key and for each table in a list."""

from typing import Any

import tomlkit
from tomlkit.items import Array

from bzzz.game.formats.spelling import printable_document


def to_toml(data: dict[str, Any]) -> str:
    document = tomlkit.document()
    for key, value in data.items():
        item = _inline(value)
        if isinstance(item, Array) and value and isinstance(value[0], dict):
            document.add(tomlkit.nl())
            item.multiline(True)
        document.add(key, item)
    return printable_document(tomlkit.dumps(document))


def _inline(value: Any) -> Any:
    """Converts lists and dictionaries to inline values, where tomlkit would give each table a section."""
    if isinstance(value, list):
        array = tomlkit.array()
        array.extend(map(_inline, value))
        return array
    if isinstance(value, dict):
        table = tomlkit.inline_table()
        table.update({key: _inline(each) for key, each in value.items()})
        return table
    return value
