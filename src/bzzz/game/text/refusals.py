"""Puts the rules' reasons for refusing a move into words."""

from collections.abc import Sequence

from bzzz import rules
from bzzz.game.convert import STEPS, place_number, unpack
from bzzz.game.errors import IllegalMove
from bzzz.game.formats.spelling import quoted, suggesting
from bzzz.game.group import describe_group
from bzzz.game.moves import Leave, Move, Place, Roll
from bzzz.game.ruleset.flowers import PLACES
from bzzz.game.ruleset.model import Ruleset
from bzzz.game.text.describe import describe_place
from bzzz.locales import Param, Phrase
from bzzz.rules import Reason, constants
from bzzz.rules.comb import comb_is_open


def refuse(ruleset: Ruleset, players: Sequence[str], state: rules.State, move: Move, reason: Reason) -> IllegalMove:
    code = reason.name.lower()
    seat = state.turn if isinstance(move, Roll) or move.seat >= len(players) else move.seat
    params: dict[str, Param] = {"name": players[seat]}
    match reason, move:
        case Reason.WRONG_STEP, _:
            params = {"awaited": Phrase(f"awaited.{STEPS[state.step]}")}
        case Reason.NO_SUCH_SEAT, _:
            params = {"last": len(players) - 1}
        case Reason.OUT_OF_TURN, _:
            params["other"] = players[state.turn]
        case Reason.NO_SUCH_FACE, _:
            first, second = (sorted(set(die)) for die in ruleset.dice)
            params = {"first": first, "second": second}
        case Reason.NOT_ROLLED, _:
            params = {"first": state.dice[0], "second": state.dice[1]}
        case Reason.NOT_IN_SKY, _:
            params = {"group": describe_group(unpack(state.sky))}
        case Reason.NOT_IN_PROPOSAL, _:
            params = {"group": describe_group(unpack(state.offer))}
        case Reason.NOT_IN_HAND, _:
            params["group"] = describe_group(unpack(state.hand[seat]))
        case Reason.NO_POLLEN, _ if not comb_is_open(ruleset.numbers, state):
            return IllegalMove(code, Phrase("refusal.no_pollen.no_comb"))
        case Reason.NO_SUCH_PLACE, Place(_, origin, target) | Leave(_, origin, target):
            wrong = origin if place_number(ruleset, origin) == constants.NOWHERE else target
            phrase = Phrase("refusal.no_such_place", place=quoted(wrong))
            return IllegalMove(code, suggesting(phrase, wrong, [*PLACES, *ruleset.flower_places]))
        case _, Place(_, origin, target) | Leave(_, origin, target) if reason > Reason.NO_SUCH_PLACE:
            params |= {
                "origin": describe_place(ruleset, state, origin),
                "target": describe_place(ruleset, state, target),
            }
    return IllegalMove(code, Phrase(f"refusal.{code}", **params))
