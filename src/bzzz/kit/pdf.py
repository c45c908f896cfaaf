"""Makes the kit's PDF. Texts reach Typst as data, never as its markup, so users' names stay text."""

import json
import platform
import tempfile
from importlib.util import find_spec
from pathlib import Path
from typing import Any, Literal

from bzzz import Ruleset
from bzzz.art import picture, pieces
from bzzz.art.svg import Drawing
from bzzz.extras import MissingExtra, require_extra
from bzzz.game.convert import SOURCES
from bzzz.game.formats.spelling import printable
from bzzz.game.ruleset.diff import nearest_bundled
from bzzz.game.text.describe import describe_flower
from bzzz.game.text.edits import at_most, edits
from bzzz.kit.blocks import block_json
from bzzz.kit.board import CARD, HEIGHT, WIDTH, board, comb_tiles
from bzzz.kit.cut_outs import card_front, cut_outs
from bzzz.kit.rulebook import player_counts, rulebook
from bzzz.locales import Param, Phrase, text

Paper = Literal["a4", "letter"]

_FOLDER = Path(__file__).parent
_MAX_EDITS = 8
_SCORE_COLUMNS = ("game", "player", "order", *SOURCES, "points", "rounds", "minutes")
_SHEETS = (2, 2)  # across and down; a quarter of the board fits on either paper


def kit_pdf(ruleset: Ruleset, language: str, paper: Paper) -> bytes:
    if (platform.system(), platform.machine()) == ("Windows", "ARM64") and not find_spec("typst"):
        raise MissingExtra("missing_extra", Phrase("cli.print.no_typst"))
    require_extra("lab", "typst")
    import typst

    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder)
        (root / "kit.json").write_text(json.dumps(_contents(ruleset, language) | {"paper": paper}), encoding="utf-8")
        for template in _FOLDER.glob("*.typ"):
            (root / template.name).write_bytes(template.read_bytes())
        return typst.compile(str(root / "kit.typ"), font_paths=[str(_FOLDER / "fonts")])


def _contents(ruleset: Ruleset, language: str) -> dict[str, Any]:
    def say(phrase: Phrase) -> str:
        return phrase.say(language)

    def kit(key: str, **params: Param) -> str:
        return text(language, f"kit.{key}", **params)

    def drawn(drawing: Drawing) -> dict[str, Any]:
        return {"svg": picture(drawing), "width": drawing.width, "height": drawing.height}

    whole, labels = board(ruleset)
    sheets = _SHEETS[0] * _SHEETS[1]
    how = {
        "board": kit("how.board", count=sheets, width=WIDTH // 10, height=HEIGHT // 10),
        "cards": kit("how.cards", count=len(ruleset.cards)),
        "tokens": " ".join([kit("how.tokens"), *([kit("how.combs")] if comb_tiles(ruleset) else [])]),
        "rules": kit("how.rules"),
        "scores": kit("how.scores"),
    }
    original = nearest_bundled(ruleset)
    changed = [say(clause) for clause in at_most(_MAX_EDITS, edits(original, ruleset))]
    return {
        "language": language,
        "words": {key: kit(key) for key in ("title", "how", "how.scale", "how.track", "pages", "ruler", "backs")},
        "ruleset": kit("ruleset", name=printable(ruleset.name)),
        "changes": kit("changes", name=original.name, changes="; ".join(changed)) if changed else "",
        "scores": {
            "help": kit("scores.help"),
            "columns": [text(language, f"sheet.column.{column}") for column in _SCORE_COLUMNS],
            "players": max(ruleset.bees),
        },
        "players": kit("players", players=player_counts(ruleset)),
        "logo": drawn(pieces()["logo"]),
        "parts": {part: {"title": kit(f"part.{part}"), "how": advice} for part, advice in how.items()},
        "board": {
            "picture": drawn(whole),
            "labels": [{"text": text(language, key), "x": x, "y": y} for key, x, y in labels],
            "sheets": _SHEETS,
            "titles": [kit("sheet", number=sheet + 1, count=sheets) for sheet in range(sheets)],
        },
        "card_size": CARD,
        "cards": [
            {"picture": drawn(card_front(card)), "text": say(describe_flower(card, "rulebook"))}
            for card in ruleset.cards
        ],
        "back": drawn(pieces()["card-back"]),
        "counters": [{"picture": drawn(drawing), "text": say(title)} for drawing, title in cut_outs(ruleset)],
        "rulebook": {
            "title": text(language, "rulebook.title"),
            "blocks": [block_json(block, say, drawn) for block in rulebook(ruleset)],
        },
    }
