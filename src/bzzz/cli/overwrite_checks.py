"""Checks, before any work, that a command's outputs overwrite neither its inputs nor each other."""

import sys
from collections.abc import Iterable, Mapping
from itertools import combinations
from pathlib import Path

import bzzz
from bzzz.bots.pool import Pool, files_of
from bzzz.files import same_file
from bzzz.game.errors import BzzzError
from bzzz.game.ruleset.model import file_of
from bzzz.locales import Phrase

_WEIGHTS = Path(bzzz.__file__).parent / "bots" / "hard" / "weights.json"


def inputs_of(rulesets: Iterable[str | None], bots: Iterable[str | None] = (), pool: Pool | None = None) -> list[Path]:
    """The files behind these names. Call it once the bots are made, so that their modules are loaded."""
    modules = {bot.strip().partition(":")[0] for bot in bots if bot and ":" in bot}
    sources = (getattr(sys.modules.get(module), "__file__", None) for module in modules)
    own = [*(Path(file) for file in sources if file), *(files_of(pool) if pool else ())]
    return [*(file_of(name) for name in rulesets if name), *own, _WEIGHTS]


def check_outputs(outputs: Mapping[str, Path | None], inputs: Iterable[Path]) -> None:
    """`outputs` are by flag."""
    given = {flag: path for flag, path in outputs.items() if path}
    for source in inputs:
        for flag, path in given.items():
            # A terminal or a pipe can be both read and written.
            if same_file(path, source) and source.is_file():
                raise BzzzError("same_file", Phrase("cli.overwrites_input", flag=flag, file=str(source)))
    for (first, path), (second, other) in combinations(given.items(), 2):
        if same_file(path, other):
            raise BzzzError("same_file", Phrase("cli.same_output", first=first, second=second, file=str(path)))
