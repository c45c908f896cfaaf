import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from bzzz.api.errors import STATUSES
from bzzz.locales import catalogue
from tests.server.playing import EASY, Device, ok
from tests.servers import Server

API = (Path(__file__).parents[2] / "docs" / "api.md").read_text(encoding="utf-8")


def test_the_promised_routes_are_those_of_the_manual_and_all_others_are_marked_unstable(site):
    promised = set()
    for path, methods in ok(site.http.get("/openapi.json"))["paths"].items():
        for method, operation in methods.items():
            if "unstable" not in operation["tags"]:
                promised.add(f"{method.upper()} {path.replace('{table_id}', 'ID')}")
    assert promised == set(re.findall(r"`([A-Z]+ /[^`?]+)", API))
    assert len(promised) == 8


def test_every_error_has_its_text_and_its_place_in_the_manual():
    for code, status in STATUSES.items():
        assert f"error.{code}" in catalogue("es")
        assert re.search(rf"^\| {status} \|.*`{code}`", API, re.MULTILINE), code


@pytest.mark.slow
def test_generated_requests_get_no_fault_and_only_answers_that_the_schema_describes(tmp_path):
    with Server(tmp_path) as server:
        ana = Device.host(server, "Ana", "Luis", EASY)
        # Made-up ids would meet nothing but 404.
        (tmp_path / "schemathesis.toml").write_text(f'[parameters]\n"path.table_id" = "{ana.table}"\n')
        checks = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance"
        command = [Path(sys.executable).with_name("schemathesis"), "run", f"{server.url}/openapi.json"]
        command += ["--seed", "1", "--max-examples", os.environ.get("BZZZ_EXAMPLES", "8"), "--checks", checks]
        command += ["--phases", "fuzzing", "--generation-database", "none", "--suppress-health-check", "all"]
        command += ["--header", f"Authorization: Bearer {ana.key}", "--request-timeout", "120"]
        # These would open the server to the network, and start a study.
        command += ["--exclude-path-regex", "wifi|workshop"]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=1200, check=False)
        assert done.returncode == 0, done.stdout + done.stderr
        assert int(re.search(r"(\d+) generated", done.stdout)[1]) > 100
