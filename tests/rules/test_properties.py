"""What holds under any valid ruleset."""

from itertools import islice, product

from hypothesis import given, settings
from hypothesis import strategies as st

from bzzz import Assign, Choose, Cut, Fist, Game, Group, Leave, Pass, Place, Propose, Roll, Ruleset, Trim, events
from tests.strategies import largest_ruleset, random_play, rulesets


@st.composite
def games(draw, **limits):
    ruleset, seed = draw(rulesets(**limits)), draw(st.integers(0, 2**32))
    return list(random_play(Game.new(draw(st.sampled_from(sorted(ruleset.bees))), ruleset, seed), seed))


@given(games())
def test_tokens_and_bees_are_conserved(history):
    ruleset, players = history[0].ruleset, len(history[0].players)
    for position in (game.position for game in history):
        for colour, supply in ruleset.tokens:
            assert sum(getattr(holder, colour) for holder in (position.sky, *position.players)) == supply
        assert position.sky.queen + (position.queen is not None) == 1
        out = [*position.comb, *position.branch, *position.flowers.values()]
        for seat, player in enumerate(position.players):
            assert player.hive + player.puddle + out.count(seat) == ruleset.bees[players]


@given(games())
def test_every_game_ends_and_its_events_add_up_to_its_scores(history):
    last = history[-1]
    scored = [event for game in history for event in game.events if isinstance(event, events.Scored)]
    assert last.round <= last.ruleset.game.max_rounds
    assert last.scores == tuple(sum(e.points for e in scored if e.seat == seat) for seat in range(len(last.players)))
    assert Game.from_record(last.record()).position == last.position


def conceivable(game):
    """Moves of every kind by every seat, with each number up to one more than any legal move holds."""
    places = ["hive", "comb", "puddle", "branch", "nowhere", *game.ruleset.flower_places]
    most = game.group_bounds() or Group()
    most = Group(2, 2, 2) if game.step == "fist" else most
    groups = [Group(*counts) for counts in product(*(range(count + 1 + (count > 0)) for count in most))]
    groups += [Group(**{token: 1}) for token in Group._fields]
    yield from (Roll(dice) for dice in product(range(3), repeat=2))
    for seat in range(len(game.players) + 1):
        yield from (Pass(seat), *(Choose(seat, pile) for pile in range(3)))
        yield from (Assign(seat, *dice) for dice in product(range(3), repeat=2))
        many = seat in game.to_move
        yield from (kind(seat, group) for kind in (Propose, Trim, Cut, Fist) for group in groups[: None if many else 2])
        for kind, step in ((Place, "work"), (Leave, "leave")):
            pairs = product(places, repeat=2)
            yield from (kind(seat, *pair) for pair in islice(pairs, None if many and game.step == step else 9))


@settings(max_examples=12)
@given(games(most=1, max_rounds=3))
def test_every_listed_move_is_accepted_and_no_other(history):
    for game in history[:: 1 + len(history) // 25]:
        listed = list(game.legal_moves())
        assert len(listed) == len(set(listed)) == game.count_moves()
        assert {move for move in conceivable(game) if game.refusal(move) is None} == set(listed)


@given(rulesets())
def test_a_ruleset_comes_back_from_its_toml(ruleset):
    assert Ruleset.from_bytes(ruleset.to_toml().encode()) == ruleset


def test_a_game_at_the_limits_of_the_format_is_played_and_replayed():
    *_, last = random_play(Game.new(5, largest_ruleset(), 1))
    assert Game.from_record(last.record()).scores == last.scores
