import copy
import hashlib
import json
import random
from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings

from bzzz import BzzzError, Game, IllegalMove, Ruleset
from bzzz.bots import make_bot
from bzzz.envs import bzzz_v0
from bzzz.rules.bounds import most_moves
from tests.data import DUEL, SPRAWL, STANDARD
from tests.envs.playing import any_legal, play_until, turns
from tests.strategies import largest_ruleset, random_play, rulesets

STEPS = ["roll", "assign", "propose", "respond", "cut", "choose", "work", "fist", "leave", "over"]


class Unfinished(Exception):
    pass


def every_way(encoding, view, begun=()):
    """Finds each sequence of actions that the masks allow, with the move that it makes."""
    actions = list(begun)

    def policy(_, mask):
        if not actions:
            raise Unfinished(np.flatnonzero(mask).tolist())
        return actions.pop(0)

    try:
        return [(list(begun), encoding.choose(view, policy))]
    except Unfinished as unfinished:
        (legal,) = unfinished.args
    assert legal, "a dead end"
    return [way for action in legal for way in every_way(encoding, view, (*begun, action))]


def check_ways(game, most):
    encoding, steps = bzzz_v0.Encoding(len(game.players), game.ruleset), set()
    for moment in random_play(game):
        for seat in moment.to_move[-1:]:
            view = moment.view(seat)
            if view.count_moves() <= most:
                ways = every_way(encoding, view)
                assert Counter(move for _, move in ways) == Counter(view.legal_moves())
                assert all(encoding.actions_for(view, move) == way and len(way) <= 6 for way, move in ways)
                steps.add(view.step)
    return steps


@pytest.mark.slow
@settings(max_examples=15)
@given(rulesets(most=2, max_rounds=2))
def test_every_legal_move_is_reached_in_exactly_one_way_under_any_ruleset(ruleset):
    assert "choose" in check_ways(Game.new(max(ruleset.bees), ruleset, seed=0), most=200)


def test_every_legal_move_is_reached_in_exactly_one_way_at_every_step():
    changes = {"tokens": {"white": 2, "yellow": 1, "lilac": 1}, "dice": [[1, 2], [2]], "game": {"max_rounds": 4}}
    ruleset = Ruleset.from_json(Ruleset.load(STANDARD).to_json() | changes)
    assert check_ways(Game.new(4, ruleset, seed=1), most=10**9) == set(STEPS[1:-1])


def documented(game, seat):
    """Builds the fields that need no draft from the public API, as docs/research.md words them."""
    position, ruleset, players = game.position, game.ruleset, len(game.players)
    order = [(seat + row) % players for row in range(players)]
    fists, latest, shown = {}, {}, set()
    for moment in game.history():
        shown |= set(moment.position.season)
        if moment.last_move and moment.last_move.to_json()["move"] == "fist":
            fists[moment.last_move.seat] = moment.last_move.group[:3]
            latest = latest if moment.step == "fist" else dict(fists)
    offer = position.proposal.group if position.proposal else position.piles[0] if position.piles else [0] * 6
    owner = position.proposal.seat if position.proposal else game.last_move.seat if position.piles else None
    rows = [
        [
            *(other in position.to_move, other == position.starter, other == position.queen, other == owner),
            *(other in position.done, position.players[other].score / 64),
            *np.divide([*position.players[other][1:], *latest.get(other, [0] * 3)], 8),
        ]
        for other in order
    ]
    spaces = list(zip(position.branch, ruleset.branch.spaces, strict=False))
    comb = [*position.comb, *[None] * (ruleset.comb.cells - len(position.comb))]
    # Unlike `position.last_round`, v0 waits until the deck has run out.
    last = position.harvests_left == 0 or position.round == ruleset.game.max_rounds
    return {
        "step": [step == game.step for step in STEPS],
        "sky": np.divide(position.sky, 8),
        "offer": np.divide(offer, 8),
        "dice": np.divide(position.dice, 8),
        "played": np.sum([[0] * 3, *latest.values()], axis=0) / 8,
        "time": [position.round / 8, position.harvests_left / 8, last],
        "seats": rows,
        "branch": [sum(points for holder, points in spaces if holder == other) / 8 for other in order],
        "spaces_taken": [len(spaces) / 8],
        "comb": [[holder == other for other in order] for holder in comb],
        "bees": [[position.flowers.get(place) == other for other in order] for place in ruleset.flower_places],
        "yields": [
            position.yields[place] / 8 if game.step == "leave" and place in position.flowers else 0
            for place in ruleset.flower_places
        ],
        "season": [[card.id == face_up for card in ruleset.cards] for face_up in position.season],
        "shown": [card.id in shown for card in ruleset.cards],
    }


@pytest.mark.parametrize(("ruleset", "players"), [(STANDARD, 4), (DUEL, 2), (SPRAWL, 5)], ids=["4", "duel", "sprawl"])
def test_each_field_holds_what_the_manual_says(ruleset, players):
    env, steps = bzzz_v0.env(players, ruleset), Counter()
    env.reset(seed=2)

    def check(seat):
        fields = env.encoding.split(env.observe(f"player_{seat}")["observation"])
        expected = documented(env.game, seat)
        assert set(fields) - set(expected) == {"asked", "own"}
        for name, value in expected.items():
            np.testing.assert_array_equal(fields[name], np.array(value, np.float32), name, strict=True)

    for number, _ in enumerate(turns(env, random.Random(0))):
        if env.game.round in (2, 3) and steps[env.game.step, env.game.round] < 2:
            steps[env.game.step, env.game.round] += 1
            check(number % players)
    check(1)


def test_a_seat_sees_which_token_it_is_asked_for_and_what_it_has_put_in():
    env = bzzz_v0.env(4, STANDARD)
    env.reset(seed=0)
    for name in ("assign more honey", "white 3", "yellow 0"):
        env.step(env.encoding.actions.index(name))
    fields = env.encoding.split(env.last()[0]["observation"])
    assert fields["asked"].tolist() == [0, 0, 1, 0, 0, 0] and (fields["own"] * 8).tolist() == [3, 0, 0, 0, 0, 0]


def test_a_fist_shows_to_its_owner_alone_until_all_open():
    env = bzzz_v0.env(4, STANDARD, "ansi")
    env.reset(seed=0)
    play_until(
        env, random.Random(0), lambda game: game.step == "fist" and sum(map(bool, game.group_bounds(0) or ())) > 1
    )
    twin, hand = copy.deepcopy(env), env.game.group_bounds(0)
    while env.game.step == "fist":
        for agent in env.agents[1:]:
            for key in ("observation", "action_mask"):
                assert env.observe(agent)[key].tobytes() == twin.observe(agent)[key].tobytes()
        assert (env.render(), env.infos, env.agent_selection) == (twin.render(), twin.infos, twin.agent_selection)
        if env.agent_selection != "player_0":
            own = env.encoding.split(twin.observe("player_0")["observation"])["own"]
            assert tuple(own * 8) == hand
        mine = env.agent_selection == "player_0"
        env.step(np.flatnonzero(env.last()[0]["action_mask"])[0])
        twin.step(np.flatnonzero(twin.last()[0]["action_mask"])[-1 if mine else 0])
    assert not np.array_equal(env.observe("player_1")["observation"], twin.observe("player_1")["observation"])


def test_the_deck_and_the_rolls_to_come_do_not_show():
    env, twin = bzzz_v0.env(4, STANDARD), bzzz_v0.env(4, STANDARD)
    met = {}
    for seed in range(10_000):
        env.reset(seed=seed)
        position = env.game.position
        other = met.setdefault((position.starter, position.dice, position.season), seed)
        if other != seed:
            break
    twin.reset(seed=other)
    assert env.record()["deck"] != twin.record()["deck"]
    for agent in env.agents:
        assert env.observe(agent)["observation"].tobytes() == twin.observe(agent)["observation"].tobytes()


def check_compiled_against_plain(ruleset, players):
    env, rng = bzzz_v0.env(players, ruleset), random.Random(0)
    env.reset(seed=0)

    def policy(observation, mask):
        seen = env.last()[0]
        assert np.array_equal(seen["observation"], observation) and np.array_equal(seen["action_mask"], mask)
        assert observation.min() >= 0 and (observation <= env.encoding.high).all()
        env.step(action := any_legal(mask, rng))
        return action

    while not (game := env.game).over:
        assert env.encoding.choose(game.view(game.to_move[0]), policy) == env.game.moves[len(game.moves)]
    assert env.observation_space("player_0").contains(env.observe("player_0"))
    assert len(game.moves) - game.round <= most_moves(ruleset.numbers, players)


@settings(max_examples=25)
@given(rulesets(max_rounds=3))
def test_compiled_and_plain_code_agree_and_stay_in_bounds_under_any_ruleset(ruleset):
    check_compiled_against_plain(ruleset, min(ruleset.bees))


def test_compiled_and_plain_code_agree_and_stay_in_bounds_at_the_limits_of_the_format():
    check_compiled_against_plain(Ruleset.from_json(largest_ruleset().to_json() | {"game": {"max_rounds": 20}}), 5)


def test_any_bot_can_play_through_the_actions():
    env, bot, rng = bzzz_v0.env(), make_bot("easy"), random.Random(0)
    env.reset(seed=0)
    while env.game.round < 3:
        view = env.game.view(env.game.to_move[0])
        move = bot.choose(view, rng)
        for action in env.encoding.actions_for(view, move):
            env.step(action)
        assert move in env.game.moves[-2:]


def test_an_encoding_refuses_what_it_cannot_encode():
    encoding, game = bzzz_v0.Encoding(4, STANDARD), Game.new(4, STANDARD, seed=0).roll()
    (seat,) = game.to_move
    with pytest.raises(IllegalMove, match="not legal now"):
        encoding.choose(game.view(seat), lambda *_: 0)
    with pytest.raises(BzzzError, match="no move"):
        encoding.choose(game.view((seat + 1) % 4), lambda *_: 1)
    with pytest.raises(IllegalMove):
        encoding.actions_for(game.view(seat), {"move": "pass", "seat": seat})
    with pytest.raises(IllegalMove, match="not a move of seat"):
        encoding.actions_for(game.view((seat + 1) % 4), game.sample_move())
    with pytest.raises(ValueError, match="another ruleset"):
        bzzz_v0.Encoding(3, STANDARD).choose(game.view(seat), lambda *_: 1)


def fingerprint(options):
    env, digest = bzzz_v0.env(**options), hashlib.sha256()
    encoding = env.encoding
    # The digests were taken when the default bore another name, which is no part of the game.
    numbers = encoding.ruleset.to_json() | ({} if "ruleset" in options else {"name": "standard"})
    digest.update(json.dumps([numbers, encoding.actions, encoding.high.tolist()]).encode())
    env.reset(seed=2026)
    number = 0
    while not env.terminations["player_0"]:
        for agent in env.agents:
            digest.update(b"".join(array.tobytes() for array in env.observe(agent).values()))
        legal, number = np.flatnonzero(env.last()[0]["action_mask"]), (number * 75 + 74) % 65537
        env.step(legal[number % len(legal)])
    digest.update(json.dumps(env.rewards).encode())
    return len(encoding.actions), len(encoding.high), digest.hexdigest()[:16]


@pytest.mark.parametrize(
    ("options", "golden"),
    [
        ({"players": 3}, (120, 198, "d95f30679a1b3e92")),
        ({"players": 4}, (120, 230, "1d1e85af4bd1ebca")),
        ({"players": 5, "reward": "margin"}, (120, 262, "3aae280bfe468f55")),
        ({"players": 5, "ruleset": SPRAWL}, (260, 471, "94329ad03bf46744")),
    ],
)
def test_version_0_never_changes(options, golden):
    """Trained agents rest on these. If one differs, undo the change, or make it in a `bzzz_v1`."""
    assert fingerprint(options) == golden


def test_the_default_ruleset_is_classic_and_its_records_say_so():
    env = bzzz_v0.env()
    env.reset(seed=1)
    record = env.record()
    assert record["ruleset"] == Ruleset.load("classic").to_json()
    record["ruleset"]["name"] = "standard"  # as earlier releases wrote it
    env.reset(options={"record": record})
    assert env.record() == record


def test_observing_a_view_gives_what_the_environment_gives_at_each_action_of_a_move():
    env, rng = bzzz_v0.env(), random.Random(0)
    env.reset(seed=1)
    for _ in range(60):
        view = env.game.view(env.game.to_move[0])
        actions = env.encoding.actions_for(view, view.sample_move(rng))
        for depth, action in enumerate(actions):
            seen, (observation, mask) = env.last()[0], env.encoding.observe(view, actions[:depth])
            assert np.array_equal(observation, seen["observation"])
            assert np.array_equal(mask, seen["action_mask"])
            env.step(action)
    with pytest.raises(ValueError, match="whole move"):
        env.encoding.observe(view, actions)
