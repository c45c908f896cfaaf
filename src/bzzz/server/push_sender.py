"""Signing, encrypting and posting one push message (RFC 8030, 8291 and 8292)."""

import asyncio
import logging
import time
from collections import defaultdict
from collections.abc import Mapping
from urllib.parse import urlsplit

import httpx
import jwt
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat, PublicFormat
from webpush import WebPush, WebPushSubscription
from webpush.vapid import VAPID

from bzzz.server.storage.subscriptions import Subscription

_KEPT_SECONDS = 24 * 3600
_SIGNED_SECONDS = 12 * 3600
_LONGEST_SEND = 30
# For each service, so that one that hangs holds up no other.
_AT_ONCE = 20
# The subscription has ended, or was made for another server's key.
_DEAD = (403, 404, 410)

_log = logging.getLogger(__name__)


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

    def can_encrypt_for(self, subscription: Subscription) -> bool:
        try:
            self._encrypted(subscription, {})
        except ValueError:
            return False
        return True

    async def send(self, subscription: Subscription, content: Mapping[str, object]) -> bool:
        """False if the subscription is dead. A message that fails otherwise is given up."""
        url = urlsplit(subscription.endpoint)
        try:
            async with asyncio.timeout(_LONGEST_SEND), self._slots[".".join(url.netloc.split(".")[-3:])]:
                headers = self._headers(subscription, f"{url.scheme}://{url.netloc}")
                body = self._encrypted(subscription, content)
                # As a stream, so that the answer's body is never read.
                async with self._http.stream("POST", subscription.endpoint, content=body, headers=headers) as answer:
                    status = answer.status_code
        except (httpx.HTTPError, httpx.InvalidURL, TimeoutError) as error:
            _log.warning("The push service at %s failed: %s", url.netloc, type(error).__name__)
            return True
        if status >= 300 and status not in _DEAD:
            _log.warning("The push service at %s answered %s", url.netloc, status)
        return status not in _DEAD

    async def close(self) -> None:
        await self._http.aclose()

    def _encrypted(self, subscription: Subscription, content: Mapping[str, object]) -> bytes:
        keys = {"p256dh": subscription.p256dh, "auth": subscription.auth}
        target = WebPushSubscription.model_validate({"endpoint": subscription.endpoint, "keys": keys})
        encrypted: bytes = self._cipher.get(content, target).encrypted
        return encrypted

    def _headers(self, subscription: Subscription, service: str) -> dict[str, str]:
        # The library's own signature leaves the port out of the audience, and takes only an e-mail address as contact.
        claims = {"aud": service, "exp": int(time.time()) + _SIGNED_SECONDS, "sub": subscription.site}
        return {
            "Authorization": f"vapid t={jwt.encode(claims, self._key, 'ES256')}, k={self.public_key}",
            "Content-Encoding": "aes128gcm",
            "TTL": str(_KEPT_SECONDS),
            "Urgency": "high",
        }
