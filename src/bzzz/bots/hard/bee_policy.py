"""Finds the moves worth weighing at work and at the end of the day."""

from bzzz.bots.hard.network import Network, target_gain, weigh_flowers
from bzzz.bots.runtime.move_list import ScoredMoves, add
from bzzz.rules import Move, RuleConfig, Secrets, State, apply, bitset, jitable
from bzzz.rules.constants import HIVE, LEAVE, PASS, PLACE, PUDDLE, WORK
from bzzz.rules.places import open_places
from bzzz.rules.work import work_targets


@jitable
def bee_targets(config: RuleConfig, state: State) -> int:
    """Returns the set of places for the next bee, where HIVE is a pass or going home.

    Which bee goes does not matter.
    """
    seat = state.turn
    if state.step == WORK:
        return work_targets(config, state, seat, HIVE) | work_targets(config, state, seat, PUDDLE) | bitset.only(HIVE)
    targets = open_places(config, state) if state.flowers[seat] & ~state.paying else 0
    return targets | bitset.only(HIVE) if state.flowers[seat] & state.paying else targets


@jitable
def bee_move(state: State, target: int) -> Move:
    """Returns the move to that target.

    A bee in the puddle goes first, since a bee in the hive with a worker can do all that it can.
    """
    seat = state.turn
    if state.step == LEAVE:
        flowers = state.flowers[seat] & (state.paying if target == HIVE else ~state.paying)
        return Move(LEAVE, seat, bitset.nth(flowers, 0), target)
    if target == HIVE:
        return Move(PASS, seat, 0, 0)
    return Move(PLACE, seat, PUDDLE if state.puddle[seat] and target != PUDDLE else HIVE, target)


@jitable
def is_forced(config: RuleConfig, state: State) -> bool:
    return (state.step == WORK or state.step == LEAVE) and bitset.size(bee_targets(config, state)) == 1


@jitable
def play_on(config: RuleConfig, state: State, secrets: Secrets, move: Move) -> None:
    """Makes the move, and all that are forced after it."""
    while True:
        apply(config, state, secrets, move, None)
        if not is_forced(config, state):
            return
        move = bee_move(state, bitset.nth(bee_targets(config, state), 0))


@jitable
def list_bee_moves(config: RuleConfig, state: State, net: Network, moves: ScoredMoves) -> None:
    """Lists the bee's moves in the position that the network has just evaluated."""
    targets, moves.size = bee_targets(config, state), 0
    weigh_flowers(net, config.fixed + config.face_up)
    while targets:
        target = bitset.nth(targets, 0)
        targets &= targets - 1
        move = bee_move(state, target)
        add(moves, move.kind, move.first, move.second, target_gain(net, target))
