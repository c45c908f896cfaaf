"""Implements the rules once, in the part of Python that Numba compiles. Programs use `bzzz.Game` instead."""

from bzzz.rules.chance import deal, determinize, roll
from bzzz.rules.jit.jitable import jitable
from bzzz.rules.legal import count_moves, nth_move, sample_move
from bzzz.rules.play import apply, check, to_move
from bzzz.rules.reasons import Reason
from bzzz.rules.rng import Rng
from bzzz.rules.rounds import leaders, set_up
from bzzz.rules.state import Log, Move, RuleConfig, Secrets, State, copied

__all__ = [
    "Log",
    "Move",
    "Reason",
    "Rng",
    "RuleConfig",
    "Secrets",
    "State",
    "apply",
    "check",
    "copied",
    "count_moves",
    "deal",
    "determinize",
    "jitable",
    "leaders",
    "nth_move",
    "roll",
    "sample_move",
    "set_up",
    "to_move",
]
