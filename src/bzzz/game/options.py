"""Tells a screen what a seat may do, so that it needs no rules. All of it follows from what is public."""

from collections.abc import Sequence
from itertools import accumulate
from typing import Any

from bzzz.game.base import state_of
from bzzz.game.convert import members, unpack
from bzzz.game.game import Game
from bzzz.game.group import COLOURS, Group
from bzzz.game.moves import Choose, Cut, Fist, Leave, Move, Pass, Place
from bzzz.game.position import Position
from bzzz.game.ruleset.flowers import yield_bounds


def options_for(game: Game, seats: Sequence[int]) -> list[dict[str, Any]]:
    """Returns the options of each of these seats that is to move: groups as bounds, and other moves as a list."""
    return [_options(game, seat) for seat in game.to_move if seat in seats]


def _options(game: Game, seat: int) -> dict[str, Any]:
    step = game.step
    bounds = game.group_bounds(seat)
    moves = list(game.legal_moves(seat)) if bounds is None else [Pass(seat)] if step == "respond" else []
    state, sharing = state_of(game), step in ("propose", "cut")
    even = even_share(unpack(state.sky), state.players - len(members(state.done))) if sharing else None
    unasked = _unasked(game, seat, moves)
    return {
        "seat": seat,
        "moves": [move.to_json() for move in moves],
        "bounds": None if bounds is None else bounds.to_json(),
        "even": None if even is None else even.to_json(),
        "bee": _any_bee(moves),
        "unasked": unasked and unasked.to_json(),
    }


def even_share(sky: Group, players: int) -> Group:
    """Returns one player's part of each kind of token. Remainders are carried from one kind to the next."""
    # Starting from the queen, who cannot be split, means that she is never what makes up the numbers.
    dealt = [(total + (players - 1) // 2) // players for total in accumulate(reversed(sky), initial=0)]
    return Group(*(dealt[kind] - dealt[kind - 1] for kind in range(len(sky), 0, -1)))


def _unasked(game: Game, seat: int, moves: Sequence[Move]) -> Move | None:
    """Returns the move to make without asking, where no answer could change anybody's points or choices."""
    targets = {move.target for move in moves if isinstance(move, Place | Leave)}
    match game.step:
        case "cut" if sum(game.position.sky) == 1:
            return Cut(seat, Group())
        case "choose" if len(set(game.position.piles or ())) == 1:
            return Choose(seat, 0)
        case "work" if targets == {"puddle"} and game.position.last_round:
            return Pass(seat)
        case "fist" if game.position.last_round and _yields_are_settled(game):
            return Fist(seat, Group())
        case "leave" if targets <= {"hive", "puddle"}:
            return moves[0]
        # Flying home first delays a bee with no pollen, which matters only against a rival for the comb or the branch.
        case "leave" if "hive" in targets and not _rival_has_no_pollen(game.position, seat):
            return next(move for move in moves if isinstance(move, Leave) and move.target == "hive")
    return None


def _yields_are_settled(game: Game) -> bool:
    """Says whether every bee's flower pays the same whatever is played."""
    position = game.position
    most = [sum(getattr(player, colour) for player in position.players) for colour in COLOURS]
    bounds = _yield_bounds(game, (0,) * len(COLOURS), most)
    return all(bounds[place][0] == bounds[place][1] for place in position.flowers)


def _rival_has_no_pollen(position: Position, seat: int) -> bool:
    yields = position.yields or {}
    return any(owner != seat and not yields[flower] for flower, owner in position.flowers.items())


def _any_bee(moves: Sequence[Move]) -> str | None:
    """Returns where the next bee comes from, if there is one such place, or if none of the seat's bees has pollen."""
    if len(origins := {move.origin for move in moves if isinstance(move, Place)}) == 1:
        return origins.pop()
    leaves = [move for move in moves if isinstance(move, Leave)]
    return leaves[0].origin if leaves and all(move.target != "hive" for move in leaves) else None


def why_not(game: Game, move: Move) -> dict[str, Any]:
    refusal = game.refusal(move)
    return {"says": refusal and refusal.phrase.to_json()}


def outlook_if_legal(game: Game, move: Move) -> dict[str, tuple[int, int]]:
    return outlook(game, move) if isinstance(move, Fist) and game.refusal(move) is None else {}


def outlook(game: Game, fist: Fist) -> dict[str, tuple[int, int]]:
    """Returns the least and the most that each flower could pay with this fist, whatever the others hold."""
    hands = game.position.players
    others = [(hand.white, hand.yellow, hand.lilac) for seat, hand in enumerate(hands) if seat != fist.seat]
    least = fist.group[:3]
    return _yield_bounds(game, least, [sum(counts) for counts in zip(least, *others, strict=True)])


def _yield_bounds(game: Game, least: Sequence[int], most: Sequence[int]) -> dict[str, tuple[int, int]]:
    position, ruleset = game.position, game.ruleset
    on_show = [*(flower.id for flower in ruleset.flowers), *position.season]
    return {
        place: yield_bounds(ruleset.flower(flower_id), least, most)
        for place, flower_id in zip(ruleset.flower_places, on_show, strict=True)
        if flower_id is not None
    }
