"""The name of a changed ruleset, such as `standard + comb.cells=5`. It is stored, so it is in no language."""

import re
from collections.abc import Sequence

from bzzz.game.formats.spelling import shows_nothing
from bzzz.game.ruleset.diff import LONGEST_BASE, Change, changes, plain_name
from bzzz.game.ruleset.model import LONGEST_NAME, NAMED, Ruleset


def renamed(changed: Ruleset, original: Ruleset | None = None) -> Ruleset:
    """`changed`, with a name that says how it differs from `original`, unless it was given a name of its own.

    With no `original`, only a ruleset that bears a bundled one's name is renamed. Doing it twice changes nothing.
    """
    base = plain_name(changed.name)
    if shows_nothing(base) or (original is not None and changed.name != original.name):
        return changed
    # Changes to a changed ruleset add up, and where the first of the line is at hand they can cancel out too.
    if base in NAMED and (original is None or base != changed.name):
        original = Ruleset.load(base)
    if original is None:
        return changed
    earlier = original.name.removeprefix(base).removeprefix(" + ")
    name = _name(base, earlier.split(", ") if earlier else [], changes(original, changed))
    return changed if name == changed.name else changed.model_copy(update={"name": name})


def _name(base: str, earlier: Sequence[str], found: Sequence[Change]) -> str:
    """As much as fits: the keys with their values, or the keys, or their tables."""
    settings = {each.partition("=")[0]: each for each in earlier}
    for setting in _settings(found):
        key = setting.partition("=")[0]
        settings.pop(key, None)
        settings[key] = setting
    if not settings:
        return base
    for items in (settings.values(), settings, dict.fromkeys(key.split(".")[0] for key in settings)):
        if len(name := f"{base} + {', '.join(items)}") <= LONGEST_NAME:
            return name
    return f"{base[:LONGEST_BASE]} + …"


def _settings(found: Sequence[Change]) -> list[str]:
    tokens = [change.b for change in found if change.key.startswith("tokens.")]
    if len(tokens) == 3 and len(set(tokens)) == 1:
        found = [change._replace(key="tokens.*") if change.key.startswith("tokens.") else change for change in found]
    return [
        re.sub(r"[\s\"']", "", change.key if change.b is None or "{" in str(change.b) else f"{change.key}={change.b}")
        for change in found
    ]
