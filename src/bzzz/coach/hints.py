"""Gives a hint: the move that `hard` would make, and one line on what it does."""

import random

from bzzz.bots.levels import HARD
from bzzz.bots.registry import make_bot
from bzzz.coach.facts import facts_of, joined, may_be_trimmed
from bzzz.game.base import state_of
from bzzz.game.convert import pack, unpack
from bzzz.game.game import View
from bzzz.game.group import Group, describe_group
from bzzz.game.moves import Assign, Choose, Cut, Fist, Leave, Move, Pass, Place, Propose, Roll, Trim
from bzzz.game.text.describe import describe_place, piles_of
from bzzz.locales import Phrase
from bzzz.rules import bitset, constants

_ROOM = 140  # characters of English, which a phone shows in three lines


def hint(view: View, seed: int = 0) -> tuple[Move, Phrase]:
    move = make_bot(HARD).choose(view, random.Random(seed))
    return move, reason(view, move)


def reason(view: View, move: Move) -> Phrase:
    """Words any legal move of the view's seat, with as many of its facts as there is room for."""
    key = "hint.line.if" if may_be_trimmed(view.ruleset.numbers, state_of(view), move) else "hint.line"
    facts, order = facts_of(view, move), instruction(view, move)
    lines = [Phrase(key, move=order, why=joined(facts[:count])) for count in range(len(facts), 0, -1)]
    return next((line for line in lines if len(line.say()) <= _ROOM), lines[-1])


def instruction(view: View, move: Move) -> Phrase:
    """Words a move as an order. No two legal moves get the same words."""
    ruleset, state = view.ruleset, state_of(view)
    match move:
        case Roll():
            raise ValueError("a roll is nobody's choice")
        case Assign(_, honey, workers):
            return Phrase("hint.assign", group=describe_group(Group(honey=honey, workers=workers)))
        case Propose(_, group):
            return Phrase("hint.propose", group=describe_group(group))
        case Trim(_, group):
            return Phrase("hint.trim", removed=describe_group(unpack(state.offer - pack(group))))
        case Cut(_, group):
            return Phrase("hint.cut", group=describe_group(group))
        case Choose(_, pile):
            return Phrase(f"hint.choose.{pile}", group=describe_group(piles_of(state, move)[0]))
        case Pass():
            return Phrase("hint.accept" if state.step == constants.RESPOND else "hint.pass")
        case Fist(_, group):
            return Phrase("hint.fist", group=describe_group(group)) if group else Phrase("hint.fist.empty")
        case Place(_, origin, target):
            return Phrase(f"hint.place.{origin}", target=describe_place(ruleset, state, target))
        case Leave(seat, origin, target):
            flower, to = describe_place(ruleset, state, origin), describe_place(ruleset, state, target)
            if target == "hive":
                return Phrase("hint.home", flower=flower)
            if bitset.size(state.flowers[seat] & ~state.paying) == 1:
                return Phrase("hint.leave", target=to)
            return Phrase("hint.leave.from", flower=flower, target=to)
