"""These Python bots, good and bad, are named as `--bots tests.lab.python_bots:Class`."""

import os
import sys
import time

from bzzz import Fist, Group, Place


class PlaysAtRandom:
    def choose(self, view, rng):
        return view.sample_move(rng)


class Prints(PlaysAtRandom):
    def choose(self, view, rng):
        if view.step == "assign":
            print("thinking")
        return super().choose(view, rng).to_json()


class Raises(PlaysAtRandom):
    def choose(self, view, rng):
        return 1 // 0 if view.round == 2 else super().choose(view, rng)


class Exits:
    def choose(self, view, rng):
        sys.exit(0)


class Illegal(PlaysAtRandom):
    def choose(self, view, rng):
        return Place(view.seat, "hive", "hive") if view.step == "work" else super().choose(view, rng)


class Silent:
    def choose(self, view, rng):
        return None


class MovesForOthers(PlaysAtRandom):
    def choose(self, view, rng):
        others = [seat for seat in view.to_move if seat != view.seat]
        return Fist(others[0], Group()) if others else super().choose(view, rng)


class Crashes:
    def choose(self, view, rng):
        os._exit(3)


class Hangs:
    def choose(self, view, rng):
        print("hanging", file=sys.stderr, flush=True)
        time.sleep(600)
