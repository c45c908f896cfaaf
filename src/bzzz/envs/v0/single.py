"""Holds what the PettingZoo and Gymnasium environments share: one game, its record and its picture."""

import io
import warnings
from collections.abc import Mapping
from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from bzzz.art import picture
from bzzz.art.position import position_drawing
from bzzz.bots.levels import Level
from bzzz.envs.v0.encoding import Encoding, action_number
from bzzz.envs.v0.game_arrays import DeepCopied, GameArrays, Step
from bzzz.envs.v0.kernel import ALL_LEGAL
from bzzz.extras import require_extra
from bzzz.game.errors import IllegalMove
from bzzz.game.game import Game
from bzzz.game.text.board import board_text

RENDER_MODES = ["ansi", "human", "rgb_array"]
RENDER_FPS = 2
_PICTURE_WIDTH = 800


class SingleGameEnv(DeepCopied):
    def __init__(
        self,
        encoding: Encoding,
        bots: Mapping[int, Level],
        labels: Mapping[int, str],
        reward: str,
        render_mode: str | None,
    ) -> None:
        if render_mode is not None and render_mode not in RENDER_MODES:
            raise ValueError(f"render_mode is None or one of {RENDER_MODES}, not {render_mode!r}")
        self.encoding, self.render_mode = encoding, render_mode
        self._arrays = GameArrays(encoding, 1, bots, labels, reward, restarts=False, records=True)
        self._action = np.zeros(1, np.int64)
        self._out = self._arrays.blank()

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _action=np.zeros(1, np.int64))
        self._out = Step(*map(np.array, self._out))._replace(action_mask=self._arrays.masks)

    @property
    def game(self) -> Game:
        """Returns the game after the latest whole move, with its secrets."""
        return self._arrays.current_game()

    def record(self) -> dict[str, Any]:
        """Returns the record of the game so far."""
        return self.game.record()

    def render(self) -> Any:
        """Shows only what is public."""
        if self.render_mode == "ansi":
            return board_text(self.game)
        if self.render_mode == "rgb_array":
            return _pixels(self.game)
        if self.render_mode == "human":
            print(board_text(self.game), end="\n\n")
        else:
            warnings.warn("render() does nothing without a render_mode", stacklevel=2)
        return None

    def close(self) -> None:
        """Does nothing, since there is no window or process to close."""

    def _observation_box(self) -> "spaces.Box[np.float32]":
        return spaces.Box(np.zeros_like(self.encoding.high), self.encoding.high.copy(), dtype=np.float32)

    def _deal(self, seed: int | None, options: Mapping[str, Any] | None) -> None:
        self._arrays.deal(None if seed is None else [seed], self._out, (options or {}).get("record"))
        if self.render_mode == "human":
            self.render()

    def _act(self, action: Any) -> None:
        number = action_number(action)
        self._action[0] = number if abs(number) < 1 << 63 else -1
        before = self.game if self.render_mode == "human" else None
        if self._arrays.step(self._action, self._out) != ALL_LEGAL:
            raise IllegalMove("illegal_action", self.encoding._refusal(number, self._out.action_mask[0]))
        if before is not None and self.game is not before:
            self.render()


def _pixels(game: Game) -> NDArray[np.uint8]:
    require_extra("research", "resvg_py", "PIL")
    import resvg_py
    from PIL import Image

    svg = picture(position_drawing(game.ruleset, game.position.to_json()))
    # The art draws its own digits, so it needs no font.
    png = resvg_py.svg_to_bytes(svg_string=svg, background="white", width=_PICTURE_WIDTH, skip_system_fonts=True)
    return np.array(Image.open(io.BytesIO(png)).convert("RGB"))
