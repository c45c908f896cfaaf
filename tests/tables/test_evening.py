"""A seeded state machine: friends who wander off and lose devices, restarts, and one hostile guest.

After every step it checks what was allowed against its own account of who has waited how long, and it plays on from
that state to see that nobody is stuck and no seat is lost.
"""

import json
import random
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

import pytest

from bzzz import BzzzError, Ruleset
from bzzz.tables import changes, clocks, keys, links, rematch, seating, stand_ins, turns, undo
from bzzz.tables.changes import Transaction
from bzzz.tables.clocks import Moment
from bzzz.tables.live_table import LiveTable
from bzzz.tables.table import Seat
from tests.data import STANDARD

RULES = Ruleset.from_json(Ruleset.load(STANDARD).to_json() | {"game": {"max_rounds": 1}})
STEPS = 160


@dataclass
class Person:
    """`keys` are the digests on their device, the newest last. A page may be open with nobody at it."""

    keys: list
    hostile: bool = False
    page_open: bool = False


class Evening:
    def __init__(self, seed, monkeypatch):
        self.rng, self.time, self.outages, self.seen = random.Random(seed), 1e9, [], Counter()
        monkeypatch.setattr(changes, "time", type("Clock", (), {"time": staticmethod(lambda: self.time)}))
        monkeypatch.setattr(turns, "_chance", random.Random(seed))
        self.secrets, self.links, self.previous = set(), [], None
        clock, days = self.rng.choice([(None, False), (None, True), (45, False), (300, False)])
        self.wait = 86_400 if days else 120
        opening, key = seating.open_table(
            self.secret(), [Seat("Bea"), Seat(), Seat(), Seat()], RULES, clock, False, days
        )
        self.people = [Person([self.digest(key)]), Person([]), Person([]), Person([], hostile=True)]
        # The model: whose seat each really is, and for how long the table has let each move.
        self.owners, self.turn_time, self.granted, self.waited = {0: self.people[0]}, Counter(), Counter(), Counter()
        self.open(opening)

    def now(self):
        return Moment(self.time, self.outages)

    def secret(self):
        self.secrets.add(secret := f"secret-{self.rng.getrandbits(128):x}")
        return secret

    def digest(self, key):
        self.secrets |= {key, keys.digest(key)}
        return keys.digest(key)

    @property
    def table(self):
        return self.live.table

    @property
    def present(self):
        return {key for person in self.people if person.page_open for key in person.keys}

    def open(self, opening):
        self.live, self.stored, self.joined_for = LiveTable(opening.table.id, self), [], Counter()
        self.commit(opening)

    def commit(self, transaction, by=None):
        turns.apply_automatic_moves(transaction)
        for change, table in transaction.steps:
            if self.live.version:
                self.audit(change, self.table, table, by)
            self.stored.append(json.dumps(change))
            self.live.advance(change, table)
            self.seen[change.get("by", change["change"])] += 1

    def attempt(self, person, act):
        transaction = Transaction(self.table)
        with suppress(BzzzError):
            outcome = act(transaction)
            self.commit(transaction, person)
            return outcome
        return None

    def audit(self, change, before, after, by):
        """Promise 2, and that a guest robs nobody."""
        kind, seat = change["change"], change.get("seat", change.get("move", {}).get("seat"))
        if kind == "stood_in" and before.seats[seat].key not in by.keys and not before.seats[seat].stand_in:
            absent_for_the_host = before.host in by.keys and before.seats[seat].key not in self.present
            waited = self.waited[seat] if before.game else self.joined_for[id(by)]
            assert waited >= self.wait - 0.1 or (absent_for_the_host and before.game and not before.days)
        if kind == "return_linked":
            assert before.seats[seat].stand_in
        if kind == "undone" and len(before.devices) > 1:
            assert all(each.stand_in or each.key in (None, *self.consenting) for each in before.seats)
        if change.get("by") == "clock":
            assert self.turn_time[seat] >= before.clock + self.granted[seat] - 0.1
        if change.get("by") == "bot":
            assert before.seats[seat].bot or before.seats[seat].stand_in or self.waited[seat] >= self.wait - 0.1
        if change.get("by") == "person":
            self.waited[seat] = 0
        if kind == "delayed":
            self.granted.update(dict.fromkeys(change["seats"], change["seconds"]))
        if after.prompt != before.prompt:
            self.turn_time.clear(), self.granted.clear()

    def awaited(self):
        """People to move, one at a time on each device."""
        people = [
            seat for seat in self.table.to_move if self.table.seats[seat].key and not self.table.seats[seat].stand_in
        ]
        return {self.table.seats[seat].key: seat for seat in reversed(people)}.values()

    def time_passes(self, person, key):
        seconds = self.rng.choice([1, 20, 50, self.wait // 2 + 1, self.wait + 1])
        self.time += seconds
        self.turn_time.update(dict.fromkeys(self.awaited(), seconds))
        self.waited.update(dict.fromkeys(self.awaited(), seconds))
        self.joined_for.update({id(each): seconds for each in self.people if any(map(self.table.knows, each.keys))})
        # Being away pauses nothing. The first person at a shared screen is the only one whom the model times.
        late = {seat for seat in self.awaited() if self.table.clock and self.turn_time[seat] > self.table.clock + 60}
        alone = {seat for seat in late if len(self.table.held_by(self.table.seats[seat].key)) == 1}
        assert alone <= {pending.seat for pending in turns.pending_moves(self.table, self.now())}

    def server_restarts(self, person, key):
        down = self.rng.choice([10, 10_000, 200_000])
        self.outages.append((self.time, self.time + down))
        self.time += down
        before, self.live = self.live, LiveTable(self.live.id, self)
        for change in map(json.loads, self.stored):
            self.live.advance(
                change, changes.apply(self.table, change) if self.live.version else changes.opened(before.id, change)
            )
        before.notify()
        assert (self.live.view(key), self.live.event_log.since(0)) == (before.view(key), before.event_log.since(0))

    def bots_move(self, person, key):
        for pending in turns.pending_moves(self.table, self.now())[:1]:
            move = self.table.game.sample_move(self.rng, pending.seat)
            self.attempt(None, partial(turns.apply_bot_move, pending=pending, move=move, moment=self.now()))

    def joins(self, person, key):
        if person.hostile or not self.table.held_by(key):
            made = self.attempt(person, lambda change: seating.join(change, "Bea", self.secret(), None))
            if made:
                person.keys.append(self.digest(made[0]))
                self.owners[made[1]] = person

    def seat_for(self, person, key):
        return self.rng.choice(
            range(4) if person.hostile else self.table.held_by(key) or self.table.lost_by(key) or [0]
        )

    def leaves(self, person, key):
        seat = self.seat_for(person, key)
        self.attempt(person, lambda change: seating.leave(change, key, seat))
        if self.table.seats[seat].open:
            self.owners.pop(seat, None)

    def renames(self, person, key):
        self.attempt(person, lambda change: seating.rename(change, key, self.seat_for(person, key), "bea"))

    def opens_or_closes_the_page(self, person, key):
        person.page_open = not person.page_open

    def loses_the_device(self, person, key):
        if not person.hostile and self.rng.random() < 0.3:
            person.keys.clear()

    def starts(self, person, key):
        self.attempt(person, lambda change: seating.start(change, key, "easy", self.now()))

    def moves(self, person, key):
        for _ in range(4):
            mover = self.rng.choice(self.people)
            for held in mover.keys:
                for seat in sorted(set(self.table.held_by(held)) & set(self.table.to_move))[:1]:
                    move = self.table.game.sample_move(self.rng, seat)
                    self.attempt(
                        mover,
                        lambda change, held=held, move=move: turns.play(change, held, self.table.prompt, move, {}),
                    )
            self.bots_move(person, key)

    def asks_for_time(self, person, key):
        self.attempt(
            person, lambda change: clocks.delay(change, key, self.table.prompt, 10**6 if person.hostile else 5)
        )

    def calls_a_bot(self, person, key):
        seat = self.rng.choice([*self.table.to_move, self.rng.randrange(4)])
        self.attempt(person, lambda change: stand_ins.stand_in(change, key, seat, self.present, self.now()))

    def takes_the_seat_back(self, person, key):
        self.attempt(person, lambda change: stand_ins.take_back(change, key, self.seat_for(person, key)))

    def makes_a_link(self, person, key):
        covered = [number for number, seat in enumerate(self.table.seats) if seat.stand_in]
        seat, secret, version = (
            self.rng.choice([None, self.rng.randrange(4), *covered * 3]),
            self.secret(),
            self.live.version,
        )
        self.attempt(person, lambda change: links.make_link(change, key, seat, secret))
        if self.live.version > version:
            own = seat is None or seat in self.table.held_by(key)
            assert own or b"return_linked" in self.live.event_log.since(version)
            self.links.append((secret, person if own or person.hostile else self.owners[seat]))

    def opens_a_link(self, person, key):
        if self.links:
            secret, person = self.links.pop()
            if claimed := self.attempt(person, lambda change: links.claim(change, secret, self.secret(), None)):
                person.keys.append(self.digest(claimed[0]))

    def asks_to_undo(self, person, key):
        if not self.table.undo_request:
            self.consenting = {key}
            self.attempt(person, lambda change: undo.ask(change, key, self.table.prompt))
            self.attempt(person, lambda change: undo.undo(change, key, self.table.prompt))
        for voter in self.people:
            for held in voter.keys:
                if (request := self.table.undo_request) and self.rng.random() < 0.9:
                    self.consenting.add(held)
                    self.attempt(voter, lambda change, held=held: undo.answer(change, held, request.version, True))
        if request := self.table.undo_request:
            self.attempt(person, lambda change: undo.answer(change, key, request.version, False))

    def rematches(self, person, key):
        if opening := self.attempt(person, lambda change: rematch.ask(change, key)):
            self.previous, self.links = self.table, []
            self.waited.clear()
            self.open(opening)
        elif self.previous and key:
            self.attempt(person, lambda change: rematch.join(change, self.previous, key))

    def step(self):
        person = self.rng.choice([*self.people, self.people[-1]])
        known = [key for key in person.keys if self.table.knows(key) or self.table.lost_by(key)]
        acts = [self.joins, self.joins, self.starts, self.renames] if self.table.game is None else [self.moves] * 5
        acts += [self.time_passes, self.calls_a_bot, self.makes_a_link, self.opens_a_link, self.rematches] * 2
        acts += [self.server_restarts, self.bots_move, self.leaves, self.opens_or_closes_the_page, self.asks_for_time]
        acts += [self.loses_the_device, self.takes_the_seat_back, self.asks_to_undo]
        self.rng.choice(acts)(person, self.rng.choice(known or [None]))

    def check_no_secret_shows(self):
        shown = b"".join(self.live.view(key) for key in (None, *self.table.devices)) + self.live.event_log.since(0)
        hidden = {*self.secrets, *map(keys.digest, self.secrets)}
        if game := self.table.game:
            hidden |= set(game.record()["deck"][RULES.season.in_play - game.position.deck :])
            assert b'"move":"fist"' not in shown
        assert not [secret for secret in hidden if f'"{secret}"'.encode() in shown]
        names = [seat["name"].casefold() for seat in json.loads(self.live.view(None))["seats"] if seat["name"]]
        assert len(set(names)) == len(names)

    def check_that_each_can_go_on_alone(self):
        """Promise 1. Every other page is open, and the hostile guest does what it can to stall."""
        for seat, person in self.owners.items():
            held = [key for key in person.keys if seat in self.table.held_by(key) + self.table.lost_by(key)]
            if held and not person.hostile:
                self.go_on_alone(held[0], seat)

    def go_on_alone(self, key, own):
        time, transaction, rng = self.time, Transaction(self.table), random.Random(1)
        stand_ins.take_back(transaction, key, own)
        assert own in transaction.table.held_by(key)
        if self.rng.random() < 0.12:  # the rest takes a whole game
            self.play_alone(transaction, key, rng)
            following = rematch.ask(transaction, key)
            self.time += self.wait + 1
            seating.start(following, key, "easy", self.now())
            turns.apply_automatic_moves(following)
            assert following.table.game
            for seat, each in enumerate(following.table.seats):  # and whoever has lost their device can return
                if each.key not in (None, key):
                    links.make_link(following, key, seat, "link")
                    assert links.claim(following, "link", f"request {seat}", None)[1] == [seat]
            self.seen["played on alone"] += 1
        self.time = time

    def play_alone(self, transaction, key, rng):
        turns.apply_automatic_moves(transaction)
        self.time += self.wait + 1
        seating.start(transaction, key, "easy", self.now())
        for _ in range(500):
            turns.apply_automatic_moves(transaction)
            table = transaction.table
            if table.over:
                return
            seat, move = table.to_move[0], table.game.sample_move(rng, table.to_move[0])
            if pending := [each for each in turns.pending_moves(table, self.now()) if each.seat == seat]:
                turns.apply_bot_move(transaction, pending[0], move, self.now())
            elif seat in table.held_by(key):
                turns.play(transaction, key, table.prompt, move, {})
            else:
                self.time += self.wait + clocks.LONGEST_DELAY + 1
                stand_ins.stand_in(transaction, key, seat, table.devices, self.now())
                if table.seats[seat].key in self.people[-1].keys:
                    stand_ins.take_back(transaction, table.seats[seat].key, seat)
        pytest.fail("the game stands still")


@pytest.mark.slow
def test_from_every_state_whoever_is_there_can_go_on_and_nobody_is_robbed(monkeypatch):
    seen = Counter()
    for seed in range(16):
        evening = Evening(seed, monkeypatch)
        for _ in range(STEPS):
            evening.step()
            evening.check_no_secret_shows()
            evening.check_that_each_can_go_on_alone()
        seen += evening.seen
    reached = "began clock delayed renamed stood_in returned claimed return_claimed reclaimed undone rematch"
    assert {*reached.split(), "played on alone"} <= seen.keys(), seen
