"""Servers, `prune` and `backup` are killed at random while many games are played. BZZZ_KILLS says how many times."""

import os
import random
import secrets
import subprocess
import sys
import threading
import time
from collections import Counter
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, suppress

import httpx
import pytest
import sqlalchemy as sa

from bzzz import Game
from bzzz.server.storage import schema
from tests.commands import bzzz
from tests.server.playing import EASY, OPEN, SHORT, Device, answer, ok
from tests.server.storing import connected, integrity, store_old_tables
from tests.servers import Postgres, Server, eventually

KILLS = int(os.environ.get("BZZZ_KILLS", "3"))
GROUPS = 6
OLD_TABLES = 100_000 if KILLS >= 100 else 10_000

pytestmark = pytest.mark.soak


class Players:
    """Two people and two bots, who play game after game, and repeat each request until some server answers it."""

    def __init__(self, servers, seed):
        self.servers, self.rng, self.tally = servers, random.Random(seed), Counter()
        self.records = {}

    def retry(self, ask):
        def attempt():
            with suppress(httpx.TransportError):
                if (answered := ask(self.rng.choice(self.servers))).status_code != 503:
                    return answered
            self.tally["repeated requests"] += 1
            return None

        return eventually(attempt, every=0.2)

    def ask(self, device, route, **body):
        if body:
            return self.retry(lambda server: device.through(server).post(route, **body))
        return self.retry(lambda server: device.through(server).get(route))

    def play(self, until):
        while not until.is_set():
            self.check(*self.one_game())
        return self.tally

    def one_game(self):
        seats, clock = [{"name": "Ana"}, EASY, OPEN, {"bot": "random"}], self.rng.choice([None, 1])
        body = {"seats": seats, "ruleset": SHORT, "clock": clock, "request": secrets.token_hex(16)}
        made = ok(self.retry(lambda server: server.http.post("/api/tables", json=body)))
        joined = ok(self.ask(Device(None, made["id"]), "join", name="Luis", request=secrets.token_hex(16)))
        devices, acknowledged, newest = [Device(None, made["id"], each["key"]) for each in (made, joined)], {}, 0
        give_up = time.monotonic() + 300
        while True:
            assert time.monotonic() < give_up, "the game stands still"
            devices.reverse()
            view = ok(self.ask(devices[0], ""))
            assert view["version"] >= newest
            if view["version"] > newest:
                newest, give_up = view["version"], time.monotonic() + 300
            if view["position"]["step"] == "over":
                return devices[0], view, acknowledged
            if view["guide"]:
                move = answer(view, self.rng)
                answered = self.ask(devices[0], "moves", prompt=view["prompt"], move=move)
                if not (clock and answered.status_code == 409):
                    newest = ok(answered)["version"]
                    acknowledged[view["prompt"], move["seat"]] = move
                    self.tally["acknowledged"] += 1
            time.sleep(0.02 if view["guide"] else 0.05)

    def check(self, device, end, acknowledged):
        """The record replays, and the people's moves in it are exactly those acknowledged, each at its prompt."""
        record, entries = ok(self.ask(device, "record")), ok(self.ask(device, "events"))["events"]
        steps = list(Game.from_record(record).history())
        assert steps[-1].position.to_json() == end["position"]
        assert [entry["version"] for entry in entries] == list(range(1, end["version"] + 1))
        made_by, stored, prompt = [entry["by"] for entry in entries if "by" in entry], {}, 1
        for move, by, after in zip(record["moves"], made_by, steps[1:], strict=True):
            if by == "person":
                stored[prompt, move["seat"]] = move
            prompt += not (move["move"] == "fist" and after.step == "fist")
        assert stored == acknowledged
        self.tally.update(["games", *(f"moves by {by}" for by in made_by)])
        self.records[device.table] = record

    def check_again(self):
        """After all the later kills."""
        assert {table: ok(self.ask(Device(None, table), "record")) for table in self.records} == self.records


class Maintenance:
    """Keeps a `prune` and a `backup` at work on the servers' database."""

    def __init__(self, url, folder):
        self.url, self.copy, self.tally, self.running = url, folder / "copy.sqlite", Counter(), {}
        self.commands = {"prune": ["--older-than", "1", "--yes"], "backup": [self.copy, "--overwrite"]}

    def old_tables(self):
        with connected(self.url) as connection:
            return connection.scalar(sa.select(sa.func.count()).where(schema.tables.c.changed_at == 0))

    def keep_busy(self):
        for name, flags in self.commands.items():
            if name in self.running and self.running[name].poll() is not None:
                assert self.running.pop(name).returncode == 0
                self.tally[f"{name}s finished"] += 1
            if name not in self.running:
                if name == "prune" and not self.old_tables():
                    store_old_tables(self.url, OLD_TABLES)
                command = [sys.executable, "-m", "bzzz", name, *flags, "--database", self.url]
                self.running[name] = subprocess.Popen(command, stdout=subprocess.DEVNULL)

    def kill(self, *names):
        for name in self.running.keys() & names:
            process = self.running.pop(name)
            process.kill()
            process.wait()
            self.tally[f"{name}s killed"] += 1

    def finish(self):
        self.kill(*self.commands)
        for name, flags in self.commands.items():
            assert bzzz(name, *flags, "--database", self.url).returncode == 0
        assert (self.old_tables(), integrity(self.copy)) == (0, ["ok"])


def check_integrity(url):
    with connected(url) as connection:
        if connection.dialect.name == "sqlite":
            assert connection.exec_driver_sql("PRAGMA integrity_check").scalars().all() == ["ok"]
        else:
            connection.exec_driver_sql("CREATE EXTENSION amcheck")
            for index in ("bzzz_tables_pkey", "bzzz_tables_due", "bzzz_pages_pkey"):
                connection.exec_driver_sql(f"SELECT bt_index_check('{index}', heapallindexed => true)")


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["sqlite", "postgresql"])
def test_no_acknowledged_move_is_lost_or_doubled_and_every_game_finishes(kind, tmp_path):
    rng, done = random.Random(1), threading.Event()
    with ExitStack() as stack:
        cluster = stack.enter_context(Postgres()) if kind == "postgresql" else None
        url = cluster and cluster.new_database()
        servers = [stack.enter_context(Server(tmp_path, database=url)) for _ in range(2 if cluster else 1)]
        maintenance = Maintenance(servers[0].database, tmp_path)
        stack.callback(maintenance.kill, "prune", "backup")
        threads = stack.enter_context(ThreadPoolExecutor(GROUPS))
        stack.callback(done.set)
        groups = [Players(servers, seed) for seed in range(GROUPS)]
        playing = [threads.submit(group.play, done) for group in groups]

        def answered():
            for each in filter(Future.done, playing):
                each.result()
            return sum(group.tally["acknowledged"] for group in groups)

        restarts = 0
        for kill in range(KILLS):
            maintenance.keep_busy()
            # Counted in moves, so that however slow the machine, each kill falls among games that are going on.
            wanted = answered() + rng.randint(1, 30)
            eventually(lambda wanted=wanted: answered() >= wanted, every=0.01)
            time.sleep(rng.uniform(0, 0.05))
            rng.choice(servers).restart()
            if kill % 5 == 2:
                maintenance.kill(rng.choice(["prune", "backup"]))
            if cluster and kill % 10 == 1:
                maintenance.kill("prune", "backup")
                cluster.crash()
                cluster.start()
                restarts += 1
        done.set()
        tally = sum((each.result() for each in playing), maintenance.tally)
        maintenance.finish()
        for group in groups:
            group.check_again()
        check_integrity(servers[0].database)
    print(f"\n{kind}: {KILLS} kills, {restarts} restarts of the database, {dict(tally)}")
    assert tally["games"] >= GROUPS
    assert tally["repeated requests"]
