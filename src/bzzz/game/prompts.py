"""These names are moving to `bzzz.game.options`."""

from bzzz.game.options import even_share, outlook, outlook_if_legal, why_not
from bzzz.game.options import options_for as prompts_for

__all__ = ["even_share", "outlook", "outlook_if_legal", "prompts_for", "why_not"]
