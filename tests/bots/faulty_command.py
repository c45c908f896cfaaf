"""A command that goes wrong in the way that its argument names. It notes its processes in the file `pids`."""

import json
import os
import subprocess
import sys
import time

fault = sys.argv[1]
SLEEP = [sys.executable, "-S", "-c", "import time; time.sleep(600)"]
children = [subprocess.Popen(SLEEP, start_new_session=apart).pid for apart in (False, sys.platform != "darwin")]
with open("pids", "a") as pids:  # noqa: PTH123
    print(os.getpid(), *children, file=pids)

if fault == "deaf":
    print('{"protocol": 1}', flush=True)
    time.sleep(600)
for message in map(json.loads, sys.stdin):
    if message["type"] == "hello":
        print(json.dumps({"protocol": 2 if fault == "newer" else 1}), flush=True)
    elif message["type"] == "turn":
        print("thinking\x1b[2J", file=sys.stderr, flush=True)
        if fault == "late":
            open("asked", "w").close()  # noqa: PTH123
            time.sleep(600)
        if fault == "dies":
            sys.exit(3)
        while fault in ("floods", "floods-log"):
            (sys.stdout if fault == "floods" else sys.stderr).write("x" * 4096)
        honey, workers = message["position"]["dice"]
        legal = json.dumps(
            {"move": "assign", "seat": message["position"]["starter"], "honey": honey, "workers": workers}
        )
        answers = {"babbles": "Hello!", "illegal": '{"move": "pass", "seat": 0}', "nested": "[" * 9999}
        print(f"{legal}\n{legal}" if fault == "twice" else answers.get(fault, legal), flush=True)
