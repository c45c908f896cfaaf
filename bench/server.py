"""The server: how soon it starts, 500 live tables, and a move's cost late in a game and in a full database."""

import asyncio
import gc
import json
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Awaitable, Callable, Sequence
from contextlib import ExitStack, suppress
from functools import partial
from importlib import import_module
from pathlib import Path
from statistics import median, quantiles
from typing import Any, NamedTuple

import uvloop

from bench.report import figure
from bench.server_load import GameOver, HttpConnection, Played, Players, Stored, played, store, store_finished, turns_of
from bzzz import Ruleset
from bzzz.server.network import allow_many_sockets

servers: Any = import_module("tests.servers")
push_service: Any = import_module("tests.push_service")
playing: Any = import_module("tests.server.playing")
psutil: Any = import_module("psutil")

TABLES = 500
PERIOD = 2
MOVES_EACH = 10
CHAT_PERIOD = 10
ABSENT_TABLES = 10
STORED_GAMES = 100_000
# "The same" allows for the noise between two medians.
SAME = 1.15
IDLE_SECONDS = 600
# All the clients come from one address.
NO_LIMITS = ("--max-requests", 0, "--max-tables", 0, "--max-sockets", 0)

EMPTY_ROUTE = """
import sys, uvicorn
from starlette import applications, responses, routing
async def empty(request):
    return responses.JSONResponse({})
app = applications.Starlette(routes=[routing.Route("/", empty, methods=["POST"])])
uvicorn.run(app, port=int(sys.argv[1]), log_level="error", timeout_keep_alive=75)
"""


class Load(NamedTuple):
    seconds: list[float]
    rate: float
    cpu_each: float

    @property
    def p99(self) -> float:
        return quantiles(self.seconds, n=100)[98] * 1000

    def report(self, name: str, unit: str) -> None:
        figure(f"{name}: median", f"{median(self.seconds) * 1000:.1f} ms")
        figure(f"{name}: server's CPU, at {self.rate:.0f} a second", f"{self.cpu_each * 1000:.2f} ms a {unit}")


async def paced(pid: int, acts: Sequence[Callable[[], Awaitable[float]]], times: int = MOVES_EACH) -> Load:
    """Each acts every PERIOD seconds, at a phase of its own. Time lost by starting late counts too."""
    seconds: list[float] = []
    process, began = psutil.Process(pid), time.perf_counter()

    async def keep_acting(act: Callable[[], Awaitable[float]], phase: float) -> None:
        for turn in range(times):
            due = began + phase + turn * PERIOD
            await asyncio.sleep(due - time.perf_counter())
            with suppress(GameOver):
                seconds.append(max(time.perf_counter() - due, 0) + await act())

    cpu, rng = sum(process.cpu_times()[:2]), random.Random(2)
    gc.disable()  # the clients' pauses are not the server's
    await asyncio.gather(*(keep_acting(act, rng.random() * PERIOD) for act in acts))
    gc.enable()
    rate = len(seconds) / (time.perf_counter() - began)
    return Load(seconds, rate, (sum(process.cpu_times()[:2]) - cpu) / len(seconds))


def first_page(folder: Path) -> None:
    seconds = []
    for run in range(5):
        server = servers.Server(folder, database=folder / f"new-{run}.sqlite")
        began = time.perf_counter()
        with server:
            for path in ("/", "/static/boot.js", "/locales/en.json"):
                server.http.get(path).raise_for_status()
            seconds.append(time.perf_counter() - began)
    figure(
        "from the command to the first page, with a new database",
        f"{median(seconds):.2f} s",
        "under 2 s",
        median(seconds) < 2,
    )


def megabytes_of(server: Any) -> float:
    process = psutil.Process(server.process.pid)
    return float(sum(each.memory_info().rss for each in (process, *process.children(recursive=True))) / 1e6)


def idle(folder: Path) -> None:
    """Measures what a server holds and writes when fresh, after a hint and a review, and after ten idle minutes."""
    with servers.Server(folder, database=folder / "idle.sqlite") as server:
        table = playing.Device.host(server, "Ana", playing.EASY, playing.EASY)
        table.move(playing.play_until([table], lambda view: view["guide"]))
        fresh = megabytes_of(server)
        playing.play_until([table], lambda view: view["guide"])
        servers.eventually(lambda: table.post("hint", seat=0).status_code == 200)
        playing.play_until([table], playing.at_step("over"))
        servers.eventually(lambda: table.get("review").status_code == 200)
        busy, process = megabytes_of(server), psutil.Process(server.process.pid)
        time.sleep(IDLE_SECONDS / 10)
        before = process.io_counters().write_bytes
        time.sleep(IDLE_SECONDS * 9 / 10)
        written, after = process.io_counters().write_bytes - before, megabytes_of(server)
    name = "memory when fresh / after a hint and a review / ten idle minutes later"
    figure(name, f"{fresh:.0f} / {busy:.0f} / {after:.0f} MB", "within a quarter of fresh", after <= 1.25 * fresh)
    figure("an idle server writes", f"{written / 1e6 / (IDLE_SECONDS * 0.9) * 86_400:.1f} MB a day")


async def empty_route() -> None:
    async def call(connection: HttpConnection) -> float:
        began = time.perf_counter()
        await connection.post("/", "", {})
        return time.perf_counter() - began

    port = servers.free_port()
    with subprocess.Popen([sys.executable, "-c", EMPTY_ROUTE, str(port)]) as process:
        try:
            servers.eventually(lambda: any(each.laddr for each in psutil.Process(process.pid).net_connections()))
            await asyncio.sleep(0.5)
            connections = [await HttpConnection().open(port) for _ in range(TABLES)]
            load = await paced(process.pid, [partial(call, connection) for connection in connections])
        finally:
            process.terminate()
    figure("an empty Starlette route: 99% answered within", f"{load.p99:.1f} ms")
    load.report("an empty Starlette route", "request")


async def seated(port: int, tables: Sequence[Stored], rng: random.Random) -> list[Players]:
    return [await Players(table, rng).sit(port) for table in tables]


async def keep_chatting(group: Players, phase: float) -> None:
    await asyncio.sleep(phase)
    while True:
        await group.say()
        await asyncio.sleep(CHAT_PERIOD)


async def live_tables(name: str, aim: int, folder: Path, url: str, games: Sequence[Played], rng: random.Random) -> None:
    """The tables are at every stage of their games, as they would be."""
    stages = [(game, rng.choice(turns_of(game)[: -4 * MOVES_EACH])) for game in rng.choices(games, k=TABLES)]
    tables = store(url, stages)
    with servers.Server(folder, *NO_LIMITS, database=url) as server:
        groups = await seated(server.port, tables, rng)
        chatting = [asyncio.create_task(keep_chatting(group, rng.random() * CHAT_PERIOD)) for group in groups]
        load = await paced(server.process.pid, [group.move for group in groups])
        for task in chatting:
            if not task.cancel():
                task.result()
        megabytes = megabytes_of(server)
        for group in groups:
            group.leave()
    name = f"{TABLES} tables that chat, {name}"
    figure(f"{name}: 99% of moves reach everyone within", f"{load.p99:.1f} ms", f"under {aim} ms", load.p99 < aim)
    figure(f"{name}: memory, with its worker", f"{megabytes:.0f} MB", "under 500 MB", megabytes < 500)
    load.report(name, "move")


async def under_abuse(folder: Path, games: Sequence[Played], rng: random.Random) -> None:
    """Measures moves beside an abuser whom no limit by address holds back."""
    largest = import_module("tests.strategies").largest_ruleset().to_json()
    faulty = largest | {"cards": [{"kind": "direct"} | {f"point-{key}": 1 for key in range(120)}] * 100}
    bots = {"seats": [{"bot": "easy"}] * 5, "ruleset": largest}
    upload = json.dumps(bots | {"ruleset": faulty}).encode()
    url = f"sqlite:///{folder / 'abuse.sqlite'}"
    tables = store(url, [(game, turns_of(game)[0]) for game in [*games] * 10])

    async def keep_uploading(connection: HttpConnection) -> None:
        while True:
            await connection.post("/api/tables", "", upload, 422)

    with servers.Server(folder, *NO_LIMITS, database=url) as server:
        groups, connection = await seated(server.port, tables, rng), await HttpConnection().open(server.port)
        for _ in range(200):
            await connection.post("/api/tables", "", bots, 201)
        uploading = asyncio.create_task(keep_uploading(connection))
        load = await paced(server.process.pid, [group.move for group in groups], times=5)
        if not uploading.cancel():
            uploading.result()
        for group in groups:
            group.leave()
    figure(
        "beside 200 tables of bots and huge uploads: 99% within", f"{load.p99:.1f} ms", "under 100 ms", load.p99 < 100
    )


async def beside_a_hanging_push_service(folder: Path, games: Sequence[Played], rng: random.Random) -> None:
    """Each server also has tables of absent people, whose clocks bring a turn a second. Only one's are pushed."""
    with push_service.PushService() as service, ExitStack() as stack:
        sides = []
        for name in ("plain", "pushing"):
            url = f"sqlite:///{folder / name}.sqlite"
            tables = store(url, [(game, turns_of(game)[0]) for game in [*games] * 4])
            server = stack.enter_context(
                servers.Server(folder, *NO_LIMITS, "--push-service", service.url, database=url)
            )
            for _ in range(ABSENT_TABLES):
                made = server.http.post("/api/tables", json={"seats": [{"name": "Ana"}] * 3, "clock": 1}).json()
                if name == "pushing":
                    body = service.browser(server.http.get("/api/push").json()["key"], None).subscription
                    headers = {"Authorization": f"Bearer {made['key']}"}
                    server.http.put(f"/api/tables/{made['id']}/push", json=body, headers=headers).raise_for_status()
            sides.append(await seated(server.port, tables, rng))
        servers.eventually(lambda: len(service.paths) >= ABSENT_TABLES)
        await compared("a move while a push service hangs / with no pushes", *sides)


async def compared(name: str, first: Sequence[Players], second: Sequence[Players]) -> None:
    """A round at each table, taking turns between the two kinds so that both meet the same noise."""
    seconds: tuple[list[float], list[float]] = ([], [])
    for pair in zip(first, second, strict=True):
        rounds = [group.position["round"] for group in pair]
        while all(
            each.position["to_move"] and each.position["round"] == at for each, at in zip(pair, rounds, strict=True)
        ):
            for times, group in zip(seconds, pair, strict=True):
                times.append(await group.move())
        for group in pair:
            group.leave()
    before, after = (median(times) * 1000 for times in seconds)
    figure(name, f"{after:.2f} / {before:.2f} ms", f"at most {SAME} times", after / before <= SAME)


async def late_and_full(folder: Path, games: Sequence[Played], rng: random.Random) -> None:
    rules = Ruleset.load().to_json()
    season = rules["season"] | {"in_play": len(rules["cards"])}
    lasting = Ruleset.from_json(rules | {"season": season, "game": {"max_rounds": 13}})
    long_games: list[Played] = []
    while len(long_games) < 8:
        long_games += [game for game in [played(lasting, rng)] if turns_of(game, 12)]
    first, twelfth = ([(game, turns_of(game, number)[0]) for game in long_games] * 3 for number in (1, 12))
    few, many = (f"sqlite:///{folder / name}.sqlite" for name in ("few", "many"))
    store_finished(few, games[0], 10)
    size = store_finished(many, games[0], STORED_GAMES)
    with (
        servers.Server(folder, *NO_LIMITS, database=few) as small,
        servers.Server(folder, *NO_LIMITS, database=many) as large,
    ):
        early, late = [await seated(small.port, store(few, stages), rng) for stages in (first, twelfth)]
        await compared("a move in round 12 / in round 1", early, late)
        ten, full = [await seated(server.port, store(server.database, first), rng) for server in (small, large)]
        await compared(f"a move with {STORED_GAMES:,} stored games / with ten", ten, full)
    on_disk = (folder / "many.sqlite").stat().st_size / STORED_GAMES
    figure(
        f"a finished game of {games[0].transaction.table.index + 1} moves: stored / on disk",
        f"{size:,} / {on_disk:,.0f} bytes",
    )


async def main(folder: Path) -> None:
    allow_many_sockets()
    rng = random.Random(1)
    games = [played(Ruleset.load(), rng) for _ in range(10)]
    first_page(folder)
    await empty_route()
    await live_tables("SQLite", 50, folder, f"sqlite:///{folder / 'live.sqlite'}", games, rng)
    try:
        cluster = servers.Postgres()
    except servers.pytest.skip.Exception:
        figure(f"{TABLES} tables, PostgreSQL", "not installed", met=False)
    else:
        with cluster:
            await live_tables("PostgreSQL", 100, folder, cluster.new_database(), games, rng)
    await under_abuse(folder, games, rng)
    await beside_a_hanging_push_service(folder, games, rng)
    await late_and_full(folder, games, rng)
    idle(folder)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        uvloop.run(main(Path(scratch)))
