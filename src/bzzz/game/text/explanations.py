"""Explains the parts of the game that a ruleset can change, so that the client need not know how."""

from collections.abc import Sequence
from typing import Any

from bzzz.game.ruleset.layout import beds, comb_stages, families
from bzzz.game.ruleset.model import CombTile, Ruleset
from bzzz.locales import Param, Phrase


def board_guide(ruleset: Ruleset) -> dict[str, Any]:
    """Returns the board's layout and explanations, each a list of sentences. `combs` follows `comb_stages`."""
    share = share_out_notes(ruleset)
    return {
        "beds": [[flower.id for flower in bed] for bed in beds(ruleset)],
        "families": families(ruleset),
        "combs": [_comb(ruleset, stage) for stage in range(len(comb_stages(ruleset)))],
        "branch": _branch(ruleset),
        "phases": {"share": _json(share)},
        "lessons": {"share": _json(share), "places": _json(_places_lesson(ruleset))},
    }


def describe_comb(comb: CombTile) -> Phrase:
    """Describes a comb, as in "3 cells, paying 8 and 4"."""
    return Phrase("comb.terms" if comb.prizes else "comb.terms.bare", count=comb.cells, prizes=comb.prizes)


def what_follows(ruleset: Ruleset, stage: int) -> list[Phrase]:
    """Describes the combs to come after this one, and what happens after the last."""
    later = [
        Phrase("comb.coming", number=number, terms=describe_comb(comb))
        for number, comb in enumerate(ruleset.comb.series[stage + 1 :], stage + 2)
    ]
    return [*later, Phrase(f"comb.{'then' if later else 'last'}.{ruleset.comb.last}")]


def _say(key: str, **params: Param) -> Phrase:
    return Phrase(f"table.{key}", **params)


def _json(phrases: Sequence[Phrase]) -> list[dict[str, Any]]:
    return [phrase.to_json() for phrase in phrases]


def _landmark(title: Phrase, use: str, about: Sequence[Phrase], coming: Sequence[Phrase] = ()) -> dict[str, Any]:
    return {"title": title.to_json(), "use": _say(f"use.{use}").to_json(), "about": _json(about), "next": _json(coming)}


def _comb(ruleset: Ruleset, stage: int) -> dict[str, Any]:
    comb, count = comb_stages(ruleset)[stage], len(ruleset.comb.series)
    if comb is None:
        return _landmark(_say("about.comb.closed"), "comb.closed", [Phrase("comb.closed")])
    cells, prizes = comb.cells, comb.prizes
    about = [_say("about.comb" if prizes else "about.comb.bare", count=cells, prizes=prizes)]
    if prizes and cells > 1:
        about.append(_say(f"about.ties.{ruleset.comb.ties}"))
        about += [_say("about.comb.unfinished")] if ruleset.comb.unfinished == "pays" else []
    about += [_say("about.comb.marks")] if count > 1 else []
    title = _say("about.comb.numbered", number=stage + 1, count=count) if count > 1 else _say("about.comb.title")
    return _landmark(title, "comb", about, what_follows(ruleset, stage) if len(comb_stages(ruleset)) > 1 else [])


def _branch(ruleset: Ruleset) -> dict[str, Any]:
    branch = ruleset.branch
    about = [_say("about.branch")]
    about += [_say("about.branch.leaves")] if any(branch.spaces) else []
    if branch.spaces and branch.prizes:
        about += [_say("about.branch.prizes", count=len(branch.prizes), prizes=branch.prizes)]
        about += [_say(f"about.ties.{branch.ties}")]
    return _landmark(_say("about.branch.title"), "branch", about)


def share_out_notes(ruleset: Ruleset) -> list[Phrase]:
    """Returns what this ruleset adds to the usual account of the share-out."""
    if max(ruleset.bees) == 2:
        return []
    again = [_say("about.share.again")] if ruleset.share_out.answers == "until-all-pass" else []
    return again + ([_say("about.share.after_taker")] if ruleset.share_out.next == "after-taker" else [])


def _places_lesson(ruleset: Ruleset) -> list[Phrase]:
    """Returns what this ruleset adds to the lesson on places, which has room for one sentence on each."""
    comb = ruleset.comb
    said = [_say("lesson.places.branch")] if ruleset.branch.spaces and ruleset.branch.prizes else []
    if comb.last == "closes":
        return [*said, _say("lesson.places.closes", count=len(comb.series))]
    return said + ([_say("lesson.places.comb")] if comb.later or comb.unfinished == "pays" else [])
