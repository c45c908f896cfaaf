"""Reads keys and fixed words however they are spelt, and makes users' text safe to show."""

import difflib
import json
import re
import unicodedata
from collections.abc import Iterable, Mapping
from typing import Any

from bzzz.locales import Phrase

# Marks the second use of a key in one table, so that it is reported with the file's other faults.
REPEATED = "\0"

_SYNONYMS = {
    "white": "blanca blancas blanco blancos",
    "yellow": "amarilla amarillas amarillo amarillos",
    "lilac": "lila lilas",
    "colour": "color",
    "colours": "colors",
}
_MEANINGS = {synonym: word for word, synonyms in _SYNONYMS.items() for synonym in synonyms.split()}
_LONGEST_SHOWN = 60
_JOINERS = re.compile(r"[\s_\-\u2010-\u2015]")
# C0 and C1 controls, line separators, surrogates, and the controls that change the direction of text.
_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069]")
_BLANK_CATEGORIES = ("Cc", "Cf", "Mc", "Me", "Mn", "Zl", "Zp", "Zs")
_OTHER_BLANKS = re.compile(
    r"[\u115f\u1160\u2065\u3164\uffa0\ufff0-\ufff8\U000e0000-\U000e0fff"  # the rest of Default_Ignorable_Code_Point
    r"\u2800\ufffc\U00013441\U00013442\U0001d159"  # symbols that are drawn empty
    r"\ufdd0-\ufdef\ufffe\uffff]"  # noncharacters
)


def composed(text: str) -> str:
    # Normalising is slow on a long run of accents, and no valid text is this long.
    return unicodedata.normalize("NFC", text) if len(text) < 1000 else text


def unaccented(text: str) -> str:
    """Returns the text in lower case and without accents."""
    return "".join(each for each in unicodedata.normalize("NFD", text.casefold()) if not unicodedata.combining(each))


def canonical(text: str, synonyms: Mapping[str, str] = _MEANINGS) -> str:
    """Returns the format's own spelling of a key or a fixed word."""
    folded = "".join(text.split()).casefold()
    if not folded.isascii() and len(folded) < _LONGEST_SHOWN:
        return synonyms.get(unaccented(folded), folded)
    return synonyms.get(folded, folded)


def normalized(text: str) -> str:
    """Removes the case, accents, spaces, hyphens and underscores in which the spellings of a word differ."""
    return _JOINERS.sub("", unaccented(text)) if len(text) < _LONGEST_SHOWN else text


def meanings(synonyms: Mapping[str, str]) -> dict[str, str]:
    """Maps each normalized spelling to its word. `synonyms` gives a word's spellings with spaces between them."""
    return {normalized(synonym): word for word, others in synonyms.items() for synonym in others.split()}


def without_clashes(pairs: Iterable[tuple[str, Any]]) -> dict[str, Any]:
    table: dict[str, Any] = {}
    for key, value in pairs:
        table[key + REPEATED if key in table else key] = value
    return table


def canonical_keys(table: Mapping[Any, Any], synonyms: Mapping[str, str] | None = None) -> dict[str, Any]:
    """Returns the table with its keys in the format's own spelling. `synonyms` comes from `meanings`."""

    def read(key: str) -> str:
        return (synonyms and synonyms.get(normalized(key))) or canonical(key)

    return without_clashes((read(str(key)), value) for key, value in table.items())


def likely(wrong: str, words: Iterable[str], cutoff: float = 0.6) -> str | None:
    """Returns the word that was probably meant, if there is one."""
    spellings = {each.casefold(): each for each in words}
    spellings |= {synonym: synonym for synonym, meaning in _MEANINGS.items() if meaning in spellings}
    close = difflib.get_close_matches(wrong[:_LONGEST_SHOWN].strip().casefold(), spellings, 1, cutoff)
    return spellings[close[0]] if close else None


def suggesting(phrase: Phrase, wrong: object, words: Iterable[str], cutoff: float = 0.6) -> Phrase:
    meant = likely(wrong, words, cutoff) if isinstance(wrong, str) else None
    return Phrase("fault.likely", fault=phrase, word=quoted(meant)) if meant else phrase


def printable(text: str) -> str:
    """Escapes whatever in a user's text could command a terminal, reorder a line or fail to encode."""
    return _CONTROLS.sub(lambda found: ascii(found[0])[1:-1], text)


def printable_document(document: str) -> str:
    """Escapes the same characters in the strings of a JSON or TOML document, which still reads back the same."""
    return _CONTROLS.sub(lambda found: "\n" if found[0] == "\n" else f"\\u{ord(found[0]):04x}", document)


def shows_nothing(text: str) -> bool:
    """Says whether the text has only spaces, invisible characters, and marks with no letter to sit on."""
    return all(unicodedata.category(each) in _BLANK_CATEGORIES for each in _OTHER_BLANKS.sub("", text))


def shortened(text: str) -> str:
    text = composed(text)
    return printable(text[:_LONGEST_SHOWN]) + ("…" if len(text) > _LONGEST_SHOWN else "")


def quoted(value: object) -> str | Phrase:
    """Returns a value as a message quotes it."""
    if isinstance(value, str):
        return f'"{shortened(value)}"'
    if isinstance(value, Mapping):
        return Phrase("fault.a_table")
    if isinstance(value, list | tuple):
        return Phrase("fault.a_list")
    if isinstance(value, int) and abs(value) >= 10**18:
        return Phrase("fault.a_huge_number")
    return json.dumps(value) if value is None or isinstance(value, bool) else shortened(str(value))
