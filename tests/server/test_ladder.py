"""The ladder's bots at a table."""

import asyncio

import psutil
import pytest

from bzzz import Game
from bzzz.bots import Pool, warm_up
from bzzz.bots.levels import NUMBERED
from bzzz.coach.review import warm_up_review
from bzzz.server.workers.service import JobService, Unfinished
from tests.server.playing import OPEN, RULES, Device, at_step, ok, play_until, refusal
from tests.server.test_workers import WORKER_SECONDS, finished, has_numba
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
def test_the_ladder_plays_and_hints_while_the_compiler_stands_still_and_a_rematch_keeps_its_levels(tmp_path):
    with Server(tmp_path, env={"BZZZ_CACHE": str(tmp_path / "cache")}) as server:
        ana = Device.host(server, "Ana", {"bot": NUMBERED[-1]}, OPEN, ruleset=RULES | {"game": {"max_rounds": 1}})
        ok(ana.post("start", bot="level:1"))
        view = eventually(lambda: (view := ana.view())["guide"] and view, WORKER_SECONDS)
        hint = finished(lambda: ana.post("hint", seat=0))
        workers = psutil.Process(server.process.pid).children
        (compiler,) = eventually(lambda: list(filter(has_numba, workers())), WORKER_SECONDS)
        compiler.suspend()
        ok(ana.post("moves", prompt=view["prompt"], move=hint["move"]))
        end = play_until([ana], lambda view: view["compiling"] or at_step("over")(view), WORKER_SECONDS)
        assert not end["compiling"]
        assert not any(entry.get("substitute") for entry in ana.entries())
        rematch = Device(server, ok(ana.post("rematch"))["id"], ana.key)
        eventually(lambda: rematch.view()["guide"], WORKER_SECONDS)
        assert "move" in finished(lambda: rematch.post("hint", seat=0))
        server.stop()
        assert bots_in(rematch.through(server.start()).view()) == [None, NUMBERED[-1], "level:1"]


@pytest.mark.slow
def test_once_it_is_compiled_the_ladder_starts_no_worker_to_run_uncompiled():
    warm_up_review()  # here, since a worker of low priority would get little of a busy machine
    warm_up("medium")
    game = Game.new(seed=1).roll()

    async def new_workers():
        service = JobService(Pool())
        try:
            await service.prepare(compile_bots=True)
            before = set(psutil.Process().children())
            move, substitute = await service.move("table", game, game.to_move[0], "level:3", lambda: 0, lambda: None)
            assert (game.refusal(move), substitute) == (None, None)
            while isinstance(hint := await service.hint("table", game, game.to_move[0]), Unfinished):
                assert hint.status == "working"
            return set(psutil.Process().children()) - before
        finally:
            await service.stop()

    assert not asyncio.run(new_workers())
