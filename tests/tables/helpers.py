"""A table service with a clock that a test winds, and single transactions for tests that need no service."""

import random

from bzzz import Ruleset
from bzzz.tables import keys, seating, turns
from bzzz.tables.moment import Moment
from bzzz.tables.table import Seat, Terms
from tests.data import STANDARD

RULES = Ruleset.load(STANDARD)
ONE_ROUND = Ruleset.from_json(RULES.to_json() | {"game": {"max_rounds": 1}})
START = 1e9


class Clock:
    def __init__(self):
        self.now, self.outages = START, []

    def __call__(self):
        return Moment(self.now, self.outages)


def any_move(game, seat):
    """The same position always gets the same move."""
    return game.sample_move(random.Random(len(game.moves)), seat)


class AnyMoveBots:
    async def move(self, table, game, seat, bot, rank, on_compiling):
        return any_move(game, seat), None

    async def hint(self, name, game, seat):
        return {"move": any_move(game, seat).to_json()}


def settle(transaction):
    turns.apply_automatic_moves(transaction, random.Random(transaction.table.version))


def by(transaction, holder, now=None):
    """The same transaction, continued by another holder and perhaps at another time."""
    transaction.digest = transaction.holder = holder
    transaction.moment = transaction.moment if now is None else Moment(now)
    return transaction


def opened(*seats, ruleset=RULES, origin=None, **terms):
    transaction, key = seating.open_table(
        keys.new_secret(), Moment(START), seats, ruleset, Terms(**terms), origin=origin
    )
    settle(transaction)
    return by(transaction, keys.digest(key)), keys.digest(key)


def three_devices(**terms):
    transaction, host = opened(Seat("Ana"), Seat(), Seat(), **terms)
    guests = [keys.digest(seating.join(transaction, name, keys.new_secret(), None)[0]) for name in ("Luis", "Marta")]
    settle(transaction)
    return transaction, [host, *guests]
