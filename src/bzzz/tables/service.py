"""The table service. The server and the terminal are thin fronts on it, which only translate its answers."""

from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager
from functools import partial
from random import Random
from typing import Any, Concatenate, ParamSpec, TypeVar

from bzzz import Game, Move, Ruleset
from bzzz.game.errors import Refused
from bzzz.tables import clocks, keys, links, rematch, results, seating, stand_ins, turns, votes
from bzzz.tables.bots import Bots, Unfinished
from bzzz.tables.chat import Chat, read_text
from bzzz.tables.follower import Follower
from bzzz.tables.live_table import LiveTable
from bzzz.tables.moment import Clock
from bzzz.tables.presence import Presence
from bzzz.tables.repository import Repository
from bzzz.tables.scheduler import Scheduler
from bzzz.tables.store import Store
from bzzz.tables.table import Origin, Seat, Terms
from bzzz.tables.tasks import Tasks
from bzzz.tables.transaction import Transaction
from bzzz.tables.views import View

T = TypeVar("T")
P = ParamSpec("P")

MOST_DEVICE_TABLES = 1000


def _always(*_: int) -> None:
    """Admits everything."""


class Tables:
    """Every use of a table. Most methods take a table's id and a key, or None for a spectator, and return a view.

    A refusal is a `BzzzError`. Where a method takes `admit`, it calls that before it does anything costly, so that a
    front can refuse by raising. For a table's history, it passes the number of entries.
    """

    def __init__(
        self, store: Store, bots: Bots, clock: Clock, chance: Random, bot_names: Sequence[str] = seating.BUILT_IN
    ) -> None:
        self._store, self._bots, self._clock, self.bot_names = store, bots, clock, bot_names
        # Each is called when this service has changed a table, and when somebody has come to it or left.
        self.observers: list[Callable[[LiveTable], None]] = []
        # Each is called with what this service has just stored.
        self.listeners: list[Callable[[LiveTable, Transaction], None]] = []
        self.tasks = Tasks()
        self.repository = Repository(store, clock, chance, self._committed)
        self.scheduler = Scheduler(self.repository, bots, self.tasks)
        self.presence = Presence(store, clock, self._changed)
        self.chat = Chat(store, clock)

    async def sweep(self, ahead: float = 0) -> None:
        """Does what time alone brings about. A front whose tables have clocks or visitors calls it every second."""
        now = self._clock().now
        for live in list(self.repository.live_tables.values()):
            self.presence.expire(live, now)
        self.repository.evict_idle()
        await self.scheduler.take_over(partial(self._store.due, now + ahead))

    async def close(self) -> None:
        await self.tasks.stop()

    # Opening a table, and sitting down.

    async def create(
        self,
        seats: Sequence[Seat],
        ruleset: Ruleset,
        terms: Terms = Terms(),  # noqa: B008 - it is a tuple
        origin: Origin | None = None,
        request_id: str | None = None,
        admit: Callable[[], None] = _always,
    ) -> tuple[str, str]:
        """Opens a table, and returns its id and the host's key, which holds every named seat."""
        request_id = request_id or keys.new_secret()
        opening, key = seating.open_table(request_id, self._clock(), seats, ruleset, terms, self.bot_names, origin)
        live = await self.repository.open(opening, admit)
        if not live.table.knows(keys.digest(key)):
            raise Refused("seat_moved")
        await self.scheduler.wait_for_quick_bots(live)
        return live.id, key

    async def join(self, table_id: str, key: str | None, name: str, request_id: str | None = None) -> tuple[str, int]:
        """Takes the first open seat, and returns its key and its number. A key of this table gains the seat."""
        return (await self._change(table_id, key, seating.join, name, request_id or keys.new_secret(), key))[1]

    async def set_up(self, table_id: str, key: str | None, players: int, ruleset: Ruleset | None, terms: Terms) -> View:
        return await self._command(table_id, key, seating.set_up, players, ruleset, terms)

    async def set_seat(self, table_id: str, key: str | None, seat: int, wanted: Seat) -> View:
        return await self._command(table_id, key, seating.set_seat, seat, wanted, self.bot_names)

    async def leave(self, table_id: str, key: str | None, seat: int) -> View:
        return await self._command(table_id, key, seating.leave, seat)

    async def start(self, table_id: str, key: str | None, bot: str) -> View:
        return await self._command(table_id, key, seating.start, bot, self.bot_names)

    async def rematch(
        self, table_id: str, key: str | None, joining: bool = True, admit: Callable[[], None] = _always
    ) -> str:
        """Returns the id of the next table, for which the same key works. The first to ask opens it.

        Unless `joining`, the game waits for this key as for the others, so that its holder can first change the table.
        """
        live, digest = await self.repository.find(table_id), keys.digest_of(key)
        # The first to ask pays before anybody is told of the next table. Later, only making a pruned one again costs.
        if first := live.table.over and live.table.rematch is None and live.table.knows(live.table.holder_of(digest)):
            admit()
        # If the service stops between these steps, whoever asks next takes the rest.
        opening = await self.repository.change(live, digest, partial(rematch.ask, joining=joining))
        following = await self.repository.open(opening, _always if first else admit)
        await self.repository.change(following, digest, partial(rematch.join, previous=live.table, joining=joining))
        return following.id

    # Looking at a table.

    async def view(self, table_id: str, key: str | None, seen: bool = True) -> View:
        """Returns the table as this key sees it. Unless `seen` is false, the key counts as present for a while."""
        live, digest = await self.repository.find(table_id), keys.digest_of(key)
        await self.presence.refresh_if_stale(live)
        if seen:
            self.presence.visit(live, digest)
        return live.view(digest)

    async def events(
        self, table_id: str, key: str | None, after: int, admit: Callable[[int], None] = _always
    ) -> dict[str, Any]:
        """Returns the table's `version`, and as `events` its entries since another."""
        live = await self.repository.find(table_id)
        self.presence.visit(live, keys.digest_of(key))
        admit(max(live.version - after, 0))
        return {"version": live.version, "events": live.event_log.since(after)}

    @asynccontextmanager
    async def follow(
        self,
        table_id: str,
        key: str | None,
        after: int = 0,
        chat_after: int | None = None,
        tab: str = "",
        admit: Callable[[int], None] = _always,
        looking: bool = True,
    ) -> AsyncIterator[Follower]:
        """Gives a source of updates since a version and a message, and counts the key as present meanwhile."""
        live, digest = await self.repository.find(table_id), keys.digest_of(key)
        admit(max(live.version - after, 0))
        with live.subscribe() as news:
            async with self.presence.connected(live, digest, tab, looking) as look:
                if chat_after is not None:
                    await self.chat.catch_up(live)
                news.clear()
                yield Follower(self.repository, self.chat, live, news, digest, after, chat_after, look)

    async def ruleset(self, table_id: str) -> Ruleset:
        return (await self.repository.find(table_id, fresh=False)).table.ruleset

    async def game(self, table_id: str) -> Game:
        """Returns the game with its secrets, which a front must never pass on to a player."""
        return (await self.repository.find(table_id)).table.started()

    async def record(self, table_id: str, admit: Callable[[int], None] = _always) -> dict[str, Any]:
        """Returns the record, but only once the game is over, since it holds the deck."""
        live = await self.repository.find(table_id)
        live.table.finished()
        admit(live.version)
        return results.record_of(live.table)

    # Playing.

    async def move(self, table_id: str, key: str | None, prompt: int, move: Move) -> View:
        """Returns once the move is stored. The same key may repeat it, which changes nothing."""
        live, digest = await self.repository.find(table_id, fresh=False), keys.digest_of(key)
        await self.repository.change(live, digest, lambda change: turns.play(change, prompt, move, live.answers))
        self.presence.visit(live, digest)
        await self.scheduler.wait_for_quick_bots(live)
        return live.view(digest)

    async def wait_for_bots(self, table_id: str) -> None:
        """Returns when the bots have made all their moves, or one has failed."""
        await self.scheduler.wait_for_bots(table_id)

    async def hint(self, table_id: str, key: str | None, seat: int) -> dict[str, Any] | Unfinished:
        live = await self.repository.find(table_id)
        table = live.table
        game = turns.game_to_hint(table, table.holder_of(keys.digest_of(key)), seat)
        found = await self._bots.hint((table.id, table.prompt), game, seat)
        if isinstance(found, Unfinished):
            return found
        await self.repository.change(live, None, turns.note_hint)
        return {"prompt": table.prompt, **found}

    async def undo(self, table_id: str, key: str | None, prompt: int) -> View:
        return await self._command(table_id, key, votes.undo, prompt)

    async def ask_undo(self, table_id: str, key: str | None, prompt: int) -> View:
        return await self._command(table_id, key, votes.ask_undo, prompt)

    async def pause(self, table_id: str, key: str | None) -> View:
        await self._learn_who_is_present(table_id)
        return await self._command(table_id, key, votes.ask, "pause")

    async def resume(self, table_id: str, key: str | None) -> View:
        return await self._command(table_id, key, votes.resume)

    async def end(self, table_id: str, key: str | None) -> View:
        return await self._command(table_id, key, votes.ask, "end")

    async def vote(self, table_id: str, key: str | None, version: int, agree: bool) -> View:
        return await self._command(table_id, key, votes.answer, version, agree)

    async def delay(self, table_id: str, key: str | None, prompt: int, seconds: float) -> View:
        return await self._command(table_id, key, clocks.delay, prompt, seconds)

    async def stand_in(self, table_id: str, key: str | None, seat: int) -> View:
        await self._learn_who_is_present(table_id)
        return await self._command(table_id, key, stand_ins.stand_in, seat)

    async def take_back(self, table_id: str, key: str | None, seat: int) -> View:
        return await self._command(table_id, key, stand_ins.take_back, seat)

    # Talking.

    async def say(
        self,
        table_id: str,
        key: str | None,
        seat: int,
        text: str | None = None,
        phrase: str | None = None,
        request_id: str | None = None,
        admit: Callable[[], None] = _always,
    ) -> dict[str, Any]:
        """Stores a message, which is a text or one of the ready-made phrases, and returns it."""
        live = await self.repository.find(table_id)
        if seat not in live.table.held_by(live.table.holder_of(keys.digest_of(key))):
            raise Refused("not_your_seat")
        text = None if text is None else read_text(text)
        admit()
        return await self.chat.post(live, seat, text, phrase, request_id or keys.new_secret())

    async def messages(self, table_id: str, key: str | None, after: int) -> list[dict[str, Any]]:
        live = await self.repository.find(table_id)
        live.table.require_seats(live.table.holder_of(keys.digest_of(key)))
        await self.chat.catch_up(live)
        return (await self.chat.since(live, keys.digest_of(key), after))[0]

    # Changing device.

    async def make_link(self, table_id: str, key: str | None, seat: int | None = None) -> str:
        """Returns the secret of a new link to one seat, or to all of the key's own."""
        await self._learn_who_is_present(table_id)
        await self._change(table_id, key, links.make_link, seat, secret := keys.new_secret())
        return secret

    async def agree_to_link(self, table_id: str, key: str | None, seat: int, maker: str) -> View:
        return await self._command(table_id, key, links.agree, seat, maker)

    async def cancel_links(self, table_id: str, key: str | None) -> View:
        return await self._command(table_id, key, links.cancel_links)

    async def claim(
        self, table_id: str, key: str | None, secret: str, request_id: str | None = None
    ) -> tuple[str, list[int]]:
        """Opens a link, and returns the key that now holds its seats, with those seats."""
        await self._learn_who_is_present(table_id)
        return (await self._change(table_id, key, links.claim, secret, request_id or keys.new_secret(), key))[1]

    async def add_to_device(self, table_id: str, key: str | None, secret: str) -> None:
        """Makes a device link lead to the key's seats at this table too."""
        await self._change(table_id, key, links.add_alias, secret)
        await self._store.set_device(keys.derived("device", secret), table_id, True)

    async def forget_on_device(self, table_id: str, secret: str) -> None:
        """Takes a table off a device link's list. The key that the link gave for it works until the link ends."""
        table = (await self.repository.find(table_id)).table
        if keys.digest(links.device_key(table_id, secret)) in table.aliases:
            await self._store.set_device(keys.derived("forgotten", secret), table_id, True)
            await self._store.set_device(keys.derived("device", secret), table_id, False)

    async def open_device(self, secret: str) -> dict[str, str]:
        """Returns a key for each of the tables that a device link leads to, by their ids."""
        found = await self._store.tables_of(keys.derived("device", secret), MOST_DEVICE_TABLES)
        return {table_id: links.device_key(table_id, secret) for table_id in found}

    async def end_device(self, secret: str) -> None:
        """Ends a device link, the keys that it gave, and all that was made with those, at their rematches too."""
        for device in (keys.derived("device", secret), keys.derived("forgotten", secret)):
            while found := await self._store.tables_of(device, MOST_DEVICE_TABLES):
                for table_id in found:
                    await self._end_aliases(table_id, secret)
                    await self._store.set_device(device, table_id, False)

    async def _end_aliases(self, table_id: str | None, secret: str) -> None:
        ended = set[str]()
        while table_id:
            try:
                live, ended = await self._change(table_id, None, links.end_aliases, secret, ended)
            except Refused as refusal:
                if refusal.code in ("no_table", "table_damaged"):
                    return
                raise
            table_id = live.table.rematch

    async def _learn_who_is_present(self, table_id: str) -> None:
        await self.presence.refresh([await self.repository.find(table_id)])

    async def _change(
        self,
        table_id: str,
        key: str | None,
        decide: Callable[Concatenate[Transaction, P], T],
        *args: P.args,
        **kwargs: P.kwargs,
    ) -> tuple[LiveTable, T]:
        """Stores what `decide` adds to a transaction for this key, and returns the table and what `decide` did."""
        live = await self.repository.find(table_id, fresh=False)
        outcome = await self.repository.change(live, keys.digest_of(key), lambda each: decide(each, *args, **kwargs))
        await self.scheduler.wait_for_quick_bots(live)
        return live, outcome

    async def _command(
        self,
        table_id: str,
        key: str | None,
        decide: Callable[Concatenate[Transaction, P], None],
        *args: P.args,
        **kwargs: P.kwargs,
    ) -> View:
        live, _ = await self._change(table_id, key, decide, *args, **kwargs)
        return live.view(keys.digest_of(key))

    def _committed(self, live: LiveTable, transaction: Transaction) -> None:
        self.scheduler.schedule(live)
        for listener in self.listeners:
            listener(live, transaction)
        self._changed(live)

    def _changed(self, live: LiveTable) -> None:
        for observer in self.observers:
            observer(live)
