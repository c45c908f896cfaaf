import copy
import pickle
import random
from collections import Counter

import numpy as np
import pyspiel
import pytest
from open_spiel.python.algorithms import ismcts, mcts

import bzzz.envs.openspiel  # noqa: F401
from bzzz import Game, IllegalMove, Roll, Ruleset
from bzzz.envs import bzzz_v0
from tests.data import STANDARD
from tests.envs.playing import SETTINGS, turns


def load(**parameters):
    return pyspiel.load_game("python_bzzz", parameters)


def moments(state, seed=0):
    rng = random.Random(seed)
    while not state.is_terminal():
        yield state
        state.apply_action(rng.choice(state.legal_actions()))


@SETTINGS
def test_it_passes_openspiels_random_simulation(setting):
    pyspiel.random_sim_test(load(**setting), num_sims=2, serialize=True, verbose=False)


def test_it_passes_with_margins_too():
    pyspiel.random_sim_test(load(reward="margin"), num_sims=1, serialize=False, verbose=False)


@SETTINGS
def test_it_shows_and_pays_what_the_aec_environment_does_and_replays_to_the_same_scores(setting):
    env, state = bzzz_v0.env(**setting, reward="margin"), load(**setting, reward="margin").new_initial_state()
    env.reset(seed=3)
    played = [(env.agent_selection, seen, action) for seen, action in turns(env, random.Random(0))]
    record = env.record()
    outcomes = {
        "start": iter([record["start"]]),
        "card": iter(record["deck"]),
        "roll": (f"{move.dice[0]} {move.dice[1]}" for move in env.game.moves if isinstance(move, Roll)),
    }

    def follow_chance():
        while state.is_chance_node():
            kind = state.action_to_string(state.legal_actions()[0]).split()[0]
            state.apply_action(state.string_to_action(f"{kind} {next(outcomes[kind])}"))

    for agent, seen, action in played:
        follow_chance()
        assert agent == f"player_{state.current_player()}"
        assert state.legal_actions_mask() == seen["action_mask"].tolist()
        assert state.observation_tensor() == seen["observation"].tolist()
        state.apply_action(np.int32(action))
    follow_chance()
    assert state.is_terminal() and state.returns() == list(env.rewards.values())
    replayed = Game.from_record(state.record())
    assert replayed.over and replayed.scores == env.game.scores and replayed.moves == env.game.moves


def test_chance_follows_the_dice_and_the_unseen_cards():
    state = load(ruleset=str(STANDARD)).new_initial_state()
    for outcomes in (4, 16, 15):
        assert [odds for _, odds in state.chance_outcomes()] == [1 / outcomes] * outcomes
        state.apply_action(state.legal_actions()[0])
    rolls = {state.action_to_string(action): odds for action, odds in state.chance_outcomes()}
    assert (rolls["roll 2 4"], rolls["roll 4 5"], sum(rolls.values())) == pytest.approx((1 / 36, 4 / 36, 1))


def third_fist():
    """Seats 0 and 1 have closed their fists, and seat 0 had a choice of at least six."""
    for state in moments(load().new_initial_state()):
        if state.current_player() == 2 and "?" in state.information_state_string(2):
            game = Game.from_record(state.record())
            player = game.position.players[0]
            if 6 <= (fists := (player.white + 1) * (player.yellow + 1) * (player.lilac + 1)) <= 12:
                return state, fists
    raise AssertionError("the game ended first")


def test_resampling_keeps_what_a_player_knows_and_makes_up_every_other_fist():
    (state, choices), rng, fists = third_fist(), random.Random(0), Counter()
    before = str(state)
    for _ in range(60):
        other = state.resample_from_infostate(1, rng.random)
        for seat in (1, 2, 3):
            assert other.information_state_string(seat) == state.information_state_string(seat)
            assert other.observation_string(seat) == state.observation_string(seat)
        assert len(other.history()) == len(state.history()) and other.legal_actions() == state.legal_actions()
        fists[other.information_state_string(0)] += 1
    assert len(fists) == choices and str(state) == before


def test_a_made_up_fist_does_not_depend_on_the_true_one():
    state, _ = third_fist()
    worlds = [state.resample_from_infostate(2, lambda draw=draw: draw) for draw in (0.0, 1.0)]
    assert str(worlds[0]) != str(worlds[1])
    assert len({str(world.resample_from_infostate(2, random.Random(1).random)) for world in worlds}) == 1


def test_opened_fists_are_known_to_all():
    state, _ = third_fist()
    for moment in moments(state):
        if moment.current_player() not in (2, 3):
            break
    assert state.information_state_string(3) == f"seat 3\n{state}"


@pytest.mark.parametrize("search", [mcts.MCTSBot, ismcts.ISMCTSBot])
def test_openspiels_python_searches_play_a_whole_game(search, tmp_path):
    short = Ruleset.from_json(Ruleset.load(STANDARD).to_json() | {"game": {"max_rounds": 2}})
    (tmp_path / "short.toml").write_text(short.to_toml(), encoding="utf-8")
    game, rng = load(players=3, ruleset=str(tmp_path / "short.toml")), np.random.RandomState(0)
    bot = search(game, uct_c=1.5, max_simulations=6, evaluator=mcts.RandomRolloutEvaluator(1, rng), random_state=rng)
    state = game.new_initial_state()
    while not state.is_terminal():
        state.apply_action(rng.choice(state.legal_actions()) if state.is_chance_node() else bot.step(state))
    assert Game.from_record(state.record()).over


@pytest.mark.parametrize(
    "copier", [lambda state: state.clone(), copy.deepcopy, lambda s: pickle.loads(pickle.dumps(s))]
)
def test_a_copy_goes_its_own_way(copier):
    state, _ = third_fist()
    twin, before = copier(state), str(state)
    list(moments(twin))
    assert twin.is_terminal() and str(state) == before
    list(moments(state))
    assert state.record() == twin.record()


def test_an_illegal_action_is_refused_for_players_and_for_chance():
    for number, state in enumerate(moments(load().new_initial_state())):
        before = state.history()
        with pytest.raises(IllegalMove):
            state.apply_action(min(set(range(200)) - set(state.legal_actions())))
        assert state.history() == before
        if number == 50:
            break
