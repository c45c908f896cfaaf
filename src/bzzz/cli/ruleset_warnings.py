"""Tells whoever is about to use a ruleset what is probably wrong with it."""

from collections.abc import Iterable

from bzzz import Ruleset
from bzzz.cli.output import print_error
from bzzz.game.ruleset.lint import warnings_for
from bzzz.locales import text


def warn_of(rulesets: Iterable[Ruleset], language: str) -> None:
    """Writes the rulesets' warnings to standard error. A warning that several share is given once."""
    said = set()
    for ruleset in rulesets:
        for warning in warnings_for(ruleset):
            if (doubt := warning.say(language)) not in said:
                said.add(doubt)
                print_error(text(language, "cli.rules.warning", file=ruleset.name, doubt=doubt))
