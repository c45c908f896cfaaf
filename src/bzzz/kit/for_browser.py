"""Answers the rulebook and workshop pages. Each function takes a request's body and returns the answer's."""

import json
from typing import Any

from bzzz import BadFile, Ruleset
from bzzz.art import flowers
from bzzz.art.svg import Drawing
from bzzz.game.ruleset.diff import renamed
from bzzz.game.ruleset.lint import warnings_for
from bzzz.game.text.describe import describe_flower
from bzzz.kit.blocks import block_json
from bzzz.kit.board import board
from bzzz.kit.pdf import Paper, kit_pdf
from bzzz.kit.rulebook import rulebook
from bzzz.locales import Phrase


def rulebook_json(content: bytes) -> bytes:
    blocks = rulebook(Ruleset.from_bytes(content))
    return json.dumps([block_json(block, Phrase.to_json, _drawing_json) for block in blocks]).encode()


def preview_json(content: bytes) -> bytes:
    """Returns a draft's faults, warnings and pictures. Faults are usual in a form, so they raise no error."""
    answer: dict[str, Any] = {"faults": [], "warnings": [], "valid": None}
    try:
        ruleset = renamed(Ruleset.from_bytes(content))
    except BadFile as error:
        return json.dumps(answer | {"faults": [fault.to_json() for fault in error.faults]}).encode()
    shown = [(each, flowers.fixed_flower(each)) for each in ruleset.flowers]
    shown += [(each, flowers.card(each)) for each in ruleset.cards]
    twins = {each.id: _drawing_json(flowers.twins(each)) for each in ruleset.flowers}
    answer["warnings"] = [warning.to_json() for warning in warnings_for(ruleset)]
    answer["valid"] = {
        "ruleset": ruleset.to_json(),
        "toml": ruleset.to_toml(),
        "board": _drawing_json(board(ruleset)[0]),
        "flowers": [
            {
                "id": each.id,
                "picture": _drawing_json(art),
                "twins": twins.get(each.id),
                "terms": describe_flower(each, "rulebook").to_json(),
            }
            for each, art in shown
        ],
    }
    return json.dumps(answer).encode()


def kit(content: bytes, language: str, paper: Paper) -> bytes:
    return kit_pdf(Ruleset.from_bytes(content), language, paper)


def _drawing_json(drawing: Drawing) -> dict[str, str]:
    """Returns a drawing that refers to the sprite of pieces, which the browser already has."""
    return {"box": drawing.view_box, "body": drawing.body}
