"""Reads `--vary`, which gives the tuner and a sweep the values that may change and their ranges."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from bzzz import BzzzError, Ruleset
from bzzz.game.formats.spelling import quoted
from bzzz.game.ruleset.model import check_new_name
from bzzz.game.ruleset.patch import Path, read_value, split_setting, value_at
from bzzz.locales import Phrase


@dataclass(frozen=True)
class Parameter:
    key: str
    paths: Sequence[Path]  # they all take the same value
    values: Sequence[Any]  # a `range`, or choices in no order
    original: int | None  # the index of the ruleset's own value, if all the paths have the same

    def label(self, index: int) -> str:
        value = self.values[index]
        return (
            value
            if isinstance(value, str)
            else json.dumps(value, ensure_ascii=False, separators=(",", ":"), default=str)
        )

    def distance(self, index: int | None) -> float:
        """Returns how far a choice is from the ruleset's own value, from 0 to 1. None stands for that value."""
        if self.original is None or index is None:
            return 0
        if isinstance(self.values, range):
            return abs(index - self.original) / len(self.values)
        return float(index != self.original)


def parse_search_space(ruleset: Ruleset, specs: Sequence[str]) -> list[Parameter]:
    """Reads specifications of the form `KEY=LOW..HIGH` or `KEY=A|B|C`."""
    parameters: list[Parameter] = []
    for each in specs:
        key, paths, choices = split_setting(ruleset, each)
        values: Sequence[Any] = [read_value(key, choice.strip()) for choice in choices.split("|")]
        if found := re.fullmatch(r"(\d{1,3})\s*\.\.\s*(\d{1,3})", choices):
            values = range(int(found[1]), int(found[2]) + 1)
        if len(values) < 2:
            raise BzzzError("bad_range", Phrase("lab.error.range", found=quoted(each)))
        if ("name",) in paths:
            for name in values:
                check_new_name(name, "--vary")
        if any(_overlap(path, other) for parameter in parameters for other in parameter.paths for path in paths):
            raise BzzzError("bad_range", Phrase("lab.error.varied_twice", found=quoted(key)))
        try:
            (original,) = {values.index(value_at(ruleset, path)) for path in paths}
        except (ValueError, KeyError):
            original = None
        parameters.append(Parameter(key, paths, values, original))
    return parameters


def _overlap(first: Path, second: Path) -> bool:
    return first[: len(second)] == second[: len(first)]
