"""Work, and the end of the day."""

from bzzz import rules
from bzzz.coach.facts.outlook import comb_can_fill, next_round, own_yield, sure_yield, totals_of
from bzzz.game.base import GameBase, state_of
from bzzz.game.convert import members, place_name, to_core
from bzzz.game.moves import Leave, Pass, Place
from bzzz.game.text.describe import describe_place
from bzzz.locales import Phrase
from bzzz.rules import RuleConfig, State
from bzzz.rules.branch import branch_prize
from bzzz.rules.comb import comb_is_open, comb_prize, free_cells
from bzzz.rules.constants import BRANCH, COMB, HIVE, PUDDLE, WORK
from bzzz.rules.rounds import harvests_left
from bzzz.rules.turn_order import not_done
from bzzz.rules.work import work_targets
from bzzz.rules.yields import flower_at, yield_at

_COMES_BACK = {"why.comb.finish": "why.comb.back", "why.comb.join": "why.comb.back.later"}


def of_pass(game: GameBase, move: Pass) -> list[Phrase]:
    config, state, seat = game.ruleset.numbers, state_of(game), move.seat
    if game.count_moves(seat) == 1:
        return [Phrase("why.pass.forced")]
    later = next_round(config, _after(game, move))
    if later is None:
        return [Phrase("why.pass.last")]
    if state.workers[seat]:
        return [Phrase("why.pass.workers", count=state.workers[seat], later=later)]
    return [Phrase("why.pass.puddle", count=state.puddle[seat], later=later)]


def of_bee(game: GameBase, move: Place | Leave) -> list[Phrase]:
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
    """With a blank deck, since no fact reads the card that a harvest turns up."""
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
