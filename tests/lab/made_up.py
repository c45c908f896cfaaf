"""Tournaments between made-up players of known strength."""

import numpy as np

from bzzz import Ruleset
from bzzz.lab.tournament.ratings import ELO, standings
from bzzz.lab.tournament.results import Deal, Results, SequentialTerms, Terms
from bzzz.lab.tournament.schedule import Schedule
from bzzz.lab.tournament.sequential import SequentialTest

PLAYERS = 4


def deal_of(table, ratings, rng, repeated=0.5):
    """Gumbel luck makes Bradley and Terry's model true. A share of it is the same in all of the deal's games."""
    luck = np.where(
        rng.random((PLAYERS, PLAYERS)) < repeated, rng.gumbel(size=PLAYERS), rng.gumbel(size=(PLAYERS,) * 2)
    )
    scores = (luck + np.array([ratings[name] for name in table]) / ELO).argsort().argsort()
    return Deal(table, tuple(map(tuple, scores.tolist())))


def tournament(names, games, seed, deal):
    results = Results(Terms(Ruleset.load(), PLAYERS, seed), dict.fromkeys(names, ""))
    schedule = Schedule(results, names)
    while schedule.deals_needed(games):
        results.deals.append(deal(schedule.next_table()))
    return results


def coverage(strengths, games, runs, repeated=0.5):
    """The share of intervals that hold the true rating."""
    rng, ratings = np.random.default_rng(0), {str(n): strength for n, strength in enumerate(strengths)}
    held = [
        each.low <= ratings[each.bot] - strengths[0] <= each.high
        for seed in range(runs)
        for each in standings(
            tournament(list(ratings), games, seed, lambda table: deal_of(table, ratings, rng, repeated))
        ).ratings
        if each.bot != "0"
    ]
    return sum(held) / len(held)


def verdicts(wins, runs, margin=0.05, error=0.05, repeated=0.5):
    """For a bot that truly wins this share: how often it is called stronger, and the mean number of games."""
    rng, table = np.random.default_rng(0), ("new", *["old"] * (PLAYERS - 1))
    ratings = {"new": ELO * np.log((PLAYERS - 1) * wins / (1 - wins)), "old": 0}
    tests = [SequentialTest(SequentialTerms(margin, error), PLAYERS) for _ in range(runs)]
    for test in tests:
        while not test.verdict:
            test.add(deal_of(table, ratings, rng, repeated))
    return sum(test.verdict == "stronger" for test in tests) / runs, PLAYERS * sum(test.deals for test in tests) / runs
