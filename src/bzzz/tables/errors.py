"""Why something cannot be done at a table, or by the server."""

from bzzz.game.errors import BzzzError
from bzzz.locales import Param, Phrase


class Refused(BzzzError):
    """Its text is `error.CODE` in the catalogue."""

    def __init__(self, code: str, **params: Param) -> None:
        super().__init__(code, Phrase(f"error.{code}", **params))
