import pytest

from tests.server.playing import EASY, OPEN, Device, at_step, ok, people_at_table, play_until, refusal


@pytest.fixture
def slip(site):
    """The view before a proposal, and the people from the proposer on."""
    people = people_at_table(site)
    before = play_until(people, at_step("propose"))
    (seat,) = before["position"]["to_move"]
    people[seat].move()
    return before, people[seat:] + people[:seat]


def ask(device):
    return device.post("undo/request", prompt=device.view()["prompt"])


def test_a_move_and_those_after_it_go_back_once_everybody_else_agrees(slip):
    before, (asker, second, third) = slip
    second.move()
    assert refusal(asker.post("undo", prompt=asker.view()["prompt"])) == (409, "cannot_undo")
    asking = {"prompt": asker.view()["prompt"]}
    request = ok(asker.post("undo/request", **asking))["vote"]
    assert ok(asker.post("undo/request", **asking))["vote"] == request
    assert refusal(asker.spectator().post("vote", id=request["id"], agree=True)) == (403, "not_at_table")
    for device in (asker, second, second):
        assert ok(device.post("vote", id=request["id"], agree=True))["vote"]
    view = ok(third.post("vote", id=request["id"], agree=True))
    assert (view["position"], view["vote"], view["prompt"] > asking["prompt"]) == (
        before["position"],
        None,
        True,
    )
    assert asker.post("undo/request", **asking).status_code == 409


@pytest.mark.parametrize("how", ["says no", "moves on", "is withdrawn"])
def test_a_request_that_has_ended_cannot_be_agreed_to_or_made_again(slip, how):
    before, (asker, second, third) = slip
    request = ok(ask(asker))["vote"]["id"]
    if how == "moves on":
        second.move()
    else:
        ok((third if how == "says no" else asker).post("vote", id=request, agree=False))
    for device in (second, third):
        assert ok(device.post("vote", id=request, agree=True))["position"] != before["position"]
    assert refusal(ask(asker)) == (409, "cannot_undo")


def test_nothing_goes_back_past_opened_fists(site):
    ana = Device.host(site, "Ana", EASY, OPEN)
    luis = ana.invite("Luis")
    play_until([ana, luis], lambda view: view["position"]["step"] in ("leave", "over") or view["position"]["round"] > 1)
    assert [refusal(ask(device)) for device in (ana, luis)] == [(409, "cannot_undo")] * 2
