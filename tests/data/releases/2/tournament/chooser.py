import random


class Chooser:
    def __init__(self, skip=0):
        self.skip = skip

    def choose(self, view, rng: random.Random):
        rng.getrandbits(self.skip)
        return view.sample_move(rng)
