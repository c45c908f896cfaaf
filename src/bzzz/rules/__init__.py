"""The rules, written once in the part of Python that Numba compiles. Internal: programs use `bzzz.Game`."""

from bzzz.rules.chance import deal, imagine, roll
from bzzz.rules.legal import count_moves, nth_move, sample_move
from bzzz.rules.marking import jitable
from bzzz.rules.play import apply, check, to_move
from bzzz.rules.reasons import Reason
from bzzz.rules.rounds import leaders, set_up
from bzzz.rules.state import Log, Move, Numbers, Secrets, State, copied
from bzzz.rules.streams import Stream

__all__ = [
    "Log",
    "Move",
    "Numbers",
    "Reason",
    "Secrets",
    "State",
    "Stream",
    "apply",
    "check",
    "copied",
    "count_moves",
    "deal",
    "imagine",
    "jitable",
    "leaders",
    "nth_move",
    "roll",
    "sample_move",
    "set_up",
    "to_move",
]
