"""Lists how two rulesets differ, and names a changed one for its changes, as in `standard + comb.cells=5`."""

import hashlib
import json
import re
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from bzzz.game.formats.spelling import shows_nothing
from bzzz.game.ruleset.model import BUNDLED, LONGEST_NAME, NAMED, Ruleset
from bzzz.locales import Phrase

_LONGEST_BASE = LONGEST_NAME - len(" + …, #0000")
_SETTING = rf"(?:…|#[0-9a-f]{{4}}|(?:{'|'.join(Ruleset.model_fields)})(?:[.=]\S*)?)"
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
    """Lists the differences, by dotted keys such as `comb.prizes` or `flowers.white-few.points`.

    A reading that is left out counts as its default. A name that only lists the other changes is not a change.
    """
    first, second = (all_keys(each) | {key: each.to_json()[key] for key in ("flowers", "cards")} for each in (a, b))
    if _plain_name(a.name)[:_LONGEST_BASE] == _plain_name(b.name)[:_LONGEST_BASE]:
        second["name"] = first["name"]
    return list(_changes("", first, second))


def _plain_name(name: str) -> str:
    """Removes the list of changes that `renamed` has added to a name."""
    return _LIST_OF_CHANGES.sub("", name)


def all_keys(ruleset: Ruleset) -> dict[str, Any]:
    """Returns the ruleset as `to_json` does, but with the keys that are at their defaults too."""
    return ruleset.model_dump(mode="json")


def _changes(key: str, a: Any, b: Any) -> Iterator[Change]:
    if key in ("flowers", "cards"):
        a, b = ({flower["id"]: flower for flower in flowers} for flowers in (a, b))
    if isinstance(a, dict) and isinstance(b, dict):
        for inner in a | b:
            yield from _changes(f"{key}.{inner}" if key else inner, a.get(inner), b.get(inner))
    elif a != b:
        yield Change(key, a, b)


def renamed(changed: Ruleset, original: Ruleset | None = None) -> Ruleset:
    """Names `changed` for how it differs from `original`, unless it was given a name of its own.

    With no `original`, only a ruleset that bears a bundled one's name is renamed. Doing it twice changes nothing. The
    name is stored, so it is in no language.
    """
    base = _plain_name(changed.name)
    if shows_nothing(base) or (original is not None and changed.name != original.name):
        return changed
    # Changes to a changed ruleset add up, and where the first of the line is at hand they can cancel out too.
    if base in NAMED and (original is None or base != changed.name):
        original = Ruleset.load(base)
    if original is None:
        return changed
    earlier = original.name.removeprefix(base).removeprefix(" + ")
    name = _name(base, earlier.split(", ") if earlier else [], changes(original, changed), _mark(changed))
    return changed if name == changed.name else changed.model_copy(update={"name": name})


def nearest_bundled(ruleset: Ruleset) -> Ruleset:
    """Returns the bundled ruleset that this one is named after, or else the one from which it differs least."""
    if (base := _plain_name(ruleset.name)) in NAMED:
        return Ruleset.load(base)
    return min(map(Ruleset.load, BUNDLED), key=lambda each: len(changes(each, ruleset)))


def _mark(ruleset: Ruleset) -> str:
    values = json.dumps(all_keys(ruleset) | {"name": ""}, sort_keys=True)
    return f"#{hashlib.sha256(values.encode()).hexdigest()[:4]}"


def _name(base: str, earlier: Sequence[str], found: Sequence[Change], mark: str) -> str:
    """Makes a name of as much as fits: the keys with their values, or the keys, or their tables.

    One that leaves any value out ends with the mark, so that two variants do not get the same name.
    """
    settings = {each.partition("=")[0]: each for each in earlier if not each.startswith("#")}
    for setting in _settings(found):
        key = setting.partition("=")[0]
        settings.pop(key, None)
        settings[key] = setting
    if not settings:
        return base
    for items in (settings.values(), settings, dict.fromkeys(key.split(".")[0] for key in settings)):
        listed = [*items] if all("=" in item for item in items) else [*items, mark]
        if len(name := f"{base} + {', '.join(listed)}") <= LONGEST_NAME:
            return name
    return f"{base[:_LONGEST_BASE]} + …, {mark}"


def _settings(found: Sequence[Change]) -> list[str]:
    tokens = [change.b for change in found if change.key.startswith("tokens.")]
    if len(tokens) == 3 and len(set(tokens)) == 1:
        found = [change._replace(key="tokens.*") if change.key.startswith("tokens.") else change for change in found]
    return [
        re.sub(r"[\s\"']", "", change.key if change.b is None or "{" in str(change.b) else f"{change.key}={change.b}")
        for change in found
    ]
