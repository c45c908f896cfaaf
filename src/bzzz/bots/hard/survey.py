"""What holds for a whole round: the ruleset's scales, and what every flower pays for everything that can be played."""

from dataclasses import dataclass
from typing import Final

from bzzz.bots.gauges import comb_rate, mean_face, rounds_after, trip_worth
from bzzz.bots.memory import reals
from bzzz.rules import Numbers, State, groups, jitable, sets
from bzzz.rules.state import zeros
from bzzz.rules.words import COLOURS, DIRECT, FLOWER_PLACES, LILAC, NO_CARD, WHITE, YELLOW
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
    yellow, lilac = groups.count(played, YELLOW), groups.count(played, LILAC)
    return groups.count(played, WHITE) + yellow * survey.stride[YELLOW] + lilac * survey.stride[LILAC]


@jitable
def pollen_at(survey: Survey, place: int, outcome: int) -> float:
    return survey.pollen[(outcome * FLOWER_PLACES + place) & 0xFFFFF]  # the mask spares a test for a negative index


@jitable
def take_survey(numbers: Numbers, state: State, survey: Survey) -> None:
    survey.point = 1 / trip_worth(numbers, state.players)
    survey.rounds = rounds_after(numbers, state)
    survey.workers = mean_face(numbers) / state.players
    survey.comb_rate = comb_rate(numbers, state.players) * survey.point
    survey.outcomes, survey.tokens = 1, 1.0
    for colour in range(COLOURS):
        survey.stride[colour], survey.minds[colour] = survey.outcomes, 0
        survey.outcomes *= groups.count(numbers.tokens, colour) + 1
        survey.tokens += groups.count(numbers.tokens, colour)
    for outcome in range(survey.outcomes):
        played, pays = groups.nth_part(numbers.tokens, outcome), 0
        for place in range(numbers.fixed + numbers.face_up):
            flower = flower_at(numbers, state, place)
            points = 0 if flower == NO_CARD else yield_of(numbers, flower, played)
            survey.pollen[outcome * FLOWER_PLACES + place] = points * survey.point
            pays |= (points > 0) << place
        survey.pays[outcome] = pays
    for colour in range(COLOURS):
        _survey_colour(numbers, state, survey, colour)


@jitable
def _survey_colour(numbers: Numbers, state: State, survey: Survey, colour: int) -> None:
    usual = 0
    for other in range(COLOURS):
        if other != colour:
            usual += groups.count(numbers.tokens, other) * 2 // 5 * survey.stride[other]
    for place in range(numbers.fixed + numbers.face_up):
        flower = flower_at(numbers, state, place)
        if flower != NO_CARD and numbers.kind[flower] != DIRECT:
            survey.minds[colour] |= sets.has(numbers.colours[flower] | numbers.against[flower], colour) << place
    total, stride = groups.count(numbers.tokens, colour), survey.stride[colour]
    fixed = seasonal = 0.0
    for held in range(total + 1):
        sure, places = 0.0, survey.minds[colour]
        while places:
            place = sets.nth(places, 0)
            places &= places - 1
            if place < numbers.fixed:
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
