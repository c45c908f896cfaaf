"""Phase 4: the secret fists decide which flowers pay."""

from bzzz.rules import groups, sets
from bzzz.rules.evening import next_leaver
from bzzz.rules.marking import jitable
from bzzz.rules.reasons import Reason
from bzzz.rules.scoring import note
from bzzz.rules.seats import not_done
from bzzz.rules.state import Log, Numbers, Secrets, State
from bzzz.rules.words import FISTS_OPENED, LEAVE, NOBODY
from bzzz.rules.yields import yield_at


@jitable
def check_fist(state: State, seat: int, fist: int) -> Reason:
    if fist & ~groups.FLOWER_TOKENS:
        return Reason.NOT_FLOWER_TOKENS
    return Reason.OK if groups.within(fist, state.hand[seat]) else Reason.NOT_IN_HAND


@jitable
def close_fist(numbers: Numbers, state: State, secrets: Secrets, seat: int, fist: int, log: Log | None) -> None:
    secrets.fists[seat] = fist
    state.done |= sets.only(seat)
    if not_done(state):
        state.turn = sets.nth(not_done(state), 0)
    else:
        _open_fists(numbers, state, secrets, log)


@jitable
def _open_fists(numbers: Numbers, state: State, secrets: Secrets, log: Log | None) -> None:
    played = visited = 0
    for seat in range(state.players):
        fist = secrets.fists[seat]
        state.opened[seat] = fist
        state.hand[seat] -= fist
        played += fist
        visited |= state.flowers[seat]
    state.sky = state.played = played
    state.paying = 0
    while visited:
        place = sets.nth(visited, 0)
        visited -= sets.only(place)
        if yield_at(numbers, state, place, played) > 0:
            state.paying |= sets.only(place)
    note(log, FISTS_OPENED, NOBODY, played, 0)
    state.step, state.done = LEAVE, 0
    next_leaver(numbers, state, state.queen, log)
