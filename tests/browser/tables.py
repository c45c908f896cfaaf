"""These tables are set up through the API, so that a test can go straight to the moment that it is about."""

import time
from dataclasses import dataclass

from playwright.sync_api import expect

from bzzz import Ruleset
from tests.browser.pages import BLANK, store, stored
from tests.data import STANDARD

BOT = {"bot": "easy"}
OPEN = {"open": True}


def rules(path=STANDARD, **changes):
    return Ruleset.load(path).to_json() | changes


def short(rounds, **changes):
    """Returns a ruleset whose dice always give everyone workers and never agree, so that every step is asked."""
    return rules(**{"game": {"max_rounds": rounds}, "dice": [[9], [12]], **changes})


def set_speed(page, speed):
    store(page, "table", {"speed": speed, "sound": True})


def join(page, name):
    set_speed(page, "instant")
    page.get_by_label("Your name").fill(name)
    page.get_by_role("button", name="Take a seat").tap()


def press(page, button):
    page.get_by_role("button", name=button, exact=True).click()


@dataclass
class Table:
    site: object
    id: str
    key: str

    @classmethod
    def open(cls, site, seats, ruleset=None, **options):
        """`seats` are people's names, `BOT` or `OPEN`. The table's key holds all the named ones."""
        seats = [{"name": seat} if isinstance(seat, str) else seat for seat in seats]
        opened = site.http.post("/api/tables", json={"seats": seats, "ruleset": ruleset or short(3), **options})
        table = opened.raise_for_status().json()
        return cls(site, table["id"], table["key"])

    @classmethod
    def on(cls, page, site):
        """Returns the table that a page has come to by itself."""
        page.wait_for_url("**/t/*")
        id = page.url.split("/t/")[1].split("?")[0]
        return cls(site, id, stored(page, f"game:{id}")["key"])

    def ask(self, method, route="", body=None, key=None):
        headers = {"Authorization": f"Bearer {key or self.key}"}
        answer = self.site.http.request(method, f"/api/tables/{self.id}{route}", json=body, headers=headers)
        return answer.raise_for_status().json()

    def view(self, key=None):
        return self.ask("GET", "?present=false", key=key)

    def position(self):
        return self.view()["position"]

    def join(self, name):
        return self.ask("POST", "/join", {"name": name}, key="none")["key"]

    def hint(self):
        """Returns the coach's move, and waits for it while the coach is being compiled."""
        while "move" not in (hint := self.ask("POST", "/hint", {"seat": self.view()["guide"][0]["seat"]})):
            time.sleep(0.5)
        return hint["move"]

    def play(self, key=None, move=None):
        """Makes a move for a seat of this key, if one is asked: an even share, a bee to a flower, a full fist."""
        view = self.view(key)
        if view["guide"]:
            options, step = view["guide"][0], view["position"]["step"]
            to_flowers = [move for move in options["moves"] if move.get("to") not in (None, "comb", "branch", "puddle")]
            group = {"move": step, "seat": options["seat"], "group": options["even"] or options["bounds"]}
            move = move or next(iter(to_flowers + options["moves"]), group)
            self.ask("POST", "/moves", {"prompt": view["prompt"], "move": move}, key)

    def play_until(self, step, *other_keys):
        """Plays on until this table's own key is asked at this step, or the game is over."""
        while (view := self.view())["position"]["step"] != "over":
            if view["guide"] and view["position"]["step"] == step:
                return view
            for key in [self.key] if view["guide"] else other_keys:
                self.play(key)
            if not (view["guide"] or other_keys):
                time.sleep(0.02)  # the bots think at a low priority
        assert step == "over", f"the game ended before {step}"
        return view

    def skip_to_last_harvest(self, page):
        """Plays the middle of a game through the API while the page is away, since those rounds show nothing new."""
        address = page.url
        page.goto(self.site.url + BLANK)
        while (position := self.position())["harvests_left"] > 1 and position["step"] != "over":
            self.play()
            time.sleep(0.02)  # the bots think at a low priority
        page.goto(address)

    def show(self, page, key=None, speed="instant", query=""):
        """Takes a page that is on the site to this table, as the holder of a key."""
        store(page, f"game:{self.id}", {"id": self.id, "key": key or self.key, "touched": time.time() * 1000})
        set_speed(page, speed)
        page.goto(page.evaluate("new URL('.', document.baseURI).href") + f"t/{self.id}{query}")
        expect(page.locator(".game, .waiting-room")).to_be_visible()
        return page


def expect_scores(page, position):
    expect(page.locator(".mats .mat-score")).to_have_text([str(player["score"]) for player in position["players"]])
