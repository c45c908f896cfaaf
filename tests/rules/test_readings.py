"""The other readings of the rules."""

import pytest

from bzzz import Fist, Game, Group, Leave, Pass, Place, Propose, Trim, events
from bzzz.game.base import state_of
from bzzz.game.convert import members, pack
from bzzz.game.formats.decoding import MAX_RECORD_MEGABYTES
from bzzz.game.formats.parsing import MAX_JSON_ITEMS
from bzzz.game.record import record_text
from bzzz.game.replay import snapshots_of
from bzzz.rules import Reason, Secrets, apply, bitset, bounds, check, constants, copied, what_if
from bzzz.rules.share_out import answer_order, challengers
from tests.rules.scenes import ANA, LUIS, MARTA, PAU, at_end_of_day, at_fists, at_work, begun, played, refused
from tests.strategies import largest_with_readings

AGAIN = {"answers": "until-all-pass"}
ONE_ROUND = {"game": {"max_rounds": 1}}


def trimmed_by_the_third(**share_out):
    """Ana proposes; Luis passes, Marta trims and Pau passes."""
    roll, assign = {"move": "roll", "dice": [4, 6]}, {"move": "assign", "seat": ANA, "honey": 4, "workers": 6}
    answers = Pass(LUIS), Trim(MARTA, Group(honey=2)), Pass(PAU)
    return played(begun(4, share_out=share_out), roll, assign, Propose(ANA, Group(honey=3)), *answers)


def ended(**parts):
    return played(at_fists(**parts), *(Fist(seat, Group()) for seat in range(3)))


def test_a_trimmed_proposal_goes_round_until_it_is_back_with_its_owner():
    game = trimmed_by_the_third(**AGAIN)
    asked = game.ruleset.numbers, state_of(game)
    assert (answer_order(*asked), members(challengers(*asked))) == ([ANA, LUIS], (LUIS, MARTA, PAU))
    assert (game.position.proposer, game.position.proposal.seat) == (ANA, MARTA)
    assert played(game, Pass(ANA), Pass(LUIS)).position.done == (MARTA,)


@pytest.mark.parametrize(("reading", "proposer"), [("first-waiting", ANA), ("after-taker", PAU)])
def test_the_next_proposer_is_counted_from_the_starter_or_the_taker(reading, proposer):
    position = trimmed_by_the_third(next=reading).position
    assert (position.step, position.to_move, position.proposer) == ("propose", (proposer,), proposer)


@pytest.mark.parametrize("seat", [ANA, LUIS, PAU])
def test_a_supposed_group_is_taken_although_proposals_go_round(seat):
    game = played(trimmed_by_the_third(**AGAIN, next="after-taker"), Pass(ANA), Pass(LUIS))
    config, state = game.ruleset.numbers, copied(state_of(game))
    move = what_if.suppose_taken(config, state, seat, pack(Group(white=2)))
    assert check(config, state, move) == Reason.OK
    apply(config, state, Secrets(), move, None)
    assert (state.done, state.hand[seat]) == (bitset.only(seat) | bitset.only(MARTA), pack(Group(white=2)))


def two_combs_built(last):
    comb = {"cells": 1, "prizes": [5], "later": [{"cells": 1, "prizes": [7]}], "last": last}
    return played(at_work(under={"comb": comb}), Place(ANA, "hive", "comb"), Place(LUIS, "hive", "comb"))


def test_combs_are_built_in_order_and_the_last_repeats():
    game = two_combs_built("repeats").play(Place(MARTA, "hive", "comb"))
    assert (game.scores, game.position.combs_finished) == ((5, 7, 7), 3)


def test_a_finished_comb_is_shown_full_before_the_next_takes_its_place():
    assert snapshots_of(two_combs_built("repeats"))["1"].items() >= {"comb": [LUIS], "combs_finished": 1}.items()


def test_a_closed_comb_takes_no_bee_at_work_or_at_the_end_of_the_day():
    game = two_combs_built("closes")
    assert game.events[1].phrase.key == "told.comb.last"
    assert refused(game, Place(MARTA, "hive", "comb")) == "comb_closed"
    comb = {"cells": 1, "prizes": [], "last": "closes"}
    game = at_end_of_day(flowers={"white-many": ANA, "lilac-many": LUIS}, under={"comb": comb})
    game = game.play(Leave(ANA, "white-many", "comb"))
    assert refused(game, Leave(LUIS, "lilac-many", "comb")) == "comb_closed"
    assert "comb" not in game.refusal(Leave(LUIS, "lilac-many", "hive")).say()


@pytest.mark.parametrize(("ties", "scores"), [("earlier", (12, 3, 6)), ("shared", (12, 4, 4))])
def test_tied_players_may_share_the_prizes_of_their_ranks(ties, scores):
    game = at_work(comb=[MARTA, LUIS, ANA], under={"comb": {"cells": 4, "prizes": [12, 6, 3], "ties": ties}})
    assert game.play(Place(ANA, "hive", "comb")).scores == scores


@pytest.mark.parametrize(("unfinished", "scores"), [("nothing", (0, 0, 0)), ("pays", (0, 4, 8))])
def test_an_unfinished_comb_may_pay_at_the_end_and_keeps_its_bees(unfinished, scores):
    comb = {"cells": 4, "prizes": [8, 4, 2], "unfinished": unfinished}
    game = ended(comb=[MARTA, LUIS], under={"comb": comb, **ONE_ROUND})
    assert (game.scores, game.position.comb, game.position.combs_finished) == (scores, (MARTA, LUIS), 0)


def test_the_branch_pays_its_spaces_and_then_its_majority():
    branch = {"spaces": [1, 0, 2], "prizes": [15, 8, 3]}
    game = ended(branch=[ANA, LUIS, LUIS], under={"branch": branch, **ONE_ROUND})
    scored = [(each.seat, each.points, each.phrase.key) for each in game.events if isinstance(each, events.Scored)]
    space, prize = "told.scored.branch", "told.scored.majority"
    assert scored == [(ANA, 1, space), (LUIS, 2, space), (LUIS, 15, prize), (ANA, 8, prize)]


@pytest.mark.parametrize(
    ("flower", "paying", "dry"),
    [
        ({"kind": "comparison", "more": ["white", "yellow"], "than": "lilac"}, (1, 2, 2), (1, 1, 2)),
        ({"kind": "comparison", "more": "white", "than": ["yellow", "lilac"], "ties": True}, (2, 1, 1), (2, 2, 1)),
        ({"kind": "most", "colour": "white", "ties": True}, (0, 0, 0), (2, 2, 3)),
        ({"kind": "least", "colour": "white", "ties": True}, (1, 1, 4), (1, 0, 4)),
        ({"kind": "equal", "colours": ["white", "lilac"]}, (0, 3, 0), (1, 1, 2)),
        ({"kind": "equal", "colours": ["white", "yellow", "lilac"]}, (2, 2, 2), (2, 3, 2)),
    ],
)
def test_a_richer_flower_pays_when_its_condition_holds(flower, paying, dry):
    [made] = begun(flowers=[{"id": "f", "points": 5, **flower}]).ruleset.flowers
    assert (made.yield_for(*paying), made.yield_for(*dry)) == (5, 0)


def test_the_highest_yield_is_paid_in_full():
    flower = {"id": "f", "kind": "variable", "colours": ["white", "yellow", "lilac"], "each": 9}
    under = {"flowers": [flower], "tokens": {"white": 20, "yellow": 20, "lilac": 20}}
    game = at_end_of_day(Group(20, 20, 20), flowers={"f": ANA}, under=under).play(Leave(ANA, "f", "hive"))
    assert game.scores[ANA] == bounds.highest_yield(game.ruleset.numbers) == 540


def longest_share_out(game):
    """The whole sky is proposed, and the last to answer always trims off one token of the most numerous kind."""
    while game.step in ("propose", "respond"):
        [seat], group = game.to_move, game.group_bounds()
        if game.step == "propose":
            game = game.play(Propose(seat, group))
        elif group and answer_order(game.ruleset.numbers, state_of(game)) == [seat]:
            game = game.play(Trim(seat, group._replace(**{group._fields[group.index(max(group))]: max(group) - 1})))
        else:
            game = game.play(Pass(seat))
    return game


def test_the_longest_share_out_meets_its_bound_and_a_game_of_them_would_fit_a_record():
    start = Game.new(5, largest_with_readings(), 1).play({"move": "roll", "dice": [20, 20]})
    start = start.play({"move": "assign", "seat": start.to_move[0], "honey": 20, "workers": 20})
    game, config = longest_share_out(start), start.ruleset.numbers
    share_out = bounds.most_share_out_moves(config, 5)
    assert len(game.moves) - len(start.moves) + len(["cut", "choose"]) == share_out - 1  # it has one to spare
    text, head = (record_text(each.record()) for each in (game, start))
    assert Game.from_bytes(text.encode()) == game

    # Every other move is counted as one that names a flower with the longest id there is.
    other = record_text({"moves": [Leave(0, "\x01" * 40, "puddle").to_json()]})
    others = bounds.most_moves(config, 5) - constants.MAX_ROUNDS * (share_out - 3)
    for size, limit in (
        (lambda part: len(part.encode()), MAX_RECORD_MEGABYTES * 2**20),
        (lambda part: sum(map(part.count, ",[{")) - 1, MAX_JSON_ITEMS),
    ):
        assert size(head) + constants.MAX_ROUNDS * (size(text) - size(head)) + others * size(other) < limit
