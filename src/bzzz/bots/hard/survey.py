"""What holds for a whole round: the ruleset's scales, and what every flower pays for everything that can be played."""

from dataclasses import dataclass
from typing import Final

from bzzz.bots.gauges import comb_rate, mean_face, rounds_after, trip_worth
from bzzz.bots.memory import reals
from bzzz.rules import RuleConfig, State, bitset, jitable, token_group
from bzzz.rules.constants import COLOURS, DIRECT, FLOWER_PLACES, LILAC, NO_CARD, WHITE, YELLOW
from bzzz.rules.state import zeros
from bzzz.rules.yields import flower_at, yield_of

COUNTS: Final = 21  # the format allows 0 to 20 tokens of a kind
OUTCOMES: Final = COUNTS**COLOURS


@dataclass(slots=True)
class Survey:
    """Worth is in trips throughout `hard`, and `point` is a point in trips."""

    point: float = 0.0
    rounds: float = 0.0
    workers: float = 0.0  # that a seat can expect in a round
    comb_rate: float = 0.0
    tokens: float = 0.0
    outcomes: int = 0
    stride: list[int] = zeros(COLOURS)
    minds: list[int] = zeros(COLOURS)  # the sets of places whose yields depend on each colour
    pays: list[int] = zeros(OUTCOMES)  # sets of places
    pollen: list[float] = reals(OUTCOMES * FLOWER_PLACES)
    # By colour and by how many of it a seat holds, the best yield among the flowers that mind that colour:
    reach: list[float] = reals(COLOURS * COUNTS)  # if nobody else plays it
    sure: list[float] = reals(COLOURS * COUNTS)  # whatever of it they play
    seasonal: list[float] = reals(COLOURS * COUNTS)  # as `reach`, among the cards alone
    fixed: list[float] = reals(COLOURS * COUNTS)  # and among the fixed flowers alone
    kept: list[float] = reals(COLOURS * COUNTS)  # what so many are worth for later rounds
    consolation: float = 0.0  # for a bee that finds no pollen


@jitable
def outcome_of(survey: Survey, played: int) -> int:
    """Numbers the tokens played, in such a way that the outcomes of fists add up."""
    yellow, lilac = token_group.count(played, YELLOW), token_group.count(played, LILAC)
    return token_group.count(played, WHITE) + yellow * survey.stride[YELLOW] + lilac * survey.stride[LILAC]


@jitable
def pollen_at(survey: Survey, place: int, outcome: int) -> float:
    return survey.pollen[(outcome * FLOWER_PLACES + place) & 0xFFFFF]  # the mask spares a test for a negative index


@jitable
def take_survey(config: RuleConfig, state: State, survey: Survey) -> None:
    survey.point = 1 / trip_worth(config, state.players)
    survey.rounds = rounds_after(config, state)
    survey.workers = mean_face(config) / state.players
    survey.comb_rate = comb_rate(config, state.players) * survey.point
    survey.outcomes, survey.tokens = 1, 1.0
    for colour in range(COLOURS):
        survey.stride[colour], survey.minds[colour] = survey.outcomes, 0
        survey.outcomes *= token_group.count(config.tokens, colour) + 1
        survey.tokens += token_group.count(config.tokens, colour)
    for outcome in range(survey.outcomes):
        played, pays = token_group.nth_part(config.tokens, outcome), 0
        for place in range(config.fixed + config.face_up):
            flower = flower_at(config, state, place)
            points = 0 if flower == NO_CARD else yield_of(config, flower, played)
            survey.pollen[outcome * FLOWER_PLACES + place] = points * survey.point
            pays |= (points > 0) << place
        survey.pays[outcome] = pays
    for colour in range(COLOURS):
        _survey_colour(config, state, survey, colour)


@jitable
def _survey_colour(config: RuleConfig, state: State, survey: Survey, colour: int) -> None:
    usual = 0
    for other in range(COLOURS):
        if other != colour:
            usual += token_group.count(config.tokens, other) * 2 // 5 * survey.stride[other]
    for place in range(config.fixed + config.face_up):
        flower = flower_at(config, state, place)
        if flower != NO_CARD and config.kind[flower] != DIRECT:
            survey.minds[colour] |= bitset.has(config.colours[flower] | config.against[flower], colour) << place
    total, stride = token_group.count(config.tokens, colour), survey.stride[colour]
    fixed = seasonal = 0.0
    for held in range(total + 1):
        sure, places = 0.0, survey.minds[colour]
        while places:
            place = bitset.nth(places, 0)
            places &= places - 1
            if place < config.fixed:
                fixed = max(fixed, pollen_at(survey, place, usual + held * stride))
            else:
                seasonal = max(seasonal, pollen_at(survey, place, usual + held * stride))
            for played in range(held + 1):
                alone = usual + played * stride
                joined = alone + (total - held) * stride
                sure = max(sure, min(pollen_at(survey, place, alone), pollen_at(survey, place, joined)))
        index = colour * COUNTS + held
        survey.reach[index], survey.sure[index] = max(fixed, seasonal), sure
        survey.fixed[index], survey.seasonal[index] = fixed, seasonal
