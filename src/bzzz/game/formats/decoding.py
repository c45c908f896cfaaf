"""Turns a file into text."""

import math
import os
from pathlib import Path

from bzzz.game.errors import BadFile, Fault
from bzzz.locales import Phrase, system_error

MAX_MEGABYTES = 5
MAX_BYTES = MAX_MEGABYTES * 2**20
# The longest legal game, in which every proposal goes round until it is empty, is saved in about 7.
MAX_RECORD_MEGABYTES = 10

# Naming ASCII lets the detector stop as soon as it has seen clean UTF-8.
_ENCODINGS = ["ascii", "utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252"]


def read_bytes(path: str | os.PathLike[str]) -> bytes:
    """Reads a file, but stops just past the larger limit, so that an endless file costs nothing."""
    try:
        with Path(path).open("rb") as file:
            return file.read(MAX_RECORD_MEGABYTES * 2**20 + 1)
    except OSError as error:
        raise BadFile([Fault(system_error(error))], os.fspath(path)) from None


def decode(data: bytes, megabytes: int = MAX_MEGABYTES) -> str:
    from charset_normalizer import from_bytes  # a game on a bundled ruleset does without it

    if len(data) > megabytes * 2**20:
        raise BadFile([Fault(Phrase("fault.too_big", megabytes=megabytes))])
    # Many short samples, and no limit on how untidy they look. With its usual few long ones, the detector takes a
    # name such as "Raúl…¡olé!" for noise, and then refuses the file or reads its UTF-8 as Windows-1252.
    match = from_bytes(
        data, steps=50, chunk_size=4, threshold=math.inf, cp_isolation=_ENCODINGS, preemptive_behaviour=False
    ).best()
    if match is None:
        raise BadFile([Fault(Phrase("fault.encoding"))])
    text = str(match)
    if "\0" in text:
        raise BadFile([Fault(Phrase("fault.not_text"))])
    text = text.lstrip("\ufeff").rstrip("\x1a").replace("\r\n", "\n").replace("\r", "\n")
    if text.lstrip().startswith("```"):
        raise BadFile([Fault(Phrase("fault.fence"))])
    if not text.strip():
        raise BadFile([Fault(Phrase("fault.empty"))])
    return text
