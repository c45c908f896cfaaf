"""Plays a game through the server of the BZZZ installed beside this Python, using only the promised routes."""

import json
import socket
import subprocess
import sys
import time
from pathlib import Path
from urllib.request import ProxyHandler, Request, build_opener

import bzzz

BZZZ = Path(sys.executable).with_name("bzzz")
assert Path(bzzz.__file__).is_relative_to(sys.prefix), bzzz.__file__
assert Path(bzzz.__file__).with_name("py.typed").exists()

with socket.socket() as probe:
    probe.bind(("127.0.0.1", 0))
    PORT = probe.getsockname()[1]


def ask(path, body=None, key=None):
    headers = {"Content-Type": "application/json"} | ({"Authorization": f"Bearer {key}"} if key else {})
    request = Request(f"http://127.0.0.1:{PORT}{path}", body and json.dumps(body).encode(), headers)
    with build_opener(ProxyHandler({})).open(request, timeout=60) as response:
        return json.load(response) if "json" in response.headers["Content-Type"] else response.read()


def simplest_move(position):
    step, move = position["step"], {"seat": 0}
    if step == "assign":
        return move | {"move": step, "honey": position["dice"][0], "workers": position["dice"][1]}
    if step in ("respond", "work"):
        return move | {"move": "pass"}
    return move | {"move": step} | ({"pile": 0} if step == "choose" else {"group": {}})


def play():
    table = ask("/api/tables", {"seats": [{"name": "Ana"}, {"bot": "easy"}, {"bot": "easy"}]})
    path, give_up = f"/api/tables/{table['id']}", time.monotonic() + 300
    while (view := ask(path, key=table["key"]))["position"]["step"] != "over":
        assert time.monotonic() < give_up, view
        if 0 in view["position"]["to_move"]:
            ask(f"{path}/moves", {"prompt": view["prompt"], "move": simplest_move(view["position"])}, table["key"])
        time.sleep(0.01)
    assert list(bzzz.Game.from_record(ask(f"{path}/record")).winners) == view["position"]["winners"]


def run(*arguments):
    return subprocess.run([BZZZ, *arguments], capture_output=True, text=True, timeout=600, check=False)


server = subprocess.Popen([BZZZ, "--no-browser", "--port", str(PORT), "--database", "sqlite:///tables.sqlite"])
try:
    for _ in range(600):
        try:
            ask("/healthz")
            break
        except OSError:
            time.sleep(0.1)
    files = f"/static/{ask('/version.txt').decode().strip()}"
    assert all(
        ask(path) for path in ("/", f"{files}/app.js", f"{files}/vendor/nunito/nunito.woff2", "/locales/es.json")
    )
    play()
finally:
    server.terminate()
    server.wait()

assert run("--version").stdout == f"bzzz {bzzz.__version__}\n"
assert json.loads(run("simulate", "--games", "8", "--bots", "random", "--json").stdout)["games"] == 8
assert '".[lab]"' in run("print").stderr
print(f"BZZZ {bzzz.__version__} plays, installed under Python {sys.version.split()[0]}")
