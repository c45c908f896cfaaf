import copy
import gc
import pickle
import random
import subprocess
import sys
from collections import Counter

import numpy as np
import pyspiel
import pytest
from open_spiel.python.algorithms import ismcts, mcts, outcome_sampling_mccfr
from open_spiel.python.observation import INFO_STATE_OBS_TYPE, make_observation

from bzzz import Game, IllegalMove, Roll, Ruleset
from bzzz.envs import bzzz_v0, openspiel
from bzzz.game.ruleset.lint import warnings_for
from bzzz.game.ruleset.model import BUNDLED
from examples import solve
from tests.data import STANDARD
from tests.envs.playing import SETTINGS, turns


def load(**parameters):
    return pyspiel.load_game("python_bzzz", parameters)


def moments(state, seed=0):
    rng = random.Random(seed)
    while not state.is_terminal():
        yield state
        state.apply_action(rng.choice(state.legal_actions()))


@pytest.mark.slow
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
            assert other.information_state_tensor(seat) == state.information_state_tensor(seat)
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


def test_the_information_state_holds_the_observation_the_seat_and_the_latest_moves():
    state, _ = third_fist()
    seen, moves = make_observation(state.get_game(), INFO_STATE_OBS_TYPE), state.record()["moves"][::-1][:48]
    seen.set_from(state, 1)
    assert seen.tensor.tolist() == state.information_state_tensor(1)
    assert seen.dict["observation"].tolist() == state.observation_tensor(1)
    assert seen.dict["seat"].tolist() == [0, 1, 0, 0]
    kinds = ["roll", "assign", "propose", "trim", "pass", "cut", "choose", "place", "fist", "leave"]
    places = [*state.get_game().encoding.ruleset.flower_places, "comb", "branch", "puddle", "hive"]
    for row, move in enumerate(moves):
        assert seen.dict["move_kinds"][row].tolist() == [kind == move["move"] for kind in kinds]
        assert seen.dict["move_seats"][row].tolist() == [seat == move.get("seat") for seat in (1, 2, 3, 0)]
        assert seen.dict["move_places"][row].tolist() == [name in (move.get("from"), move.get("to")) for name in places]
        if "group" in move:
            assert seen.dict["move_counts"][row].sum() * 8 == (sum(move["group"].values()) if row != 1 else 0)


def test_on_the_tiny_ruleset_the_tensor_forgets_nothing_and_adds_nothing():
    waiting, pairs = [load(ruleset="tiny").new_initial_state()], set()
    while waiting:
        state = waiting.pop()
        waiting += map(state.child, state.legal_actions())
        if state.is_player_node():
            pairs.add((state.information_state_string(), np.float32(state.information_state_tensor()).tobytes()))
    assert len(pairs) == len(dict(pairs)) == len({tensor for _, tensor in pairs}) > 1000


def test_the_tiny_ruleset_is_sound_and_is_not_offered_to_players():
    assert not warnings_for(Ruleset.load("Tiny")) and "tiny" not in BUNDLED


def test_cfr_solves_the_tiny_ruleset():
    found = solve.solve(load(ruleset="tiny"), 100)
    assert found[1] > 0.3 > found[10] > 0.005 > found[100] >= 0


@pytest.mark.slow
def test_a_best_response_always_beats_easy_on_the_tiny_ruleset():
    assert solve.exploitability(load(ruleset="tiny"), "easy", samples=2) == pytest.approx(1)


def test_outcome_sampling_runs_on_a_short_game():
    short = Ruleset.from_json(Ruleset.load(STANDARD).to_json() | {"game": {"max_rounds": 3}})
    game = openspiel.load_game(ruleset=short)
    solver = outcome_sampling_mccfr.OutcomeSamplingSolver(game)
    with np.errstate(invalid="raise", divide="raise", over="raise"):
        solver.iteration()
    assert len(solver._infostates) > 100


@pytest.mark.parametrize("name", ["a,b=(c).toml", "ñ [Game]\n#.toml" if sys.platform != "win32" else "ñ.toml", "1.5"])
def test_a_game_and_its_state_outlive_a_file_of_any_name(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    ruleset = Ruleset.from_json(Ruleset.load("duel").to_json() | {"name": "a,b=(c)\n[State]"})
    (tmp_path / name).write_text(ruleset.to_toml(), encoding="utf-8")
    game = load(ruleset=name, reward="margin")
    (tmp_path / name).unlink()
    state = next(state for state in moments(game.new_initial_state()) if len(state.history()) == 30)
    games = [pyspiel.load_game(str(game)), pickle.loads(pickle.dumps(game)), copy.copy(game), copy.deepcopy(game)]
    assert all(str(each) == str(game) and each.encoding.ruleset == ruleset for each in games)
    twins = [
        pyspiel.deserialize_game_and_state(pyspiel.serialize_game_and_state(game, state))[1],
        game.deserialize_state(state.serialize()),
        pickle.loads(pickle.dumps(state)),
        copy.copy(state),
        copy.deepcopy(state),
    ]
    del game, games
    gc.collect()
    for each in (*twins, state):
        list(moments(each.clone().resample_from_infostate(0, random.random)))
        list(moments(each))
    assert all((twin.record(), twin.returns()) == (state.record(), state.returns()) for twin in twins)


def test_a_ruleset_object_reaches_another_process():
    ruleset = Ruleset.from_json(Ruleset.load("duel").to_json() | {"name": "mine"})
    state = openspiel.load_game(np.int64(2), ruleset).new_initial_state()
    script = "import pickle, sys; print(pickle.load(sys.stdin.buffer).get_game().encoding.ruleset.name)"
    done = subprocess.run([sys.executable, "-c", script], input=pickle.dumps(state), capture_output=True, check=True)
    assert done.stdout.strip() == b"mine"
    with pytest.raises(ValueError, match="damaged"):
        load(ruleset=state.get_game().get_parameters()["ruleset"][:-9])
