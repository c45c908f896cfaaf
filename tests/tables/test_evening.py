"""A seeded state machine: friends who wander off and lose devices, restarts, and a hostile guest with several keys.

After every step it checks what was allowed against its own account of whose seat is whose and who has waited how long.
It also plays on from that state, to see that nobody is stuck and no seat is lost.
"""

import asyncio
import copy
import inspect
import json
import random
from collections import Counter
from contextlib import AsyncExitStack, suppress
from dataclasses import dataclass, field
from itertools import islice

import pytest

from bzzz import BzzzError, Ruleset
from bzzz.tables import changes, clocks, keys
from bzzz.tables.service import Tables
from bzzz.tables.store import MemoryStore, Write
from bzzz.tables.table import Seat, Terms
from tests.tables.helpers import ONE_ROUND, AnyMoveBots, Clock, any_move

STEPS = 200
RENAMED = Ruleset.from_json(ONE_ROUND.to_json() | {"name": "renamed"})
# No route leads to these, or gives what they return.
NOT_FOR_PLAYERS = {"sweep", "close", "wait_for_bots", "game"}


@dataclass(eq=False)
class Person:
    """The newest of the `keys` comes last. A `page` may be open with nobody at it."""

    hostile: bool = False
    keys: list = field(default_factory=list)
    device_secrets: list = field(default_factory=list)
    page: AsyncExitStack | None = None

    def holders(self, table):
        return {table.holder_of(keys.digest(key)) for key in self.keys}


def agreed(table):
    return [table.seats[seat].holder for seat in (table.vote.seat, *table.vote.agreed)]


class AuditedStore(MemoryStore):
    def __init__(self, audit):
        super().__init__()
        self._audit, self.tables = audit, {}

    async def append(self, write):
        stored = await super().append(write)
        for change in json.loads(json.dumps(write.changes)) if stored and isinstance(write, Write) else ():
            before = self.tables.get(write.table_id)
            after = changes.apply(before, change) if before else changes.opened(write.table_id, change)
            self.tables[write.table_id] = after
            if before:
                self._audit(change, before, after)
        return stored

    def fork(self):
        other = MemoryStore()
        vars(other).update({name: copy.copy(getattr(self, name)) for name in vars(other)})
        return other


class Evening:
    def __init__(self, seed):
        self.rng, self.clock, self.seen, self.faults = random.Random(seed), Clock(), Counter(), []
        self.store, self.secrets, self.links, self.previous = AuditedStore(self.audit), set(), [], None
        self.tables = self.service(self.store)
        clock, days = [(None, False), (None, True), (45, False), (300, False), (3600, False)][seed % 5]
        self.terms, self.wait = Terms(clock, True, days), 86_400 if days else 120
        self.people = [Person(), Person(), Person(), guest := Person(hostile=True)]
        self.guest, self.acting = guest, None
        # The model: whose seat each really is, for how long the table has let each move, and who closed each fist.
        self.owners, self.turn_time, self.granted, self.waited = {}, Counter(), Counter(), Counter()
        self.joined_for, self.closed_by, self.consenting = Counter(), {}, set()

    def service(self, store):
        return Tables(store, AnyMoveBots(), self.clock, random.Random(self.rng.random()))

    async def open(self):
        host = self.rng.choice([self.people[0], self.people[0], self.guest])
        self.id, key = await self.call(host, "create", [Seat("Bea"), Seat(), Seat(), Seat()], ONE_ROUND, self.terms)
        self.owners[0] = host
        self.give(host, key)

    @property
    def table(self):
        return self.store.tables[self.id]

    def give(self, person, key):
        self.secrets |= {key, keys.digest(key)}
        person.keys += [key] * (key not in person.keys)

    def seats_of(self, key):
        return self.table.held_by(self.table.holder_of(keys.digest_of(key)))

    async def call(self, person, method, *arguments):
        """Gives the service's answer, or None if it refuses."""
        self.acting, self.refusal = person, None
        self.seen[f"guest: {method}"] += person.hostile
        try:
            return await getattr(self.tables, method)(*arguments)
        except BzzzError as error:
            self.refusal = error.code
            self.seen[error.code] += 1
            return None
        finally:
            for table_id in self.store.tables:
                await self.tables.wait_for_bots(table_id)

    def audit(self, change, before, after):
        self.seen[change.get("by", change["change"])] += 1
        try:
            if before.id == self.id:
                self.check_change(change, before, after)
        except AssertionError as fault:  # in a bot's task it would only be logged
            self.faults.append(fault)

    def check_change(self, change, before, after):
        kind, seat = change["change"], change.get("seat", change.get("move", {}).get("seat"))
        clock, mine = before.terms.clock, self.acting.holders(before)
        watching = self.watching(before)
        if kind == "stood_in" and before.seats[seat].holder not in mine and not before.seats[seat].stand_in:
            absent_for_the_host = before.host in mine and before.seats[seat].holder not in watching
            waited = self.waited[seat] if before.game else self.joined_for[self.acting]
            assert waited >= self.wait - 0.1 or (absent_for_the_host and before.game and not before.terms.days)
            if clock and before.game:  # only just after their clock has run out
                assert (self.last.get("by"), self.last["move"]["seat"]) == ("clock", seat)
        if kind == "return_claimed":
            assert not before.held_by(change["key"])
            link = next(each for each in before.seats[change["seats"][0]].return_links if each.link == self.opening)
            maker = before.host if link.actor is None else before.seats[link.actor].holder
            others = {each.holder for each in before.seats if each.through is None} - {maker}
            assert link.agreed or not others & watching
        if kind in ("undone", "paused", "ended") and len(before.holders) > 1:
            excused = self.absent if kind == "paused" and not before.terms.days else ()
            assert all(each.stand_in or each.holder in (None, *self.consenting, *excused) for each in before.seats)
        if kind == "set_up":
            assert before.host in mine and before.game is None
        if kind == "moved":
            assert not (before.paused or before.ended)
            assert not before.vote or before.seats[seat].holder not in self.consenting & set(agreed(before))
            assert not before.vote or change["by"] == "person"
        if change.get("by") == "clock":
            assert self.turn_time[seat] >= clock + self.granted[seat] - 0.1
        if change.get("by") == "bot":
            assert not before.unattended
            assert before.seats[seat].bot or before.seats[seat].stand_in or self.waited[seat] >= self.wait - 0.1
        if change.get("by") == "person":
            self.waited[seat] = 0
        if kind == "delayed":
            self.granted.update(dict.fromkeys(change["seats"], change["seconds"]))
        if after.prompt != before.prompt or kind == "resumed":
            self.turn_time.clear(), self.granted.clear()
        self.last = change

    def watching(self, table):
        return {
            holder for person in self.people if person.page for holder in person.page_holders if table.knows(holder)
        }

    def awaited(self):
        """The people who are to move. Those at one device close their fists in turn, so any of them may be."""
        return [
            seat for seat in self.table.to_move if self.table.seats[seat].holder and not self.table.seats[seat].stand_in
        ]

    async def time_passes(self, person, key):
        seconds = self.rng.choice([1, 20, 50, self.wait // 2 + 1, self.wait + 1, (self.terms.clock or 0) + 31])
        self.clock.now += seconds
        self.turn_time.update(dict.fromkeys(self.awaited(), seconds))
        self.waited.update(dict.fromkeys(self.awaited(), seconds))
        self.joined_for.update(
            {each: seconds for each in self.people if any(map(self.table.knows, each.holders(self.table)))}
        )
        clock = self.terms.clock
        late = {seat for seat in self.awaited() if clock and self.turn_time[seat] > clock + 60}
        alone, index = (
            {seat for seat in late if len(self.table.held_by(self.table.seats[seat].holder)) == 1},
            self.table.index,
        )
        await self.call(self.people[0], "sweep")
        assert not alone or self.table.index > index, "being away pauses nothing"

    async def server_restarts(self, person, key):
        await self.close_pages()
        down = self.rng.choice([10, 10_000, 200_000])
        self.clock.outages.append((self.clock.now, self.clock.now + down))
        self.clock.now += down + 31
        self.turn_time.update(dict.fromkeys(self.awaited(), 31))
        self.waited.update(dict.fromkeys(self.awaited(), 31))
        self.joined_for.update(dict.fromkeys(self.people, 31))
        await self.call(self.people[0], "sweep")
        before, self.tables = self.tables, self.service(self.store)
        (await before.repository.find(self.id)).notify()
        first, second = [
            (await each.view(self.id, key, False), await each.events(self.id, None, 0))
            for each in (before, self.tables)
        ]
        assert first == second

    async def close_pages(self):
        for person in self.people:
            if person.page:
                await self.opens_or_closes_the_page(person, None)

    async def opens_or_closes_the_page(self, person, key):
        if person.page:
            await person.page.aclose()
            person.page = None
        else:
            self.seen["guest: follow"] += person.hostile
            person.page, person.page_holders = (
                AsyncExitStack(),
                set(filter(self.table.knows, person.holders(self.table))),
            )
            for each in person.keys:
                await person.page.enter_async_context(self.tables.follow(self.id, each))

    async def joins(self, person, key):
        wants_a_seat = person.hostile or not any(map(self.seats_of, person.keys))
        if made := wants_a_seat and await self.call(person, "join", self.id, self.rng.choice([key, None]), "Bea"):
            self.give(person, made[0])
            self.owners[made[1]] = person

    def seat_for(self, person, key):
        lost = self.table.lost_by(self.table.holder_of(keys.digest_of(key)))
        return self.rng.choice(range(len(self.table.seats)) if person.hostile else self.seats_of(key) or lost or [0])

    async def leaves(self, person, key):
        await self.call(person, "leave", self.id, key, self.seat_for(person, key))

    async def sets_a_seat(self, person, key):
        wanted = self.rng.choice([Seat("bea"), Seat(), Seat(bot="easy")]) if person.hostile else Seat("bea")
        await self.call(person, "set_seat", self.id, key, self.seat_for(person, key), wanted)

    async def loses_the_device(self, person, key):
        if not person.hostile and self.rng.random() < 0.3:
            person.keys.clear()

    async def starts(self, person, key):
        await self.call(person, "start", self.id, key, "easy")

    async def moves(self, person, key):
        for mover in self.rng.choices(self.people, k=3):
            for held in list(mover.keys):
                for seat in sorted(set(self.seats_of(held)) & set(self.table.game.to_move if self.table.game else ()))[
                    :1
                ]:
                    halted = self.table.paused or self.table.ended
                    prompt, game = self.table.prompt, self.table.game
                    self.closed_by[prompt, seat] = held
                    voting = self.table.vote is not None
                    assert (
                        await self.call(mover, "move", self.id, held, prompt, any_move(game, seat)) or voting or halted
                    )

    async def asks_for_time(self, person, key):
        await self.call(person, "delay", self.id, key, self.table.prompt, 10**6 if person.hostile else 5)

    async def calls_a_bot(self, person, key):
        await self.call(person, "stand_in", self.id, key, self.rng.choice([*self.table.to_move, self.rng.randrange(4)]))

    async def takes_the_seat_back(self, person, key):
        await self.call(person, "take_back", self.id, key, self.seat_for(person, key))

    async def makes_a_link(self, person, key):
        covered = [number for number, seat in enumerate(self.table.seats) if seat.stand_in or seat.timeouts]
        seat, version = self.rng.choice([None, self.rng.randrange(5), *covered * 3]), self.table.version
        own = seat is None or seat in self.seats_of(key)
        if secret := await self.call(person, "make_link", self.id, key, seat):
            assert own or "return_linked" in str(await self.tables.events(self.id, None, version))
            self.secrets.add(secret)
            self.links.append((secret, person if own or person.hostile else self.owners[seat]))
            await self.opens_a_link(person, key)

    async def opens_a_link(self, person, key):
        if self.links and self.rng.random() < 0.7:
            secret, person = self.links[-1]
            self.opening, own = keys.digest(secret), self.rng.choice([None, *person.keys[-2:]])
            if claimed := await self.call(person, "claim", self.id, own, secret):
                self.give(person, claimed[0])
            if self.refusal != "needs_agreement":
                self.links.pop()

    async def agrees_or_cancels(self, person, key):
        for link in (await self.tables.view(self.id, key, False))["can_agree"] or [{"seat": 0, "maker": "Bea"}]:
            await self.call(person, "agree_to_link", self.id, key, link["seat"], link["maker"])
        if self.rng.random() < 0.2:
            await self.call(person, "cancel_links", self.id, key)

    async def uses_a_device_link(self, person, key):
        person.device_secrets.append(secret := keys.new_secret())
        await self.call(person, "add_to_device", self.id, key, secret)
        for each in (await self.call(person, "open_device", secret)).values():
            self.give(person, each)
        if person.hostile and self.rng.random() < 0.5:
            await self.call(person, "forget_on_device", self.id, self.rng.choice(person.device_secrets))
            await self.call(person, "end_device", self.rng.choice(person.device_secrets))

    async def asks_the_others(self, person, key):
        if not self.table.vote:
            self.consenting, self.absent = person.holders(self.table), self.table.holders - self.watching(self.table)
            method = self.rng.choice(["ask_undo"] * 4 + ["pause"] * 3 + ["end"])
            await self.call(person, method, self.id, key, *[self.table.prompt] * (method == "ask_undo"))
            await self.call(person, "undo", self.id, key, self.table.prompt)
        for voter in self.people:
            for held in voter.keys:
                if (vote := self.table.vote) and self.rng.random() < 0.9:
                    self.consenting |= voter.holders(self.table)
                    await self.call(voter, "vote", self.id, held, vote.version, True)

    async def goes_on(self, person, key):
        if vote := self.table.vote:
            await self.call(person, "vote", self.id, key, vote.version, False)
        await self.call(person, "resume", self.id, key)

    async def changes_the_table(self, person, key):
        ruleset = self.rng.choice([None, ONE_ROUND, RENAMED])
        before = {self.table.seats[seat].member: owner for seat, owner in self.owners.items()}
        if await self.call(person, "set_up", self.id, key, self.rng.choice([3, 4, 4, 5]), ruleset, self.terms):
            self.owners = {n: before[seat.member] for n, seat in enumerate(self.table.seats) if seat.holder}
            assert len(self.owners) == len(before), "nobody loses their seat"

    async def rematches(self, person, key):
        if following := await self.call(person, "rematch", self.id, key, self.rng.random() < 0.7):
            await self.close_pages()
            self.previous, self.id, self.links = self.id, following, []
            self.waited.clear(), self.joined_for.clear(), self.closed_by.clear()
        elif self.previous:
            await self.call(person, "rematch", self.previous, self.rng.choice(person.keys or [None]))

    async def talks_and_looks(self, person, key):
        seat = self.seat_for(person, key)
        if message := await self.call(person, "say", self.id, key, seat, "Trust me."):
            assert self.owners[seat] is person or "through" in message
        shown = [await self.call(person, "messages", self.id, key, 0), await self.call(person, "view", self.id, key)]
        shown += [
            await self.call(person, "events", self.id, key, 0),
            await self.call(person, "hint", self.id, key, seat),
        ]
        assert not [secret for secret in self.secrets if secret in str(shown)]
        assert await self.call(person, "ruleset", self.id) == self.table.ruleset
        assert bool(await self.call(person, "record", self.id)) == self.table.over

    async def step(self):
        person = self.rng.choice([*self.people, self.guest, self.guest])
        holder_of = self.table.holder_of
        known = [key for key in person.keys if self.seats_of(key) or self.table.lost_by(holder_of(keys.digest(key)))]
        acts = [self.joins, self.joins, self.starts, self.sets_a_seat, self.changes_the_table]
        acts = acts if self.table.game is None else [self.moves] * 4 + [self.goes_on] * (1 + 5 * self.table.halted)
        acts += [self.time_passes, self.calls_a_bot, self.makes_a_link, self.rematches, self.takes_the_seat_back] * 2
        acts += [self.server_restarts, self.leaves, self.opens_or_closes_the_page, self.asks_for_time]
        acts += [
            self.loses_the_device,
            self.asks_the_others,
            self.asks_the_others,
            self.opens_a_link,
            self.agrees_or_cancels,
        ]
        acts += [self.uses_a_device_link, self.talks_and_looks, self.time_passes]
        await self.rng.choice(acts)(person, self.rng.choice(known or person.keys or [None]))
        self.owners = {seat: owner for seat, owner in self.owners.items() if self.table.seats[seat].holder}
        assert not self.faults

    async def check_that_the_guest_is_never_anybody_else_unmarked(self):
        for key in self.guest.keys:
            view = await self.tables.view(self.id, key, False)
            for seat in view["yours"]:
                if self.owners[seat] is not self.guest:
                    assert view["seats"][seat]["through"] is not None
                    assert view["yours"] == [seat]
                    self.seen["held a rival's seat"] += 1

    async def check_that_the_guest_learns_no_closed_fist(self):
        table = self.table
        closed = table.game.position.done if table.game and table.game.step == "fist" else ()
        for move in table.game.moves[-len(closed) :] if closed else ():
            before = next(islice(table.game.history(), len(table.game.moves) - len(closed), None))
            for key in self.guest.keys:
                if key != self.closed_by.get((table.prompt, move.seat)):
                    answers = set()
                    for fist in (move, *islice(before.legal_moves(move.seat), 3)):
                        assert not await self.call(self.guest, "move", self.id, key, table.prompt, fist)
                        answers.add(self.refusal)
                    assert len(answers) == 1
                    self.seen["tried fists"] += (
                        answers == {"old_prompt"} and (table.prompt, move.seat) in self.closed_by
                    )

    async def check_that_no_secret_shows(self):
        views = [await self.tables.view(self.id, key, False) for key in (None, *self.guest.keys[-2:])]
        shown = json.dumps([views, await self.tables.events(self.id, None, max(self.table.version - 10, 0))])
        hidden = set(self.secrets)
        if game := self.table.game:
            hidden |= set(game.record()["deck"][ONE_ROUND.season.in_play - game.position.deck :])
            assert '"move": "fist"' not in shown
        assert not [secret for secret in hidden if f'"{secret}"' in shown]
        names = [seat["name"].casefold() for seat in views[0]["seats"] if seat["name"]]
        assert len(set(names)) == len(names)

    async def check_that_somebody_can_go_on_alone(self):
        """Every other page is open, and the hostile guest does what it can to stall."""
        for seat, person in self.owners.items():
            for key in person.keys if not person.hostile else ():
                holder = self.table.holder_of(keys.digest(key))
                if seat in self.table.held_by(holder) + self.table.lost_by(holder):
                    now, tables = self.clock.now, self.service(self.store.fork())
                    assert seat in (await tables.take_back(self.id, key, seat))["yours"]
                    if self.rng.random() < 0.2:  # the rest takes a whole game
                        await self.go_on_alone(tables, key)
                    await tables.close()
                    self.clock.now = now
                    break

    async def go_on_alone(self, tables, key):
        async with AsyncExitStack() as pages:
            for each in (each for person in self.people for each in person.keys):
                await pages.enter_async_context(tables.follow(self.id, each))
            await self.play_alone(tables, key)
        following = await tables.rematch(self.id, key)
        self.clock.now += self.wait + 1
        view = await tables.start(following, key, "easy")
        assert view["position"]
        for seat in view["can_link"]:  # and whoever has lost their device can return
            secret = await tables.make_link(following, key, seat)
            assert (await tables.claim(following, None, secret))[1] == [seat]
        self.seen["played on alone"] += 1

    async def play_alone(self, tables, key):
        self.clock.now += self.wait + 1
        await tables.start(self.id, key, "easy")
        for _ in range(500):
            await tables.sweep(ahead=10)
            await tables.wait_for_bots(self.id)
            view = await tables.view(self.id, key)
            if view["ended"] or not view["position"]["to_move"]:
                return
            if view["vote"]:
                await tables.vote(self.id, key, view["vote"]["id"], False)
            if view["vote"] or view["paused"]:
                await tables.resume(self.id, key)
                continue
            for each in self.guest.keys[-1:] if view["prompt"] % 7 == 0 else ():
                with suppress(BzzzError):
                    await tables.end(self.id, each)
            if (await tables.view(self.id, key))["version"] != view["version"]:
                continue
            if view["guide"]:
                game = await tables.game(self.id)
                await tables.move(self.id, key, view["prompt"], any_move(game, view["guide"][0]["seat"]))
                continue
            for seat in view["yours"]:
                await tables.take_back(self.id, key, seat)
            self.clock.now += (self.terms.clock or self.wait) + clocks.LONGEST_DELAY + 1
            for seat in (await tables.view(self.id, key))["can_stand_in"]:
                await tables.stand_in(self.id, key, seat)
                for each in self.guest.keys:
                    if seat in (await tables.view(self.id, each, False))["yours"]:
                        await tables.take_back(self.id, each, seat)
        pytest.fail("the game stands still")


async def spend_an_evening(seed):
    evening = Evening(seed)
    await evening.open()
    for step in range(STEPS):
        await evening.step()
        await evening.check_that_the_guest_is_never_anybody_else_unmarked()
        await evening.check_that_the_guest_learns_no_closed_fist()
        await evening.check_that_no_secret_shows()
        if step % 5 == 0:
            await evening.check_that_somebody_can_go_on_alone()
    await evening.close_pages()
    return evening.seen


@pytest.mark.slow
def test_from_every_state_whoever_is_there_can_go_on_and_nobody_is_robbed():
    seen = sum((asyncio.run(spend_an_evening(seed)) for seed in range(20)), Counter())
    changed = "began clock delayed renamed stood_in returned claimed return_claimed return_agreed reclaimed undone"
    changed += " set_up paused resumed ended vote_open"
    reached = {*changed.split(), "rematch", "aliases_ended", "already_seated", "needs_agreement"}
    reached |= {"played on alone", "held a rival's seat", "tried fists"}
    methods = {name for name, _ in inspect.getmembers(Tables, inspect.isfunction) if name[0] != "_"} - NOT_FOR_PLAYERS
    assert (reached | {f"guest: {method}" for method in methods}) - seen.keys() == set()
