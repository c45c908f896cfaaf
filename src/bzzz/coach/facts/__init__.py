"""What a move does, as clauses that can each be checked against the rules. They use only what is public."""

from bzzz.coach.facts.bees import of_bee, of_pass
from bzzz.coach.facts.fists import of_fist
from bzzz.coach.facts.shares import claim_of, of_accepting, of_assigning, of_cut, of_group
from bzzz.game.base import GameBase, state_of
from bzzz.game.convert import pack
from bzzz.game.moves import Assign, Cut, Fist, Leave, Move, Pass, Place, Roll
from bzzz.locales import Phrase
from bzzz.rules.constants import WORK


def facts_of(game: GameBase, move: Move) -> list[Phrase]:
    """For any legal move but a roll. There is at least one, and the weightiest comes first."""
    state = state_of(game)
    match move:
        case Roll():
            raise ValueError("a roll is nobody's choice")
        case Assign():
            return [of_assigning(state, move)]
        case Cut(_, group):
            return [of_cut(state, pack(group))]
        case Fist(seat, group):
            return of_fist(game, seat, pack(group))
        case Place() | Leave():
            return of_bee(game, move)
        case Pass() if state.step == WORK:
            return of_pass(game, move)
    claim = claim_of(state, move)
    return [of_accepting(state)] if claim is None else of_group(game, move.seat, claim)


def joined(facts: list[Phrase]) -> Phrase:
    first, *rest = facts
    return Phrase("why.both", first=first, second=joined(rest)) if rest else first
