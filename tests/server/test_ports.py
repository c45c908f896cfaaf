"""Ports that the system denies. Those below 1024 stand in for the hundreds in a row that Hyper-V reserves."""

import os
import socket
from types import SimpleNamespace

import pytest

from bzzz.cli import serve
from bzzz.locales import catalogue
from bzzz.server import launch, network

DENIED = 700


@pytest.fixture
def unprivileged():
    catalogue("en")  # while its files can still be read
    user = os.geteuid()
    os.seteuid(user or 65534)
    try:
        socket.create_server(("127.0.0.1", DENIED)).close()
    except PermissionError:
        yield
    else:
        pytest.skip("NO TEST OF A DENIED PORT RAN: this system lets anybody have any port")
    finally:
        os.seteuid(user)


def test_when_the_usual_port_is_denied_the_next_that_is_allowed_is_taken(unprivileged, monkeypatch, capsys):
    monkeypatch.setattr(launch, "last_address", lambda _: None)
    monkeypatch.setattr(launch, "find_running", lambda *_: None)
    monkeypatch.setattr(serve, "USUAL_PORT", DENIED)
    with serve._listen_or_find(SimpleNamespace(host="127.0.0.1", database=None), None, "en") as listener:
        said = capsys.readouterr().err
        assert f"keeps port {DENIED} from BZZZ, so it uses {listener.getsockname()[1]}." in said


def test_a_denied_port_that_was_asked_for_says_what_to_do(unprivileged):
    with pytest.raises(Exception, match=f"keeps port {DENIED} from BZZZ.*--port"):
        network.listen("127.0.0.1", DENIED)
