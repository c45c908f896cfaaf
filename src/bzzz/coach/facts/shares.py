"""The dice and the share-out."""

from bzzz.bots.heuristics import trip_value
from bzzz.coach.facts.outlook import next_round, own_yield, sure_yield
from bzzz.game.base import GameBase, state_of
from bzzz.game.convert import pack, unpack
from bzzz.game.group import Group, describe_group
from bzzz.game.moves import Assign, Choose, Move, Propose, Trim
from bzzz.game.text.describe import describe_place, piles_of
from bzzz.locales import Phrase
from bzzz.rules import RuleConfig, State, bitset, token_group
from bzzz.rules.constants import CHOOSE
from bzzz.rules.share_out import challengers
from bzzz.rules.turn_order import not_done
from bzzz.rules.yields import flower_at

_UNSURE = 0.5  # for putting facts in order: what points count for if a rival may yet spoil them


def claim_of(state: State, move: Move) -> Group | None:
    """The group that a move asks for or takes."""
    if isinstance(move, Choose):
        return piles_of(state, move)[0]
    return move.group if isinstance(move, Propose | Trim) else None


def may_be_trimmed(config: RuleConfig, state: State, move: Move) -> bool:
    return isinstance(move, Propose | Trim) and bool(move.group) and challengers(config, state) != 0


def of_assigning(state: State, move: Assign) -> Phrase:
    needs = [max(0, state.hive[seat] - state.workers[seat]) for seat in range(state.players)]
    if move.honey == move.workers:
        return Phrase("why.assign.same")
    if move.workers > move.honey:
        return Phrase("why.assign.needed", count=sum(needs)) if any(needs) else Phrase("why.assign.workers")
    return Phrase("why.assign.starve" if any(needs) and not needs[move.seat] else "why.assign.honey")


def of_accepting(state: State) -> Phrase:
    if not state.offer:
        return Phrase("why.accept.empty")
    rest = describe_group(unpack(state.sky - state.offer))
    return Phrase("why.accept", rest=rest, count=bitset.size(not_done(state)) - 2)  # but the owner and the mover


def of_cut(state: State, pile: int) -> Phrase:
    rest = unpack(state.sky - pile)
    if least := Group(*map(min, unpack(pile), rest)):
        return Phrase("why.cut.least", group=describe_group(least))
    return Phrase("why.cut.other", group=describe_group(rest))


def of_group(game: GameBase, seat: int, group: Group) -> list[Phrase]:
    """What it is to this seat to get it."""
    config, state = game.ruleset.numbers, state_of(game)
    trip, hand = trip_value(config, state.players), state.hand[seat] & token_group.FLOWER_TOKENS
    held = hand + (pack(group) & token_group.FLOWER_TOKENS)
    bees = min(group.workers, max(0, state.hive[seat] - state.workers[seat]))
    can_work = bees or state.puddle[seat] or min(state.hive[seat], state.workers[seat])
    weighed = [(bees * trip * _UNSURE, Phrase("why.group.bees", count=bees))] if bees else []
    if can_work:
        weighed += _of_flowers(game, hand, held, bool(group.queen), trip * _UNSURE)
    if group.honey:
        weighed.append((group.honey, Phrase("why.group.honey", count=group.honey)))
    facts = [fact for _, fact in sorted(weighed, key=lambda each: -each[0])]
    if not facts and group.workers and (later := next_round(config, state)):
        facts.append(Phrase("why.group.spare", count=group.workers, later=later))
    if not facts and held != hand:
        facts.append(Phrase("why.group.tokens", group=describe_group(unpack(held))))
    if not can_work and state.hive[seat]:
        facts.append(Phrase("why.group.idle"))
    key = "why.group.left" if state.step == CHOOSE else "why.group.rest"
    return facts or [Phrase(key, group=describe_group(unpack(state.sky - pack(group))))]


def _of_flowers(game: GameBase, before: int, after: int, first: bool, least: float) -> list[tuple[float, Phrase]]:
    """What the larger hand, and going first, can do for a bee. A flower must pay `least` to be worth a word."""
    ruleset, config, state = game.ruleset, game.ruleset.numbers, state_of(game)
    flowers = {name: flower_at(config, state, place) for place, name in enumerate(ruleset.flower_places)}
    choices = [("why.group.sure", sure_yield, _UNSURE), ("why.group.own", own_yield, _UNSURE**2)]
    queen = [(0.0, Phrase("why.group.queen"))] if first else []
    for key, measure, weight in [("why.group.first", sure_yield, 1.0)] * first + choices:
        is_first, best, most = key == "why.group.first", "", 0
        for name, flower in flowers.items():
            points = measure(config, flower, after)
            if points > most and (is_first or points > measure(config, flower, before)):
                best, most = name, points
        if most >= least:
            fact = Phrase(key, flower=describe_place(ruleset, state, best), count=most)
            return [(most * weight, fact), *([] if is_first else queen)]
    return queen
