"""The rulesets that a sweep plays."""

from collections.abc import Sequence
from typing import NamedTuple

from bzzz import BadFile, BzzzError, Ruleset
from bzzz.game.ruleset.patch import with_values
from bzzz.lab.tune.search_space import Parameter, parse_search_space
from bzzz.locales import Phrase

_MAX_VALUES = 100


class Sweep(NamedTuple):
    parameter: Parameter
    rulesets: list[Ruleset]

    @property
    def labels(self) -> list[str]:
        return [self.parameter.label(index) for index in range(len(self.rulesets))]

    @property
    def base(self) -> int:
        """The value with which the others are compared: the ruleset's own, or else the first."""
        return self.parameter.original or 0


def sweep_of(ruleset: Ruleset, specs: Sequence[str]) -> Sweep:
    parameter, *others = parse_search_space(ruleset, specs)
    if others:
        raise BzzzError("bad_range", Phrase("sweep.error.several"))
    if len(parameter.values) > _MAX_VALUES:
        raise BzzzError("bad_range", Phrase("sweep.error.too_many", most=_MAX_VALUES))
    rulesets = []
    for index, value in enumerate(parameter.values):
        try:
            rulesets.append(with_values(ruleset, dict.fromkeys(parameter.paths, value)))
        except BadFile as error:
            raise BadFile(error.faults, f"--vary {parameter.key}={parameter.label(index)}") from None
    return Sweep(parameter, rulesets)
