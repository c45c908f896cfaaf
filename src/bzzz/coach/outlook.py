"""Works out what can still happen, whatever is in the fists and the deck."""

from collections.abc import Sequence

from bzzz.game.convert import members
from bzzz.locales import Phrase
from bzzz.rules import RuleConfig, State, bitset, token_group
from bzzz.rules.comb import free_cells
from bzzz.rules.constants import COLOURS, FIST, LEAVE, OVER, ROLL, WORK
from bzzz.rules.last_round import is_surely_last_round
from bzzz.rules.rounds import harvests_left, is_last_round
from bzzz.rules.yields import depends_on, yield_at, yield_bounds, yield_of


def parts_of(whole: int) -> list[int]:
    return [token_group.nth_part(whole, index) for index in range(token_group.count_parts(whole))]


def totals_of(config: RuleConfig, state: State) -> list[int]:
    """Returns all that this round's fists may hold between them."""
    return [state.played] if state.step == LEAVE else parts_of(config.tokens)


def pollen(config: RuleConfig, state: State, seat: int, total: int) -> int:
    return sum(yield_at(config, state, place, total) for place in members(state.flowers[seat]))


def sure_yield(config: RuleConfig, flower: int, hand: int) -> int:
    """Returns what whoever holds these tokens can make it pay, whatever is played of the rest."""
    rest = config.tokens - hand
    return max(yield_bounds(config, flower, fist, fist + rest)[0] for fist in _fists_for(config, flower, hand))


def own_yield(config: RuleConfig, flower: int, hand: int) -> int:
    """Returns what these tokens can make it pay if nobody else plays any."""
    return max(yield_of(config, flower, fist) for fist in _fists_for(config, flower, hand))


def _fists_for(config: RuleConfig, flower: int, hand: int) -> list[int]:
    colours = (colour for colour in range(COLOURS) if bitset.has(depends_on(config, flower), colour))
    return parts_of(sum(token_group.of(colour, token_group.count(hand, colour)) for colour in colours))


def next_round(config: RuleConfig, state: State, totals: Sequence[int] = ()) -> Phrase | None:
    """Returns words for the round after this one, which say so if it may never come. None if it cannot.

    `totals` are all that the fists may hold, for a player who knows their own.
    """
    if state.step == ROLL:
        return Phrase("why.next.sure")
    if is_surely_last_round(config, state) or (totals and not any(_goes_on(config, state, each) for each in totals)):
        return None
    unclaimed = bitset.size(state.free >> config.fixed) if state.step < FIST else 0
    sure = all(_goes_on(config, state, total, unclaimed) for total in totals or totals_of(config, state))
    return Phrase("why.next.sure" if sure else "why.next.maybe")


def _goes_on(config: RuleConfig, state: State, total: int, more_harvests: int = 0) -> bool:
    cards = members(sum(state.flowers) >> config.fixed)
    harvests = sum(yield_at(config, state, config.fixed + card, total) > 0 for card in cards)
    return not is_last_round(config, state) and harvests + more_harvests < harvests_left(state)


def comb_can_fill(config: RuleConfig, state: State) -> bool:
    """Says whether the comb can fill before the game ends, if everyone sets about it. The round's share-out is over."""
    free = free_cells(config, state)
    return state.step != OVER and any(_bees_to_send(config, state, total) >= free for total in totals_of(config, state))


def _bees_to_send(config: RuleConfig, state: State, total: int) -> int:
    goes_on = state.step == ROLL or _goes_on(config, state, total)
    rounds = goes_on * (config.max_rounds - state.round + (state.step == ROLL))
    sent = without_worker = 0
    for seat in range(state.players):
        places = members(state.flowers[seat])
        dry = sum(yield_at(config, state, place, total) == 0 for place in places)
        sent += dry
        if goes_on or (state.step == WORK and not bitset.has(state.done, seat)):
            at_home = state.hive[seat] + goes_on * (len(places) - dry)
            sent += state.puddle[seat] + min(at_home, state.workers[seat])
            without_worker += max(0, at_home - state.workers[seat])
    return sent + min(without_worker, rounds * max(config.faces))
