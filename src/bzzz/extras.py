"""Says what to install when an optional library is missing."""

from importlib.util import find_spec

from bzzz.game.errors import BzzzError
from bzzz.locales import Phrase


class MissingExtra(BzzzError, ImportError):
    pass


def require_extra(extra: str, *modules: str) -> None:
    """Raises unless these top-level modules, which that extra brings, are installed."""
    for module in modules:
        if find_spec(module) is None:
            raise MissingExtra("missing_extra", Phrase("error.missing_extra", module=module, extra=extra))
