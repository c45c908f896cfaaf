"""What holds for a whole round: the ruleset's scales, and what every flower pays for everything that can be played."""

from dataclasses import dataclass
from typing import Final

from bzzz.bots.heuristics import comb_rate, mean_face, rounds_after, trip_value, watched_colours
from bzzz.bots.runtime.records import floats
from bzzz.rules import RuleConfig, State, bitset, jitable, token_group
from bzzz.rules.constants import COLOURS, FLOWER_PLACES, LILAC, MAX_COMBS, NO_CARD, WHITE, YELLOW
from bzzz.rules.state import zeros
from bzzz.rules.yields import depends_on, flower_at, yield_of

COUNTS: Final = 21  # the format allows 0 to 20 tokens of a kind
OUTCOMES: Final = COUNTS**COLOURS


@dataclass(slots=True)
class YieldTable:
    """Value is in trips throughout `hard`, and `point` is a point in trips."""

    point: float = 0.0
    rounds: float = 0.0
    workers: float = 0.0  # that a seat can expect in a round
    comb_rate: list[float] = floats(MAX_COMBS + 1)  # by comb
    tokens: float = 0.0
    outcomes: int = 0
    stride: list[int] = zeros(COLOURS)
    watched: list[int] = zeros(COLOURS)  # the sets of places whose yields may depend on each colour
    pays: list[int] = zeros(OUTCOMES)  # sets of places
    pollen: list[float] = floats(OUTCOMES * FLOWER_PLACES)
    # By colour and by how many of it a seat holds, the best yield among the flowers that watch that colour:
    reach: list[float] = floats(COLOURS * COUNTS)  # if nobody else plays it
    sure: list[float] = floats(COLOURS * COUNTS)  # whatever of it they play
    seasonal: list[float] = floats(COLOURS * COUNTS)  # as `reach`, among the cards alone
    fixed: list[float] = floats(COLOURS * COUNTS)  # and among the fixed flowers alone
    kept: list[float] = floats(COLOURS * COUNTS)  # what so many are worth for later rounds
    consolation: float = 0.0  # for a bee that finds no pollen


@jitable
def outcome_of(table: YieldTable, played: int) -> int:
    """Numbers the tokens played, in such a way that the outcomes of fists add up."""
    yellow, lilac = token_group.count(played, YELLOW), token_group.count(played, LILAC)
    return token_group.count(played, WHITE) + yellow * table.stride[YELLOW] + lilac * table.stride[LILAC]


@jitable
def pollen_at(table: YieldTable, place: int, outcome: int) -> float:
    return table.pollen[(outcome * FLOWER_PLACES + place) & 0xFFFFF]  # the mask spares a test for a negative index


@jitable
def fill_table(config: RuleConfig, state: State, table: YieldTable) -> None:
    table.point = 1 / trip_value(config, state.players)
    table.rounds = rounds_after(config, state)
    table.workers = mean_face(config) / state.players
    for comb in range(config.combs + 1):
        table.comb_rate[comb] = comb_rate(config, state.players, comb) * table.point
    table.outcomes, table.tokens = 1, 1.0
    for colour in range(COLOURS):
        table.stride[colour], table.watched[colour] = table.outcomes, 0
        table.outcomes *= token_group.count(config.tokens, colour) + 1
        table.tokens += token_group.count(config.tokens, colour)
    for outcome in range(table.outcomes):
        played, pays = token_group.nth_part(config.tokens, outcome), 0
        for place in range(config.fixed + config.face_up):
            flower = flower_at(config, state, place)
            points = 0 if flower == NO_CARD else yield_of(config, flower, played)
            table.pollen[outcome * FLOWER_PLACES + place] = points * table.point
            pays |= (points > 0) << place
        table.pays[outcome] = pays
    for colour in range(COLOURS):
        _fill_colour(config, state, table, colour)


@jitable
def _fill_colour(config: RuleConfig, state: State, table: YieldTable, colour: int) -> None:
    usual = 0
    for other in range(COLOURS):
        if other != colour:
            usual += token_group.count(config.tokens, other) * 2 // 5 * table.stride[other]
    for place in range(config.fixed + config.face_up):
        flower = flower_at(config, state, place)
        if flower != NO_CARD and depends_on(config, flower):
            table.watched[colour] |= bitset.has(watched_colours(config, flower), colour) << place
    total, stride = token_group.count(config.tokens, colour), table.stride[colour]
    fixed = seasonal = 0.0
    for held in range(total + 1):
        sure, places = 0.0, table.watched[colour]
        while places:
            place = bitset.nth(places, 0)
            places &= places - 1
            if place < config.fixed:
                fixed = max(fixed, pollen_at(table, place, usual + held * stride))
            else:
                seasonal = max(seasonal, pollen_at(table, place, usual + held * stride))
            for played in range(held + 1):
                alone = usual + played * stride
                joined = alone + (total - held) * stride
                sure = max(sure, min(pollen_at(table, place, alone), pollen_at(table, place, joined)))
        index = colour * COUNTS + held
        table.reach[index], table.sure[index] = max(fixed, seasonal), sure
        table.fixed[index], table.seasonal[index] = fixed, seasonal
