"""The same scripted games, through the service with each of its stores."""

import asyncio
import random
import subprocess
import sys

import pytest

from bzzz import BzzzError, Game, Ruleset
from bzzz.server.storage import database, location
from bzzz.server.storage.store import SqlStore
from bzzz.tables import keys
from bzzz.tables.service import Tables
from bzzz.tables.store import MemoryStore
from bzzz.tables.table import Origin, Seat, Terms
from tests.servers import Postgres
from tests.tables.helpers import ONE_ROUND, RULES, AnyMoveBots, Clock, any_move

BOT = Seat(bot="easy")


class Script:
    """A service, and one table of it."""

    def __init__(self, store):
        self.store, self.clock = store, Clock()
        self.restart()

    def restart(self):
        self.tables = Tables(self.store, AnyMoveBots(), self.clock, random.Random(1))

    async def three_people(self, ruleset=ONE_ROUND, **terms):
        self.id, ana = await self.tables.create([Seat("Ana"), Seat(), Seat()], ruleset, Terms(**terms))
        return [ana, *[(await self.tables.join(self.id, None, name))[0] for name in ("Luis", "Marta")]]

    async def view(self, key=None):
        await self.tables.wait_for_bots(self.id)
        return await self.tables.view(self.id, key, seen=False)

    async def move(self, key):
        view = await self.view(key)
        move = any_move(await self.tables.game(self.id), view["guide"][0]["seat"])
        await self.tables.move(self.id, key, view["prompt"], move)
        return view["prompt"], move

    async def play(self, held, until=lambda position: position["step"] == "over"):
        while not until((await self.view())["position"]):
            to_move = [key for key in held if (await self.view(key))["guide"]]
            await self.move(to_move[0])

    async def wait(self, seconds):
        self.clock.now += seconds
        await self.tables.sweep()
        await self.tables.wait_for_bots(self.id)

    async def said(self):
        entries = (await self.tables.events(self.id, None, 0))["events"]
        return [event["says"]["key"] for entry in entries for event in entry["events"]]

    async def return_link(self, maker, seat):
        await self.wait(121)
        await self.tables.stand_in(self.id, maker, seat)
        return await self.tables.make_link(self.id, maker, seat)


async def refusal(call):
    with pytest.raises(BzzzError) as raised:
        await call
    return raised.value.code


@pytest.fixture(scope="module")
def cluster():
    with Postgres(fsync=False) as cluster:
        yield cluster.new_database()


@pytest.fixture(params=["memory", "sqlite", "postgresql"])
def run(request, tmp_path):
    async def with_store(script):
        if request.param == "memory":
            return await script(Script(MemoryStore()))
        url = location.locate(
            tmp_path / "t.sqlite" if request.param == "sqlite" else request.getfixturevalue("cluster")
        )
        database.prepare(url)
        store = SqlStore(url)
        try:
            return await script(Script(store))
        finally:
            await store.close()

    return lambda script: asyncio.run(with_store(script))


def test_a_whole_game_with_bots_hints_undo_chat_and_a_restart_is_the_same_in_every_store(run):
    async def script(s):
        s.id, key = await s.tables.create([Seat("Ana"), BOT, BOT], RULES)
        before = await s.view(key)
        hint = await s.tables.hint(s.id, key, 0)
        await s.move(key)
        if (view := await s.view(key))["can_undo"]:
            assert (await s.tables.undo(s.id, key, view["prompt"]))["position"] == before["position"]
        first = await s.tables.say(s.id, key, 0, "Hello", request_id="once")
        assert await s.tables.say(s.id, key, 0, "Hello", request_id="once") == first
        await s.play([key], lambda position: position["round"] == 3)
        log = await s.tables.events(s.id, None, 0)
        s.restart()
        assert (await s.tables.events(s.id, None, 0), await s.tables.messages(s.id, key, 0)) == (log, [first])
        await s.play([key])
        record = await s.tables.record(s.id)
        assert Game.from_record(record).position.to_json() == (await s.view())["position"]
        assert (await s.tables.view(await s.tables.rematch(s.id, key), key))["previous"] == s.id
        return hint, record, await s.tables.events(s.id, None, 0)

    assert run(script) == asyncio.run(script(Script(MemoryStore())))


def test_an_undo_counts_once_even_if_bots_moved_while_it_was_on_its_way(run):
    async def script(s):
        s.id, key = await s.tables.create([Seat("Ana"), BOT, BOT], RULES)
        while True:
            before = await s.view(key)
            prompt, _ = await s.move(key)
            if (view := await s.view(key))["can_undo"] and view["prompt"] > prompt + 1:
                break
        assert await refusal(s.tables.undo(s.id, key, prompt)) == "old_prompt"
        assert (await s.tables.undo(s.id, key, prompt + 1))["position"] == before["position"]
        assert await refusal(s.tables.undo(s.id, key, prompt + 1)) == "old_prompt"

    run(script)


async def proposed(s, **terms):
    """The keys from the proposer's on, when the second has to answer."""
    held = await s.three_people(**terms)
    await s.play(held, lambda position: position["step"] == "propose")
    (seat,) = (await s.view())["position"]["to_move"]
    await s.move(held[seat])
    return held[seat:] + held[:seat]


async def agree(s, *held):
    for key in held:
        view = await s.tables.vote(s.id, key, (await s.view())["vote"]["id"], True)
    return view


def test_a_vote_stops_the_clock_and_one_who_has_agreed_cannot_end_it_by_moving():
    async def script(s):
        asker, mover, third = await proposed(s, clock=30)
        await s.wait(10)
        before = await s.view()
        await s.tables.ask_undo(s.id, asker, before["prompt"])
        await agree(s, mover)
        s.clock.outages.append((s.clock.now + 100, s.clock.now + 200))
        await s.wait(1000)
        assert await refusal(s.move(mover)) == "vote_open"
        view = await s.view()
        assert (view["position"], view["deadline"]) == (before["position"], None)
        await s.tables.vote(s.id, third, view["vote"]["id"], False)
        s.restart()
        assert (await s.view())["deadline"] == s.clock.now + 20

    asyncio.run(script(Script(MemoryStore())))


@pytest.mark.parametrize("days", [False, True])
def test_a_pause_needs_those_who_are_there_or_over_days_everybody_and_anybody_resumes_with_a_whole_clock(days):
    async def script(s):
        asker, mover, third = await proposed(s, clock=100, days=days)
        await s.wait(90)
        async with s.tables.follow(s.id, mover, looking=False):
            await s.tables.pause(s.id, asker)
            assert (await agree(s, mover))["paused"] != days
        await s.tables.pause(s.id, third)
        await s.wait(10**6)
        assert (await refusal(s.move(mover)), await refusal(s.tables.resume(s.id, None))) == ("paused", "not_at_table")
        assert (await s.tables.resume(s.id, third))["deadline"] == s.clock.now + 100
        for _ in range(3):
            await s.tables.vote(s.id, mover, (await s.tables.end(s.id, asker))["vote"]["id"], False)
        assert await refusal(s.tables.end(s.id, asker)) == "cannot_ask"

    asyncio.run(script(Script(MemoryStore())))


def test_a_game_that_is_ended_early_has_a_record_and_a_rematch_but_no_result():
    async def script(s):
        s.id, key = await s.tables.create([Seat("Ana"), Seat(bot="level:1"), Seat(bot="level:1")], RULES)
        await s.play([key], lambda position: position["step"] == "work")
        view = await s.tables.end(s.id, key)
        assert (view["ended"], view["result"], view["guide"], view["can_undo"]) == (True, None, [], False)
        assert Game.from_record(await s.tables.record(s.id)).position.to_json() == view["position"]
        following = await s.tables.view(await s.tables.rematch(s.id, key), key)
        assert following["series"] == {"id": s.id, "number": 2, "counted": 0}

    asyncio.run(script(Script(MemoryStore())))


def test_the_chat_and_the_score_follow_the_company_and_nobody_else(run):
    async def heard(s, table, key):
        return [message["text"] for message in await s.tables.messages(table, key, 0)]

    async def script(s):
        ana, luis, marta = held = await s.three_people()
        await s.tables.say(s.id, luis, 1, "first game")
        await s.play(held)
        first, end = s.id, (await s.view())["position"]
        s.id = await s.tables.rematch(first, ana, joining=False)
        await s.tables.set_up(s.id, ana, 4, None, Terms(60))
        await s.tables.set_seat(s.id, ana, 1, Seat())
        sol, _ = await s.tables.join(s.id, None, "Sol")
        assert await refusal(s.tables.set_up(s.id, ana, 2, Ruleset.load("duel"), Terms())) == "too_few_seats"
        await s.tables.leave(s.id, sol, 1)
        await s.tables.set_seat(s.id, ana, 1, BOT)
        sol, seat = await s.tables.join(s.id, None, "Sol")
        async with s.tables.follow(first, marta, 0, 1) as at_the_results:
            await s.tables.say(s.id, sol, seat, "second game")
            assert [each["text"] for each in (await at_the_results.update())["chat"]] == ["second game"]
        await s.tables.say(first, marta, 2, "coming")
        await s.tables.set_up(s.id, ana, 3, None, Terms())
        s.restart()
        assert await refusal(s.tables.rematch(first, luis)) == "seat_freed"
        await s.tables.rematch(first, marta)
        view = await s.tables.take_back(s.id, ana, 0)
        assert [(seat["name"], seat["wins"], seat["points"]) for seat in view["seats"]] == [
            ("Ana", 0 in end["winners"], end["players"][0]["score"]),
            ("Marta", 2 in end["winners"], end["players"][2]["score"]),
            ("Sol", 0, 0),
        ]
        assert (view["position"]["round"], (await s.view(luis))["freed"]) == (1, True)
        assert await heard(s, s.id, marta) == ["first game", "second game", "coming"]
        assert (await heard(s, s.id, sol), await heard(s, first, luis)) == (["second game"], ["first game", "coming"])

    run(script)


def test_a_game_that_a_stand_in_played_is_not_its_persons_win():
    async def script(s):
        ana, luis, marta = await s.three_people()
        for seat, key in enumerate((ana, luis)):
            await s.tables.leave(s.id, key, seat)
        await s.play([marta])
        view = await s.view()
        assert [seat["covered"] for seat in view["seats"]] == [True, True, False]
        assert [(seat["wins"], seat["points"]) for seat in view["seats"][:2]] == [(0, 0)] * 2
        said = (await s.tables.events(s.id, None, 0))["events"][-1]["events"][-1]["says"]["params"]["names"]
        assert {0, 1} & set(view["position"]["winners"])
        assert [name if name == "Marta" else name["key"] for name in said] == [
            "Marta" if seat == 2 else "told.table.stand_in_of" for seat in view["position"]["winners"]
        ]

    asyncio.run(script(Script(MemoryStore())))


def test_a_follower_gets_each_change_once_and_the_chat_only_with_a_seat(run):
    async def script(s):
        held = await s.three_people()
        async with s.tables.follow(s.id, held[0], 0, 0) as ana, s.tables.follow(s.id, None, 0, 0) as watcher:
            first = await ana.update()
            assert (await ana.update()).keys() == {"now"}
            await s.tables.say(s.id, held[1], 1, phrase="hello")
            await s.move(held[first["view"]["position"]["to_move"][0]])
            assert ana.news.is_set()
            second = await ana.update()
            versions = [entry["version"] for entry in first["events"] + second["events"]]
            assert versions == list(range(1, second["view"]["version"] + 1))
            assert ([each["phrase"] for each in second["chat"]], "chat" in await watcher.update()) == (["hello"], False)

    run(script)


def test_a_return_link_needs_an_empty_key_and_a_witness_and_marks_the_seat_until_it_is_taken_back(run):
    async def script(s):
        held = await s.three_people(days=False)
        await s.play(held, lambda position: position["to_move"] == [0])
        ana, luis, marta = held
        secret = await s.return_link(luis, 0)
        assert await refusal(s.tables.claim(s.id, luis, secret)) == "already_seated"
        async with s.tables.follow(s.id, marta):
            await s.tables.agree_to_link(s.id, luis, 0, "Luis")
            assert await refusal(s.tables.claim(s.id, None, secret)) == "needs_agreement"
            assert (await s.view(marta))["can_agree"] == [{"seat": 0, "maker": "Luis"}]
            await s.tables.agree_to_link(s.id, marta, 0, "Luis")
            thief, _ = await s.tables.claim(s.id, None, secret)
        assert await refusal(s.tables.claim(s.id, luis, await s.tables.make_link(s.id, thief))) == "already_seated"
        thief, _ = await s.tables.claim(s.id, None, await s.tables.make_link(s.id, thief))
        await s.tables.say(s.id, thief, 0, "It is me")
        assert "told.table.returned" not in await s.said()
        await s.play([thief, luis, marta])
        s.restart()
        following = await s.tables.view(await s.tables.rematch(s.id, luis), None)
        assert [view["seats"][0]["through"] for view in (await s.view(), following)] == ["Luis", "Luis"]
        assert (await s.tables.take_back(s.id, ana, 0))["seats"][0]["through"] is None
        await s.tables.say(s.id, ana, 0, "It was not")
        assert [message.get("through") for message in await s.tables.messages(s.id, marta, 0)] == ["Luis", None]

    run(script)


def test_only_the_key_that_closed_a_fist_may_repeat_it(run):
    async def script(s):
        held = await s.three_people(RULES)
        await s.play(held, lambda position: position["step"] == "fist" and len(position["to_move"]) == 3)
        prompt, fist = await s.move(held[0])
        await s.tables.add_to_device(s.id, held[0], "secret")
        s.restart()
        assert await s.tables.move(s.id, held[0], prompt, fist)
        alias = (await s.tables.open_device("secret"))[s.id]
        assert await refusal(s.tables.move(s.id, alias, prompt, fist)) == "old_prompt"
        moved, _ = await s.tables.claim(s.id, None, await s.tables.make_link(s.id, held[0]))
        assert await refusal(s.tables.move(s.id, moved, prompt, fist)) == "old_prompt"

    run(script)


@pytest.mark.parametrize("clock", [300, 3600])
def test_time_that_the_clock_shows_is_the_players_and_a_second_timeout_brings_a_stand_in(run, clock):
    async def script(s):
        ana, luis, marta = await s.three_people(RULES, clock=clock)
        for timeouts in range(2):
            await s.play(
                [ana, luis, marta] if timeouts == 0 else [ana, marta], lambda position: position["to_move"] == [1]
            )
            for seconds in (1, clock - 2):
                await s.wait(seconds)
                assert [(await s.view(key))["can_stand_in"] for key in (ana, marta)] == [[], []]
                assert await refusal(s.tables.stand_in(s.id, ana, 1)) == "not_away"
            assert not (await s.view())["seats"][1]["stand_in"]
            await s.wait(2)
        assert (await s.view())["seats"][1]["stand_in"]

    run(script)


def test_a_table_with_nobody_playing_waits_and_gives_whoever_returns_a_whole_turn(run):
    async def script(s):
        held = await s.three_people(RULES, clock=300)
        await s.play(held, lambda position: position["to_move"] == [0])
        for seat in (1, 2, 0):
            left = await s.tables.leave(s.id, held[seat], seat)
        await s.wait(10_000)
        assert (await s.view())["unattended"]
        assert (await s.view())["position"] == left["position"]
        assert (await s.tables.take_back(s.id, held[0], 0))["deadline"] == s.clock.now + 300

    run(script)


def test_ending_a_device_link_ends_its_keys_and_all_that_was_made_with_them(run):
    async def script(s):
        ana, luis, marta = await s.three_people()
        for secret in ("leaked", "cookie"):
            await s.tables.add_to_device(s.id, ana, secret)
        leaked, kept = [(await s.tables.open_device(secret))[s.id] for secret in ("leaked", "cookie")]
        await s.tables.add_to_device(s.id, leaked, "second hand")
        second_hand = (await s.tables.open_device("second hand"))[s.id]
        await s.play([ana, luis, marta])
        following = await s.tables.rematch(s.id, second_hand)
        moved, _ = await s.tables.claim(following, None, await s.tables.make_link(following, second_hand))
        unopened = await s.tables.make_link(s.id, leaked)
        await s.tables.forget_on_device(s.id, "leaked")
        assert await s.tables.open_device("leaked") == {}
        await s.tables.end_device("leaked")
        s.restart()
        for table in (s.id, following):
            views = [await s.tables.view(table, key) for key in (ana, leaked, second_hand, moved)]
            assert [(view["yours"], view["host"]) for view in views] == [([0], True), *[([], False)] * 3]
        assert await refusal(s.tables.claim(s.id, None, unopened)) == "link_used"
        assert (await s.view(kept))["yours"] == [0]

    run(script)


def test_a_record_says_who_really_played(run):
    async def script(s):
        ana, luis, marta = await s.three_people()
        await s.tables.leave(s.id, luis, 1)
        await s.play([ana, marta])
        record = await s.tables.record(s.id)
        assert (record["bots"], [bool(moves) for moves in record["stand_ins"]]) == ([None, "easy", None], [0, 1, 0])
        origin = Origin(record["start"], 1, record["deck"], record["moves"][:5])
        s.id, key = await s.tables.create(
            [Seat("Ana"), BOT, BOT], ONE_ROUND, origin=origin, request_id=keys.new_secret()
        )
        await s.play([key])
        record = await s.tables.record(s.id)
        assert (record["inherited"], "stand_ins" in record) == (5, False)

    run(script)


def test_the_service_loads_no_web_database_or_compiler_library():
    heavy = {"starlette", "uvicorn", "sqlalchemy", "sqlite3", "numba", "numpy"}
    code = f"import sys, bzzz.tables.service; print({heavy} & set(sys.modules))"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout == "set()\n"
