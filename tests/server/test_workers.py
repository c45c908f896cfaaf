"""What the workers do: bots, hints, reviews and uploaded files."""

import psutil
import pytest

from bzzz import Game, Ruleset
from bzzz.bots import warm_up
from bzzz.tables.event_log import POSITIONS_KEPT
from tests.data import SPRAWL
from tests.server.playing import EASY, RULES, Device, at_step, next_message, ok, play_until, refusal
from tests.servers import Server, eventually

# Workers give way to everything else, other tests included.
WORKER_SECONDS = 900


def has_numba(process):
    return any("llvmlite" in each.path for each in process.memory_maps())


def finished(ask):
    def done():
        answer = ask()
        assert answer.status_code == 200 or answer.json()["status"] in ("compiling", "working")
        return answer.status_code == 200 and answer.json()

    return eventually(done, WORKER_SECONDS)


@pytest.mark.slow
def test_on_a_first_run_a_table_says_that_its_bot_or_its_hint_is_compiling_and_no_other_table_waits(tmp_path):
    with Server(tmp_path, env={"BZZZ_CACHE": str(tmp_path / "cache")}) as server:
        process = psutil.Process(server.process.pid)
        play_until([Device.host(server, "Ana", EASY, {"bot": "random"})], at_step("over"))
        assert not any(map(has_numba, [process, *process.children()]))

        waiting = Device.host(server, *[{"bot": "hard"}] * 3)
        with waiting.socket() as socket:
            next_message(socket, lambda message: message.get("view", {}).get("compiling"))
        (compiler,) = filter(has_numba, process.children())
        assert compiler.nice() > process.nice() or process.nice() == 19
        compiler.suspend()
        play_until([Device.host(server, "Ana", EASY, EASY)], at_step("over"))
        assert refusal(server.http.post("/api/review", content=b"{}")) == (422, "bad_file")
        ana = Device.host(server, "Ana", "Luis", "Marta", hints=True)
        hint = ana.post("hint", seat=ana.view()["position"]["to_move"][0])
        assert (hint.status_code, hint.json()["status"]) == (202, "compiling")
        assert waiting.view()["compiling"]
        assert not any(entry.get("by") == "bot" for entry in waiting.entries())
        assert not has_numba(process)


@pytest.mark.slow
def test_a_game_goes_on_when_a_worker_dies(tmp_path):
    with Server(tmp_path) as server:
        ana = Device.host(server, "Ana", EASY, EASY)
        play_until([ana], at_step("work"))
        for worker in psutil.Process(server.process.pid).children():
            worker.kill()
        play_until([ana], at_step("over"))


def test_a_compiled_bot_plays_and_the_coach_hints_and_reviews(site):
    warm_up("hard")  # here, since a worker of low priority would get little of a busy machine
    ana = Device.host(site, "Ana", {"bot": "hard"}, EASY, ruleset=RULES | {"game": {"max_rounds": 1}})
    view = eventually(lambda: (view := ana.view())["guide"] and view, WORKER_SECONDS, every=0.5)
    assert refusal(ana.post("hint", seat=1)) == (403, "not_your_seat")
    assert refusal(ana.get("review")) == (409, "not_over")
    hint = finished(lambda: ana.post("hint", seat=0))
    assert (hint["prompt"], hint["says"]["key"] in site.http.get("/locales/es.json").json()) == (view["prompt"], True)
    ok(ana.post("moves", prompt=hint["prompt"], move=hint["move"]))
    play_until([ana], at_step("over"), WORKER_SECONDS)
    assert refusal(ana.post("hint", seat=0)) == (409, "not_your_turn")
    review, record = finished(lambda: ana.get("review")), ana.get("record")
    assert (len(review["chances"]), len(review["decisions"])) == (len(record.json()["moves"]) + 1, 3)
    assert finished(lambda: site.http.post("/api/review", content=record.text.encode("utf-16"))) == review
    assert finished(lambda: ana.get("review", chart=True)) == {"chances": review["chances"]}
    assert "worker failed" not in site.output


def test_there_are_no_hints_among_people_unless_the_table_allows_them(site):
    assert refusal(Device.host(site, "Ana", "Luis", EASY).post("hint", seat=0)) == (403, "no_hints")


def test_an_uploaded_record_is_told_as_its_table_told_it(site):
    table = Device.host(site, EASY, EASY, EASY)
    play_until([table], at_step("over"))
    record = table.get("record")
    for encoding in ("gzip", "identity"):
        told = ok(site.http.post("/api/replay", content=record.content, headers={"Accept-Encoding": encoding}))
        assert [entry["events"] for entry in told["entries"]] == [entry["events"] for entry in table.entries(1)]
        for key, kept in (("order", 0), ("to_answer", 0), ("snapshots", -POSITIONS_KEPT)):
            live = [entry.get(key) for entry in table.entries(1)[kept:]]
            assert any(live)
            assert [entry.get(key) for entry in told["entries"][kept:]] == live
        positions = [game.position.to_json() for game in Game.from_record(record.json()).history()]
        assert [entry["position"] for entry in told["entries"]] == positions


def test_an_uploaded_ruleset_is_read_as_people_write_it_and_all_its_faults_come_at_once(site):
    text = SPRAWL.read_text(encoding="utf-8")
    checked = ok(site.http.post("/api/rulesets/check", content=text.replace("\n", "\r\n").encode("utf-16")))
    assert Ruleset.from_json(checked["ruleset"]) == Ruleset.from_bytes(checked["toml"].encode()) == Ruleset.load(SPRAWL)
    wrong = text.replace("cells", "cels").replace("max_rounds = ", "max_rounds = -").encode()
    answer = site.http.post("/api/rulesets/check", content=wrong)
    assert refusal(answer) == (422, "bad_file")
    assert [fault["where"] for fault in answer.json()["error"]["faults"]] == ["comb.cels", "game.max_rounds"]


@pytest.mark.slow
def test_somebody_who_is_there_gets_a_hint_before_abandoned_tables_get_their_moves(tmp_path):
    warm_up("hard")
    with Server(tmp_path) as server:
        abandoned = [Device.host(server, "Ana", *[{"bot": "hard"}] * 4, ruleset=RULES, clock=1) for _ in range(12)]
        ana = Device.host(server, "Ana", "Luis", "Marta", hints=True)
        eventually(lambda: all(len(table.spectator().entries()) > 4 for table in abandoned), WORKER_SECONDS, every=0.5)
        finished(lambda: ana.post("hint", seat=ana.view()["position"]["to_move"][0]))
        assert all(table.spectator().view()["position"]["round"] < 3 for table in abandoned)


@pytest.mark.slow
def test_a_table_says_when_another_bot_had_to_move_for_one_of_its_own(tmp_path):
    with Server(tmp_path, env={"BZZZ_CACHE": str(tmp_path / "cache")}) as server:
        table = Device.host(server, *[{"bot": "hard"}] * 3)
        view = eventually(lambda: (view := table.view())["compiling"] and view, WORKER_SECONDS)
        assert [seat["substitute"] for seat in view["seats"]] == [None] * 3
        for worker in filter(has_numba, psutil.Process(server.process.pid).children()):
            worker.kill()
        (seat,) = view["position"]["to_move"]
        eventually(lambda: table.view()["seats"][seat]["substitute"] == "easy")
        server.restart()
        assert table.view()["seats"][seat]["substitute"] == "easy"
        assert [entry.get("substitute") for entry in table.entries() if entry.get("by") == "bot"] == ["easy"]
