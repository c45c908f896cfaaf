"""Holds the compiled loop under the PettingZoo, Gymnasium and batched environments."""

from dataclasses import dataclass, field
from typing import Any, Final, TypeAlias

import numpy as np
from numpy.typing import NDArray

from bzzz.bots.runtime.dispatch import Lineup, choose
from bzzz.envs.v0.actions import ActionOffsets, apply_action, mark_legal
from bzzz.envs.v0.intrinsics import borrowed
from bzzz.envs.v0.journal import Pages, begin_page, finish_page, needs_room, write_move
from bzzz.envs.v0.observations import FieldOffsets, own_group, write_draft, write_observation
from bzzz.envs.v0.rewards import final_reward
from bzzz.rules import Move, Rng, RuleConfig, Secrets, State, apply, deal, jitable, roll
from bzzz.rules.constants import MAX_PLAYERS, NOBODY, OVER, ROLL
from bzzz.rules.jit.compile import compiled
from bzzz.rules.legal import asks_for_group, group_bounds
from bzzz.rules.rng import derive
from bzzz.rules.state import zeros

Structs: TypeAlias = NDArray[Any]

ALL_LEGAL: Final = -1
NEXT_GAME: Final = -4  # with `derive`; `rules.chance` has the numbers above it
_BOTS: Final = 0
_NO_MOVE: Final = -1  # a kind of move


@dataclass(slots=True)
class Setup:
    """This holds what all the games share."""

    config: RuleConfig = field(default_factory=RuleConfig)
    action_offsets: ActionOffsets = field(default_factory=ActionOffsets)
    field_offsets: FieldOffsets = field(default_factory=FieldOffsets)
    players: int = 0
    bots: list[int] = zeros(MAX_PLAYERS)  # each seat's place in the lineup, or NOBODY for an agent
    margin: int = 0
    restarts: int = 0
    moves: int = 0  # how many the agents have made
    resumed: int = 0  # the slots hold games from records, so the next call deals none
    page_full: int = 0  # a page of the journal must be emptied before the next call


@dataclass(slots=True)
class GameSlot:
    """This holds what every step reads of a game. Its `Secrets` are seldom read, so they lie in another array."""

    draft: int = 0
    seed: int = 0
    rng: Rng = field(default_factory=Rng)  # the bots' own, so that they cannot change the dice
    state: State = field(default_factory=State)


@jitable
def _start(setup: Setup, slot: GameSlot, secrets: Secrets, lineup: Lineup, journal: Pages, index: int) -> None:
    slot.draft = 0
    slot.rng.seed = derive(slot.seed, _BOTS)
    if not setup.resumed:
        deal(setup.config, slot.state, secrets, setup.players, slot.seed)
    if journal.size:
        begin_page(journal, index, slot.seed)
    _play_on(setup, slot, secrets, lineup, journal, index, Move(_NO_MOVE, NOBODY, 0, 0))


@jitable
def _play_on(
    setup: Setup, slot: GameSlot, secrets: Secrets, lineup: Lineup, journal: Pages, index: int, move: Move
) -> None:
    """Makes a move, and then all rolls and bots' moves until an agent must act or the game is over."""
    config, state = setup.config, slot.state
    while True:
        if move.kind != _NO_MOVE:
            if journal.size and move.kind != ROLL:
                write_move(journal, index, move)
                setup.page_full |= needs_room(journal, index)
            apply(config, state, secrets, move, None)
        if state.step == ROLL:
            move = roll(config, state, slot.seed)
        elif state.step == OVER or setup.bots[state.turn] == NOBODY:
            return
        else:
            move = choose(lineup, setup.bots[state.turn], config, state, state.turn, slot.rng)


# As loops, these become `memset` and vector code, which assigning to a slice does not.
@jitable
def _clear(row: NDArray[Any]) -> None:
    for at in range(len(row)):
        row[at] = 0


@jitable
def _copy(source: NDArray[np.float32], target: NDArray[np.float32]) -> None:
    for at in range(len(source)):
        target[at] = source[at]


@compiled
def advance(
    setups: Structs,
    slots: Structs,
    secrets: Structs,
    cached: NDArray[np.float32],
    lineup: Lineup,
    journal: Pages,
    actions: NDArray[np.int64],
    observations: NDArray[np.float32],
    masks: NDArray[np.int8],
    seats: NDArray[np.int64],
    rewards: NDArray[np.float64],
    terminated: NDArray[np.bool_],
    scores: NDArray[np.int64],
) -> int:
    """Takes an action at each slot or, given none, starts each one's game. `masks` must hold the latest masks.

    `cached` holds each slot's observation from when its present group was first asked for.
    If an action is illegal, changes nothing and gives the number of its slot.
    """
    for index in range(len(actions)):
        if not (0 <= actions[index] < masks.shape[1] and masks[index, actions[index]]):
            return index
    setup = setups[0]
    config, starting = setup.config, len(actions) == 0
    slots, lineup, journal = borrowed(slots), borrowed(lineup), borrowed(journal)
    observations, masks, cached = borrowed(observations), borrowed(masks), borrowed(cached)
    for index in range(len(slots)):
        slot = slots[index]
        state = slot.state
        if starting:
            _start(setup, slot, secrets[index], lineup, journal, index)
        else:
            slot.draft, move = apply_action(config, setup.action_offsets, state, state.turn, slot.draft, actions[index])
            if not slot.draft:
                setup.moves += 1
                _play_on(setup, slot, secrets[index], lineup, journal, index, move)
        over = terminated[index] = state.step == OVER
        for seat in range(setup.players):
            scores[index, seat] = state.score[seat]
            rewards[index, seat] = final_reward(state, seat, setup.margin == 1) if over else 0.0
        if over and setup.restarts:
            if journal.size:
                finish_page(journal, index)
            slot.seed = derive(slot.seed, NEXT_GAME)
            _start(setup, slot, secrets[index], lineup, journal, index)
        seats[index] = state.turn
        observation, mask = observations[index], masks[index]
        # Half of all actions only add to a draft, and copying an observation is quicker than writing it.
        if slot.draft:
            _copy(cached[index], observation)
            write_draft(group_bounds(state, state.turn), slot.draft, observation)
        else:
            _clear(observation)
            write_observation(config, setup.field_offsets, state, state.turn, 0, observation)
            if asks_for_group(state.step):
                _copy(observation, cached[index])
        _clear(mask)
        mark_legal(config, setup.action_offsets, state, state.turn, slot.draft, mask)
    return ALL_LEGAL


@compiled
def observe(
    setups: Structs, slots: Structs, secrets: Structs, index: int, seat: int, observation: NDArray[np.float32]
) -> None:
    """Writes any seat's observation into an array of zeros."""
    setup, slot = setups[0], slots[index]
    own = own_group(slot.state, seat, slot.draft, secrets[index].fists[seat])
    write_observation(setup.config, setup.field_offsets, slot.state, seat, own, observation)
