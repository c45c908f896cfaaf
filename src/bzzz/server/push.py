"""Web Push: telling somebody who is not looking that it is their turn."""

import asyncio
from collections.abc import Collection
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from bzzz.game.errors import Refused
from bzzz.locales import LANGUAGES, text
from bzzz.server.storage import subscriptions
from bzzz.server.storage.store import SqlStore
from bzzz.server.storage.subscriptions import Subscription
from bzzz.tables import clocks
from bzzz.tables.live_table import LiveTable
from bzzz.tables.tasks import Tasks

if TYPE_CHECKING:
    from bzzz.server.push_sender import PushSender

# These serve Chrome and its kin, Firefox, Safari and Edge. A client names the address, so no other is ever called.
_SERVICES = (".fcm.googleapis.com", ".push.services.mozilla.com", ".push.apple.com", ".notify.windows.com")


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


class TurnNotifier:
    def __init__(self, store: SqlStore, tasks: Tasks, listed: Collection[str]) -> None:
        self._store, self._tasks, self._listed = store, tasks, listed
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

    def check(self, live: LiveTable) -> None:
        """Pushes to whoever is to move and is away. It is called whenever a table or its company has changed."""
        if live.version and _absent(live):
            self._tasks.spawn(self._notify(live))

    async def close(self) -> None:
        if self._sender:
            await self._sender.close()

    async def _notify(self, live: LiveTable) -> None:
        prompt, absent = live.table.prompt, _absent(live)
        untold = await self._store.query(subscriptions.untold, live.id, list(absent), prompt)
        if not untold:
            return
        elsewhere = (await self._store.others_at([live.id])).get(live.id, ())
        for subscription in untold:
            still = live.table.prompt == prompt and subscription.key in _absent(live).keys() - set(elsewhere)
            # The database decides who sends it, so that it goes once however many processes there are.
            if still and await self._store.execute(subscriptions.mark_told, subscription, prompt):
                self._tasks.spawn(self._send(subscription, absent[subscription.key], prompt))

    async def _send(self, subscription: Subscription, name: str, prompt: int) -> None:
        if not is_allowed(subscription.endpoint, self._listed):  # the operator may have struck its service off
            return
        language = subscription.language if subscription.language in LANGUAGES else "en"
        words = {"title": text(language, "push.title"), "body": text(language, "push.body", name=name)}
        message = {**words, "table": subscription.table_id, "prompt": prompt}
        if not await (await self._loaded()).send(subscription, message):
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


def _absent(live: LiveTable) -> dict[str, str]:
    """Returns, by holder, the name of whoever is to move on a device that is not connected."""
    table, present = live.table, live.present
    waiting = {table.seats[number].holder: table.started().players[number] for number in clocks.turn_starts(table)}
    return {key: name for key, name in waiting.items() if key and key not in present}
