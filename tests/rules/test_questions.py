"""What the engine tells bots and environments, held against what then happens."""

import random
from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bzzz import Cut, Fist, Game, Group, Pass, Place, Propose, Trim, rules
from bzzz.game.base import state_of
from bzzz.game.convert import pack
from bzzz.rules import bitset, bounds, token_group, what_if, yields
from bzzz.rules.branch import space_points
from bzzz.rules.comb import comb_prize
from bzzz.rules.constants import COLOURS
from bzzz.rules.share_out import answer_order
from tests.rules.scenes import ANA, LUIS, MARTA, PAU, at_fists, at_work, played, ruleset, sharing
from tests.strategies import flowers, random_play, rulesets

TOKENS = {"white": 4, "yellow": 4, "lilac": 4}
COUNTS = st.tuples(*[st.integers(0, 4)] * COLOURS)


def asked(game):
    return game.ruleset.numbers, rules.copied(state_of(game))


def alone(flower):
    """A configuration whose flower 0 is this one."""
    return ruleset(tokens=TOKENS, flowers=[{**flower, "id": "f"}]).numbers


def between(least, most):
    return [pack(Group(*each)) for each in product(*(range(a, b + 1) for a, b in zip(least, most, strict=True)))]


def test_the_comb_pays_what_it_promised():
    for comb in product((ANA, LUIS, MARTA), repeat=3):
        game = at_work(comb=comb, turn=ANA)
        assert comb_prize(*asked(game), ANA, 1) == game.play(Place(ANA, "hive", "comb")).scores[ANA]


def test_a_seat_with_no_bee_in_the_comb_is_promised_nothing():
    assert comb_prize(*asked(at_work(comb=[LUIS])), ANA, 0) == 0


def test_a_seats_branch_points_are_those_of_its_spaces():
    game = at_work(branch=[LUIS, ANA, LUIS])
    first, second, third = game.ruleset.branch.spaces[:3]
    assert [space_points(*asked(game), seat) for seat in (ANA, LUIS, MARTA)] == [second, first + third, 0]


def test_the_answers_to_a_proposal_are_told_in_order():
    game, orders = sharing(start=MARTA), []
    for move in (Propose(MARTA, Group(honey=2)), Trim(PAU, Group(honey=1)), Pass(ANA), Pass(LUIS)):
        assert game.position.proposer == MARTA
        orders.append(answer_order(*asked(game)))
        game = game.play(move)
    assert orders == [[PAU, ANA, LUIS], [PAU, ANA, LUIS], [ANA, LUIS], [LUIS]]
    assert answer_order(*asked(game)) == [ANA, LUIS]
    assert answer_order(*asked(at_work())) == []


def test_only_the_chooser_answers_a_cut():
    game = played(sharing(3), Propose(ANA, Group()), Pass(LUIS), Pass(MARTA))
    assert answer_order(*asked(game)) == answer_order(*asked(game.play(Cut(LUIS, Group())))) == [MARTA]


@pytest.mark.parametrize("seat", [ANA, LUIS, MARTA, PAU])
def test_a_supposed_group_is_taken_by_a_legal_move(seat):
    config, state = asked(sharing(start=LUIS))
    move = what_if.suppose_taken(config, state, seat, pack(Group(white=2)))
    assert rules.check(config, state, move) == rules.Reason.OK
    rules.apply(config, state, rules.Secrets(), move, None)
    assert (state.done, state.hand[seat]) == (bitset.only(seat), pack(Group(white=2)))


def test_reopened_fists_are_as_before_any_was_closed():
    game = at_fists()
    state = rules.copied(state_of(game.play(Fist(ANA, Group()))))
    what_if.reopen_fists(state)
    assert state == state_of(game)


@settings(max_examples=120)
@given(flowers(), COUNTS, COUNTS)
def test_a_flowers_bounds_are_its_least_and_its_most(flower, first, second):
    config, least, most = alone(flower), list(map(min, first, second)), list(map(max, first, second))
    paid = [yields.yield_of(config, 0, total) for total in between(least, most)]
    assert yields.yield_bounds(config, 0, pack(Group(*least)), pack(Group(*most))) == (min(paid), max(paid))
    assert max(paid) <= yields.top_points(config, 0)


@given(flowers(), COUNTS)
def test_a_flower_ignores_the_colours_on_which_it_does_not_depend(flower, counts):
    config = alone(flower)
    kept = [count * bitset.has(yields.depends_on(config, 0), colour) for colour, count in enumerate(counts)]
    assert yields.yield_of(config, 0, pack(Group(*kept))) == yields.yield_of(config, 0, pack(Group(*counts)))


@given(flowers(), COUNTS)
def test_the_tokens_that_a_flower_wants_make_it_pay_if_any_can(flower, counts):
    config, spare = alone(flower), pack(Group(*counts))
    wanted = yields.tokens_wanted(config, 0, 0, spare)
    assert token_group.within(wanted, spare)
    assert yields.yield_of(config, 0, wanted) == yields.yield_bounds(config, 0, 0, spare)[1]


def test_an_unknown_kind_of_flower_is_an_error():
    config = rules.RuleConfig(kind=[99])
    with pytest.raises(ValueError, match="unknown kind"):
        yields.yield_of(config, 0, 0)
    with pytest.raises(ValueError, match="unknown kind"):
        yields.yield_bounds(config, 0, 0, 0)


@settings(max_examples=15)
@given(rulesets(max_rounds=3), st.integers(0, 100))
def test_no_game_passes_the_bounds(chosen, seed):
    players = random.Random(seed).choice(sorted(chosen.bees))
    *_, end = random_play(Game.new(players, chosen, seed), seed)
    assert len(end.moves) - end.round <= bounds.most_moves(chosen.numbers, players)
    assert max(end.scores) <= bounds.most_points(chosen.numbers)
