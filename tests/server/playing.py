"""Playing through the API as another client would."""

import json
import random
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress

from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

from bzzz import Ruleset
from tests.data import STANDARD
from tests.servers import PATIENCE, eventually

RULES = Ruleset.load(STANDARD).to_json()
SHORT = RULES | {"game": {"max_rounds": 2}}
EASY, OPEN = {"bot": "easy"}, {"open": True}


def answer(view, rng):
    """A legal move for the first of the view's seats that is to move. Shares are fair, so that all have tokens."""
    options, step = view["guide"][0], view["position"]["step"]
    if options["moves"]:
        return rng.choice(options["moves"])
    group = options["even"] or {token: rng.randint(0, most) for token, most in options["bounds"].items()}
    return {"move": step, "seat": options["seat"], "group": {token: count for token, count in group.items() if count}}


def at_once(*acts):
    with ThreadPoolExecutor(len(acts)) as threads:
        return list(threads.map(lambda act: act(), acts))


def refusal(response):
    return response.status_code, response.json()["error"]["code"]


def ok(response):
    assert response.is_success, response.text
    return response.json()


def lasting(view):
    """Without what changes by itself: who is present, and a time that an outage puts off."""
    return view | {"seats": [seat | {"present": None, "overdue_at": None} for seat in view["seats"]]}


class Device:
    """One key at one table, or with no key a spectator."""

    def __init__(self, site, table, key=None):
        self.site, self.table, self.key, self.rng = site, table, key, random.Random(1)

    @classmethod
    def host(cls, site, *seats, ruleset=SHORT, **terms):
        """A text among the seats is a person's name."""
        wanted = [{"name": seat} if isinstance(seat, str) else seat for seat in seats]
        made = ok(site.http.post("/api/tables", json={"seats": wanted, "ruleset": ruleset, **terms}))
        return cls(site, made["id"], made["key"])

    def through(self, site):
        return Device(site, self.table, self.key)

    def spectator(self):
        return Device(self.site, self.table)

    def invite(self, name):
        return Device(self.site, self.table, ok(self.spectator().post("join", name=name))["key"])

    def request(self, method, route, **options):
        headers = {"Authorization": f"Bearer {self.key}"} if self.key else {}
        return self.site.http.request(
            method, f"/api/tables/{self.table}/{route}".rstrip("/"), headers=headers, **options
        )

    def get(self, route, **params):
        return self.request("GET", route, params=params)

    def post(self, route, **body):
        return self.request("POST", route, json=body)

    def view(self):
        return ok(self.get(""))

    def entries(self, after=0):
        return ok(self.get("events", after=after))["events"]

    def next_move(self, view=None):
        """The body of a legal move."""
        view = view or self.view()
        return {"prompt": view["prompt"], "move": answer(view, self.rng)}

    def move(self, view=None):
        return ok(self.post("moves", **self.next_move(view)))

    @contextmanager
    def socket(self, after=0, chat_after=None, looking=None, **options):
        url = f"ws{self.site.url.removeprefix('http')}/api/tables/{self.table}/socket"
        with connect(url, proxy=None, max_size=None, max_queue=None, open_timeout=PATIENCE, **options) as socket:
            with suppress(ConnectionClosed):  # a refusal may come first, and can still be read
                more = {"chat_after": chat_after, "looking": looking}
                hello = {name: value for name, value in more.items() if value is not None}
                socket.send(json.dumps({"key": self.key, "after": after} | hello))
            yield socket


def next_message(socket, wanted=lambda message: "view" in message):
    """The next such message."""
    return eventually(lambda: wanted(message := json.loads(socket.recv(PATIENCE))) and message, every=0)


def people_at_table(site, people=3, **terms):
    """People on a device each, by seat."""
    host = Device.host(site, "Ana", *[OPEN] * (people - 1), **terms)
    return [host, *map(host.invite, ("Luis", "Marta", "Pepe", "Sol")[: people - 1])]


def play_until(devices, reached, seconds=PATIENCE):
    """Makes the devices' moves until a view, one of theirs, is as wanted."""

    def step():
        for device in devices:
            view = device.view()
            while not reached(view) and view["guide"]:
                view = device.move(view)
            if reached(view):
                return view
            assert view["position"]["step"] != "over"
        return None

    return eventually(step, seconds, every=0.02)


def at_step(step):
    return lambda view: view["position"]["step"] == step


def at_fists(site, people=3, **terms):
    """People who all have a fist to close."""
    while True:
        devices = people_at_table(site, people, **terms)
        if (
            len(play_until(devices, lambda view: view["position"]["step"] in ("fist", "over"))["position"]["to_move"])
            == people
        ):
            return devices
