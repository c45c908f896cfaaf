"""A ruleset as TOML laid out for editing: a line for each part, and for each flower."""

import json
from typing import Any


def to_toml(ruleset: dict[str, Any]) -> str:
    lines = []
    for key, value in ruleset.items():
        if key in ("flowers", "cards") and value:
            lines += ["", f"{key} = [", *(f"  {_inline(flower)}," for flower in value), "]"]
        else:
            lines.append(f"{key} = {_inline(value)}")
    return "\n".join(lines) + "\n"


def _inline(value: Any) -> str:
    if isinstance(value, dict):
        return "{ " + ", ".join(f"{key} = {_inline(item)}" for key, item in value.items()) + " }"
    if isinstance(value, list):
        return "[" + ", ".join(map(_inline, value)) + "]"
    # JSON's escapes are TOML's too, but TOML also wants DEL escaped.
    return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")
