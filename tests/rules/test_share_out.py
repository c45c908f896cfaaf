from bzzz import Choose, Cut, Group, Pass, Propose, Trim
from tests.rules.scenes import ANA, LUIS, MARTA, PAU, played, refused, sharing

SKY = Group(6, 6, 6, honey=4, workers=6, queen=1)


def taken_by_ana(group, players=3):
    return played(sharing(players), Propose(ANA, group), *(Pass(seat) for seat in range(1, players)))


def test_a_group_is_any_part_of_the_sky_from_nothing_to_everything():
    game = sharing()
    assert game.refusal(Propose(ANA, Group())) is game.refusal(Propose(ANA, SKY)) is None
    assert refused(game, Propose(ANA, Group(honey=5))) == "not_in_sky"
    assert game.count_moves() == 7 * 7 * 7 * 5 * 7 * 2


def test_those_waiting_keep_their_order_from_the_starter_whoever_takes_the_queen():
    game = played(sharing(), Propose(ANA, SKY), Pass(LUIS), Trim(MARTA, Group(queen=1)), Pass(PAU))
    assert (game.position.queen, game.step, game.to_move) == (MARTA, "propose", (ANA,))


def test_the_first_of_those_waiting_proposes():
    assert taken_by_ana(Group(), players=4).to_move == (LUIS,)


def test_whoever_trims_owns_the_proposal_and_the_removed_tokens_stay_in_the_sky():
    position = played(sharing(), Propose(ANA, Group(honey=3)), Trim(LUIS, Group(honey=2))).position
    assert (position.proposal, position.sky) == ((LUIS, Group(honey=2)), SKY)


def test_a_trim_removes_at_least_one_token_and_adds_none():
    game = sharing().play(Propose(ANA, Group(honey=3)))
    assert refused(game, Trim(LUIS, Group(honey=3))) == "nothing_trimmed"
    assert refused(game, Trim(LUIS, Group(honey=1, white=1))) == "not_in_proposal"


def test_the_proposer_and_earlier_trimmers_do_not_answer_a_later_trim():
    game = played(sharing(3), Propose(ANA, Group(white=3)), Trim(LUIS, Group(white=2)), Trim(MARTA, Group(white=1)))
    assert (game.step, game.position.players[MARTA].white) == ("cut", 1)


def test_an_empty_proposal_cannot_be_trimmed():
    assert list(sharing().play(Propose(ANA, Group())).legal_moves()) == [Pass(LUIS)]


def test_after_the_last_answer_the_owner_takes_the_proposal_and_waits_no_more():
    position = taken_by_ana(Group(lilac=2)).position
    assert (position.players[ANA].lilac, position.sky.lilac, position.done) == (2, 4, (ANA,))


def test_the_first_of_the_last_two_cuts_and_the_other_chooses():
    game = played(taken_by_ana(Group()), Cut(LUIS, Group(white=1)), Choose(MARTA, 0))
    assert [player.white for player in game.position.players] == [0, 5, 1]


def test_a_pile_may_be_empty():
    assert taken_by_ana(Group()).play(Cut(LUIS, Group())).position.piles == (Group(), SKY)


def test_honey_is_returned_for_a_point_each_and_the_other_tokens_are_kept():
    game = taken_by_ana(Group(yellow=2, honey=3, workers=1))
    assert game.scores == (0, 0, 0)
    game = played(game, Cut(LUIS, Group(honey=1)), Choose(MARTA, 1))
    ana = game.position.players[ANA]
    assert (game.scores, ana.honey, ana.yellow, ana.workers) == ((3, 1, 0), 0, 2, 1)


def test_work_begins_with_whoever_now_holds_the_queen():
    game = played(taken_by_ana(Group()), Cut(LUIS, Group(queen=1)), Choose(MARTA, 0))
    assert (game.step, game.to_move) == ("work", (MARTA,))
