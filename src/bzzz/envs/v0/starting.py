"""A record as the start of an episode."""

import os

from bzzz.envs.v0.encoding import Encoding
from bzzz.game.game import Game


def game_to_go_on(encoding: Encoding, record: object, seed: int) -> Game:
    """`record` is a record, its file or a `Game`. The seed decides the rolls still to come."""
    if isinstance(record, str | os.PathLike):
        game = Game.load(record, seed)
    else:
        game = Game.from_record(record.record() if isinstance(record, Game) else record, seed)
    if len(game.players) != encoding.players:
        raise ValueError(f"the record has {len(game.players)} players, and this environment {encoding.players}")
    if game.ruleset.numbers != encoding.ruleset.numbers:
        raise ValueError("the record has other rules than this environment: make one with ruleset=game.ruleset")
    if game.over:
        raise ValueError("the record's game is over: take some moves off its end")
    return game
