"""Web Push: telling people who are not looking what concerns them."""

import asyncio
from collections.abc import Callable, Collection, Mapping
from functools import partial
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from bzzz.game.errors import Refused
from bzzz.locales import LANGUAGES, Phrase
from bzzz.server.storage import subscriptions
from bzzz.server.storage.store import SqlStore
from bzzz.server.storage.subscriptions import Subscription
from bzzz.tables import news
from bzzz.tables.chat import may_read
from bzzz.tables.live_table import LiveTable
from bzzz.tables.service import Tables
from bzzz.tables.store import Message
from bzzz.tables.table import Table
from bzzz.tables.transaction import Transaction

if TYPE_CHECKING:
    from bzzz.server.push_sender import PushSender

# These serve Chrome, Chromium, Firefox, Safari and Edge. A client names the address, so no other is ever called.
_SERVICES = (
    ".fcm.googleapis.com",
    ".jmt17.google.com",
    ".push.services.mozilla.com",
    ".push.apple.com",
    ".notify.windows.com",
)


def is_allowed(endpoint: str, listed: Collection[str]) -> bool:
    """Says whether the server may post there. `listed` are the origins of the operator's own services."""
    if not (endpoint.isascii() and endpoint.isprintable()) or any(each in endpoint for each in " \\#"):
        return False
    try:
        url = urlsplit(endpoint)
    except ValueError:
        return False
    plain = all(label.replace("-", "").isalnum() for label in url.netloc.split("."))
    known = url.scheme == "https" and plain and f".{url.netloc}".endswith(_SERVICES)
    return known or f"{url.scheme}://{url.netloc}" in listed


class Notifier:
    """Pushes what a table waits for, once, whenever its person is away; and what happens while they are."""

    def __init__(self, store: SqlStore, tables: Tables, listed: Collection[str]) -> None:
        self._store, self._repository, self._tasks, self._listed = store, tables.repository, tables.tasks, listed
        tables.observers.append(self._check)
        tables.listeners.append(self._committed)
        tables.chat.observers.append(self._said)
        self._sender: PushSender | None = None
        self._loading = asyncio.Lock()

    async def public_key(self) -> str:
        return (await self._loaded()).public_key

    async def subscribe(self, subscription: Subscription, holders: Collection[str]) -> None:
        if not is_allowed(subscription.endpoint, self._listed):
            raise Refused("unknown_push_service")
        if not (await self._loaded()).can_encrypt_for(subscription):
            raise Refused("bad_subscription")
        await self._store.execute(subscriptions.save, subscription, holders)

    async def close(self) -> None:
        if self._sender:
            await self._sender.close()

    def _check(self, live: LiveTable) -> None:
        if live.version and news.awaited(live.table).keys() - live.looking:
            self._tasks.spawn(self._ask(live))
        elif live.version and live.table.rematch and live.table.holders - live.looking:
            self._tasks.spawn(self._ask_at(live.table.rematch))  # they may have left the results without an answer

    def _committed(self, live: LiveTable, transaction: Transaction) -> None:
        told: dict[str, Phrase] = {}
        for step in transaction.history():
            told |= news.happened(*step)
        table = live.table
        if table.previous and table.version == len(transaction.steps):
            self._tasks.spawn(self._open_rematch(live, table.previous))
        # Whoever did it knows, and a new question would take this notification's place at once.
        asked = news.awaited(table) if told and table.asked_in > table.version - len(transaction.steps) else {}
        if away := told.keys() - live.looking - {transaction.holder, *asked}:
            self._tasks.spawn(self._tell(live, {holder: told[holder] for holder in away}))

    def _said(self, live: LiveTable, message: Message) -> None:
        self._tasks.spawn(self._pass_on(live, message))

    async def _open_rematch(self, live: LiveTable, previous: str) -> None:
        await self._store.execute(subscriptions.inherit, previous, live.id, live.table.holders)
        await self._ask(live)

    async def _ask_at(self, table_id: str) -> None:
        if (live := await self._repository.find(table_id)).table.game is None:
            await self._ask(live)

    async def _ask(self, live: LiveTable) -> None:
        table = live.table
        awaited = news.awaited(table)

        def wanted(holder: str) -> bool:
            now = live.table
            return now.asked_in == table.asked_in and holder in news.awaited(now).keys() - live.looking

        found = await self._store.query(subscriptions.of_holders, live.id, list(awaited))
        untold = [each for each in found if each.told_prompt < table.asked_in]
        # The results show the offer of a rematch.
        looking = await self._looking(live.id, None if table.game else table.previous) if untold else set()
        for each in untold:
            # The database decides who sends it, so that it goes once however many processes there are.
            due = each.key not in looking and wanted(each.key)
            if due and await self._store.execute(subscriptions.mark_told, each, table.asked_in):
                self._push(each, table, awaited[each.key], table.id, table.asked_in, partial(wanted, each.key))

    async def _tell(self, live: LiveTable, told: Mapping[str, Phrase]) -> None:
        table = live.table
        for each in await self._away(table, told):
            self._push(each, table, told[each.key], table.id, table.version, partial(_is_away, live, each.key))

    async def _pass_on(self, live: LiveTable, message: Message) -> None:
        """Pushes a message from the series' latest table, where the company is."""
        members = (message.members or "").split(",")
        while live.table.rematch:
            live = await self._repository.find(live.table.rematch)
        table = live.table
        speaker = {seat.holder for seat in table.seats if seat.member == members[message.seat]}
        readers = {
            seat.holder for seat in table.seats if seat.holder and not seat.left and may_read(message, table, seat)
        }
        says = Phrase("push.chat", name=message.name, text=message.text or Phrase(f"chat.phrase.{message.phrase}"))
        if message.through is not None:
            says = Phrase("push.chat_through", says=says)
        for each in await self._away(table, readers - speaker, table.previous):
            if each.chat:
                self._push(each, table, says, f"{table.id} chat", message.number, partial(_is_away, live, each.key))

    async def _away(self, table: Table, holders: Collection[str], also: str | None = None) -> list[Subscription]:
        """Returns the subscriptions of those holders who are not looking at this table, nor `also` at another."""
        found = await self._store.query(subscriptions.of_holders, table.id, list(holders))
        looking = await self._looking(table.id, also) if found else set()
        return [each for each in found if each.key not in looking]

    async def _looking(self, *table_ids: str | None) -> set[str]:
        ids = list(filter(None, table_ids))
        elsewhere = await self._store.others_at(ids)
        here = (live.here for each in ids if (live := self._repository.live_tables.get(each)))
        return set[str]().union(*here, *elsewhere.values())

    def _push(
        self, subscription: Subscription, table: Table, body: Phrase, tag: str, number: int, wanted: Callable[[], bool]
    ) -> None:
        """Starts sending a notification, which replaces one with its `tag`. The same `number` marks a repeat."""
        language = subscription.language if subscription.language in LANGUAGES else "en"
        words = {"title": news.title(table, subscription.key).say(language), "body": body.say(language)}
        # Browsers keep their worker across an upgrade, so `prompt` keeps its name.
        self._tasks.spawn(self._send(subscription, {**words, "table": table.id, "tag": tag, "prompt": number}, wanted))

    async def _send(
        self, subscription: Subscription, message: Mapping[str, object], wanted: Callable[[], bool]
    ) -> None:
        if not is_allowed(subscription.endpoint, self._listed):  # the operator may have struck its service off
            return
        if not await (await self._loaded()).send(subscription, message, wanted):
            await self._store.execute(subscriptions.drop, subscription.endpoint_digest)

    async def _loaded(self) -> "PushSender":
        """Returns the sender. Most servers never push, and need not load its libraries."""
        async with self._loading:
            if self._sender is None:
                self._sender = await asyncio.to_thread(_sender, await self._store.execute(subscriptions.signing_key))
        return self._sender


def _sender(signing_key: str) -> "PushSender":
    from bzzz.server.push_sender import PushSender

    return PushSender(signing_key)


def _is_away(live: LiveTable, holder: str) -> bool:
    return holder not in live.looking
