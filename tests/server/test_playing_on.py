"""Tables that play on from a position of a record, and the results of games against the ladder."""

import json
import random
import secrets

import pytest

from bzzz import Game, Ruleset
from bzzz.api.jobs import MOST_INHERITED_MOVES
from bzzz.bots import make_bot
from tests.server.playing import EASY, OPEN, RULES, Device, at_step, ok, play_until, refusal
from tests.server.storing import stored_changes
from tests.servers import Server


@pytest.fixture(scope="module")
def history():
    game = Game.new(["Ana", "Luis", "Marta"], Ruleset.from_json(RULES | {"game": {"max_rounds": 3}}), seed=1)
    bot, rng = make_bot("easy"), random.Random(1)
    while not game.over:
        game = game.roll() if game.step == "roll" else game.play(bot.choose(game.view(game.to_move[0]), rng))
    return list(game.history())


def play_on(site, game, *seats, **terms):
    return Device.host(site, *seats, ruleset=None, record=game.record(), **terms)


@pytest.mark.slow
def test_a_game_played_on_is_stored_undone_exported_and_rematched_like_any_other(history, tmp_path):
    game = next(game for game in history if (game.round, game.step) == (2, "propose"))
    with Server(tmp_path) as site:
        ana = play_on(site, game, "Ana", "Luis", "Sol")
        view = ana.view()
        assert (view["position"], view["can_undo"]) == (game.position.to_json(), False)
        assert [entry.get("by") for entry in ana.entries(2)] == ["record"] * len(game.moves)
        prompt = ana.move()["prompt"]
        entries = ana.entries()
        site.restart()
        assert ana.entries() == entries
        view = ok(ana.post("undo", prompt=prompt))
        assert (view["position"], view["can_undo"]) == (game.position.to_json(), False)
        view = play_until([ana], at_step("over"))
        played = Game.from_record(ok(ana.get("record")))
        assert (played.players, played.moves[: len(game.moves)]) == (("Ana", "Luis", "Sol"), game.moves)
        assert played.position.to_json() == view["position"]
        again = Device(site, ok(ana.post("rematch"))["id"], ana.key)
        assert (again.view()["position"]["round"], again.entries(2)[0]["by"]) == (1, "dice")


def test_the_cards_that_were_seen_stay_and_the_others_are_dealt_afresh(site, history):
    game = next(game for game in reversed(history) if game.step == "roll")
    deck = game.record()["deck"]
    seen, decks = len(deck) - game.position.deck, []
    assert game.ruleset.season.face_up < seen < len(deck) - 2
    for _ in range(4):
        table = play_on(site, game, EASY, EASY, EASY)
        play_until([table], at_step("over"))
        decks.append(tuple(ok(table.get("record"))["deck"]))
    assert {each[:seen] for each in decks} == {tuple(deck[:seen])}
    assert len(set(decks)) > 2


def test_friends_join_by_link_and_the_closed_fists_are_filled_anew(site, history):
    at = next(
        at
        for at, game in enumerate(history)
        if game.step == "fist" and not game.position.done and all(game.count_moves(seat) > 1 for seat in range(3))
    )
    ana = play_on(site, history[at + 2], "Ana", OPEN, OPEN)
    assert (ana.view()["position"], ana.view()["plays_on"]) == (None, history[at].round)
    ana.invite("Luis")
    view = ana.invite("Marta").view()
    assert (view["position"], view["plays_on"]) == (history[at].position.to_json(), None)
    assert ana.entries()[-1]["index"] == at - 1

    told = ok(site.http.post("/api/replay", json=history[at + 2].record()))
    assert Game.from_record(told).position == history[at].position
    assert told["deck"] != history[at].record()["deck"]


def test_a_first_move_is_the_hosts_own_and_can_be_taken_back(site, history):
    game = next(game for game in history if game.step == "propose")
    move = {"move": "propose", "seat": game.to_move[0], "group": {"queen": 1}}
    ana = play_on(site, game, "Ana", "Luis", "Marta", move=move)
    view = ana.view()
    assert view["position"] == game.play(move).position.to_json()
    assert ok(ana.post("undo", prompt=view["prompt"]))["position"] == game.position.to_json()


def test_what_cannot_be_played_on_is_refused_with_its_cause(site, history):
    game = next(game for game in history if game.step == "propose")
    move = {"move": "propose", "seat": game.to_move[0], "group": {}}

    def code(record, seats=({"name": "Ana"},) * 3, **terms):
        return refusal(site.http.post("/api/tables", json={"seats": seats, "record": record, **terms}))[1]

    assert code(history[-1].record()) == "record_over"
    assert code(game.record(), [EASY] * 4) == "record_players"
    assert code(game.record() | {"deck": []}) == "bad_file"
    assert code(game.record(), ruleset="standard") == code(None, move=move) == "malformed"
    assert code(game.record(), [EASY] * 3, move=move) == "not_your_seat"
    assert code(game.record(), move={"move": "roll", "dice": [1, 1]}) == "not_your_seat"
    illegal = move | {"group": {"queen": 2}}
    assert code(game.record(), move=illegal) == game.refusal(illegal).code

    long = Game.new(5, Ruleset.from_json(RULES | {"game": {"max_rounds": 100}}), seed=1)
    for _ in range(MOST_INHERITED_MOVES + 6):
        moves = long.legal_moves()
        long = long.play({"move": "pass", "seat": long.to_move[0]} if long.step == "work" else next(moves))
    assert code(long.record(), [EASY] * 5) == "record_too_long"


def test_a_position_of_a_record_answers_as_a_table_would(site, history):
    at = next(at for at, game in enumerate(history) if game.step == "fist" and game.count_moves(0) > 1)
    ana, record = play_on(site, history[at], "Ana", "Luis", "Marta"), history[-1].record()

    def ask(question, move, at=at):
        return site.http.post(f"/api/review/{question}", params={"at": at, "move": json.dumps(move)}, json=record)

    fist, illegal = {"move": "fist", "seat": 0, "group": {}}, {"move": "pass", "seat": 0}
    assert ok(ask("outlook", fist)) == ok(ana.post("outlook", move=fist)) != {}
    assert ok(ask("why-not", illegal)) == ok(ana.post("why-not", move=illegal)) != {"says": None}
    assert refusal(ask("outlook", fist, len(history) - 1)) == (422, "no_legal_move")
    assert refusal(ask("why-not", {"move": "sting"})) == (422, "malformed_move")


def test_a_table_that_a_browser_stored_goes_on_at_a_server_without_its_secrets(site):
    ana = Device.host(site, "Ana", "Luis", EASY, clock=600)
    before = play_until([ana], lambda view: view["position"]["round"] == 2 and view["guide"])
    saved = {"changes": stored_changes(site.database, ana.table), "key": secrets.token_hex(16)}
    made = ok(site.http.post("/api/restore", json=saved))
    assert ok(site.http.post("/api/restore", json=saved)) == made
    view = (restored := Device(site, made["id"], made["key"])).view()
    assert (view["position"], view["yours"], view["clock"]) == (before["position"], [0, 1], 600)
    assert [seat["name"] for seat in view["seats"]] == [seat["name"] for seat in before["seats"]]
    play_until([restored], at_step("over"))
    for broken in ({}, saved | {"changes": saved["changes"][1:]}, saved | {"changes": [1]}, saved | {"key": None}):
        assert refusal(site.http.post("/api/restore", json=broken)) == (409, "table_damaged")
