"""These tests play on whatever the network does."""

import pytest
from playwright.sync_api import expect

from tests.browser.pages import BLANK, NETWORK_DOWN, insecure
from tests.browser.player import Player, answer
from tests.browser.tables import BOT, OPEN, Table, expect_scores, short
from tests.servers import ROOT_PATH, Nginx, Server, eventually

PEOPLE = ["Ana", "Luis", "Marta"]


def freezable(page):
    """Passes the page's sockets through. After a call to what it returns, they stay open and carry nothing."""
    sockets, frozen = [], set()

    def relay(socket):
        server = socket.connect_to_server()
        server.on_message(lambda message: socket in frozen or socket.send(message))
        sockets.append(socket)

    page.route_web_socket("**/socket", relay)
    return lambda: frozen.update(sockets)


def test_a_tab_left_open_cannot_answer_a_new_question_with_its_answer_to_an_old_one(site, visit):
    table = Table.open(site, [*PEOPLE, "Pablo"])
    table.play_until("respond")
    page = visit(site.url + BLANK, allow=["status of 409"])
    freeze = freezable(page)
    table.show(page)
    expect(page.locator(answer("accept"))).to_be_visible()
    freeze()
    (seat,) = table.position()["to_move"]
    table.play(move={"move": "trim", "seat": seat, "group": {"honey": 1}})
    now = table.view()

    page.click(answer("accept"))
    expect(page.locator(".toasts")).not_to_be_empty()
    expect(page.locator(".prompt")).to_contain_text(f"{now['seats'][now['position']['to_move'][0]]['name']}, your turn")
    assert table.view()["prompt"] == now["prompt"]


def test_a_double_tap_or_a_lost_answer_takes_one_seat(site, visit):
    table = Table.open(site, ["Ana", OPEN, OPEN, OPEN])
    page = visit(f"{site.url}/t/{table.id}", allow=[NETWORK_DOWN])
    page.route("**/join", lambda route: (route.fetch(), route.abort()), times=1)
    page.get_by_label("Your name").fill("Luis")
    page.get_by_role("button", name="Take a seat").click()
    expect(page.get_by_role("alert")).to_contain_text("cannot be reached")
    page.get_by_role("button", name="Take a seat").dblclick()
    expect(page.locator(".seats li", has_text="Luis")).to_contain_text("On this device")
    assert [seat["name"] for seat in table.view()["seats"]] == ["Ana", "Luis", None, None]


@pytest.mark.slow
def test_a_move_made_while_the_network_is_down_is_not_shown_as_made_and_can_be_sent_again(site, visit):
    table = Table.open(site, PEOPLE)
    prompt = table.play_until("propose")["prompt"]
    page = table.show(visit(site.url + BLANK, "phone", allow=[NETWORK_DOWN]))
    page.tap(answer("even"))
    group = page.locator("[data-tray=group]").inner_text()
    page.context.set_offline(True)
    page.tap(answer("propose"))
    expect(page.locator(".toasts")).to_contain_text("has not confirmed your move")
    expect(page.locator(".offline")).to_be_visible()
    expect(page.get_by_role("log")).not_to_contain_text("asks for")
    assert table.view()["prompt"] == prompt

    page.context.set_offline(False)
    expect(page.locator(".offline")).to_have_count(0)
    assert page.locator("[data-tray=group]").inner_text() == group
    page.tap(answer("propose"))
    expect(page.get_by_role("log")).to_contain_text("asks for")


@pytest.mark.slow
def test_a_phone_that_wakes_with_a_dead_socket_catches_up_and_goes_on_getting_moves(site, visit):
    table = Table.open(site, PEOPLE)
    page = visit(site.url + BLANK, "phone")
    freeze = freezable(page)
    table.show(page)
    freeze()
    table.play_until("work")
    expect(page.locator(".game")).to_have_attribute("data-step", "assign")
    page.evaluate("document.dispatchEvent(new Event('visibilitychange', {bubbles: true}))")
    # Sooner than the 25 seconds of silence after which it would notice anyway.
    expect(page.locator(".game")).to_have_attribute("data-step", "work", timeout=20_000)
    table.play_until("fist")
    expect(page.locator(".game")).to_have_attribute("data-step", "fist")


@pytest.mark.slow
@pytest.mark.parametrize("websockets", [True, False])
def test_a_game_is_played_behind_nginx_under_a_sub_path_with_or_without_websockets(visit, tmp_path, websockets):
    with Server(tmp_path, "--root-path", ROOT_PATH) as server, Nginx(tmp_path, server, websockets=websockets) as proxy:
        home = f"{insecure(proxy.url)}/"
        page, asked = visit(home, allow=[] if websockets else ["WebSocket connection to"]), []
        page.on("request", lambda request: asked.append(request.url))
        table = Table.open(proxy, ["Ana", OPEN, BOT], short(1))
        table.show(page)
        expect(page.get_by_label("Link", exact=True)).to_have_value(f"{home}t/{table.id}")
        luis, player = table.join("Luis"), Player(page)
        # Luis moves elsewhere, so that the page must be told without having asked.
        while (position := table.position())["step"] != "over":
            if 1 in position["to_move"]:
                table.play(luis)
            player.move_if_asked()
        expect_scores(page, position)
        page.get_by_role("button", name="Menu").click()
        page.get_by_role("link", name="Step through").click()
        expect(page.get_by_role("slider")).to_be_visible()
        assert all(url.startswith(home) for url in asked)
        assert websockets or any("/updates?" in url and "wait=20" in url for url in asked)
        page.close()


def test_a_socket_that_a_proxy_closes_is_replaced(site, visit):
    table, page, sockets = Table.open(site, PEOPLE), visit(site.url + BLANK), []
    page.route_web_socket("**/socket", lambda socket: sockets.append((socket, socket.connect_to_server())))
    table.show(page)
    for end in sockets[0]:
        end.close()
    table.play_until("work")
    expect(page.locator(".game")).to_have_attribute("data-step", "work")
    eventually(lambda: page.wait_for_timeout(100) or len(sockets) > 1)
