"""Makes a seat's view from JSON: from what a command is sent, or what the table API answers."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from typing import Any

from pydantic import TypeAdapter, ValidationError

from bzzz import rules
from bzzz.game.convert import STEPS, pack
from bzzz.game.errors import BzzzError
from bzzz.game.formats.spelling import quoted, shortened
from bzzz.game.game import Game, View, view_with_moves
from bzzz.game.group import Group
from bzzz.game.moves import Move, parse_move
from bzzz.game.position import Position, position_of, yields_of
from bzzz.game.record import RecordHeader
from bzzz.game.ruleset.model import Ruleset
from bzzz.locales import Phrase
from bzzz.rules import bitset, constants, token_group
from bzzz.rules.comb import comb_cells

_LARGEST = 10**6


def make_view(
    ruleset: Ruleset | Mapping[str, Any],
    position: Mapping[str, Any],
    seat: int,
    *,
    players: Sequence[str] | None = None,
    start: int | None = None,
    moves: Iterable[Move | Mapping[str, Any]] = (),
    drawn: Sequence[str] | None = None,
) -> View:
    """Makes the seat's view of a position.

    `drawn` are the ids of the cards turned up so far, in order. Without them, the discards are guessed.
    """
    ruleset = ruleset if isinstance(ruleset, Ruleset) else Ruleset.from_json(ruleset)
    try:
        read = _reader().validate_python(position)
    except ValidationError as error:
        raise _bad(".".join(map(str, error.errors()[0]["loc"])) or "position") from None
    count = len(read.players)
    if count not in ruleset.bees or (players is not None and len(players) != count):
        raise _bad("players")
    start = read.starter if start is None else start
    if seat not in range(count) or start not in range(count):
        raise BzzzError("no_such_seat", Phrase("refusal.no_such_seat", last=count - 1))
    # Compiled bots check no index, so nothing reaches them that a game could not hold.
    for key, holds in _limits(ruleset, read).items():
        if not holds:
            raise _bad(key)
    cards = _drawn(ruleset, read, drawn)
    state = _state(ruleset, read, cards)
    if state.in_comb >= max(1, comb_cells(ruleset.numbers, state)):
        raise _bad("comb")
    again = position_of(ruleset, state)
    for key in read.__slots__:
        if getattr(read, key) != getattr(again, key):
            raise _bad(key)
    names = Game.new(count if players is None else players, ruleset, 0).players
    return view_with_moves(RecordHeader(ruleset, names, start), state, map(parse_move, moves), seat, cards, ())


@cache
def _reader() -> TypeAdapter[Position]:
    return TypeAdapter(Position)


def _bad(key: str) -> BzzzError:
    return BzzzError("bad_position", Phrase("bot.bad_position", key=quoted(shortened(key))))


def _limits(ruleset: Ruleset, read: Position) -> dict[str, bool]:
    """Says, for each key, whether the position is within the ruleset."""
    config, seats = ruleset.numbers, range(len(read.players))
    waiting = [seat for seat in seats if seat not in read.done]
    offer = read.proposal.group if read.proposal else read.piles[0] if read.piles else Group()
    placed = [*read.comb, *read.branch, *read.flowers.values()]
    tokens = [count for _, count in ruleset.tokens]
    held = [sum(getattr(player, colour) for player in read.players) for colour, _ in ruleset.tokens]
    faces = dict(zip(ruleset.flower_places[config.fixed :], read.season, strict=False))
    sharing = {"propose": len(waiting) > 2, "respond": len(waiting) > 2, "cut": len(waiting) == 2}
    sharing |= {"choose": len(waiting) == 2, "work": bool(waiting), "fist": bool(waiting)}
    return {
        "round": 1 <= read.round <= config.max_rounds,
        "step": read.step in STEPS,
        "done": all(seat in seats for seat in read.done) and sharing.get(read.step, not read.done),
        "to_move": all(seat in waiting for seat in read.to_move)
        and bool(read.to_move) != (read.step in ("roll", "over")),
        "starter": read.starter in seats,
        "queen": read.queen in seats if read.queen is not None else read.sky.queen == 1 and read.step in STEPS[2:6],
        "dice": not read.dice or (len(read.dice) == 2 and all(map(tuple.__contains__, ruleset.dice, read.dice))),
        "sky": all(0 <= count <= token_group.MAX_COUNT for count in read.sky)
        and all(sky + hands == all_of for sky, hands, all_of in zip(read.sky, held, tokens, strict=False)),
        "proposal": all(0 <= part <= whole for part, whole in zip(offer, read.sky, strict=True))
        and (not read.proposal or read.proposal.seat in waiting),
        "played": all(0 <= count <= most for count, most in zip(read.played or (), [*tokens, 0, 0, 0], strict=False)),
        "comb": len(read.comb) < constants.MAX_CELLS and all(seat in seats for seat in read.comb),
        "proposer": read.proposer is None or read.proposer in waiting,
        "combs_finished": 0 <= read.combs_finished < _LARGEST,
        "branch": len(read.branch) <= config.spaces and all(seat in seats for seat in read.branch),
        "season": len(read.season) == config.face_up,
        "flowers": all(
            seat in seats and place in ruleset.flower_places and faces.get(place, place) is not None
            for place, seat in read.flowers.items()
        )
        and (read.step != "leave" or all(seat in read.flowers.values() for seat in read.to_move)),
        "players": all(
            all(0 <= value < _LARGEST for value in player)
            and player.honey <= token_group.MAX_COUNT
            and player.hive + player.puddle + placed.count(seat) == config.bees[len(seats)]
            for seat, player in enumerate(read.players)
        ),
        "deck": 0 <= read.deck <= config.in_play - config.face_up,
    }


def _drawn(ruleset: Ruleset, read: Position, drawn: Sequence[str] | None) -> tuple[int, ...]:
    numbers = {card.id: number for number, card in enumerate(ruleset.cards)}
    face_up, count = [card for card in read.season if card is not None], ruleset.season.in_play - read.deck
    if len(numbers.keys() & face_up) != len(face_up):
        raise _bad("season")
    if drawn is None:
        drawn = [*face_up, *(card for card in numbers if card not in face_up)][:count]
    if not len(drawn) == len(numbers.keys() & drawn) == count or not set(face_up) <= set(drawn):
        raise _bad("drawn")
    return tuple(numbers[card] for card in drawn)


def _state(ruleset: Ruleset, read: Position, drawn: Sequence[int]) -> rules.State:
    config, ids = ruleset.numbers, [card.id for card in ruleset.cards]
    state = rules.State(
        players=len(read.players),
        round=read.round,
        step=STEPS.index(read.step),
        turn=read.to_move[0] if read.to_move else read.starter,
        starter=read.starter,
        queen=constants.NOBODY if read.queen is None else read.queen,
        dice=list(read.dice or (0, 0)),
        sky=pack(read.sky),
        done=_set_of(read.done),
        played=pack(read.played or Group()),
        proposer=read.proposer or 0,
        combs_finished=read.combs_finished,
        in_comb=len(read.comb),
        on_branch=len(read.branch),
        deck=read.deck,
        ran_out=int(None in read.season),
    )
    state.comb[: state.in_comb], state.branch[: state.on_branch] = read.comb, read.branch
    state.season[: config.face_up] = [constants.NO_CARD if card is None else ids.index(card) for card in read.season]
    for card in drawn:
        state.shown[card & 1] |= bitset.only(card >> 1)
    if read.proposal:
        state.owner, state.offer = read.proposal.seat, pack(read.proposal.group)
    elif read.piles and read.step == "choose":
        state.owner = next(seat for seat in range(state.players) if seat not in (*read.done, state.turn))
        state.offer = pack(read.piles[0])
    places = ruleset.flower_places
    for seat, player in enumerate(read.players):
        state.score[seat], state.hive[seat], state.puddle[seat] = player.score, player.hive, player.puddle
        state.hand[seat] = pack(Group(player.white, player.yellow, player.lilac, player.honey))
        state.workers[seat] = player.workers
        state.flowers[seat] = _set_of(places.index(place) for place, owner in read.flowers.items() if owner == seat)
    yields = yields_of(ruleset, state)
    state.free = _set_of(places.index(place) for place in yields if place not in read.flowers)
    state.paying = _set_of(places.index(place) for place in read.flowers if read.played is not None and yields[place])
    return state


def _set_of(members: Iterable[int]) -> int:
    return sum(map(bitset.only, set(members)))
