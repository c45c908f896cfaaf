"""Describes what a move does, as clauses that can each be checked against the rules. They use only what is public."""

from bzzz import rules
from bzzz.bots.easy.heuristics import trip_value
from bzzz.coach.outlook import comb_can_fill, next_round, own_yield, parts_of, pollen, sure_yield, totals_of
from bzzz.game.base import GameBase, state_of
from bzzz.game.convert import members, pack, place_name, to_core, unpack
from bzzz.game.group import Group, describe_group
from bzzz.game.moves import Assign, Choose, Cut, Fist, Leave, Move, Pass, Place, Propose, Roll, Trim
from bzzz.game.text.describe import describe_place, piles_of
from bzzz.locales import Phrase
from bzzz.rules import RuleConfig, State, bitset, token_group
from bzzz.rules.branch import branch_prize
from bzzz.rules.comb import comb_is_open, comb_prize, free_cells
from bzzz.rules.constants import BRANCH, CHOOSE, COMB, HIVE, PUDDLE, WORK
from bzzz.rules.rounds import harvests_left
from bzzz.rules.share_out import challengers
from bzzz.rules.turn_order import not_done
from bzzz.rules.work import work_targets
from bzzz.rules.yields import flower_at, yield_at

_UNSURE = 0.5  # for putting facts in order: what points count for if a rival may yet spoil them
_COMES_BACK = {"why.comb.finish": "why.comb.back", "why.comb.join": "why.comb.back.later"}


def facts_of(game: GameBase, move: Move) -> list[Phrase]:
    """Returns the facts of any legal move but a roll. There is at least one, and the weightiest comes first."""
    state = state_of(game)
    match move:
        case Roll():
            raise ValueError("a roll is nobody's choice")
        case Assign():
            return [_of_assigning(state, move)]
        case Cut(_, group):
            return [_of_cut(state, pack(group))]
        case Fist(seat, group):
            return _of_fist(game, seat, pack(group))
        case Place() | Leave():
            return _of_bee(game, move)
        case Pass() if state.step == WORK:
            return _of_pass(game, move)
    claim = claim_of(state, move)
    return [_of_accepting(state)] if claim is None else of_group(game, move.seat, claim)


def joined(facts: list[Phrase]) -> Phrase:
    first, *rest = facts
    return Phrase("why.both", first=first, second=joined(rest)) if rest else first


def claim_of(state: State, move: Move) -> Group | None:
    """Returns the group that a move asks for or takes."""
    if isinstance(move, Choose):
        return piles_of(state, move)[0]
    return move.group if isinstance(move, Propose | Trim) else None


def workers_needed(state: State, seat: int) -> int:
    """Counts the seat's bees in the hive that have no worker yet."""
    return max(0, state.hive[seat] - state.workers[seat])


def may_be_trimmed(config: RuleConfig, state: State, move: Move) -> bool:
    return isinstance(move, Propose | Trim) and bool(move.group) and challengers(config, state) != 0


def _of_assigning(state: State, move: Assign) -> Phrase:
    needs = [workers_needed(state, seat) for seat in range(state.players)]
    if move.honey == move.workers:
        return Phrase("why.assign.same")
    if move.workers > move.honey:
        return Phrase("why.assign.needed", count=sum(needs)) if any(needs) else Phrase("why.assign.workers")
    return Phrase("why.assign.starve" if any(needs) and not needs[move.seat] else "why.assign.honey")


def _of_accepting(state: State) -> Phrase:
    if not state.offer:
        return Phrase("why.accept.empty")
    rest = describe_group(unpack(state.sky - state.offer))
    return Phrase("why.accept", rest=rest, count=bitset.size(not_done(state)) - 2)  # but the owner and the mover


def _of_cut(state: State, pile: int) -> Phrase:
    rest = unpack(state.sky - pile)
    if least := Group(*map(min, unpack(pile), rest)):
        return Phrase("why.cut.least", group=describe_group(least))
    return Phrase("why.cut.other", group=describe_group(rest))


def of_group(game: GameBase, seat: int, group: Group) -> list[Phrase]:
    """Returns the facts of this seat's getting the group."""
    config, state = game.ruleset.numbers, state_of(game)
    trip, hand = trip_value(config, state.players), state.hand[seat] & token_group.FLOWER_TOKENS
    held = hand + (pack(group) & token_group.FLOWER_TOKENS)
    bees = min(group.workers, workers_needed(state, seat))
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
    """Weighs what the larger hand, and going first, can do for a bee. A flower must pay `least` to be worth a word."""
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


def _of_pass(game: GameBase, move: Pass) -> list[Phrase]:
    config, state, seat = game.ruleset.numbers, state_of(game), move.seat
    if game.count_moves(seat) == 1:
        return [Phrase("why.pass.forced")]
    later = next_round(config, _after(game, move))
    if later is None:
        return [Phrase("why.pass.last")]
    if state.workers[seat]:
        return [Phrase("why.pass.workers", count=state.workers[seat], later=later)]
    return [Phrase("why.pass.puddle", count=state.puddle[seat], later=later)]


def _of_bee(game: GameBase, move: Place | Leave) -> list[Phrase]:
    config, state, after = game.ruleset.numbers, state_of(game), _after(game, move)
    _, seat, origin, target = to_core(game.ruleset, move)
    if target == HIVE:
        return [Phrase("why.home", count=yield_at(config, state, origin, state.played))]
    if target == PUDDLE:
        return [_of_puddle(config, after, seat)]
    if target == COMB:
        fact = _of_comb(config, state, after, seat)
        back = _COMES_BACK.get(fact.key)
        return [fact, Phrase(back)] if back and next_round(config, after) else [fact]
    if target == BRANCH:
        return [_of_branch(config, state, seat), *([] if next_round(config, after) else [Phrase("why.last")])]
    return _of_flower(game, after, seat, target)


def _after(game: GameBase, move: Place | Leave | Pass) -> State:
    """Returns the state after the move. The deck is blank, since no fact reads the card that a harvest turns up."""
    state = rules.copied(state_of(game))
    rules.apply(game.ruleset.numbers, state, rules.Secrets(), to_core(game.ruleset, move), None)
    return state


def _of_puddle(config: RuleConfig, after: State, seat: int) -> Phrase:
    if after.step == WORK and work_targets(config, after, seat, PUDDLE):
        rivals = (other for other in members(not_done(after)) if other != seat)
        if any(work_targets(config, after, other, origin) for other in rivals for origin in (HIVE, PUDDLE)):
            return Phrase("why.puddle.wait")
    later = next_round(config, after)
    return Phrase("why.puddle.later", later=later) if later else Phrase("why.puddle.last")


def _of_comb(config: RuleConfig, state: State, after: State, seat: int) -> Phrase:
    prize, free = comb_prize(config, state, seat, 1), free_cells(config, state) - 1
    if not free:
        if prize:
            return Phrase("why.comb.finish", count=prize)
        another = comb_is_open(config, after) and (after.step == WORK or next_round(config, after))
        return Phrase("why.comb.finish.anew" if another else "why.comb.finish.unpaid")
    if config.unfinished_pays:
        return Phrase("why.comb.pays", count=prize) if prize else Phrase("why.comb.behind")
    if not comb_can_fill(config, after):
        return Phrase("why.comb.stuck")
    if not prize:
        return Phrase("why.comb.behind")
    return Phrase("why.comb.join", prize=Phrase("points", count=prize), count=free)


def _of_branch(config: RuleConfig, state: State, seat: int) -> Phrase:
    space, prize = config.space[state.on_branch], Phrase("points", count=branch_prize(config, state, seat, 1))
    if prize.params["count"]:
        if space:
            return Phrase("why.branch.both", points=Phrase("points", count=space), prize=prize)
        return Phrase("why.branch.prize", prize=prize)
    return Phrase("why.branch", count=space) if space or not config.branch_prizes else Phrase("why.branch.unpaid")


def _of_flower(game: GameBase, after: State, seat: int, place: int) -> list[Phrase]:
    config, state = game.ruleset.numbers, state_of(game)
    flower, hand = flower_at(config, state, place), state.hand[seat]
    paying = [total for total in totals_of(config, state) if yield_at(config, state, place, total)]
    if not paying:
        return [Phrase("why.flower.never")]
    if sure := sure_yield(config, flower, hand):
        facts = [Phrase("why.flower.sure", count=sure)]
    elif alone := own_yield(config, flower, hand):
        facts = [Phrase("why.flower.own", count=alone)]
    else:
        facts = [Phrase("why.flower.others", count=own_yield(config, flower, config.tokens))]
    for other in members(state.flowers[seat]):
        if not any(yield_at(config, state, other, total) for total in paying):
            name = place_name(game.ruleset, other)
            facts.append(Phrase("why.flower.clash", flower=describe_place(game.ruleset, state, name)))
            break
    if place >= config.fixed and harvests_left(state) == 1 and next_round(config, state):
        facts.append(Phrase("why.flower.ends"))
    elif not next_round(config, after) and next_round(config, state):
        facts.append(Phrase("why.last"))
    return facts


def _of_fist(game: GameBase, seat: int, fist: int) -> list[Phrase]:
    config, state = game.ruleset.numbers, state_of(game)
    if not state.hand[seat]:
        return [Phrase("why.fist.forced")]
    others = parts_of(config.tokens - state.hand[seat])  # the first is nothing
    totals = [fist + theirs for theirs in others]
    own = [pollen(config, state, seat, total) for total in totals]
    facts = [fact for fact in (_of_pollen(own), _of_spoiling(game, seat, fist, others)) if fact]
    if not facts and state.flowers[seat]:
        facts.append(Phrase("why.fist.dry"))
    kept = state.hand[seat] - fist
    if kept and (later := next_round(config, state, totals)):
        facts.append(Phrase("why.fist.keep", group=describe_group(unpack(kept)), later=later))
    return facts or [Phrase("why.fist.no_bee")]


def _of_pollen(own: list[int]) -> Phrase | None:
    least, alone, most = min(own), own[0], max(own)
    if least and least == alone:
        return Phrase("why.fist.sure", count=least)
    if alone:
        if least:
            return Phrase("why.fist.between", count=alone, least=least)
        return Phrase("why.fist.alone", count=alone)
    return Phrase("why.fist.others", count=most) if most else None


def _of_spoiling(game: GameBase, seat: int, fist: int, others: list[int]) -> Phrase | None:
    """Returns the richest of the rivals' flowers that the fist stops for certain, or else one that it may."""
    config, state = game.ruleset.numbers, state_of(game)
    spoilt = []
    for rival in range(state.players if fist else 0):
        for place in members(state.flowers[rival] if rival != seat else 0):
            without, given = ([yield_at(config, state, place, each + own) for each in others] for own in (0, fist))
            if lost := max(points * (not left) for points, left in zip(without, given, strict=True)):
                spoilt.append((not any(given), lost, rival, place))
    if not spoilt:
        return None
    certain, _, rival, place = max(spoilt)
    flower = describe_place(game.ruleset, state, place_name(game.ruleset, place))
    return Phrase("why.fist.stops" if certain else "why.fist.spoils", name=game.players[rival], flower=flower)
