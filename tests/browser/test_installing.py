"""These tests cover the installed app, its notifications, and the screen that stays awake.

A browser subscribes only at its maker's push service, which no test may contact. So `PushManager` alone is replaced,
and hands out subscriptions of the service on loopback. What that service decrypts is given to the real worker.
"""

import base64
import io
import json
from contextlib import contextmanager

import pytest
from PIL import Image
from playwright.sync_api import expect
from websockets.sync.client import connect

from tests.browser.devices import SET_HIDDEN, assert_fits, duo, keep, pass_turn, until
from tests.browser.pages import MODULE, NETWORK_DOWN, REFUSED
from tests.browser.player import RESULTS
from tests.browser.site.visits import own_chromium
from tests.browser.tables import BOT, OPEN, Table, short
from tests.push_service import PushService
from tests.servers import ROOT_PATH, Server, client, eventually

pytestmark = pytest.mark.slow

LOCAL_PUSH_MANAGER = """
PushManager.prototype.getSubscription = async () => {
  const kept = JSON.parse(localStorage.getItem("subscription"));
  return kept && {
    options: {applicationServerKey: Uint8Array.from(kept.key).buffer},
    toJSON: () => kept.subscription,
    unsubscribe: async () => localStorage.removeItem("subscription"),
  };
};
PushManager.prototype.subscribe = async function ({applicationServerKey: [...key]}) {
  if (await this.getSubscription()) throw new DOMException("There is one already", "InvalidStateError");
  localStorage.setItem("subscription", JSON.stringify({key, subscription: await subscribeLocally(key)}));
  return this.getSubscription();
}"""
SHOWN = """async () => (await (await navigator.serviceWorker.ready).getNotifications())
  .map(({title, body, tag, silent}) => ({title, body, table: tag, silent: Boolean(silent)}))"""
# Chromium may drop a notification from its list if the list is read while it is being shown.
COUNT_SHOWN = """() => {
  const show = registration.showNotification.bind(registration);
  self.timesShown = 0;
  registration.showNotification = (...given) => show(...given).then(() => timesShown++);
}"""
# Only a real tap may open a window, or keep the worker waiting.
TAP = """async () => {
  const [notification] = await registration.getNotifications();
  const opened = new Promise((resolve) => (clients.openWindow = resolve));
  dispatchEvent(Object.assign(new NotificationEvent("notificationclick", {notification}), {waitUntil() {}}));
  return opened;
}"""
LIKE_AN_IPHONES_TAB = "delete window.Notification; navigator.standalone = false; document.ontouchend = null"
KEEP_LOCKS = """window.locks = [];
const request = WakeLock.prototype.request;
WakeLock.prototype.request = async function (type) { return locks[locks.push(await request.call(this, type)) - 1]; }"""


@pytest.fixture(scope="module")
def service():
    with PushService() as service:
        yield service


@pytest.fixture(scope="module")
def site(service, tmp_path_factory):
    with Server(tmp_path_factory.mktemp("site"), "--push-service", service.url, "--root-path", ROOT_PATH) as server:
        yield server


@pytest.fixture
def home(site):
    return f"{site.url}{ROOT_PATH}/"


def subscribing_locally(page, subscribe):
    page.context.expose_function("subscribeLocally", subscribe)
    page.context.add_init_script(LOCAL_PUSH_MANAGER)


def deliverer(page):
    session, registrations = page.context.new_cdp_session(page), []
    session.on("ServiceWorker.workerRegistrationUpdated", lambda event: registrations.extend(event["registrations"]))
    session.send("ServiceWorker.enable")
    registration = until(page, lambda: registrations)[-1]
    target = {"origin": page.evaluate("origin"), "registrationId": registration["registrationId"]}
    return lambda message: session.send("ServiceWorker.deliverPushMessage", target | {"data": json.dumps(message)})


def test_the_app_can_be_installed_under_a_root_path(site, home, visit):
    page = visit(f"{home}t/{Table.open(site, ['Ana', OPEN, OPEN]).id}")
    session = page.context.new_cdp_session(page)
    found = session.send("Page.getAppManifest")
    manifest = found["manifest"]
    assert (found["errors"], manifest["startUrl"], manifest["scope"]) == ([], home, home)
    obstacles = session.send("Page.getInstallabilityErrors")["installabilityErrors"]
    assert {obstacle["errorId"] for obstacle in obstacles} <= {"in-incognito"}
    apple = {"url": page.evaluate("document.querySelector('[rel=apple-touch-icon]').href"), "sizes": "180x180"}
    for icon in (apple, *manifest["icons"]):
        assert "{}x{}".format(*Image.open(io.BytesIO(site.http.get(icon["url"]).content)).size) == icon["sizes"]


def test_a_turn_is_pushed_for_every_game_shown_once_and_opens_its_table(site, service, home, visit):
    page, browsers, told = visit(home, "phone", permissions=["notifications"], allow=[NETWORK_DOWN]), [], []

    def subscribe(key):
        browsers.append(service.browser(base64.urlsafe_b64encode(bytes(key)).decode().rstrip("=")))
        return browsers[-1].subscription

    def await_told(*tables):
        until(page, lambda: len(told) >= len(tables))
        assert sorted(url.split("/")[-2] for url in told) == sorted(table.id for table in tables)
        told.clear()

    subscribing_locally(page, subscribe)
    page.on("response", lambda answer: "/push?" in answer.url and answer.status == 204 and told.append(answer.url))
    (table, luis), later, waiting = duo(site), duo(site)[0], Table.open(site, ["Ana", OPEN, OPEN])
    keep(page, table)
    waiting.show(page).get_by_label("Notify me").check()
    await_told(table, waiting)
    page.route("**/tables/*/push?*", lambda route: route.abort(), times=1)
    keep(page, later)
    await_told(later)
    page.get_by_role("button", name="Español").tap()
    await_told(table, waiting, later)
    page.evaluate("localStorage.subscription = JSON.stringify({...JSON.parse(localStorage.subscription), key: [4]})")
    page.reload()
    await_told(table, waiting, later)
    assert len(browsers) == 2

    table.show(page)
    await_told(table, waiting, later)
    worker = page.context.service_workers[-1]
    worker.evaluate(COUNT_SHOWN)

    def shown(count):
        until(page, lambda: worker.evaluate("timesShown") == count)
        return page.evaluate(SHOWN)

    page.evaluate(SET_HIDDEN, True)
    pass_turn(table, luis, table.key)
    turn = {"title": "BZZZ con Luis y Bea", "body": "Ana, te toca en la ronda 1.", "table": table.id}
    assert shown(1) == [turn | {"silent": False}]
    page.goto(home)
    message, deliver = until(page, lambda: browsers[1].received)[-1], deliverer(page)
    deliver(message)
    assert shown(2) == [turn | {"silent": True}]
    deliver(message | {"prompt": message["prompt"] + 1})
    assert shown(3) == [turn | {"silent": False}]
    assert worker.evaluate(TAP) == f"{home}t/{table.id}"
    until(page, lambda: not page.evaluate(SHOWN))

    deliver(message | {"tag": waiting.id})
    assert [each["table"] for each in shown(4)] == [waiting.id]
    waiting.show(page)
    until(page, lambda: not page.evaluate(SHOWN))
    page.get_by_label("Avisarme").uncheck()
    page.wait_for_function("() => !localStorage.subscription")


@contextmanager
def bare_tab(browser, profile):
    """Yields a function that sends a tab one DevTools command. Playwright would keep the tab in view, and so awake."""
    with own_chromium(browser.browser_type, profile) as address, client(address) as devtools:
        tab = eventually(lambda: [each for each in devtools.get("/json").json() if each["type"] == "page"])[0]
        with connect(tab["webSocketDebuggerUrl"], proxy=None, max_size=None) as socket:

            def send(method, **params):
                socket.send(json.dumps({"id": 1, "method": method, "params": params}))
                return next(each for each in map(json.loads, socket) if "id" in each)["result"]

            yield send


@pytest.mark.parametrize("warned", [True, False])
def test_a_frozen_tab_whose_socket_still_answers_is_pushed_to(site, service, home, browser, tmp_path, warned):
    """Chromium hides a tab before it freezes it. The debugger stops one with no warning."""
    table = Table.open(site, ["Ana", OPEN, BOT])
    luis = Table(site, table.id, table.join("Luis"))
    pass_turn(table, luis.key, table.key)
    phone = service.browser(site.http.get("/api/push").json()["key"])
    headers = {"Authorization": f"Bearer {luis.key}"}
    site.http.put(f"/api/tables/{table.id}/push", json=phone.subscription, headers=headers).raise_for_status()
    game = json.dumps({"id": table.id, "key": luis.key, "touched": 0})
    script = f"localStorage['bzzz:{ROOT_PATH}/game:{table.id}'] = '{game}'; document.onfreeze = () => (frozen = true)"
    with bare_tab(browser, tmp_path) as send:
        send("Page.enable")
        send("Page.addScriptToEvaluateOnNewDocument", source=script)
        send("Page.navigate", url=f"{home}t/{table.id}")
        eventually(lambda: send("Runtime.evaluate", expression="!!document.querySelector('.game')")["result"]["value"])
        assert table.view()["seats"][1]["present"]
        if warned:
            send("Page.setWebLifecycleState", state="frozen")
        else:
            send("Debugger.enable")
            send("Debugger.pause")
        pass_turn(table, table.key, luis.key)
        assert eventually(lambda: phone.received, 60)[0]["body"] == "Luis, it is your turn in round 1."
        # He is shown as away, but his socket keeps the host from calling a bot at once.
        assert (table.view()["seats"][1]["present"], table.view()["can_stand_in"]) == (False, [])
        if warned:
            assert send("Runtime.evaluate", expression="window.frozen")["result"]["value"]


def test_the_switch_says_when_nothing_can_be_pushed_and_what_an_iphone_needs(site, service, home, visit):
    page = visit(home, "phone", permissions=["notifications"], allow=[REFUSED])
    subscribing_locally(page, lambda _: service.browser("").subscription | {"endpoint": f"{site.url}/unlisted"})
    Table.open(site, ["Ana", OPEN, OPEN]).show(page).get_by_label("Notify me").check()
    expect(page.get_by_text("only while the table's tab stays open")).to_be_visible()
    page.add_init_script(LIKE_AN_IPHONES_TAB)
    page.reload()
    expect(page.get_by_text("only the installed app can notify you")).to_be_visible()
    assert_fits(page)


def test_the_screen_stays_awake_only_while_a_live_game_is_in_view(site, home, visit):
    page = visit(home, "phone", permissions=["screen-wake-lock"])
    page.add_init_script(KEEP_LOCKS)

    def await_released(*expected):
        until(page, lambda: page.evaluate("locks.map((lock) => lock.released)") == list(expected))

    slow = Table.open(site, ["Ana", BOT, BOT], days=True)
    live = Table.open(site, ["Ana", BOT, BOT], short(1))
    keep(page, live)
    slow.show(page)
    page.evaluate(SET_HIDDEN, False)
    page.evaluate(f"async (id) => (await {MODULE}('lib/router.js')).navigate('t/' + id)", live.id)
    await_released(False)
    page.evaluate(SET_HIDDEN, True)
    await_released(True)
    page.evaluate(SET_HIDDEN, False)
    await_released(True, False)
    live.play_until("over")
    expect(page.locator(RESULTS)).to_be_visible()
    await_released(True, True)
