"""Servers are killed at random moments while many games are played. BZZZ_KILLS says how many times."""

import os
import random
import secrets
import threading
import time
from collections import Counter
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, suppress

import httpx
import pytest

from bzzz import Game
from tests.servers import Postgres, Server, eventually
from tests.web.playing import EASY, OPEN, SHORT, Device, answer, ok

KILLS = int(os.environ.get("BZZZ_KILLS", "3"))
COMPANIES = 6

pytestmark = pytest.mark.soak


class Company:
    """Two people and two bots, who play game after game, and repeat each request until some server answers it."""

    def __init__(self, servers, seed):
        self.servers, self.rng, self.tally = servers, random.Random(seed), Counter()

    def insist(self, ask):
        def attempt():
            with suppress(httpx.TransportError):
                if (answered := ask(self.rng.choice(self.servers))).status_code != 503:
                    return answered
            self.tally["repeated requests"] += 1
            return None

        return eventually(attempt, every=0.2)

    def ask(self, device, route, **body):
        if body:
            return self.insist(lambda server: device.through(server).post(route, **body))
        return self.insist(lambda server: device.through(server).get(route))

    def play(self, until):
        while not until.is_set():
            self.check(*self.one_game())
        return self.tally

    def one_game(self):
        seats, clock = [{"name": "Ana"}, EASY, OPEN, {"bot": "random"}], self.rng.choice([None, 1])
        body = {"seats": seats, "ruleset": SHORT, "clock": clock, "request": secrets.token_hex(16)}
        made = ok(self.insist(lambda server: server.http.post("/api/tables", json=body)))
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


@pytest.mark.parametrize("kind", ["sqlite", "postgresql"])
def test_no_acknowledged_move_is_lost_or_doubled_and_every_game_finishes(kind, tmp_path):
    rng, done = random.Random(1), threading.Event()
    with ExitStack() as stack:
        cluster = stack.enter_context(Postgres()) if kind == "postgresql" else None
        url = cluster and cluster.new_database()
        servers = [stack.enter_context(Server(tmp_path, database=url)) for _ in range(2 if cluster else 1)]
        threads = stack.enter_context(ThreadPoolExecutor(COMPANIES))
        stack.callback(done.set)
        companies = [Company(servers, seed) for seed in range(COMPANIES)]
        playing = [threads.submit(company.play, done) for company in companies]

        def answered():
            for each in filter(Future.done, playing):
                each.result()
            return sum(company.tally["acknowledged"] for company in companies)

        restarts = 0
        for kill in range(KILLS):
            # Counted in moves, so that however slow the machine, each kill falls among games that are going on.
            wanted = answered() + rng.randint(1, 30)
            eventually(lambda wanted=wanted: answered() >= wanted, every=0.01)
            time.sleep(rng.uniform(0, 0.05))
            rng.choice(servers).restart()
            if cluster and kill % 10 == 1:
                cluster.crash()
                cluster.start()
                restarts += 1
        done.set()
        tally = sum((each.result() for each in playing), Counter())
    print(f"\n{kind}: {KILLS} kills, {restarts} restarts of the database, {dict(tally)}")
    assert tally["games"] >= COMPANIES
    assert tally["repeated requests"]
