"""The ladder's bots at a table."""

import asyncio
import json
from contextlib import suppress

import psutil
import pytest

from bzzz import Game
from bzzz.bots import Pool, warm_up
from bzzz.bots.levels import NUMBERED
from bzzz.server.workers import queue
from bzzz.server.workers.service import JobService
from bzzz.tables.bots import Unfinished
from tests.server.playing import OPEN, RULES, Device, at_step, ok, play_until, refusal
from tests.server.test_workers import WORKER_SECONDS, has_numba
from tests.servers import Server, eventually


def bots_in(view):
    return [seat["bot"] for seat in view["seats"]]


def test_a_seat_takes_every_level_and_no_other_number(site):
    ana = Device.host(site, "Ana", OPEN, OPEN)
    assert set(NUMBERED) < set(ok(site.http.get("/api/server"))["bots"])
    for bot in NUMBERED:
        assert bots_in(ok(ana.request("PUT", "seats/1", json={"bot": bot}))) == [None, bot, None]
    assert bots_in(ok(ana.request("PUT", "seats/1", json={"bot": "nivel:2"}))) == [None, "level:2", None]
    for bot in ("difícil:500", "level:0", f"level:{len(NUMBERED) + 1}", "level", "hard:500"):
        assert refusal(ana.request("PUT", "seats/1", json={"bot": bot})) == (422, "unknown_bot")


@pytest.mark.slow
def test_the_lower_levels_play_while_the_compiler_stands_still_and_a_rematch_keeps_them(tmp_path):
    with Server(tmp_path, env={"BZZZ_CACHE": str(tmp_path / "cache")}) as server:
        ana = Device.host(server, "Ana", {"bot": NUMBERED[-2]}, OPEN, ruleset=RULES | {"game": {"max_rounds": 1}})
        ok(ana.post("start", bot="level:1"))
        play_until([ana], lambda _: any(entry.get("by") == "bot" for entry in ana.entries()), WORKER_SECONDS)
        workers = psutil.Process(server.process.pid).children
        (compiler,) = eventually(lambda: list(filter(has_numba, workers())), WORKER_SECONDS)
        compiler.suspend()
        end = play_until([ana], lambda view: view["compiling"] or at_step("over")(view), WORKER_SECONDS)
        assert not end["compiling"]
        assert not any(entry.get("substitute") for entry in ana.entries())
        rematch = Device(server, ok(ana.post("rematch"))["id"], ana.key)
        eventually(lambda: rematch.view()["guide"], WORKER_SECONDS)
        server.stop()
        assert bots_in(rematch.through(server.start()).view()) == [None, NUMBERED[-2], "level:1"]


@pytest.mark.slow
def test_one_worker_serves_a_move_a_hint_and_a_review_and_none_is_left_when_all_is_idle(monkeypatch):
    warm_up("hard")  # here, since a worker of low priority would get little of a busy machine
    game = Game.new(seed=1).roll()
    seat, record = game.to_move[0], json.dumps(game.play(next(game.legal_moves())).record()).encode()

    def workers():
        children = [each for each in psutil.Process().children() if each not in others]
        with suppress(psutil.Error):
            return {each for each in children if "--multiprocessing-fork" in each.cmdline()}
        return set(children)

    async def scene():
        await service.prepare(compile_bots=True)
        before = workers()
        move, substitute = await service.move("table", game, seat, "level:3", lambda: 0, pytest.fail)
        assert (game.refusal(move), substitute) == (None, None)
        for ask in (lambda: service.hint("table", game, seat), lambda: service.review(record)):
            while isinstance(answer := await ask(), Unfinished):
                assert answer.status == "working"
        assert (workers(), len(before)) == (before, 2)
        monkeypatch.setattr(queue, "IDLE_SECONDS", 0)
        await asyncio.to_thread(eventually, lambda: not workers())
        reported = []
        _, substitute = await service.move("table", game, seat, "hard", lambda: 0, lambda: reported.append(True))
        assert (substitute, reported) == (None, []), "loading from the cache is not compiling"

    others, service = psutil.Process().children(), JobService(Pool())
    with asyncio.Runner() as runner:
        try:
            runner.run(scene())
        finally:
            runner.run(service.stop())
