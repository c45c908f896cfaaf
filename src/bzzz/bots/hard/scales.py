"""Works out what is fixed for a whole search: the sizes of the ruleset, and what the flowers make of each colour."""

from dataclasses import dataclass
from typing import Final

from bzzz.bots.easy.heuristics import mean_face, trip_value
from bzzz.bots.runtime.structs import floats
from bzzz.rules import RuleConfig, State, bitset, jitable, token_group
from bzzz.rules.constants import ALL_COLOURS, COLOURS, NO_CARD
from bzzz.rules.season import was_shown
from bzzz.rules.yields import depends_on, flower_at, tokens_wanted, total_of, usual_yield, yield_bounds, yield_of

COUNTS: Final = 21  # the format allows 0 to 20 tokens of a kind


@dataclass(slots=True)
class Scales:
    """Holds the scales of one search.

    Value is in trips throughout `hard`, which lets it carry over to any ruleset. `point` is a point in trips.
    """

    searcher: int = 0  # the seat that is sure to play well, or NOBODY if all are: see `tree.NAIVE`
    point: float = 0.0
    token: float = 0.0  # a flower token, as a part of one colour's
    face: float = 0.0
    face_gap: float = 0.0  # between the means of the two dice
    # Means over the unseen cards: what one usually pays, and what it pays when nothing or everything is played.
    card: float = 0.0
    card_for_none: float = 0.0
    card_for_all: float = 0.0
    # By colour and by how many of it a seat holds, the best yield among the flowers that depend on that colour:
    fixed: list[float] = floats(COLOURS * COUNTS)  # among the fixed ones, if nobody else plays
    seasonal: list[float] = floats(COLOURS * COUNTS)  # among the cards, likewise
    sure: list[float] = floats(COLOURS * COUNTS)  # among all, whatever of that colour the others play


@jitable
def set_scales(config: RuleConfig, state: State, scales: Scales, searcher: int) -> None:
    scales.searcher = searcher
    scales.point = 1 / trip_value(config, state.players)
    scales.token = COLOURS / max(1, total_of(config.tokens, ALL_COLOURS))
    scales.face, first = mean_face(config), 0.0
    for side in range(config.sides[0]):
        first += config.faces[side] / config.sides[0]
    scales.face_gap = 2 * abs(first - scales.face)
    usual = for_none = for_all = unseen = 0.0
    for card in range(config.cards):
        if not was_shown(state, card):
            usual += usual_yield(config, config.fixed + card)
            for_none += yield_of(config, config.fixed + card, 0)
            for_all += yield_of(config, config.fixed + card, config.tokens)
            unseen += 1
    each = scales.point / max(1.0, unseen)
    scales.card, scales.card_for_none, scales.card_for_all = usual * each, for_none * each, for_all * each
    for colour in range(COLOURS):
        total = token_group.count(config.tokens, colour)
        for held in range(total + 1):
            fixed = seasonal = sure = 0
            for place in range(config.fixed + config.face_up):
                flower = flower_at(config, state, place)
                if flower == NO_CARD or not bitset.has(depends_on(config, flower), colour):
                    continue
                fist = tokens_wanted(config, flower, 0, token_group.of(colour, held))
                if place < config.fixed:
                    fixed = max(fixed, yield_of(config, flower, fist))
                else:
                    seasonal = max(seasonal, yield_of(config, flower, fist))
                sure = max(sure, yield_bounds(config, flower, fist, fist + token_group.of(colour, total - held))[0])
            index = colour * COUNTS + held
            scales.fixed[index], scales.seasonal[index] = fixed * scales.point, seasonal * scales.point
            scales.sure[index] = sure * scales.point
