"""Defines a position, which is all that is public at one moment."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from bzzz import rules
from bzzz.game.convert import STEPS, members, unpack
from bzzz.game.group import COLOURS, Group
from bzzz.game.ruleset.model import Ruleset
from bzzz.rules import constants
from bzzz.rules.last_round import is_surely_last_round
from bzzz.rules.rounds import harvests_left
from bzzz.rules.yields import flower_at, yield_at


class Player(NamedTuple):
    score: int
    hive: int
    puddle: int
    white: int
    yellow: int
    lilac: int
    honey: int
    workers: int


class Proposal(NamedTuple):
    seat: int
    group: Group


@dataclass(frozen=True, slots=True)
class Position:
    """A position is all that is public at one moment. docs/formats.md says what each field holds."""

    round: int
    step: str
    to_move: tuple[int, ...]
    starter: int
    queen: int | None
    dice: tuple[int, ...] | None
    sky: Group
    proposal: Proposal | None
    piles: tuple[Group, Group] | None
    done: tuple[int, ...]
    played: Group | None
    players: tuple[Player, ...]
    comb: tuple[int, ...]
    branch: tuple[int, ...]
    flowers: dict[str, int]
    season: tuple[str | None, ...]
    deck: int
    ending: str | None
    winners: tuple[int, ...]
    legal_moves: int
    last_round: bool
    harvests_left: int
    yields: dict[str, int] | None
    proposer: int | None
    combs_finished: int

    def to_json(self) -> dict[str, Any]:
        values = {name: jsonable(getattr(self, name)) for name in self.__slots__}
        values["played"] = None if self.played is None else dict(zip(COLOURS, self.played, strict=False))
        return values


def jsonable(value: Any) -> Any:
    """Converts named tuples to JSON's objects, and other tuples to its lists."""
    if isinstance(value, (Group, Player)):
        return value._asdict()
    if isinstance(value, tuple):
        items = [jsonable(item) for item in value]
        return dict(zip(value._fields, items, strict=True)) if hasattr(value, "_fields") else items
    return dict(value) if isinstance(value, dict) else value


def movers(state: rules.State) -> tuple[int, ...]:
    """Returns the seats that may move, or NOBODY alone where the dice are to be rolled."""
    return (constants.NOBODY,) if state.step == constants.ROLL else members(rules.to_move(state))


def yields_of(ruleset: Ruleset, state: rules.State) -> dict[str, int]:
    """Returns what each flower on the board pays for the latest fists to open."""
    return {
        name: yield_at(ruleset.numbers, state, place, state.played)
        for place, name in enumerate(ruleset.flower_places)
        if flower_at(ruleset.numbers, state, place) != constants.NO_CARD
    }


def pieces_of(ruleset: Ruleset, state: rules.State) -> dict[str, Any]:
    """Returns the fields of a position that make sense in the middle of a move too."""
    seats = range(state.players)
    owners = {place: seat for seat in seats for place in members(state.flowers[seat])}
    return {
        "queen": None if state.queen == constants.NOBODY else state.queen,
        "sky": unpack(state.sky),
        "done": members(state.done),
        "players": tuple(_player(state, seat) for seat in seats),
        "comb": tuple(state.comb[: state.in_comb]),
        "combs_finished": state.combs_finished,
        "branch": tuple(state.branch[: state.on_branch]),
        "flowers": {ruleset.flower_places[place]: owners[place] for place in sorted(owners)},
    }


def position_of(ruleset: Ruleset, state: rules.State) -> Position:
    config, step = ruleset.numbers, state.step
    over = step == constants.OVER
    opened = over or step == constants.LEAVE
    return Position(
        round=state.round,
        step=STEPS[step],
        to_move=members(rules.to_move(state)),
        starter=state.starter,
        dice=None if step == constants.ROLL else tuple(state.dice),
        proposal=Proposal(state.owner, unpack(state.offer)) if step == constants.RESPOND else None,
        piles=(unpack(state.offer), unpack(state.sky - state.offer)) if step == constants.CHOOSE else None,
        played=unpack(state.played) if opened else None,
        season=tuple(
            None if card == constants.NO_CARD else ruleset.cards[card].id for card in state.season[: config.face_up]
        ),
        deck=state.deck,
        ending=("deck" if state.ran_out else "round-limit") if over else None,
        winners=members(rules.leaders(state)) if over else (),
        legal_moves=sum(rules.count_moves(config, state, seat) for seat in movers(state)),
        last_round=is_surely_last_round(config, state),
        harvests_left=harvests_left(state),
        yields=yields_of(ruleset, state) if opened else None,
        proposer=state.proposer if constants.PROPOSE <= step <= constants.CHOOSE else None,
        **pieces_of(ruleset, state),
    )


def _player(state: rules.State, seat: int) -> Player:
    white, yellow, lilac, honey, *_ = unpack(state.hand[seat])
    hive, puddle = state.hive[seat], state.puddle[seat]
    return Player(state.score[seat], hive, puddle, white, yellow, lilac, honey, state.workers[seat])
