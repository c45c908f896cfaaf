"""The kind of a mistake, by how the move played differs from the coach's. Each kind has its advice as `habit.KIND`."""

from bzzz.coach.facts.outlook import next_round, own_yield, pollen, sure_yield
from bzzz.coach.facts.shares import claim_of
from bzzz.coach.faults import share_taken
from bzzz.coach.positions import Positions
from bzzz.game.convert import from_core, unpack
from bzzz.game.group import COLOURS
from bzzz.rules import Move, RuleConfig, State
from bzzz.rules.constants import ASSIGN, BRANCH, COMB, CUT, FIST, FLOWER_PLACES, HIVE, LEAVE, PASS, PUDDLE, WORK
from bzzz.rules.yields import flower_at


def habit_of(positions: Positions, at: int, better: Move) -> str:
    config, state, played = positions.game.ruleset.numbers, positions.states[at], positions.core_moves[at]
    if state.step == ASSIGN:
        return "dice.workers" if better.second > played.second else "dice.honey"
    if state.step == CUT:
        return "cut"
    if state.step == FIST:
        return _of_fist(config, state, played, better)
    if state.step in (WORK, LEAVE):
        return _of_bee(config, state, played, better)
    return _of_claim(positions, at, better)


def _of_claim(positions: Positions, at: int, better: Move) -> str:
    state = positions.states[at]
    played, wanted = claim_of(state, positions.moves[at]), claim_of(state, from_core(positions.game.ruleset, better))
    if played is None or wanted is None:
        return "trim" if played is None else "accept"
    if sum(played) > sum(wanted) and share_taken(positions, at) not in (played, None):
        return "ask.less"
    if all(ours >= theirs for ours, theirs in zip(wanted, played, strict=True)):
        return "ask.more"
    lacking = {
        "take.workers": wanted.workers - played.workers,
        "take.honey": wanted.honey - played.honey,
        "take.queen": wanted.queen - played.queen,
    }
    kind = max(lacking, key=lambda each: lacking[each])
    if lacking[kind] > 0:
        return kind
    return "take.tokens" if any(wanted[colour] > played[colour] for colour in range(len(COLOURS))) else "ask.less"


def _of_bee(config: RuleConfig, state: State, played: Move, better: Move) -> str:
    went, wanted = (HIVE if move.kind == PASS else move.second for move in (played, better))
    if state.step == LEAVE and HIVE in (went, wanted):
        return "order"
    if went == wanted:
        return "order" if state.step == LEAVE else "puddle.first" if better.first == PUDDLE else "puddle.keep"
    if HIVE in (went, wanted):
        return "work" if went == HIVE else "pass"
    if went == BRANCH and next_round(config, state):
        return "branch.less"
    hand = state.hand[played.seat]
    helpless = [
        place < FLOWER_PLACES and not own_yield(config, flower_at(config, state, place), hand)
        for place in (went, wanted)
    ]
    if helpless == [True, False]:
        return "flower.others"
    if wanted >= FLOWER_PLACES:
        return {COMB: "comb.more", BRANCH: "branch.more", PUDDLE: "puddle.more"}[wanted]
    if went >= FLOWER_PLACES:
        return "flowers.first"
    flowers = [flower_at(config, state, place) for place in (went, wanted)]
    sure, own = ([measure(config, flower, hand) for flower in flowers] for measure in (sure_yield, own_yield))
    if sure[1] > sure[0] and own[1] <= own[0]:
        return "flower.sure"
    return "flower.own" if own[1] > own[0] else "flower.rivals"


def _of_fist(config: RuleConfig, state: State, played: Move, better: Move) -> str:
    if pollen(config, state, played.seat, better.first) > pollen(config, state, played.seat, played.first):
        return "fist.own"
    fewer = sum(unpack(better.first)) < sum(unpack(played.first))
    return "fist.keep" if fewer and next_round(config, state) else "fist.rivals"
