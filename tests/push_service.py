"""A push service on loopback, with the browsers behind it. It checks each signature and decrypts each message.

It follows RFC 8291 and RFC 8292 by itself, and shares no code with the server's sender.
"""

import base64
import json
import re
import secrets
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec, utils
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from cryptography.hazmat.primitives.kdf.hkdf import HKDF
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat


def _decoded(text):
    return base64.urlsafe_b64decode(text + "==")


def _encoded(data):
    return base64.urlsafe_b64encode(data).decode().rstrip("=")


def _point(data):
    return ec.EllipticCurvePublicKey.from_encoded_point(ec.SECP256R1(), data)


class Browser:
    """The service gives its `statuses` in turn, and then the last for ever. None hangs, and 0 closes the connection."""

    def __init__(self, service, server_key, statuses):
        self.service, self.server_key, self.statuses, self.received = service, server_key, list(statuses), []
        self.times = []
        self.path, self._auth = f"/{secrets.token_hex(8)}", secrets.token_bytes(16)
        self._key = ec.generate_private_key(ec.SECP256R1())
        self._public = self._key.public_key().public_bytes(Encoding.X962, PublicFormat.UncompressedPoint)
        keys = {"p256dh": _encoded(self._public), "auth": _encoded(self._auth)}
        self.subscription = {"endpoint": service.url + self.path, "expirationTime": None, "keys": keys}

    def receive(self, headers, body):
        self._verify(headers["Authorization"])
        self.service.tokens.add(headers["Authorization"])
        self.times.append(time.monotonic())
        assert (headers["Content-Encoding"], int(headers["TTL"]) > 0) == ("aes128gcm", True)
        salt, sender, ciphertext = body[:16], body[21 : 21 + body[20]], body[21 + body[20] :]
        shared = self._key.exchange(ec.ECDH(), _point(sender))
        material = HKDF(hashes.SHA256(), 32, self._auth, b"WebPush: info\0" + self._public + sender).derive(shared)
        key = HKDF(hashes.SHA256(), 16, salt, b"Content-Encoding: aes128gcm\0").derive(material)
        nonce = HKDF(hashes.SHA256(), 12, salt, b"Content-Encoding: nonce\0").derive(material)
        self.received.append(json.loads(AESGCM(key).decrypt(nonce, ciphertext, None).rstrip(b"\0").removesuffix(b"\2")))

    def _verify(self, authorization):
        fields = dict(part.strip().split("=", 1) for part in authorization.removeprefix("vapid ").split(","))
        signed, _, signature = fields["t"].rpartition(".")
        halves = (int.from_bytes(half) for half in (_decoded(signature)[:32], _decoded(signature)[32:]))
        assert fields["k"] == self.server_key
        _point(_decoded(fields["k"])).verify(
            utils.encode_dss_signature(*halves), signed.encode(), ec.ECDSA(hashes.SHA256())
        )
        claims = json.loads(_decoded(signed.partition(".")[2]))
        assert (claims["aud"], 0 < claims["exp"] - time.time() <= 86_400) == (self.service.url, True)
        assert re.fullmatch(r"(https://|mailto:\w+@)[\w.-]+\.[a-z]+", claims["sub"])  # Apple refuses any other


class PushService(ThreadingHTTPServer):
    request_queue_size = 128

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url, self.browsers, self.paths = f"http://127.0.0.1:{self.server_port}", {}, []
        self.faults, self.stopped, self.tokens = [], threading.Event(), set()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, daemon=True).start()
        return self

    def __exit__(self, *raised):
        self.stopped.set()
        self.shutdown()
        self.server_close()
        assert not self.faults

    def browser(self, server_key, *statuses):
        browser = Browser(self, server_key, statuses or [201])
        return self.browsers.setdefault(browser.path, browser)


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        self.server.paths.append(self.path)
        try:
            browser = self.server.browsers[self.path]
            browser.receive(self.headers, self.rfile.read(int(self.headers["Content-Length"])))
        except Exception as error:
            self.server.faults.append(error)
            return
        status = browser.statuses.pop(0) if browser.statuses[1:] else browser.statuses[0]
        if status is None:
            self.server.stopped.wait()
        if not status:
            return
        self.send_response(status)
        if status == 429:
            self.send_header("Retry-After", "2")
        self.send_header("Location", f"{self.server.url}/redirected")
        self.end_headers()

    def log_message(self, *arguments):
        pass
