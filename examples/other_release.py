"""Seats a built-in bot of another release of BZZZ as a command: `OTHER/bin/python other_release.py hard:200`.

It replays the game, because not every release has `make_view`.
"""

import json
import random
import sys
from typing import Any

from bzzz import Fist, Game, Group
from bzzz.bots import make_bot, warm_up


def replayed(about: dict[str, Any], drawn: list[str], moves: list[Any]) -> Game:
    """Returns the game so far. Any cards may lie under those that were drawn, since a view shows none of them."""
    ruleset = about["ruleset"]
    unseen = [card["id"] for card in ruleset["cards"] if card["id"] not in drawn]
    header = {key: about[key] for key in ("ruleset", "players", "start")}
    deck = [*drawn, *unseen][: ruleset["season"]["in_play"]]
    return Game.from_record({"format": 1, **header, "deck": deck, "moves": moves})


def main(name: str) -> None:
    bot, about, moves, drawn = make_bot(name), {}, list[Any](), None
    for message in map(json.loads, sys.stdin):
        if message["type"] == "hello":
            warm_up(name)
            print(json.dumps({"protocol": 1}), flush=True)
        elif message["type"] == "game":
            about, moves, drawn = message, [], None
        elif message["type"] == "turn":
            moves += message["moves"]
            if message["drawn"] != drawn:
                game, drawn = replayed(about, message["drawn"], moves), message["drawn"]
            else:
                for move in message["moves"]:
                    game = game.play(move)
            now, position = game, message["position"]
            for seat in position["done"] if position["step"] == "fist" else ():
                now = now.play(Fist(seat, Group()))  # A view does not show what a closed fist holds.
            answer = bot.choose(now.view(about["seat"]), random.Random(message["seed"]))
            print(json.dumps(answer.to_json()), flush=True)


if __name__ == "__main__":
    main(sys.argv[1])
