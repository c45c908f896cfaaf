"""How two rulesets differ, by dotted keys such as `comb.prizes` or `flowers.white-few.points`."""

import json
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from bzzz.game.ruleset.model import LONGEST_NAME, Ruleset
from bzzz.locales import Phrase

LONGEST_BASE = LONGEST_NAME - len(" + …")
_SETTING = rf"(?:…|(?:{'|'.join(Ruleset.model_fields)})(?:[.=]\S*)?)"
_LIST_OF_CHANGES = re.compile(rf"(?<=.) \+ {_SETTING}(?:, {_SETTING})*\Z")


class Change(NamedTuple):
    key: str
    a: Any  # None where only the other ruleset has it
    b: Any

    @property
    def phrase(self) -> Phrase:
        kind = "added" if self.a is None else "removed" if self.b is None else "changed"
        a, b = (json.dumps(value, ensure_ascii=False) for value in (self.a, self.b))
        return Phrase(f"lab.change.{kind}", key=self.key, a=a, b=b)


def changes(a: Ruleset, b: Ruleset) -> list[Change]:
    """A reading that is left out changes from its default, and a flower is shown as it is written.

    A name that only lists the other changes is not one itself.
    """
    first, second = (all_keys(each) | {key: each.to_json()[key] for key in ("flowers", "cards")} for each in (a, b))
    if plain_name(a.name)[:LONGEST_BASE] == plain_name(b.name)[:LONGEST_BASE]:
        second["name"] = first["name"]
    return list(_changes("", first, second))


def plain_name(name: str) -> str:
    """Without the changes that `naming.renamed` has listed in it."""
    return _LIST_OF_CHANGES.sub("", name)


def all_keys(ruleset: Ruleset) -> dict[str, Any]:
    """Unlike `to_json`, with the keys that are at their defaults."""
    return ruleset.model_dump(mode="json")


def _changes(key: str, a: Any, b: Any) -> Iterator[Change]:
    if key in ("flowers", "cards"):
        a, b = ({flower["id"]: flower for flower in flowers} for flowers in (a, b))
    if isinstance(a, dict) and isinstance(b, dict):
        for inner in a | b:
            yield from _changes(f"{key}.{inner}" if key else inner, a.get(inner), b.get(inner))
    elif a != b:
        yield Change(key, a, b)
