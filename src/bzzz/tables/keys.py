"""Secrets. Only their digests are stored; they are long and random, so a fast hash is enough."""

import base64
import hashlib
import re
import secrets

TABLE_ID = re.compile(r"[\w-]{22}", re.ASCII)


def new_secret() -> str:
    return secrets.token_urlsafe(32)


def digest(secret: str) -> str:
    return derived("digest", secret)


def digest_of(key: str | None) -> str | None:
    return digest(key) if key else None


def derived(purpose: str, secret: str) -> str:
    """Returns a secret that follows from another, and so can be given again without ever being kept."""
    hashed = hashlib.sha256(f"{purpose}\n{secret}".encode(errors="surrogatepass")).digest()
    return base64.urlsafe_b64encode(hashed).decode().rstrip("=")


def table_id(request_id: str) -> str:
    # Messaging apps leave a final dash out of a link.
    return re.sub("[-_]", "z", derived("table", request_id)[:22])


def label(table_id: str) -> str:
    """Returns how a log names a table. The whole id is its invitation."""
    return f"{table_id[:6]}..."
