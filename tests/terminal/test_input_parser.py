import random

import pytest

from bzzz import Assign, BzzzError, Choose, Cut, Fist, Game, Group, Leave, Pass, Place, Propose, Roll, Trim
from bzzz.locales import LANGUAGES, catalogue
from bzzz.terminal.input_parser import COMMANDS, parse_input
from tests.data import SPRAWL
from tests.rules.scenes import ANA, LUIS, MARTA, at_end_of_day, at_fists, at_work, begun, played, sharing
from tests.strategies import random_play

PROPOSED = sharing(3).play(Propose(ANA, Group(white=2, honey=2)))
CUTTING = played(PROPOSED, Pass(LUIS), Pass(MARTA))
EVENING = at_end_of_day(flowers={"white-few": ANA, "white-many": ANA})


def typed(game, line, language="en"):
    return parse_input(line, game.view(game.to_move[0]), language)


@pytest.mark.parametrize(
    ("game", "english", "spanish", "move"),
    [
        (begun().play(Roll((3, 5))), "5", " 5 ", Assign(ANA, 5, 3)),
        (sharing(), "2w 1h k q", "2b1m o r", Propose(ANA, Group(white=2, honey=1, workers=1, queen=1))),
        (sharing(), "2 Yellow, and the queen", "2 amarillas y la reina", Propose(ANA, Group(yellow=2, queen=1))),
        (sharing(), "nothing", "0", Propose(ANA, Group())),
        (PROPOSED, "trim -1h", "1 de miel", Trim(LUIS, Group(white=2, honey=1))),
        (PROPOSED, "p", "paso", Pass(LUIS)),
        (CUTTING, "all", "todo", Cut(LUIS, CUTTING.position.sky)),
        (CUTTING.play(Cut(LUIS, Group())), "pile 2", "montón 2", Choose(MARTA, 1)),
        (at_work(), "10", "season-1", Place(ANA, "hive", "season-1")),
        (at_work(), "b", "a la rama", Place(ANA, "hive", "branch")),
        (at_work(puddle=[ANA]), "puddle 1", "charco white-few", Place(ANA, "puddle", "white-few")),
        (at_work(puddle=[ANA], workers=0), "comb", "panal", Place(ANA, "puddle", "comb")),
        (at_fists(hands={ANA: Group(2, 1)}), "all", "2b a", Fist(ANA, Group(2, 1))),
        (EVENING, "1", "1 colmena", Leave(ANA, "white-few", "hive")),
        (EVENING, "3 u", "charco", Leave(ANA, "white-many", "puddle")),
    ],
)
def test_a_short_entry_is_a_move_in_either_language(game, english, spanish, move):
    assert typed(game, english) == typed(game, spanish, "es") == move


@pytest.mark.parametrize(
    ("game", "line", "told"),
    [
        (sharing(), "2 whte", 'Did you mean "white"?'),
        (sharing(), "2w 3", "The number 3 needs a kind of token"),
        (sharing(), "7w", "more than the sky holds"),
        (sharing(), "", "? for help"),
        (PROPOSED, "1y", "can only remove tokens from the proposal"),
        (at_work(), "12", "numbered from 1 to 11"),
        (at_work(workers=0), "comb", "Ana has no worker"),
        (EVENING, "3", "must go to the comb, the branch or the puddle"),
    ],
)
def test_a_wrong_entry_is_explained(game, line, told):
    with pytest.raises(BzzzError) as error:
        typed(game, line)
    assert told in str(error.value)


def test_a_fuzzed_entry_is_a_legal_move_or_a_request_or_is_explained(fuzz_runs):
    rng, outcomes = random.Random(1), set()
    games = [game for game in random_play(Game.new(5, SPRAWL, 1)) if game.to_move][:200]
    pieces = [
        word
        for lang in LANGUAGES
        for key, words in catalogue(lang).items()
        if key[:5] == "word."
        for word in words.split()
    ]
    pieces += [*"0123456789" * 6, *" ,-+>_\t\0\x1b²٣ñ🐝\udc80", "9" * 150, "season-1"]
    for _ in range(fuzz_runs * 4):
        game, line = rng.choice(games), rng.choice(["", " "]).join(rng.choices(pieces, k=rng.randrange(4)))
        try:
            parsed = typed(game, line, rng.choice(LANGUAGES))
        except BzzzError as error:
            assert all(error.say(language).encode() for language in LANGUAGES)
            outcomes.add("explained")
        else:
            assert parsed in COMMANDS or game.refusal(parsed) is None
            outcomes.add(parsed in COMMANDS)
    assert outcomes == {"explained", True, False}
