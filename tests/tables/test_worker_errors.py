"""An error that is raised in a worker process arrives as itself."""

import pickle

import pytest

from bzzz.bots.failures import no_move
from bzzz.extras import MissingExtra
from bzzz.game.errors import BadFile, BzzzError, Fault, IllegalMove, MalformedMove, Refused
from bzzz.lab.run.game_results import BotFailed, Failure
from bzzz.locales import Phrase
from bzzz.server.limits import TooMany
from bzzz.server.storage.connections import Damaged
from bzzz.terminal.input_parser import InvalidInput

CAUSE = Phrase("fault.line", line=3)
ERRORS = [
    *(kind("code", CAUSE) for kind in (BzzzError, IllegalMove, MalformedMove, MissingExtra)),
    Refused("comparison_failed", cause="why"),
    Damaged("database_damaged"),
    TooMany("worker_failed", retry_after=2.5),
    BadFile([Fault(CAUSE, line=7)], "mine.toml", move=4),
    BotFailed(Failure("mine.py:Bot", 1, 2, CAUSE, {"moves": []})),
    InvalidInput(CAUSE),
    no_move(CAUSE),
]


@pytest.mark.parametrize("error", ERRORS, ids=lambda error: type(error).__name__)
def test_every_kind_of_error_is_pickled_whole(error):
    back = pickle.loads(pickle.dumps(error))
    assert (type(back), back.args, vars(back), str(back)) == (type(error), error.args, vars(error), str(error))
