"""Parses JSON and TOML, within limits that are checked before the parser can spend time on them."""

import json
import re
import tomllib
from contextlib import suppress
from itertools import accumulate
from typing import Any

from bzzz.game.errors import BadFile, Fault
from bzzz.game.formats.spelling import quoted, without_clashes
from bzzz.locales import Phrase

MAX_DEPTH = 20
MAX_TOML_ITEMS = 20_000
MAX_JSON_ITEMS = 600_000

_JSON_TEXT = re.compile(r'"(?:[^"\\]++|\\.)*+"?', re.DOTALL)
_TOML_GAP_OR_TEXT = re.compile(
    r"(?P<gap>(?:#[^\n]*+|\n)(?:[ \t\n]++|#[^\n]*+)*+)"
    r"""|"{3}(?:[^"\\]++|\\.|"(?!""))*+"{0,5}|'{3}(?:[^']++|'(?!''))*+'{0,5}"""
    r"""|"(?:[^"\\\n]++|\\.)*+"?|'[^'\n]*+'?""",
    re.DOTALL,
)
_DOTTED_KEY = re.compile(rf"(?:\.[^.=,\]]*+){{{MAX_DEPTH}}}")
_HUGE_NUMBER = re.compile(r"(?<![0-9a-fA-F_])[0-9a-fA-F_]{1000}")
_NOT_BRACKETS = bytes(set(range(256)) - set(b"[]{}"))
_TOML_PLACE = re.compile(r" \(at (?:line (\d+), column (\d+)|end of document)\)")
_TOML_TWICE = re.compile("Cannot (overwrite|declare|mutate|redefine)|Duplicate")


def parse_json(text: str) -> Any:
    _guard(_JSON_TEXT.sub("", text), MAX_JSON_ITEMS)
    try:
        # Thirty digits are past every limit already, and Python refuses to read thousands.
        return json.loads(text, object_pairs_hook=without_clashes, parse_int=lambda digits: int(digits[:30]))
    except json.JSONDecodeError as error:
        # Python points at the bracket, or from 3.13 at the comma.
        before, after = text[: error.pos].rstrip(), text[error.pos :]
        if (before.endswith(",") and after.startswith(("]", "}"))) or re.match(r",\s*[]}]", after):
            raise BadFile([Fault(Phrase("fault.last_comma"), line=before.count("\n") + 1)]) from None
        raise _syntax("JSON", text, error.lineno, error.colno) from None


def parse_toml(text: str) -> dict[str, Any]:
    bare, removed = _TOML_GAP_OR_TEXT.subn("", text)
    _guard(bare, MAX_TOML_ITEMS, removed)
    if _DOTTED_KEY.search(bare):
        raise _too_deep()
    if _HUGE_NUMBER.search(bare):
        raise BadFile([Fault(Phrase("fault.huge_number"))])
    # Megabytes of comments and empty lines would take the parser seconds. They matter only to a fault's line.
    with suppress(tomllib.TOMLDecodeError):
        return tomllib.loads(_TOML_GAP_OR_TEXT.sub(lambda found: "\n" if found["gap"] else found[0], text))
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        place = _TOML_PLACE.search(str(error))
        lines = text.rstrip().split("\n")
        line, column = (int(place[1]), int(place[2])) if place and place[1] else (len(lines), len(lines[-1]) + 1)
        if _TOML_TWICE.match(str(error)):
            raise BadFile([Fault(Phrase("fault.repeated_key"), line=line)]) from None
        raise _syntax("TOML", text, line, column) from None


def _guard(bare: str, most_items: int, removed: int = 0) -> None:
    """Refuses a text that is too deep or too long. `bare` is the text less its `removed` strings and comments."""
    brackets = bare.encode(errors="replace").translate(None, _NOT_BRACKETS)[: 2 * most_items]
    if max(accumulate(1 if bracket in b"[{" else -1 for bracket in brackets), default=0) > MAX_DEPTH:
        raise _too_deep()
    if max(removed, sum(map(bare.count, ",=[{"))) > most_items:
        raise BadFile([Fault(Phrase("fault.too_many_items", most=most_items))])


def _too_deep() -> BadFile:
    return BadFile([Fault(Phrase("fault.too_deep", levels=MAX_DEPTH))])


def _syntax(notation: str, text: str, line: int, column: int) -> BadFile:
    wrong, after, *_ = [*text.split("\n", line)[line - 1 :], "", ""]
    rest = wrong[column - 1 :]
    if not (rest + after).strip():
        phrase = Phrase("fault.cut_short", notation=notation)
    elif rest[:1] in tuple("“”‘’«»"):
        phrase = Phrase("fault.curly_quotes", column=column)
    elif rest.startswith(("//", "/*")):
        phrase = Phrase("fault.slashes")
    elif rest[:1].isspace() and not rest[:1].isascii():
        phrase = Phrase("fault.odd_space", column=column)
    else:
        phrase = Phrase("fault.syntax", notation=notation, column=column, text=quoted(wrong[max(column - 30, 0) :]))
    return BadFile([Fault(phrase, line=line)])
