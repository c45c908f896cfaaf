"""Several of the lab's pages as one, with a list of contents."""

import re
from collections.abc import Sequence

from bzzz.lab.report.html_page import render
from bzzz.locales import Phrase

# Users' text cannot match these, since its angle brackets and quotes are escaped.
_ANCHOR = re.compile(r'( id="| href="#| aria-labelledby=")')
_HEADING = re.compile(r"(</?h)([1-5])\b")


def joined_page(
    title: Phrase,
    pages: Sequence[tuple[Phrase, str]],
    language: str,
    notes: Sequence[Phrase] = (),
    listed: Sequence[Phrase | str] = (),
) -> str:
    """`pages` have their entries in the contents. `listed` is a summary, and then the lines that it folds away."""
    parts = []
    for number, (heading, page) in enumerate(pages, 1):
        content = _ANCHOR.sub(rf"\g<1>part{number}-", page.partition("<main>")[2].rpartition("</main>")[0])
        parts.append((heading, _HEADING.sub(lambda found: f"{found[1]}{int(found[2]) + 1}", content)))
    return render("joined.html", language, title=title, notes=notes, listed=listed, parts=parts)


def by_players(pages: Sequence[tuple[int, str]], language: str) -> str:
    headed = [(Phrase("study.players", count=players), page) for players, page in pages]
    return joined_page(Phrase("study.by_players", counts=[players for players, _ in pages]), headed, language)
