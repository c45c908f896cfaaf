"""A command that plays legally, and needs no library. It notes its process in the file `pids`."""

import json
import os
import sys

with open("pids", "a") as pids:  # noqa: PTH123
    print(os.getpid(), file=pids)


def choose(position, seat, seed):
    step = position["step"]
    if step == "assign":
        return {"move": step, "honey": position["dice"][seed % 2], "workers": position["dice"][1 - seed % 2]}
    if step in ("propose", "cut", "fist"):
        return {"move": step, "group": {}}
    return {"move": step, "pile": seed % 2} if step == "choose" else {"move": "pass"}


for message in map(json.loads, sys.stdin):
    if message["type"] == "hello":
        print(json.dumps({"protocol": 1}), flush=True)
    elif message["type"] == "game":
        seat = message["seat"]
    elif message["type"] == "turn":
        print(json.dumps(choose(message["position"], seat, message["seed"]) | {"seat": seat}), flush=True)
