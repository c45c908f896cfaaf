"""Writes the manual's rules from the rulebook that the table shows. `make pages` runs it."""

import textwrap
from pathlib import Path

from bzzz import Ruleset
from bzzz.kit.blocks import Figures, Heading, Steps
from bzzz.kit.rulebook import rulebook
from bzzz.locales import text

ROOT = Path(__file__).parents[2]
PAGES = {"en": ROOT / "docs" / "rules.md", "es": ROOT / "docs" / "es" / "rules.md"}
OPENINGS = {
    "en": "[En español](es/rules.md). These are the numbers of the ruleset `standard`.",
    "es": "[In English](../rules.md). Son los números del reglamento `standard`.",
}


def page(language):
    def said(paragraph):
        return " ".join(f"*{phrase.say(language)}*" if house else phrase.say(language) for phrase, house in paragraph)

    def items(lines, bullet):
        return "\n".join(
            textwrap.fill(line, 120, initial_indent=bullet, subsequent_indent=" " * len(bullet)) for line in lines
        )

    parts = [f"# {text(language, 'rulebook.title')}", "<!-- Written by `make pages`. -->", OPENINGS[language]]
    for block in rulebook(Ruleset.load("standard")):
        if isinstance(block, Heading):
            parts.append(f"#{'#' * block.level} {text(language, f'rulebook.{block.name}')}")
        elif isinstance(block, Steps):
            parts.append(items(map(said, block.items), "1. " if block.numbered else "- "))
        elif not isinstance(block, Figures):
            parts.append(items([said(block)], ""))
        elif block.words:
            parts.append(items((phrase.say(language) for phrase in block.words), "- "))
    return "\n\n".join(parts) + "\n"


if __name__ == "__main__":
    for language, path in PAGES.items():
        path.write_text(page(language), encoding="utf-8")
