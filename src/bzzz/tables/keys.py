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
    """A key made from a client's `request` can be given again without ever being kept."""
    hashed = hashlib.sha256(f"{purpose}\n{secret}".encode(errors="surrogatepass")).digest()
    return base64.urlsafe_b64encode(hashed).decode().rstrip("=")


def table_id(request: str) -> str:
    # Letters at both ends, since messaging apps leave a final dash out of a link.
    return re.sub("[-_]", "z", derived("table", request)[:22])
