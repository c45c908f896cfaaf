"""Connections as a phone leaves them when it drops off the Wi-Fi."""

import socket
import struct

from websockets.frames import Frame, Opcode

from tests.server.playing import OPEN, Device
from tests.servers import PATIENCE

# More than the system's buffers hold.
_FLOOD_BYTES = 8 * 1024 * 1024


def connected(server, request=""):
    connection = socket.socket()
    connection.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
    connection.settimeout(PATIENCE)
    connection.connect(("127.0.0.1", server.port))
    connection.sendall(request.encode())
    return connection


def reset(connection):
    connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
    connection.close()


def half_a_head(server):
    return connected(server, "GET /healthz HTTP/1.1\r\nHost: local")


def half_a_body(server):
    head = "POST /api/tables HTTP/1.1\r\nHost: localhost\r\nContent-Length: 100\r\nExpect: 100-continue\r\n\r\n"
    connection = connected(server, head)
    assert b"100 Continue" in connection.recv(100)
    connection.sendall(b'{"seats":')
    return connection


def unread_responses(server):
    path = "/locales/es.json"
    count = _FLOOD_BYTES // len(server.http.get(path).content)
    return connected(server, f"GET {path} HTTP/1.1\r\nHost: localhost\r\n\r\n" * count)


def silent_websocket(server):
    connection = connected(
        server,
        f"GET /api/tables/{Device.host(server, 'Ana', OPEN, OPEN).table}/socket HTTP/1.1\r\nHost: localhost\r\n"
        "Connection: Upgrade\r\nUpgrade: websocket\r\nSec-WebSocket-Version: 13\r\n"
        f"Sec-WebSocket-Key: {'A' * 22}==\r\n\r\n",
    )
    assert b" 101 " in connection.recv(1000)
    return connection


def unread_websocket(server):
    connection, ping = silent_websocket(server), _frame(Opcode.PING, bytes(125))
    connection.sendall(_frame(Opcode.TEXT, b"{}") + ping * (_FLOOD_BYTES // len(ping)) + _frame(Opcode.TEXT, b"{}"))
    return connection


def half_closed_websocket(server):
    connection = unread_websocket(server)
    connection.sendall(_frame(Opcode.CLOSE, b""))
    return connection


def _frame(opcode, data):
    return Frame(opcode, data).serialize(mask=True)


STALLED = (half_a_head, half_a_body, unread_responses, silent_websocket, unread_websocket, half_closed_websocket)
