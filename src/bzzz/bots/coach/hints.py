"""A hint: the move that `hard` would make, and one line on what it does."""

import random

from bzzz.bots.levels import TRAINED, read_level
from bzzz.bots.registry import UNCOMPILED_HINT, make_bot, uncompiled
from bzzz.game.base import state_of
from bzzz.game.convert import pack, place_number, unpack
from bzzz.game.game import View
from bzzz.game.group import COLOURS, Group, describe_group
from bzzz.game.moves import Assign, Choose, Cut, Fist, Leave, Move, Pass, Place, Propose, Roll, Trim
from bzzz.game.text.describe import describe_place
from bzzz.locales import Phrase
from bzzz.rules import RuleConfig, State, constants, token_group
from bzzz.rules.branch import branch_prize
from bzzz.rules.comb import comb_after, comb_prize, free_cells
from bzzz.rules.rounds import is_last_round
from bzzz.rules.yields import flower_at, yield_at, yield_bounds


def hint(view: View, seed: int = 0, compiled: bool = True) -> tuple[Move, Phrase]:
    bot = make_bot(TRAINED) if compiled else uncompiled(read_level(TRAINED), UNCOMPILED_HINT)
    move = bot.choose(view, random.Random(seed))
    return move, reason(view, move)


def reason(view: View, move: Move) -> Phrase:
    """For any legal move of the view's seat. It states only what can be checked on the board."""
    config, state, seat = view.ruleset.numbers, state_of(view), view.seat
    match move:
        case Roll():
            raise ValueError("a roll is nobody's choice")
        case Assign(_, honey, workers):
            more = "workers" if workers > honey else "honey" if honey > workers else "same"
            return Phrase(f"hint.assign.{more}", group=describe_group(Group(honey=honey, workers=workers)))
        case Propose(_, group):
            return Phrase("hint.propose", group=describe_group(group), use=_use(config, state, seat, group))
        case Trim(_, group):
            removed = describe_group(unpack(state.offer - pack(group)))
            key = "hint.trim.again" if config.until_all_pass else "hint.trim"
            return Phrase(key, removed=removed, use=_use(config, state, seat, group))
        case Cut(_, group):
            return Phrase("hint.cut", group=describe_group(group))
        case Choose(_, pile):
            group = unpack(state.sky - state.offer if pile else state.offer)
            return Phrase("hint.choose", group=describe_group(group), use=_use(config, state, seat, group))
        case Pass() if state.step == constants.RESPOND:
            return Phrase("hint.accept")
        case Pass():
            keeps = view.count_moves() > 1 and not is_last_round(config, state)
            return Phrase("hint.pass.keep" if keeps else "hint.pass")
        case Fist(_, group):
            return _of_fist(config, state, seat, group)
        case Leave(_, origin, "hive"):
            points = yield_at(config, state, place_number(view.ruleset, origin), state.played)
            return Phrase("hint.home", flower=describe_place(view.ruleset, state, origin), count=points)
        case Place(_, _, target) | Leave(_, _, target):
            return _of_target(view, target)


def _use(config: RuleConfig, state: State, seat: int, group: Group) -> Phrase:
    hand, tokens = unpack(state.hand[seat]), unpack(config.tokens)
    for colour, name in enumerate(COLOURS):
        held = hand[colour] + group[colour]
        if group[colour] and 2 * held > tokens[colour]:
            return Phrase("hint.use.control", held=describe_group(Group(**{name: held})), total=tokens[colour])
    if bees := min(group.workers, max(0, state.hive[seat] - state.workers[seat])):
        return Phrase("hint.use.first" if group.queen else "hint.use.workers", count=bees)
    if group.honey:
        return Phrase("hint.use.honey", count=group.honey)
    if any(group[: len(COLOURS)]):
        return Phrase("hint.use.tokens")
    return Phrase("hint.use.queen" if group.queen else "hint.use.kept" if group else "hint.use.none")


def _of_target(view: View, target: str) -> Phrase:
    config, state, seat = view.ruleset.numbers, state_of(view), view.seat
    place = place_number(view.ruleset, target)
    if place == constants.PUDDLE:
        return Phrase("hint.puddle.wait" if state.step == constants.WORK else "hint.puddle")
    if place == constants.BRANCH:
        return _of_branch(config, state, seat)
    if place == constants.COMB:
        prize, finished = comb_prize(config, state, seat, 1), free_cells(config, state) == 1
        if finished and not prize and comb_after(config, state.combs_finished + 1) == config.combs:
            return Phrase("hint.comb.finish.last")
        return Phrase(f"hint.comb.{'finish' if finished else 'join'}{'' if prize else '.unpaid'}", count=prize)
    flower, others = describe_place(view.ruleset, state, target), config.tokens - state.hand[seat]
    fists, number = _parts(state.hand[seat]), flower_at(config, state, place)
    if sure := max(yield_bounds(config, number, fist, fist + others)[0] for fist in fists):
        return Phrase("hint.flower.sure", flower=flower, count=sure)
    if alone := max(yield_at(config, state, place, fist) for fist in fists):
        return Phrase("hint.flower.own", flower=flower, count=alone)
    return Phrase("hint.flower.others", flower=flower)


def _of_branch(config: RuleConfig, state: State, seat: int) -> Phrase:
    space, prize = config.space[state.on_branch], branch_prize(config, state, seat, 1)
    if space and prize:
        return Phrase("hint.branch.both", points=Phrase("points", count=space), prize=Phrase("points", count=prize))
    if space or not config.branch_prizes:
        return Phrase("hint.branch", count=space)
    return Phrase("hint.branch.prize", prize=Phrase("points", count=prize)) if prize else Phrase("hint.branch.unpaid")


def _of_fist(config: RuleConfig, state: State, seat: int, fist: Group) -> Phrase:
    if not fist:
        return Phrase("hint.fist.empty.last" if is_last_round(config, state) else "hint.fist.empty")
    helped = harmed = 0
    for others in _extremes(config.tokens - state.hand[seat]):
        for place in range(len(state.season) + config.fixed):
            for owner in range(state.players):
                if state.flowers[owner] >> place & 1:
                    change = yield_at(config, state, place, others + pack(fist)) - yield_at(
                        config, state, place, others
                    )
                    helped += owner == seat and change > 0
                    harmed += owner != seat and change < 0
    aim = "help" if helped else "spoil" if harmed else "spend"
    return Phrase(f"hint.fist.{aim}", group=describe_group(fist))


def _parts(whole: int) -> list[int]:
    return [token_group.nth_part(whole, index) for index in range(token_group.count_parts(whole))]


def _extremes(whole: int) -> set[int]:
    """None or all of each colour: a few examples of what the others might play."""
    found = {0}
    for colour in range(constants.COLOURS):
        found |= {group + token_group.of(colour, token_group.count(whole, colour)) for group in found}
    return found
