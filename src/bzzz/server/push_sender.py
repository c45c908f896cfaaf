"""Signing, encrypting and posting one push message (RFC 8030, 8291 and 8292)."""

import asyncio
import logging
import random
import time
from collections import defaultdict
from collections.abc import Callable, Mapping
from contextlib import suppress
from email.utils import parsedate_to_datetime
from urllib.parse import urlsplit

import httpx
import jwt
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat, PublicFormat
from webpush import WebPush, WebPushSubscription
from webpush.vapid import VAPID

from bzzz.server.storage.subscriptions import Subscription

_KEPT_SECONDS = 24 * 3600
# Apple asks for a new token no more than once an hour, and no service takes one that lasts over a day.
_SIGNED_SECONDS = 12 * 3600
_REUSED_SECONDS = 6 * 3600
_LONGEST_SEND = 30
# For each service, so that one that hangs holds up no other.
_AT_ONCE = 20
# These are the seconds before each further attempt, unless the service asks for more.
_RETRY_AFTER = (1, 4, 15, 60, 240, 900, 3600)
_DEAD = (404, 410)
# A server that has no public name can be reached by nobody. Apple refuses "localhost" as a contact.
_NO_CONTACT = "mailto:nobody@example.org"
_PRIVATE_ENDINGS = ("localhost", "local", "internal", "lan", "arpa", "test", "invalid")

_log = logging.getLogger(__name__)


def contact_for(site: str) -> str:
    """Returns the contact to give a push service: the server's own address, if that is public and on https."""
    url = urlsplit(site)
    domain, _, ending = (url.hostname or "").rpartition(".")
    public = url.scheme == "https" and domain and not ending.isdecimal() and ending not in _PRIVATE_ENDINGS
    return f"https://{url.hostname}" if public else _NO_CONTACT


def _asked_wait(retry_after: str) -> float:
    """Reads a `Retry-After` header, which holds seconds or a date."""
    with suppress(ValueError, OverflowError):
        if retry_after.isdecimal():
            return float(retry_after)
        return parsedate_to_datetime(retry_after).timestamp() - time.time()
    return 0


class PushSender:
    def __init__(self, signing_key: str) -> None:
        self._key = ec.derive_private_key(int(signing_key, 16), ec.SECP256R1())
        private = self._key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption())
        public = self._key.public_key().public_bytes(Encoding.PEM, PublicFormat.SubjectPublicKeyInfo)
        self._cipher = WebPush(private, public, subscriber="unused")
        self.public_key: str = VAPID.get_application_server_key(self._key.public_key())
        limits = httpx.Limits(max_connections=None)
        self._http = httpx.AsyncClient(follow_redirects=False, trust_env=False, timeout=None, limits=limits)
        self._slots: dict[str, asyncio.Semaphore] = defaultdict(lambda: asyncio.Semaphore(_AT_ONCE))
        # By service and contact, these are when a token was signed, and the token.
        self._tokens: dict[tuple[str, str], tuple[float, str]] = {}
        # By address and tag, this is the message that is being sent. A newer one ends its attempts.
        self._latest: dict[tuple[str, object], Mapping[str, object]] = {}

    def can_encrypt_for(self, subscription: Subscription) -> bool:
        try:
            self._encrypted(subscription, {})
        except ValueError:
            return False
        return True

    async def send(self, subscription: Subscription, content: Mapping[str, object], wanted: Callable[[], bool]) -> bool:
        """Tries for as long as the failure may pass and the message is `wanted`. False if the subscription is dead."""
        topic = (subscription.endpoint, content["tag"])
        self._latest[topic] = content
        try:
            for pause in (*_RETRY_AFTER, None):
                status, asked = await self._post(subscription, content)
                passing = status is None or status == 429 or status >= 500
                if not passing or pause is None or asked > _KEPT_SECONDS:
                    break
                await asyncio.sleep(max(asked, pause * random.uniform(0.75, 1.25)))
                if self._latest.get(topic) is not content or not wanted():
                    break
        finally:
            if self._latest.get(topic) is content:
                del self._latest[topic]
        return status not in _DEAD

    async def _post(self, subscription: Subscription, content: Mapping[str, object]) -> tuple[int | None, float]:
        """Returns the service's status, if it answered, and for how many seconds it asks to be left alone."""
        url = urlsplit(subscription.endpoint)
        try:
            async with asyncio.timeout(_LONGEST_SEND), self._slots[".".join(url.netloc.split(".")[-3:])]:
                headers = self._headers(f"{url.scheme}://{url.netloc}", contact_for(subscription.site))
                body = self._encrypted(subscription, content)
                # As a stream, so that the answer's body is never read.
                async with self._http.stream("POST", subscription.endpoint, content=body, headers=headers) as answer:
                    status, retry_after = answer.status_code, answer.headers.get("Retry-After", "")
        except (httpx.HTTPError, httpx.InvalidURL, TimeoutError) as error:
            _log.warning("The push service at %s failed: %s", url.netloc, type(error).__name__)
            return None, 0
        if status >= 300 and status not in _DEAD:
            _log.warning("The push service at %s answered %s", url.netloc, status)
        return status, _asked_wait(retry_after)

    async def close(self) -> None:
        await self._http.aclose()

    def _encrypted(self, subscription: Subscription, content: Mapping[str, object]) -> bytes:
        keys = {"p256dh": subscription.p256dh, "auth": subscription.auth}
        target = WebPushSubscription.model_validate({"endpoint": subscription.endpoint, "keys": keys})
        encrypted: bytes = self._cipher.get(content, target).encrypted
        return encrypted

    def _token(self, service: str, contact: str) -> str:
        now = time.time()
        self._tokens = {key: kept for key, kept in self._tokens.items() if 0 <= now - kept[0] < _REUSED_SECONDS}
        if (service, contact) not in self._tokens:
            # The library's own signature leaves the port out of the audience, and takes only an e-mail address.
            claims = {"aud": service, "exp": int(now) + _SIGNED_SECONDS, "sub": contact}
            self._tokens[service, contact] = now, jwt.encode(claims, self._key, "ES256")
        return self._tokens[service, contact][1]

    def _headers(self, service: str, contact: str) -> dict[str, str]:
        return {
            "Authorization": f"vapid t={self._token(service, contact)}, k={self.public_key}",
            "Content-Encoding": "aes128gcm",
            "TTL": str(_KEPT_SECONDS),
            "Urgency": "high",
        }
