"""Defines the blocks that a rulebook is made of, whether a browser or a printer lays it out."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple, TypeAlias

from bzzz.art.svg import Drawing
from bzzz.locales import Phrase


class Sentence(NamedTuple):
    phrase: Phrase
    house: bool  # whether it is a rule of our own, rather than the published summary's


Paragraph: TypeAlias = Sequence[Sentence]


@dataclass(frozen=True)
class Heading:
    name: str
    level: int = 1


@dataclass(frozen=True)
class Steps:
    items: Sequence[Paragraph]
    numbered: bool = False


@dataclass(frozen=True)
class Figures:
    items: Sequence[tuple[Drawing, Phrase]]
    size: Literal["small", "medium", "whole"] = "medium"
    words: Sequence[Phrase] = ()  # listed where there can be no pictures


Block: TypeAlias = Heading | Steps | Figures | Paragraph


def block_json(block: Block, text: Callable[[Phrase], Any], picture: Callable[[Drawing], Any]) -> dict[str, Any]:
    """Returns a block as JSON, with its phrases converted by `text` and its drawings by `picture`."""

    def sentences(paragraph: Paragraph) -> list[dict[str, Any]]:
        return [{"text": text(phrase), "house": house} for phrase, house in paragraph]

    match block:
        case Heading(name, level):
            return {"block": "heading", "name": name, "level": level, "text": text(Phrase(f"rulebook.{name}"))}
        case Steps(items, numbered):
            return {"block": "steps", "numbered": numbered, "items": [sentences(item) for item in items]}
        case Figures(figures, size):
            shown = [{"picture": picture(drawing), "text": text(caption)} for drawing, caption in figures]
            return {"block": "figures", "size": size, "figures": shown}
    return {"block": "paragraph", "sentences": sentences(block)}
