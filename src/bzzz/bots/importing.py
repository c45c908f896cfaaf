"""Makes a bot from a user's Python class."""

import copy
import importlib
import importlib.util
import os
import sys
import threading
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import Any

from bzzz.bots.entrants import PythonClass
from bzzz.game.errors import BzzzError
from bzzz.game.formats.spelling import quoted
from bzzz.locales import Phrase

_importing = threading.RLock()


def class_of(entrant: PythonClass) -> Any:
    """Imports the entrant's module, and returns its class."""
    module, _, attribute = entrant.target.rpartition(":")
    with _importing:
        return getattr(_module(module, entrant.folder, entrant.file), attribute)


def instance_of(entrant: PythonClass, name: str) -> Any:
    """Returns a new bot of the class, or raises a `BzzzError` that calls it by this name."""
    # The arguments are copied, so that what one bot does to a list reaches no later game.
    arguments = copy.deepcopy(dict(entrant.arguments)) | {key: str(path) for key, path in entrant.paths}
    try:
        bot = class_of(entrant)(**arguments)
    except (Exception, SystemExit) as error:
        cause = f"{type(error).__name__}: {error}"
        raise BzzzError("no_bot", Phrase("bot.not_made", name=quoted(name), cause=cause)) from error
    if not callable(getattr(bot, "choose", None)):
        raise BzzzError("no_bot", Phrase("bot.no_choose", name=quoted(name)))
    return bot


@cache
def _module(name: str, folder: Path, file: Path) -> ModuleType:
    if name.endswith(".py"):
        name, folder = file.stem, file.parent
        file.stat()
    # An installed command does not search the current folder. It goes at the end, so that it hides no library.
    if str(folder) not in sys.path:
        sys.path.append(str(folder))
    if "." in name or not file.is_file() or _is_found_at(name, file):
        return importlib.import_module(name)
    # Another module has that name, as when two folders each hold a version of bot.py.
    spec = importlib.util.spec_from_file_location(f"{name}_{os.fsencode(file).hex()}", file)
    assert spec and spec.loader
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def _is_found_at(name: str, file: Path) -> bool:
    found = importlib.util.find_spec(name)
    return bool(found and found.origin and os.path.realpath(found.origin) == os.path.realpath(file))
