"""Checks and makes a move of any kind."""

from bzzz.rules import bitset, end_of_day, fists, production, share_out, work
from bzzz.rules.constants import ASSIGN, CHOOSE, CUT, FIST, LEAVE, OVER, PASS, PLACE, PROPOSE, RESPOND, ROLL, TRIM, WORK
from bzzz.rules.jit.jitable import jitable
from bzzz.rules.reasons import Reason
from bzzz.rules.state import Log, Move, RuleConfig, Secrets, State
from bzzz.rules.turn_order import not_done


@jitable
def to_move(state: State) -> int:
    """Returns the set of seats that may move."""
    if state.step == ROLL or state.step == OVER:
        return 0
    return not_done(state) if state.step == FIST else bitset.only(state.turn)


@jitable
def _answers(kind: int, step: int) -> bool:
    if step == RESPOND:
        return kind == TRIM or kind == PASS
    if step == WORK:
        return kind == PLACE or kind == PASS
    return kind == step


@jitable
def check(config: RuleConfig, state: State, move: Move) -> Reason:
    """Returns why a move is refused, or OK. It needs no secrets, so a refusal can give none away."""
    kind, seat = move.kind, move.seat
    if state.step == OVER:
        return Reason.GAME_OVER
    if kind != ROLL and not 0 <= seat < state.players:
        return Reason.NO_SUCH_SEAT
    if not _answers(kind, state.step):
        return Reason.WRONG_STEP
    if kind == ROLL:
        return production.check_roll(config, move.first, move.second)
    if not bitset.has(to_move(state), seat):
        return Reason.FIST_CLOSED if kind == FIST else Reason.OUT_OF_TURN
    if kind == ASSIGN:
        return production.check_assign(state, move.honey, move.workers)
    if kind == PROPOSE or kind == CUT:
        return share_out.check_offer(state, move.group)
    if kind == TRIM:
        return share_out.check_trim(state, move.group)
    if kind == CHOOSE:
        return share_out.check_choose(move.pile)
    if kind == PLACE:
        return work.check_place(config, state, move.origin, move.target)
    if kind == FIST:
        return fists.check_fist(state, seat, move.group)
    if kind == LEAVE:
        return end_of_day.check_leave(config, state, move.origin, move.target)
    return Reason.OK


@jitable
def apply(config: RuleConfig, state: State, secrets: Secrets, move: Move, log: Log | None) -> None:
    """Makes a move that `check` accepts. `log` is left holding that move's events alone."""
    kind, seat = move.kind, move.seat
    if log is not None:
        log.rows = 0
    if kind == ROLL:
        production.roll_dice(state, move.first, move.second)
    elif kind == ASSIGN:
        production.assign(state, move.honey, move.workers)
    elif kind == PROPOSE or kind == CUT:
        share_out.make_offer(state, move.group)
    elif kind == TRIM:
        share_out.trim(config, state, move.group, log)
    elif kind == CHOOSE:
        share_out.choose(state, move.pile, log)
    elif kind == PLACE:
        work.place(config, state, move.origin, move.target, log)
    elif kind == FIST:
        fists.close_fist(config, state, secrets, seat, move.group, log)
    elif kind == LEAVE:
        end_of_day.leave(config, state, secrets, move.origin, move.target, log)
    elif state.step == RESPOND:
        share_out.next_answer(config, state, log)
    else:
        work.stop_work(state)
