"""From a file to its text."""

import codecs
import os
from pathlib import Path

from bzzz.game.errors import BadFile, Fault
from bzzz.locales import Phrase, system_error

MAX_MEGABYTES = 5
MAX_BYTES = MAX_MEGABYTES * 1024 * 1024

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8"),
)


def read_bytes(path: str | os.PathLike[str]) -> bytes:
    """Stops just past the limit, so that an endless file costs nothing."""
    try:
        with Path(path).open("rb") as file:
            return file.read(MAX_BYTES + 1)
    except OSError as error:
        raise BadFile([Fault(system_error(error))], os.fspath(path)) from None


def decode(data: bytes) -> str:
    if len(data) > MAX_BYTES:
        raise BadFile([Fault(Phrase("fault.too_big", megabytes=MAX_MEGABYTES))])
    encoding = _encoding(data)
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        line = data[: error.start].decode(encoding, "replace").count("\n") + 1
        raise BadFile([Fault(Phrase("fault.encoding"), line=line)]) from None
    if "\0" in text:
        raise BadFile([Fault(Phrase("fault.not_text"))])
    text = text.lstrip("\ufeff").rstrip("\x1a").replace("\r\n", "\n").replace("\r", "\n")
    if text.lstrip().startswith("```"):
        raise BadFile([Fault(Phrase("fault.fence"))])
    if not text.strip():
        raise BadFile([Fault(Phrase("fault.empty"))])
    return text


def _encoding(data: bytes) -> str:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    if data[:2].count(0) == 1:
        return "utf-16-be" if data[0] == 0 else "utf-16-le"
    # Windows-1252 text hardly ever holds a valid UTF-8 sequence, so a file with both is damaged UTF-8.
    return "utf-8" if data.isascii() or not data.decode("utf-8", "ignore").isascii() else "cp1252"
