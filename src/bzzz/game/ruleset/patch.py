"""Changes a ruleset by dotted keys, such as `comb.prizes` or `flowers.white-few.points`."""

import json
import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from copy import copy
from functools import reduce
from operator import getitem
from typing import Any, TypeAlias

from bzzz.game.errors import BadFile, BzzzError
from bzzz.game.formats.parsing import MAX_DEPTH, parse_toml
from bzzz.game.formats.spelling import canonical, composed, likely, normalized, quoted, shortened
from bzzz.game.ruleset.diff import all_keys, renamed
from bzzz.game.ruleset.model import Ruleset, check_new_name
from bzzz.game.ruleset.synonyms import KEY_SPELLINGS, KEY_SYNONYMS
from bzzz.locales import Phrase
from bzzz.rules import constants

Path: TypeAlias = tuple[str | int, ...]

_BARE_WORD = re.compile(r""""[^"]*"|'[^']*'|(?<![\w-])[^\W\d][\w-]*""")


def _add_combs(data: dict[str, Any], path: Path) -> None:
    """Adds the later combs that a path leads to and the ruleset lacks, each like the one before."""
    if path[:2] == ("comb", "later") and len(path) > 2:
        comb, later = data["comb"], data["comb"]["later"]
        for _ in range(len(later), int(path[2]) + 1):
            last = later[-1] if later else comb
            later.append({"cells": last["cells"], "prizes": copy(last["prizes"])})


def matching(pattern: str, names: Iterable[str]) -> list[str]:
    """Returns the exact match if there is one, or else every name that fits, where `*` stands for any text."""
    names, pattern = list(names), composed(pattern.strip())
    exact = [name for name in names if composed(name) == pattern]
    # Atomic groups keep a pattern with many stars from taking for ever.
    first, *rest = map(re.escape, pattern.split("*"))
    wild = first + "".join(f"(?>.*?{part})" for part in rest[:-1]) + "".join(f".*{part}" for part in rest[-1:])
    return exact or [name for name in names if re.fullmatch(wild, composed(name), re.IGNORECASE | re.DOTALL)]


def split_setting(ruleset: Ruleset, setting: str) -> tuple[str, list[Path], str]:
    """Splits `KEY=VALUE` into the key, every path that it matches, and the unparsed value."""
    data = all_keys(ruleset)
    paths = dict(_named("", (), data))
    paths |= {f"bees.{players}": ("bees", str(players)) for players in range(2, constants.MAX_PLAYERS + 1)}
    # A comb that the ruleset lacks can be named, but a star does not stand for it.
    _add_combs(data, ("comb", "later", constants.MAX_COMBS - 2))
    nameable = paths | dict(_named("", (), data))
    # An id may hold an equals sign too.
    for sign in re.finditer("=", setting):
        key, value = setting[: sign.start()].strip(), setting[sign.end() :].strip()
        dotted = _dotted(key)
        among = paths if "*" in key else nameable
        if names := matching(key, among) or matching(dotted, among) or _meant(dotted, among):
            return key, list(dict.fromkeys(nameable[name] for name in names)), value
    if "=" not in setting:
        raise BzzzError("bad_setting", Phrase("lab.error.setting", found=quoted(setting)))
    raise BzzzError("bad_setting", _unknown(setting.rpartition("=")[0].strip(), paths))


def _dotted(key: str) -> str:
    return re.sub(r"\[(\d+|\*)\]", r".\1", key)


def _plain(key: str) -> str:
    """Returns a form that is the same for all the spellings of a key, in any language."""
    return ".".join(normalized(KEY_SYNONYMS.get(normalized(part)) or canonical(part)) for part in key.split("."))


def _meant(key: str, names: Iterable[str]) -> list[str]:
    plain = {name: _plain(name) for name in names}
    found = set(matching(_plain(key), plain.values()))
    return [name for name in plain if plain[name] in found]


def _unknown(key: str, names: Collection[str]) -> Phrase:
    """Reports the first wrong part of a key. With its right parts included, any sibling would look like it."""
    parts, fault = _dotted(key).split("."), Phrase("lab.error.key", key=quoted(key))
    right, tables = list[str](), [""]
    for part in parts[:MAX_DEPTH]:
        if not (
            found := [f"{name}." for name in _meant(".".join([*right, part]), names) if name.count(".") == len(right)]
        ):
            break
        right, tables = [*right, part], found
    wrong, *rest = parts[len(right) :] or [""]
    known = [*dict.fromkeys(name.removeprefix(tables[0]).split(".")[0] for name in names if name.startswith(tables[0]))]
    known = [each for each in known if not each.isdecimal()] or known
    if lacks_table := [name for name in names if not right and _plain(name).endswith(f".{_plain(key)}")]:
        return Phrase("fault.likely", fault=fault, word=quoted(min(lacks_table, key=lambda name: name.count("."))))
    if not wrong.isdecimal() and (
        meant := likely(wrong, [*known, *(each for each in KEY_SPELLINGS if KEY_SPELLINGS[each] in known)])
    ):
        return Phrase("fault.likely", fault=fault, word=quoted(".".join([*right, meant, *rest])))
    return Phrase("fault.keys_there", fault=fault, keys=", ".join(map(shortened, known))) if known else fault


def _named(name: str, path: Path, value: Any) -> Iterator[tuple[str, Path]]:
    inner = value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
    for key, item in inner:
        for label in (key, item["id"]) if isinstance(item, dict) and "id" in item else (key,):
            full = f"{name}.{label}" if name else str(label)
            yield full, (*path, key)
            yield from _named(full, (*path, key), item)


def value_at(ruleset: Ruleset, path: Path) -> Any:
    """Returns what a path from `split_setting` holds, or would hold if it were written."""
    data = all_keys(ruleset)
    _add_combs(data, path)
    return reduce(getitem, path, data)  # type: ignore[arg-type]


def read_value(key: str, value: str) -> Any:
    """Parses a TOML value. Plain text needs no quotes, even in a list or a table, since shells take them away."""
    for spelling in (value, _BARE_WORD.sub(_with_quotes, value)) if value.startswith(("[", "{")) else (value,):
        with suppress(BadFile):
            return parse_toml(f"value = {spelling}")["value"]
    if value[:1] in ("", "[", "{"):
        raise BzzzError("bad_setting", Phrase("lab.error.value", key=quoted(key), found=quoted(value)))
    return value


def _with_quotes(found: re.Match[str]) -> str:
    return found[0] if found[0][0] in "\"'" else f'"{found[0]}"'


def with_values(ruleset: Ruleset, values: Mapping[Path, Any]) -> Ruleset:
    """Returns the ruleset with these values, named for its changes.

    The values are validated together, since one may be valid only with another.
    """
    data = {"share_out": {}, **ruleset.to_json(), "comb": all_keys(ruleset)["comb"]}
    for path, value in values.items():
        try:
            _add_combs(data, path)
            table = data
            for key in path[:-1]:
                table = table[key]  # type: ignore[index]
            table[path[-1]] = json.loads(json.dumps(value, default=str))  # type: ignore[index]
        except (AttributeError, LookupError, TypeError):  # an earlier value has taken the place away
            raise BzzzError("bad_setting", Phrase("lab.error.key", key=quoted(".".join(map(str, path))))) from None
    return Ruleset.from_json(data) if ("name",) in values else renamed(Ruleset.from_json(data), ruleset)


def with_settings(ruleset: Ruleset, settings: Iterable[str]) -> Ruleset:
    values: dict[Path, Any] = {}
    for setting in settings:
        key, paths, value = split_setting(ruleset, setting)
        values |= dict.fromkeys(paths, read_value(key, value))
    check_new_name(values.get(("name",)), "--set")
    try:
        return with_values(ruleset, values) if values else ruleset
    except BadFile as error:
        raise BadFile(error.faults, "--set") from None
