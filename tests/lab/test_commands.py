import json
import subprocess
import sys

import pytest

from bzzz import BzzzError, Game
from bzzz.lab.workshop import updates
from tests.commands import bzzz, bzzz_here
from tests.data import DUEL, STANDARD
from tests.lab.studies import played, variant

QUICK = ("--bots", "random", "--games", 200, "--seed", 3, "--jobs", 1)


def test_a_study_says_whose_games_these_are_and_how_much_a_stronger_bot_wins():
    told = bzzz_here("simulate", "--rules", DUEL, *QUICK, "--stronger", "easy", "--details", "--lang", "es").stdout
    assert "200 partidas de «duel» con 2 jugadores, con la semilla 3." in told
    assert "Son partidas de bots, con random en todos los asientos" in told
    skill = next(line for line in told.splitlines() if line.startswith("Victorias de un bot más fuerte"))
    assert float(skill.split()[6].replace(",", ".")) > 90


def test_a_comparison_gives_its_differences_and_both_sides_files(tmp_path):
    flags = ("--set", "comb.prizes=[10,4]", *QUICK, "--games", 30, "--json", "--records", tmp_path)
    result = json.loads(bzzz_here("compare", STANDARD, *flags).stdout)
    assert result["changes"] == [{"key": "comb.prizes", "a": [8, 4], "b": [10, 4]}]
    for each in result["differences"]:
        assert each["low"] < each["b"] - each["a"] < each["high"]
        assert each["significant"] == (each["low"] > 0 or each["high"] < 0)
    changed = {each["metric"] for each in result["differences"] if each["significant"]}
    assert "comb.pay" in changed
    assert "rounds" not in changed
    assert changed == {finding["metric"] for finding in result["findings"]}
    a, b = (Game.load(tmp_path / f"{side}-0000030.json") for side in "ab")
    assert a.moves == b.moves
    assert b.ruleset.comb.prizes == (10, 4)


def test_a_comparison_says_what_it_could_not_tell_apart():
    told = bzzz_here("compare", DUEL, "--rules", DUEL, *QUICK, "--details").stdout
    assert "- The change makes no difference that matters." in told
    assert "Smallest visible change" in told


@pytest.mark.parametrize("command", ["simulate", "arena"])
def test_a_plain_install_simulates_and_names_the_extra_that_a_report_needs(tmp_path, command):
    hide = "import sys; sys.modules.update(dict.fromkeys(['jinja2', 'optuna', 'distributed', 'scipy', 'matplotlib']))"
    program = [sys.executable, "-c", f"{hide}; from bzzz.cli import main; main()", command, *map(str, QUICK)]
    plain = subprocess.run([*program, "--games", "4", "--json"], capture_output=True, text=True, check=True)
    assert sum(json.loads(plain.stdout)["wins"]) == pytest.approx(4)
    report = subprocess.run([*program, "--report", tmp_path / "x.html"], capture_output=True, text=True, check=False)
    assert "bzzz[lab]" in report.stderr


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["simulate", "--bots", "easy,random", "--players", 3], "2 bots for 3 players"),
        (["simulate", "--bots", "eazy"], '"easy"'),
        (["simulate", "--rules", DUEL, "--players", 4], '"duel"'),
        (["simulate", "--csv", "missing/games.csv"], "missing/games.csv"),
        (["simulate", "--report", "."], "folder"),
        (["simulate", "--bots", "easy,random,easy", "--stronger", "hard"], "--stronger"),
        (["compare"], "--set"),
        (["compare", STANDARD, DUEL], '"duel"'),
    ],
)
def test_a_mistake_is_told_before_any_game_is_played(tmp_path, arguments, message):
    done = bzzz_here(*arguments, "--games", 10**9, cwd=tmp_path)
    assert (done.returncode, done.stdout) == (1, "")
    assert message in done.stderr
    assert list(tmp_path.iterdir()) == []


def test_a_malformed_address_of_a_cluster_is_refused():
    done = bzzz("simulate", "--scheduler", "tcp://127.0.0.1:port", "--games", 10**9)
    assert (done.returncode, done.stdout, "No Dask scheduler" in done.stderr) == (1, "", True)


def test_the_workshops_comparison_ends_with_a_report_and_its_findings():
    request = {"a": variant().to_json(), "b": variant("comb.prizes=[20,4]").to_json(), "players": 3, "language": "es"}
    first, *_, last = updates(request | {"bots": "random", "games": 100})
    assert (first["status"], first["games"], first["html"]) == ("compiling", 0, None)
    assert (last["status"], last["games"], last["total"]) == ("done", 100, 100)
    assert "Panal (parte de los puntos): sube" in last["html"]
    assert last["answer"]["changes"] == ["Los premios en el panal son 20/4 en vez de 8/4."]
    assert all(each["text"] in last["html"] for each in last["answer"]["sentences"])


def test_the_workshop_sweeps_a_number_under_several_keys_against_the_rulesets_own_value():
    ruleset = variant("comb.later=[{cells=4,prizes=[8,4]}]")
    sweep = {"label": "First prize", "keys": ["comb.prizes.0", "comb.later.0.prizes.0"], "values": [90, 90]}
    request = {"b": ruleset.to_json(), "players": 3, "language": "en", "bots": "random", "games": 100, "seed": 1}
    *_, last = updates(request | {"sweep": sweep})
    chart, effect = last["answer"]["sentences"]
    assert [row["label"] for row in chart["picture"]["rows"]] == ["8", "90"]
    assert effect["text"].startswith("At 90: new problem")
    assert [each["prizes"][0] for each in effect["examples"][0]["record"]["ruleset"]["comb"]["later"]] == [90]
    with pytest.raises(BzzzError, match="other than the present one"):
        next(updates(request | {"sweep": sweep | {"values": [8]}}))


def test_a_replay_shows_each_hand_after_the_share_out(tmp_path):
    (game := played(1)).save(tmp_path / "game.json")
    shared = next(each for each in game.history() if each.step == "work")
    seat, player = max(enumerate(shared.position.players), key=lambda each: each[1].workers)
    told = bzzz_here("replay", tmp_path / "game.json").stdout.splitlines()
    assert f"{player.workers} worker" in next(line for line in told if f"{game.players[seat]} holds" in line)
