from collections import Counter
from itertools import product
from pathlib import Path
from random import Random

import pytest

from bzzz import Fist, Game, Group, Leave, Pass, Ruleset
from bzzz.game.moves import parse_move
from bzzz.game.options import even_share, options_for, outlook
from bzzz.game.text.describe import describe_flower
from tests.servers import Server

RULESETS = Path(__file__).parents[1] / "data" / "rulesets"


def moments(ruleset, players, seeds):
    for seed in seeds:
        game, rng = Game.new(players, RULESETS / f"{ruleset}.toml", seed=seed), Random(seed)
        while not game.over:
            yield game
            game = game.play(game.sample_move(rng))


def options_of(game):
    return options_for(game, game.to_move)[0]


def test_the_guide_offers_exactly_the_legal_moves_to_the_seats_that_are_to_move():
    for game in moments("standard", 4, range(2)):
        assert [options["seat"] for options in options_for(game, [1, 2])] == [s for s in game.to_move if s in (1, 2)]
        for options in options_for(game, range(4)):
            groups = (
                0
                if options["bounds"] is None
                else len(list(product(*(range(n + 1) for n in options["bounds"].values()))))
            )
            whole_proposal = game.step == "respond"
            assert groups - whole_proposal + len(options["moves"]) == game.count_moves(options["seat"])
            assert all(game.refusal(parse_move(move)) is None for move in options["moves"])


def test_an_even_share_is_within_a_token_of_even_in_each_kind_and_in_all_and_never_holds_the_queen():
    rng = Random(1)
    for _ in range(500):
        sky, players = Group(*(rng.randint(0, 20) for _ in range(5)), rng.randint(0, 1)), rng.randint(2, 5)
        share = even_share(sky, players)
        assert all(abs(part - whole / players) < 1 for part, whole in zip(share, sky, strict=True))
        assert abs(sum(share) - sum(sky) / players) <= 0.5
        assert not share.queen


@pytest.mark.parametrize(("ruleset", "seeds"), [("standard", range(2)), ("sprawl", range(1))])
def test_the_outlook_is_what_trying_every_fist_of_the_others_would_give(ruleset, seeds):
    fists = [game for game in moments(ruleset, 3, seeds) if game.step == "fist" and len(game.to_move) == 3]
    for game in fists:
        fist, position = game.sample_move(Random(game.round), 1), game.position
        held = [sum(getattr(position.players[seat], colour) for seat in (0, 2)) for colour in Group._fields[:3]]
        totals = list(product(*(range(own, own + more + 1) for own, more in zip(fist.group, held, strict=False))))
        cards = {f"season-{number}": card for number, card in enumerate(position.season, 1) if card}
        expected = {}
        for place, flower in ({flower.id: flower.id for flower in game.ruleset.flowers} | cards).items():
            yields = [game.ruleset.flower(flower).yield_for(*played) for played in totals]
            expected[place] = min(yields), max(yields)
        assert outlook(game, fist) == expected
    assert len(fists) > 3


def test_the_outlook_says_nothing_of_a_fist_that_is_already_closed():
    game = next(game for game in moments("standard", 3, [0]) if game.step == "fist" and game.group_bounds(0))
    empty, full = (game.play(Fist(0, group)) for group in (Group(), game.group_bounds(0)))
    assert outlook(empty, Fist(1, Group())) == outlook(full, Fist(1, Group()))


def endings(game, seat):
    """Finds every way that the day can end for scores, comb and branch, if the others take their first move."""
    if game.step != "leave":
        return {(game.scores, game.position.comb, game.position.branch)}
    moves = list(game.legal_moves())
    return set().union(*(endings(game.play(move), seat) for move in (moves if game.to_move == (seat,) else moves[:1])))


def test_a_bee_flies_unasked_only_where_asking_would_open_no_other_end_to_the_day():
    unasked = asked = 0
    for game in moments("standard", 3, range(3)):
        if game.step != "leave" or len(game.position.flowers) > 6:
            continue
        options, (seat,) = options_of(game), game.to_move
        if options["unasked"]:
            unasked += 1
            assert endings(game.play(parse_move(options["unasked"])), seat) == endings(game, seat)
        elif options["bee"]:
            moves = [move for move in game.legal_moves() if isinstance(move, Leave) and move.origin == options["bee"]]
            assert set().union(*(endings(game.play(move), seat) for move in moves)) == endings(game, seat)
        else:
            asked += 1
            assert {move["to"] == "hive" for move in options["moves"]} == {True, False}
    assert unasked and asked


def test_a_bee_is_picked_up_unasked_only_where_there_is_one_place_to_take_it_from():
    origins = Counter()
    for game in (game for game in moments("standard", 3, range(3)) if game.step == "work"):
        options = options_of(game)
        places = {move["from"] for move in options["moves"] if "from" in move}
        assert options["bee"] == (min(places) if len(places) == 1 else None)
        origins[options["bee"]] += 1
    assert origins.keys() == {"hive", "puddle", None}


def test_a_last_fist_goes_unasked_only_where_no_fists_could_change_what_any_bee_gets():
    ruleset, unasked = (
        Ruleset.from_json(Ruleset.load(RULESETS / "standard.toml").to_json() | {"game": {"max_rounds": 1}}),
        Counter(),
    )
    for seed in range(60):
        game, rng = Game.new(3, ruleset, seed), Random(seed)
        while game.step != "fist":
            passes = game.step == "work" and rng.random() < 0.6
            game = game.play(Pass(*game.to_move) if passes else game.sample_move(rng))
        cards = {f"season-{number}": card for number, card in enumerate(game.position.season, 1)}
        totals = list(product(*(range(count + 1) for _, count in ruleset.tokens)))
        flowers = [ruleset.flower(cards.get(place, place)) for place in game.position.flowers]
        settled = all(len({flower.yield_for(*played) for played in totals}) == 1 for flower in flowers)
        assert bool(options_for(game, [0])[0]["unasked"]) == settled
        unasked[settled] += 1
    assert unasked[True] and unasked[False]


def test_nobody_is_asked_to_choose_between_equal_piles():
    def cut(game, group):
        return game.play(parse_move({"move": "cut", "seat": game.to_move[0], "group": group.to_json()}))

    cuts = (game for game in moments("standard", 5, range(99)) if game.step == "cut")
    game = next(game for game in cuts if game.position.sky and not any(count % 2 for count in game.position.sky))
    assert options_of(cut(game, even_share(game.position.sky, 2)))["unasked"]["move"] == "choose"
    assert options_of(cut(game, Group()))["unasked"] is None


def test_a_flower_is_described_with_its_points_and_its_condition():
    ruleset = Game.new(3, RULESETS / "standard.toml").ruleset
    assert (
        describe_flower(ruleset.flower("white-some"), "table").say()
        == "Pays 5 points if all the fists together hold 2 to 3 white."
    )
    assert describe_flower(ruleset.flower("direct-3a"), "table").say("es") == "Siempre da 3 puntos."


def test_the_server_says_why_a_move_would_be_refused_and_changes_nothing(tmp_path):
    with Server(tmp_path) as site:
        table = site.http.post("/api/tables", json={"seats": [{"name": name} for name in "ABC"]}).json()
        path, key = f"/api/tables/{table['id']}", {"Authorization": f"Bearer {table['key']}"}
        view = site.http.get(path, headers=key).json()
        passing = {"move": {"move": "pass", "seat": view["position"]["to_move"][0]}}
        group = {"move": {"move": "fist", "seat": 0, "group": {"white": 10**9}}}

        assert site.http.post(f"{path}/why-not", json=passing).json()["says"]["key"] == "refusal.wrong_step"
        assert site.http.post(f"{path}/why-not", json={"move": {"move": "dance"}}).status_code == 422
        assert site.http.post(f"{path}/outlook", json=group).json() == {}
        assert site.http.get(path, headers=key).json()["version"] == view["version"]
