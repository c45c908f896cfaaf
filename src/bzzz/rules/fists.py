"""In phase 4, the secret fists decide which flowers pay."""

from bzzz.rules import bitset, token_group
from bzzz.rules.constants import FISTS_OPENED, LEAVE, NOBODY
from bzzz.rules.end_of_day import next_leaver
from bzzz.rules.jit.jitable import jitable
from bzzz.rules.reasons import Reason
from bzzz.rules.scoring import log_event
from bzzz.rules.state import Log, RuleConfig, Secrets, State
from bzzz.rules.turn_order import not_done
from bzzz.rules.yields import yield_at


@jitable
def check_fist(state: State, seat: int, fist: int) -> Reason:
    if fist & ~token_group.FLOWER_TOKENS:
        return Reason.NOT_FLOWER_TOKENS
    return Reason.OK if token_group.within(fist, state.hand[seat]) else Reason.NOT_IN_HAND


@jitable
def close_fist(config: RuleConfig, state: State, secrets: Secrets, seat: int, fist: int, log: Log | None) -> None:
    secrets.fists[seat] = fist
    state.done |= bitset.only(seat)
    if not_done(state):
        state.turn = bitset.nth(not_done(state), 0)
    else:
        _open_fists(config, state, secrets, log)


@jitable
def _open_fists(config: RuleConfig, state: State, secrets: Secrets, log: Log | None) -> None:
    played = 0
    for seat in range(state.players):
        fist = secrets.fists[seat]
        state.opened[seat] = fist
        state.hand[seat] -= fist
        played += fist
    state.sky = played
    resolve_flowers(config, state, played, log)


@jitable
def resolve_flowers(config: RuleConfig, state: State, played: int, log: Log | None) -> None:
    """Settles which flowers pay for these tokens, and begins the end of the day. It moves no token."""
    visited = 0
    for seat in range(state.players):
        visited |= state.flowers[seat]
    state.played, state.paying = played, 0
    while visited:
        place = bitset.nth(visited, 0)
        visited -= bitset.only(place)
        if yield_at(config, state, place, played) > 0:
            state.paying |= bitset.only(place)
    log_event(log, FISTS_OPENED, NOBODY, played, 0)
    state.step, state.done = LEAVE, 0
    next_leaver(config, state, state.queen, log)
