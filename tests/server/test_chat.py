import secrets

import pytest
import sqlalchemy as sa

from bzzz.locales import LANGUAGES, catalogue
from bzzz.server.storage import schema
from bzzz.tables.chat import PHRASES
from tests.commands import bzzz
from tests.server.playing import OPEN, Device, at_once, at_step, next_message, ok, people_at_table, play_until, refusal
from tests.server.storing import connected, stored_changes
from tests.servers import Server

TEXT = "<b>¿trato?</b> 🐝 {name}"


def has_chat(message):
    return "chat" in message


def test_only_the_seated_read_the_chat_and_it_is_in_no_change_or_record(site):
    ana, luis, marta = people_at_table(site)
    version, watcher = ana.view()["version"], ana.spectator()
    with luis.socket(chat_after=0) as his, watcher.socket(chat_after=0) as watching:
        next_message(his), next_message(watching)
        body = {"seat": 0, "text": f" {TEXT}\n", "request": secrets.token_hex(16)}
        said = ok(ana.post("chat", **body))
        assert (said["text"], said["name"], ok(ana.post("chat", **body))) == (TEXT, "Ana", said)
        assert next_message(his, has_chat)["chat"] == ok(marta.get("updates", chat_after=0))["chat"] == [said]
        assert ana.view()["version"] == version
        end = play_until([ana, luis, marta], at_step("over"))["version"]
        while (message := next_message(watching, bool)).get("view", {}).get("version") != end:
            assert not has_chat(message)
    assert refusal(watcher.get("chat")) == (403, "not_at_table")
    assert refusal(luis.post("chat", seat=0, text="I am a fool")) == (403, "not_your_seat")
    public = [watcher.get(route, chat_after=0).text for route in ("", "events", "updates", "record")]
    assert "trato" not in "".join(public) + str(stored_changes(site.database, ana.table))


def test_somebody_who_has_lost_their_seat_reads_no_more(site):
    ana = Device.host(site, "Ana", OPEN, OPEN)
    with ana.invite("Luis").socket(chat_after=0) as his:
        next_message(his)
        ok(ana.request("PUT", "seats/1", json=OPEN))
        ok(ana.post("chat", seat=0, phrase="oops"))
        version = ok(ana.request("PUT", "seats/0", json={"name": "Anita"}))["version"]
        while (message := next_message(his, bool)).get("view", {}).get("version") != version:
            assert not has_chat(message)
        assert not has_chat(message)


@pytest.mark.parametrize("text", ["", " \\n", "a" * 301, "\\u3164", "a\\u0000", "\\ud800"])
def test_a_message_that_is_empty_too_long_or_broken_is_refused(site, text):
    ana = Device.host(site, "Ana", OPEN, OPEN)
    assert refusal(ana.request("POST", "chat", content=f'{{"seat": 0, "text": "{text}"}}')) == (422, "bad_message")


def test_one_who_writes_too_fast_is_stopped_and_the_others_are_not(site):
    ana, luis, _ = people_at_table(site)
    answers = [ana.post("chat", seat=0, phrase="hello") for _ in range(60)]
    assert (429, "too_many_messages") in [refusal(answer) for answer in answers if not answer.is_success]
    ok(luis.post("chat", seat=1, phrase="too_much"))
    assert all(f"chat.phrase.{phrase}" in catalogue(language) for phrase in PHRASES for language in LANGUAGES)


@pytest.mark.slow
def test_the_chat_is_shared_by_processes_backed_up_and_pruned_with_its_table(postgres, tmp_path):
    url, copy, secret = postgres.new_database(), tmp_path / "copy.sqlite", secrets.token_hex(16)
    with Server(tmp_path, database=url) as first, Server(tmp_path, database=url) as second:
        ana, luis, _ = people_at_table(first)
        with luis.through(second).socket(chat_after=0) as his:
            next_message(his)
            ok(ana.post("chat", seat=0, text="first"))
            assert next_message(his, has_chat)["chat"][0]["text"] == "first"
        writers = [(ana, 0), (luis.through(second), 1)] * 4
        at_once(
            *(lambda device=device, seat=seat: ok(device.post("chat", seat=seat, text="a")) for device, seat in writers)
        )
        chat, push_key = ok(ana.get("chat"))["chat"], ok(first.http.get("/api/push"))
        assert [message["number"] for message in chat] == list(range(1, 10))
        assert ok(second.http.get("/api/push")) == push_key
        ana.request("PUT", "device", json={"secret": secret})
        assert bzzz("backup", copy, "--database", url).returncode == 0
    with Server(tmp_path, database=copy) as restored:
        (table,) = ok(restored.http.post("/api/device", json={"secret": secret}))["tables"]
        assert ok(Device(restored, table["id"], table["key"]).get("chat"))["chat"] == chat
        assert ok(restored.http.get("/api/push")) == push_key
    bzzz("prune", "--older-than", 0, "--unfinished", "--yes", "--database", copy)
    with connected(copy) as connection:
        with_tables = [table for table in schema.metadata.tables.values() if "table_id" in table.c]
        assert set(with_tables) == {*schema.OWNED_BY_TABLES, schema.presence}
        assert not any(connection.execute(sa.select(table)).all() for table in with_tables)
