"""The server stops without a word, whatever is under way."""

import signal
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import httpx
import psutil
import pytest

from tests.server.connections import STALLED, connected
from tests.server.playing import RULES, ok
from tests.servers import PATIENCE, Server, eventually

pytestmark = pytest.mark.slow


@pytest.fixture
def server(tmp_path):
    with Server(tmp_path, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)) as server:
        yield server


def refuses_connections(server):
    try:
        connected(server).close()
    except ConnectionError:
        return True
    return False


@pytest.mark.parametrize("signals", [[signal.SIGTERM], [signal.SIGINT] * 2], ids=["SIGTERM", "Ctrl-C twice"])
def test_stalled_connections_are_dropped_quietly(server, signals):
    with ExitStack() as connections:
        for stall in STALLED:
            connections.enter_context(stall(server))
        for each in signals:
            server.process.send_signal(each)
            eventually(lambda: refuses_connections(server))
        server.process.wait(PATIENCE)
    assert server.output.count("\n") == 1, server.output


def test_a_request_that_waits_for_a_worker_is_dropped_quietly(server):
    ok(server.http.post("/api/rulebook", json=RULES))
    for worker in psutil.Process(server.process.pid).children():
        if "--multiprocessing-fork" in worker.cmdline():
            worker.suspend()
    with ThreadPoolExecutor() as threads:
        waiting = threads.submit(server.http.post, "/api/workshop/preview", json=RULES)
        eventually(waiting.running)
        ok(server.http.get("/healthz"))
        server.stop()
        assert isinstance(waiting.exception(), httpx.TransportError)
    assert server.output.count("\n") == 1, server.output
