from bzzz.bots import make_bot


class Keeper:
    def __init__(self, layers, checkpoint):
        self.layers, self.checkpoint = layers, checkpoint

    def choose(self, view, rng):
        return make_bot("easy").choose(view, rng)
