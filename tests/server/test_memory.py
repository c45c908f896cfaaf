import psutil

from tests.servers import Server


def test_a_refused_body_is_let_go_without_a_garbage_collection(tmp_path):
    body, requests = "x" * 200_000, 200
    with Server(tmp_path, database=tmp_path / "tables.sqlite") as server:
        process = psutil.Process(server.process.pid)
        server.http.post("/api/tables", content=body)
        before = process.memory_info().rss
        assert {server.http.post("/api/tables", content=body).status_code for _ in range(requests)} == {422}
        assert process.memory_info().rss - before < requests * len(body) / 2
