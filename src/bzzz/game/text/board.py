"""Draws the board as plain text, for 80 columns and no colour."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import zip_longest
from typing import Protocol

from rich.cells import cell_len, chop_cells, set_cell_size

from bzzz.game.formats.spelling import printable
from bzzz.game.group import describe_group
from bzzz.game.position import Player, Position
from bzzz.game.ruleset.flowers import Flower
from bzzz.game.ruleset.layout import comb_stages, stage_after
from bzzz.game.ruleset.model import Ruleset
from bzzz.game.text.describe import describe_flower
from bzzz.game.text.explanations import what_follows
from bzzz.locales import Param, Phrase, has_text, text

WIDTH = 79
_NAME = 12
OWNER = 7  # the columns for the name on a bee, on the small board
_TERMS, _COLUMN = 22, 39
_PHASES = {"roll": 1, "assign": 1, "work": 3, "fist": 4, "leave": 5, "over": 6}


class Board(Protocol):
    """A board is drawn from a game, or from a seat's view of one."""

    @property
    def ruleset(self) -> Ruleset: ...
    @property
    def players(self) -> tuple[str, ...]: ...
    @property
    def position(self) -> Position: ...


def board_text(game: Board, language: str = "en", small: bool = False) -> str:
    """Draws the board, with the flowers numbered from 1 in the order of `Ruleset.flower_places`.

    The small board is abridged to fit a short screen.
    """
    heading, players, sky = _heading(game, language, small), _players(game, language), _sky(game, language, small)
    if small:
        flowers = flower_columns(game.ruleset, game.position, _names(game, OWNER), language)
        lines = [*heading, *flowers, *_places(game, language, small), *players, *sky]
        return "\n".join(row for line in lines for row in wrapped(line, 2))
    return "\n\n".join(map("\n".join, (heading, [flowers_and_places(game, language)], players, sky)))


def flowers_and_places(game: Board, language: str) -> str:
    """Describes the flowers, the branch and every comb still to be built, in whole sentences."""
    return "\n".join([*_flowers(game, language), "", *_places(game, language, small=False)])


def wrapped(line: str, indent: int = 0) -> Iterator[str]:
    """Wraps a line by the width that a terminal gives each character, which `textwrap` does not know."""
    words = [piece for word in printable(line).split(" ") for piece in chop_cells(word, WIDTH - indent) or [""]]
    row = words[0]
    for word in words[1:]:
        if cell_len(row) + 1 + cell_len(word) > WIDTH:
            yield row.rstrip()
            row = " " * indent + word
        else:
            row += " " + word
    yield row.rstrip()


def _names(game: Board, room: int = _NAME) -> list[str]:
    """Shortens the names to fit, dropping what is in brackets first. Names that then look alike get a number."""
    names = [printable(name) for name in game.players]
    if max(map(cell_len, names)) > room:
        names = [name.partition(" (")[0] or name for name in names]
    cut = [name if cell_len(name) <= room else set_cell_size(name, room - 1) + "." for name in names]
    return [
        name if cut.count(name) == 1 else f"{set_cell_size(name, room - 2).rstrip()}.{seat}"
        for seat, name in enumerate(cut, 1)
    ]


def _heading(game: Board, language: str, small: bool) -> Iterator[str]:
    position = game.position
    phase = Phrase(f"board.phase.{_PHASES.get(position.step, 2)}")
    harvests = Phrase("board.harvests", count=position.harvests_left)
    left = Phrase("board.last") if position.last_round else harvests.say(language) + "*" * small
    title = text(language, "board.heading", round=position.round, phase=phase, left=left)
    yield f"== {title} ".ljust(WIDTH, "=")


def _flowers(game: Board, language: str) -> Iterator[str]:
    ruleset, position = game.ruleset, game.position
    ids = [*(flower.id for flower in ruleset.flowers), *position.season]
    for index, (place, flower_id) in enumerate(zip(ruleset.flower_places, ids, strict=True)):
        if index in (0, len(ruleset.flowers)):
            yield text(language, "board.fixed" if index < len(ruleset.flowers) else "board.seasonal")
        what = Phrase("board.empty") if flower_id is None else describe_flower(ruleset.flower(flower_id), "board")
        bee = ""
        if place in position.flowers:
            bee = f"[{_names(game)[position.flowers[place]]}]"
            if position.yields is not None:
                pays = position.yields[place]
                bee += " " + (f"+{pays}" if pays else text(language, "board.no_pollen"))
        yield from wrapped(f"{index + 1:>3}  {what.say(language):<48} {bee}", 5)


def _comb(game: Board, language: str, owners: Sequence[str], small: bool) -> Iterator[str]:
    ruleset, position = game.ruleset, game.position
    stages, stage = comb_stages(ruleset), stage_after(ruleset, position.combs_finished)
    comb, count = stages[stage], len(ruleset.comb.series)
    if comb is None:
        yield from wrapped(text(language, "comb.closed"), 2)
        return
    cells = [f"[{owners[seat]}]" for seat in position.comb] + ["[_]"] * (comb.cells - len(position.comb))
    prizes = list(comb.prizes) or Phrase("token.none")
    key = "board.comb.numbered" if count > 1 else "board.comb"
    yield from wrapped(text(language, key, number=stage + 1, count=count, cells=" ".join(cells), prizes=prizes), 2)
    if small:
        return
    notes = _ties(ruleset.comb.ties) + ([Phrase("board.unfinished")] if ruleset.comb.unfinished == "pays" else [])
    yield from _notes(notes + (what_follows(ruleset, stage) if len(stages) > 1 else []), language)


def _branch(game: Board, language: str, names: Sequence[str], small: bool) -> Iterator[str]:
    branch = game.ruleset.branch
    if not branch.spaces:
        return
    owners = [names[seat] for seat in game.position.branch] + ["_"] * len(branch.spaces)
    worth = [f"{points}:" if any(branch.spaces) or not branch.prizes else "" for points in branch.spaces]
    spaces = [f"[{points}{owner}]" for points, owner in zip(worth, owners, strict=False)]
    yield from wrapped(text(language, "board.branch", spaces=" ".join(spaces)), 2)
    if branch.prizes:
        ties = [] if small else _ties(branch.ties)
        yield from _notes([Phrase("board.branch.prizes", prizes=branch.prizes), *ties], language)


def _ties(ties: str) -> list[Phrase]:
    return [Phrase("board.shared")] if ties == "shared" else []


def _notes(notes: Sequence[Phrase], language: str) -> Iterator[str]:
    """Puts as many whole sentences on a line as fit."""
    lines: list[str] = []
    for note in notes:
        said = note.say(language)
        if lines and cell_len(f"{lines[-1]} {said}") <= WIDTH:
            lines[-1] += f" {said}"
        else:
            lines.append(f"  {said}")
    for line in lines:
        yield from wrapped(line, 2)


def _places(game: Board, language: str, small: bool) -> Iterator[str]:
    owners = _names(game, OWNER if small else _NAME)
    yield from _comb(game, language, owners, small)
    yield from _branch(game, language, owners, small)


def _players(game: Board, language: str) -> Iterator[str]:
    position = game.position
    titles = [text(language, f"board.column.{field}") for field in Player._fields]

    def row(mark: str, name: str, cells: Sequence[object], note: str = "") -> str:
        columns = (str(cell).rjust(len(title)) for cell, title in zip(cells, titles, strict=True))
        return f"{mark:<2}{set_cell_size(name, _NAME)} {' '.join(columns)} {note}".rstrip()

    yield row("", "", titles)
    for seat, player in enumerate(position.players):
        queen = text(language, "board.queen") if seat == position.queen else ""
        yield row(">" if seat in position.to_move else "", _names(game)[seat], player, queen)


def _sky(game: Board, language: str, small: bool) -> Iterator[str]:
    position = game.position
    lines = [] if small and position.piles else [Phrase("board.sky", group=describe_group(position.sky))]
    if position.step == "assign" and position.dice:
        lines.append(Phrase("board.dice", dice=position.dice))
    if proposal := position.proposal:
        lines.append(Phrase("board.proposal", name=_names(game)[proposal.seat], group=describe_group(proposal.group)))
    for number, pile in enumerate(position.piles or (), 1):
        lines.append(Phrase("board.pile", number=number, group=describe_group(pile)))
    if position.played is not None:
        lines = [Phrase("board.played", group=describe_group(position.played))]
    for line in lines:
        yield from wrapped(line.say(language), 2)


def flower_columns(ruleset: Ruleset, position: Position, owners: Sequence[str], language: str) -> Iterator[str]:
    """Lists the flowers in a few signs each, two to a line.

    A star marks a seasonal flower. Once the fists are open, a flower shows its yield in place of its points.
    """
    ids, cells = [*(flower.id for flower in ruleset.flowers), *position.season], []
    for number, (place, flower_id) in enumerate(zip(ruleset.flower_places, ids, strict=True), 1):
        flower = ruleset.flower(flower_id) if flower_id else None
        terms = _abridged(flower.condition, language) if flower else text(language, "board.empty")
        points = _points(flower, place, position.yields, language) if flower else ""
        bee = f"[{owners[position.flowers[place]]}]" if place in position.flowers else ""
        label = f"*{number}" if number > len(ruleset.flowers) else str(number)
        cells.append(f"{label:>3} {points:>3} {terms:<{_TERMS}}{' ' * (len(terms) > _TERMS)}{bee}".rstrip())
    half = (len(cells) + 1) // 2
    for left, right in zip_longest(cells[:half], cells[half:], fillvalue=""):
        if max(cell_len(left), cell_len(right)) > _COLUMN:
            yield from filter(None, (left, right))
        else:
            yield f"{set_cell_size(left, _COLUMN)} {right}".rstrip()


def _points(flower: Flower, place: str, yields: Mapping[str, int] | None, language: str) -> str:
    if yields is not None:
        return f"+{yields[place]}"
    return text(language, "board.short.points", count=flower.face_value) if flower.face_value else ""


def _abridged(param: Param, language: str) -> str:
    """Says a text in its short form, or in full if it has none."""
    if isinstance(param, Phrase):
        key = f"board.short.{param.key}"
        if not has_text(key):
            return param.say(language)
        return text(language, key, **{name: _short_param(each, language) for name, each in param.params.items()})
    return str(param) if isinstance(param, str | int | float) else "+".join(_abridged(each, language) for each in param)


def _short_param(param: Param, language: str) -> Param:
    return param if isinstance(param, int) else _abridged(param, language)
